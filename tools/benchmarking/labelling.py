"""The features that need other labels than the generated ones: few labels, tags and groups."""

from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.settings import Method, Settings, Validation
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import with_tags_decided
from nbgui.core.io.open import open_dataset
from nbgui.core.labelling.learning import learn
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from tools.benchmarking.inputs import TARGET
from tools.benchmarking.stopwatch import Stopwatch

_LABELLED_ROWS, _SUGGESTED_ROWS, _ROWS_IN_GROUP = 40, 20, 5


def time_labelling(stopwatch: Stopwatch, dataset: Dataset, folder: Path) -> None:
    labels, rows = dataset.table[TARGET].texts, np.arange(len(dataset.table))

    def changed(group: str | None = None, **columns: pa.Array) -> Dataset:
        cells = {name: column.texts for name, column in dataset.table.columns.items()} | columns
        csv.write_csv(pa.table(cells), path := folder / "relabelled.csv")
        return open_dataset(Source(str(path)), DataChoices(target=TARGET, group=group), Progress())

    few = changed(**{TARGET: pc.if_else(rows < _LABELLED_ROWS, labels, "")})
    stopwatch.measure("Learn from 40 labels, and suggest rows", partial(_suggest, few))
    tags = pa.array(["red", "red;green", "green;blue", "blue"]).take(dataset.table[TARGET].categories.codes % 4)
    tagged = with_tags_decided(changed(**{TARGET: tags}), has_tags=True)
    stopwatch.measure("Train 3 tags", partial(train, tagged, Settings()))
    grouped = changed("person", person=pa.array(rows // _ROWS_IN_GROUP))
    stopwatch.measure("10-fold validation by groups", partial(validate, grouped, Settings(), Validation(Method.FOLDS)))


def _suggest(dataset: Dataset, progress: Progress) -> None:
    learn(dataset, Settings(), progress).teaching_rows(_SUGGESTED_ROWS, progress)
