"""Generates the data. The same description always gives the same file, whose class column is `label`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain, islice, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from nbgui.core.runtime.arrays import Floats, Ints
from tools.benchmarking.processes import apart

TARGET = "label"
_ROWS_AT_A_TIME = 500_000
_SAMPLE = Path(__file__).parents[2] / "resources" / "samples" / "messages_en.csv"
_SYLLABLES = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
_TELLING_SHARE = 0.1  # of a row's values or a text's words


@dataclass(frozen=True)
class Measurements:
    """Half the columns are numbers and half are categories of 3 to 39 values. All of them lean on the class."""

    rows: int
    columns: int = 20
    classes: int = 4

    def columns_for(self, classes: Ints, random: np.random.Generator) -> Iterator[tuple[str, pa.Array]]:
        for place in range(self.columns // 2):
            centres = np.random.default_rng(place).normal(5, 0.4, self.classes)
            numbers = random.normal(centres[classes]) * (1 + place % 10)
            yield f"measure{place}", pa.array(np.abs(numbers).round(3))
        for place in range(self.columns // 2):
            values = pa.array([f"group_{place % 10}_{value}" for value in range(3 + place * 15 % 37)])
            telling = random.random(len(classes)) < _TELLING_SHARE
            codes = np.where(telling, (classes + place) % len(values), random.integers(len(values), size=len(classes)))
            yield f"kind{place}", values.take(codes)


@dataclass(frozen=True)
class Genes:
    """Few rows of very many numbers that lean on the class, and one category."""

    rows: int
    columns: int
    classes: int = 3

    def columns_for(self, classes: Ints, random: np.random.Generator) -> Iterator[tuple[str, pa.Array]]:
        for place in range(self.columns):
            yield f"gene{place}", pa.array(random.normal(classes * 0.2).round(3))
        yield "site", pa.array(random.choice(["north", "south"], len(classes)))


@dataclass(frozen=True)
class Documents:
    """Every word is drawn afresh by its frequency, so no clause is copied from another text."""

    rows: int
    words: int = 40
    """In an average text."""
    chinese: bool = False
    vocabulary: int = 50_000
    classes: int = 2

    def columns_for(self, classes: Ints, random: np.random.Generator) -> Iterator[tuple[str, pa.Array]]:
        words, frequencies = (_chinese_words if self.chinese else _english_words)(self.vocabulary)
        lengths = random.integers(self.words // 2, self.words * 3 // 2 + 1, len(classes))
        ranks = random.choice(len(words), lengths.sum(), p=frequencies / frequencies.sum())
        # A telling word moves to the nearest rank that belongs to its text's class.
        own = np.minimum(ranks - ranks % self.classes + np.repeat(classes, lengths), len(words) - 1)
        ranks = np.where(random.random(len(ranks)) < _TELLING_SHARE, own, ranks)
        endings = pa.array(["", "，", "。"] if self.chinese else [" ", ", ", ". "])
        after = endings.take(random.choice(len(endings), len(ranks), p=[0.85, 0.1, 0.05]))
        tokens = pc.binary_join_element_wise(pa.array(words).take(ranks), after, "")
        yield "text", pc.binary_join(pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)), tokens), "")


def generated(data: Measurements | Genes | Documents, path: Path) -> Path:
    apart(_write, data, path)
    return path


def in_months(table: Path, folder: Path) -> Path:
    """Cut a table into twelve files."""
    apart(_write_months, table, folder)
    return folder


def with_classes_apart(table: Path, details: Path) -> Path:
    """Write a table with IDs in place of its classes, which go to outcomes.csv beside it in another order."""
    apart(_write_classes_apart, table, details)
    return details


def _write_months(table: Path, folder: Path) -> None:
    whole = csv.read_csv(table)
    folder.mkdir()
    for month, rows in enumerate(np.array_split(np.arange(len(whole)), 12), 1):
        csv.write_csv(whole.take(rows), folder / f"2025-{month:02}.csv", csv.WriteOptions(quoting_style="none"))


def _write_classes_apart(table: Path, details: Path) -> None:
    random, whole, options = np.random.default_rng(0), csv.read_csv(table), csv.WriteOptions(quoting_style="none")
    whole = whole.add_column(0, "id", pa.array([f"K{number:07}" for number in random.permutation(len(whole))]))
    csv.write_csv(whole.drop_columns(TARGET), details, options)
    outcomes = whole.select(["id", TARGET]).take(random.permutation(len(whole)))
    csv.write_csv(outcomes, details.with_name("outcomes.csv"), options)


def _write(data: Measurements | Genes | Documents, path: Path) -> None:
    random, names = np.random.default_rng(0), pa.array([f"class_{place}" for place in range(data.classes)])
    quoting = "needed" if isinstance(data, Documents) else "none"
    with path.open("wb") as stream:
        for start in range(0, data.rows, _ROWS_AT_A_TIME):
            classes = random.integers(data.classes, size=min(_ROWS_AT_A_TIME, data.rows - start))
            table = pa.table(dict(data.columns_for(classes, random)) | {TARGET: names.take(classes)})
            csv.write_csv(table, stream, csv.WriteOptions(include_header=not start, quoting_style=quoting))


def _english_words(count: int) -> tuple[list[str], Floats]:
    """The words of a bundled sample, commonest first, then invented ones; at Zipf's frequencies."""
    real = Counter(re.findall("[A-Za-z]+", _SAMPLE.read_text(encoding="utf-8")))
    invented = ("".join(parts) for parts in product(_SYLLABLES, repeat=3))
    return list(islice(chain(dict(real.most_common()), invented), count)), 1 / np.arange(1, count + 1)


def _chinese_words(count: int) -> tuple[list[str], Floats]:
    """The commonest words of jieba's dictionary, at its frequencies."""
    lines = Path(find_spec("jieba").origin).with_name("dict.txt").read_text(encoding="utf-8").splitlines()
    frequencies = Counter({word: int(frequency) for word, frequency, _ in map(str.split, lines)})
    words, counts = zip(*frequencies.most_common(count), strict=True)
    return list(words), np.array(counts, float)
