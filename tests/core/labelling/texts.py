"""Made-up texts about a few topics, for the tests of labelling."""

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind, ReadOptions, Source
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.data.cases import Cases
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from tests.building import csv_text

TOPICS = ("food", "speed", "price", "staff")


def word(topic, number):
    """The first five letters tell no topic, so that only a word's company can."""
    return "".join("abcdefghij"[int(digit)] for digit in f"{number * 7919 % 1000:03}") + f"zz{topic}"


def topic_texts(rows, shares=(0.4, 0.3, 0.3), seed=0, vocabulary=120):
    """Each text has four words of its topic and four that any text may have. Returns the texts and their topics."""
    random = np.random.default_rng(seed)
    topics = random.choice(TOPICS[: len(shares)], rows, p=shares).tolist()

    def text(topic):
        own = [word(topic, number) for number in random.integers(0, vocabulary, 4)]
        return " ".join(random.permutation(own + [word("any", number) for number in random.integers(0, 200, 4)]))

    return [text(topic) for topic in topics], topics


def partly_labelled(texts, labels, rows, notes=None, excluded=(), **columns):
    """A dataset in which only `rows` have their label."""
    rows = set(map(int, rows))
    table = {"text": texts, **columns, "class": [label if row in rows else "" for row, label in enumerate(labels)]}
    choices = DataChoices(ReadOptions(separator=",", header_row=1), "class", columns={"text": ColumnChoice(Kind.TEXT)})
    choices = replace(choices, label_notes={"class": notes or LabelNotes()}, excluded_rows=frozenset(excluded))
    return open_dataset(Source(text=csv_text(table)), choices, Progress(), health=False)


def accuracy(model, dataset, labels):
    return np.mean(np.array(model.classify(Cases(dataset.table), Progress()).cells.to_pylist()) == labels)


TAG_WORDS = {"taste": ["salty", "bland"], "speed": ["late", "quick"], "price": ["cheap", "costly"]}


def tagged_texts(rows, seed=0):
    """Each text names one or two tags. Returns the texts and their lists of tags."""
    random = np.random.default_rng(seed)
    lists = [random.permutation(list(TAG_WORDS))[: random.integers(1, 3)].tolist() for _ in range(rows)]
    texts = [" and ".join(random.choice(TAG_WORDS[tag]) for tag in tags) for tags in lists]
    return [f"order {row} was {text}" for row, text in enumerate(texts)], [", ".join(tags) for tags in lists]
