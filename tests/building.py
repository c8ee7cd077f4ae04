"""Builds datasets and models for tests, through the real reader."""

import csv
import io
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind, ReadOptions, Source
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Binning, Settings, Stage, TokenizerOptions, Variant, Words
from nbgui.core.data.cases import Cases
from nbgui.core.explain.explanation import explain
from nbgui.core.io.open import open_dataset
from nbgui.core.io.open_for_model import open_for_model, table_of_cells
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train
from nbgui.presentation.wording import sentence

SHAPES = "colour,size,class / red,small,A / red,small,A / blue,small,A / blue,big,B / blue,big,B"
MIXED_KINDS = {"colour": "category", "size": "category", "length": "number", "visits": "number", "note": "text"}
_CHOOSING = (Variant.AUTO, Variant.BEST, Variant.ADDITIVE)
PLAIN_SETTINGS = {
    **{str(variant): Settings(variant) for variant in Variant if variant not in _CHOOSING},
    "unsmoothed": Settings(Variant.STANDARD, smoothing=0),
    "unsmoothed-bernoulli": Settings(Variant.BERNOULLI, smoothing=0),
    "unsmoothed-tan": Settings(Variant.TAN, smoothing=0, binning=Binning(False, 3)),
    "unsmoothed-aode": Settings(Variant.AODE, smoothing=0, binning=Binning(False, 3)),
    "tfidf": Settings(Variant.STANDARD, words=Words.TFIDF, min_count=2),
    "pairs": Settings(Variant.STANDARD, words=Words.PRESENCE, tokenizing=TokenizerOptions(ngrams=2), min_count=2),
}
ALL_SETTINGS = PLAIN_SETTINGS | {
    "auto": Settings(),
    "weighted": Settings(Variant.STANDARD, learn_weights=True, calibrate=True),
    "best": Settings(Variant.ADDITIVE, stage=Stage.TRIPLES),
}
every_setting_and_weights = pytest.mark.parametrize("settings", ALL_SETTINGS.values(), ids=ALL_SETTINGS)
every_setting = pytest.mark.parametrize("settings", PLAIN_SETTINGS.values(), ids=PLAIN_SETTINGS)
quickly = hypothesis_settings(
    max_examples=20, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
_COMMAS = ReadOptions(separator=",", header_row=1, keep_all_rows=True)


def csv_text(table):
    """From cells by column name, or from text in which " / " separates the lines."""
    if isinstance(table, str):
        return table.replace(" / ", "\n") + "\n"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(table), *zip(*table.values(), strict=True)])
    return text.getvalue()


def csv_file(path, table):
    path.write_text(csv_text(table), encoding="utf-8")
    return path


def dataset_of(table, target="class", weight=None, path=None, **kinds):
    """`kinds` fix columns by name; the others are guessed. With a `path` it is read from a file there."""
    source = Source(text=csv_text(table)) if path is None else Source(str(csv_file(path, table)))
    columns = {name: ColumnChoice(Kind(kind), used=True) for name, kind in kinds.items()}
    return open_dataset(source, DataChoices(_COMMAS, target, weight, columns), Progress(), health=False)


def rows_in(path):
    """The rows of an exported CSV file, by its headings."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def explained(model, cells):
    return explain(model, cases_of(model, cells), Progress())


def fold_notice_codes(evaluation):
    return [notice.code for notice in evaluation.fitted_folds.notices]


def dataset_for(classifier, table):
    """Labelled rows, read as the model's were."""
    source = Source(text=csv_text(table))
    return open_for_model(source, classifier.schema, _COMMAS, Progress(), needed=classifier.columns, labelled=True)


def model_of(dataset, settings=None, **fields):
    """The standard textbook model, unless told otherwise."""
    return train(dataset, settings or Settings(**{"variant": Variant.STANDARD} | fields), Progress()).classifier


def cases_of(classifier, cells):
    """`cells` has a cell or a list of cells for each column; columns that it lacks are blank."""
    given = {name: [cell] if np.isscalar(cell) else cell for name, cell in cells.items()}
    blanks = dict.fromkeys(classifier.columns, [""] * len(next(iter(given.values()))))
    return table_of_cells(classifier.schema, {name: list(map(str, row)) for name, row in (blanks | given).items()})


def probabilities_of(classifier, cells):
    """(rows, classes)"""
    return classifier.probabilities(Cases(cases_of(classifier, cells)), Progress()).T


def mixed_table(rows, seed=0):
    """Three classes, with a column of each of `MIXED_KINDS` and some blanks in each."""
    random = np.random.default_rng(seed)
    classes = random.permutation(np.arange(rows) % 3)
    colours = (classes + random.integers(0, 3, rows)) % 4
    words = np.array(["good", "bad", "fine", "late", "cheap", "broken", "fast", "slow", "kind", "rude", "new", "old"])
    columns = {
        "colour": np.array(["red", "green", "blue", "grey"])[colours],
        "size": np.array(["small", "medium", "large"])[(colours * classes + random.integers(0, 2, rows)) % 3],
        "length": np.abs(random.normal(5 + 2 * classes, 1)).round(2),
        "visits": random.poisson(1 + classes),
        "note": [" ".join(words[(3 * place + random.integers(0, 7, 6)) % 12]) for place in classes],
    }
    table = {name: [str(cell) if random.random() > 0.08 else "" for cell in cells] for name, cells in columns.items()}
    return table | {"class": np.array(list("ABC"))[classes].tolist()}


def mixed_dataset(table, **options):
    return dataset_of(table, **options, **MIXED_KINDS)


def rows_of(table, rows):
    return {name: [cells[row] for row in rows] for name, cells in table.items()}


@contextmanager
def refused(code, naming=""):
    """The block is refused for that reason, in a sentence that holds `naming`."""
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.notice.code == code
    assert naming in sentence(caught.value.notice)
