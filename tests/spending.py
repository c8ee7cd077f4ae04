"""Made-up bills and reviews whose classes a model can tell without fail."""

import numpy as np

SHOPS = {
    "Food": ["corner bakery", "fresh market", "noodle bar"],
    "Travel": ["city rail", "airport taxi", "harbour ferry"],
    "Post": ["parcel depot", "stamp office", "swift courier"],
}
_WORDS_OF_TAGS = {"taste": "delicious", "price": "costly", "speed": "late"}


def bills(rows, seed, shares=(0.6, 0.3, 0.1)):
    random = np.random.default_rng(seed)
    accounts = random.choice(list(SHOPS), rows, p=shares).tolist()
    return {
        "shop": [SHOPS[account][random.integers(3)] for account in accounts],
        "amount": [f"{amount:.2f}" for amount in random.lognormal(3, 1.3, rows)],
        "card": random.choice(["red", "blue"], rows).tolist(),
        "account": accounts,
    }


def tagged_reviews(rows, seed):
    random = np.random.default_rng(seed)
    lists = [[tag for tag in _WORDS_OF_TAGS if random.random() < 0.4] for _ in range(rows)]
    others = {"taste": "plain", "price": "fair", "speed": "prompt"}
    return {
        "review": [
            " ".join(["the meal was", *(word if tag in tags else others[tag] for tag, word in _WORDS_OF_TAGS.items())])
            for tags in lists
        ],
        "tags": [", ".join(tags) or "∅" for tags in lists],
    }
