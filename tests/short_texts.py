"""Made-up merchants and topics."""

import numpy as np

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = list(dict.fromkeys(map("".join, np.random.default_rng(0).choice(_SYLLABLES, (7000, 3)))))
_TRADES = {
    "food": ["grocer", "market", "superstore", "bakery"],
    "travel": ["railways", "airline", "taxis"],
    "post": ["parcels", "couriers"],
}


def spending(rows, seed=0):
    """Payments to 900 merchants, a few of them common. A name holds a trade, often run together with the rest."""
    random = np.random.default_rng(0)
    classes = random.choice(list(_TRADES), 900, p=[0.6, 0.3, 0.1])
    names = [
        f"{WORDS[merchant]}{random.choice(['', ' '])}{random.choice(_TRADES[name])} {random.integers(10, 99)}"
        for merchant, name in enumerate(classes)
    ]
    paid = (np.random.default_rng(seed).random(rows) ** 3 * 900).astype(int)
    return {"text": [names[merchant] for merchant in paid], "class": classes[paid].tolist()}


def topics(rows, seed, classes=300):
    """Each class has a dozen words of its own, so that few of them recur. A text has some among common words."""
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    words = ([*(100 + 12 * label + random.integers(0, 12, 3)), *random.integers(0, 100, 4)] for label in labels)
    return {"text": [" ".join(WORDS[word] for word in text) for text in words], "class": [f"k{one}" for one in labels]}
