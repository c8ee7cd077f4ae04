"""The training rows that hold a word."""

import numpy as np

from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.scorecard import ScorePart
from nbgui.core.explain.telling_words import rows_with
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.feature_names import value_name
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _
from nbgui.presentation.model.score_tables import labels_of
from nbgui.presentation.predictions import row_numbers

_MOST_ROWS = 1000


def examples_grid(part: ScorePart, word: int, dataset: Dataset, progress: Progress) -> Grid:
    examples, feature = TrainingData(dataset).sample, part.features[0]
    found = rows_with(part, word, examples, progress)
    shown = examples[found[:_MOST_ROWS]]
    rows = np.arange(len(examples.table))[shown.rows]
    fields = [
        row_numbers(examples.table.positions[rows]),
        Field(_("Class"), shown.classes.take(shown.labels)),
        Field(feature.columns[0], examples.table[feature.columns[0]].texts.take(rows), is_prose=True),
    ]
    name = value_name(feature, labels_of(part)[0][word].as_py())
    return Grid(_("Rows with “{word}”: {count:,}").format(word=name, count=len(found)), fields)
