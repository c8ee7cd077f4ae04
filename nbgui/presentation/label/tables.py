"""The Label page's small tables: the classes, the latest labels and the main groups of texts."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import notes_of
from nbgui.core.labelling.keywords import Topic
from nbgui.core.runtime.arrays import Ints
from nbgui.presentation import formats
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.label.cards import KEYS, class_colours, row_summary
from nbgui.presentation.language import _
from nbgui.presentation.predictions import row_numbers

_MOST_RECENT = 50


def classes_grid(counts: Mapping[str, int], keywords: Mapping[str, Sequence[str]]) -> Grid:
    classes = list(counts)
    colours = class_colours(classes)
    keyed = (f"{KEYS[place : place + 1].upper()}  {name}" for place, name in enumerate(classes))
    fields = [
        Field(_("Class"), strings_of(keyed), swatch=lambda row: colours[classes[row]]),
        Field(_("Rows"), np.array(list(counts.values()), float), formats.count),
        Field(
            _("Keywords"), strings_of(" ".join(keywords.get(name, ())) for name in classes), muted=True, is_prose=True
        ),
    ]
    return Grid(_("Classes"), fields)


def recent_rows(dataset: Dataset) -> Ints:
    """The table's rows that were labelled last, the newest first."""
    positions, wanted = dataset.table.positions, np.array(notes_of(dataset).asked[::-1][:_MOST_RECENT], np.intp)
    rows = np.searchsorted(positions, wanted[np.isin(wanted, positions)])
    return rows if dataset.schema.target is None else rows[~dataset.table[dataset.schema.target].blank[rows]]


def recent_grid(dataset: Dataset, rows: Ints, classes: Sequence[str]) -> Grid:
    assert dataset.schema.target is not None
    table, colours = dataset.table, class_colours(classes)
    values = table[dataset.schema.target].categories[rows]
    labels = values.labels.take(values.codes)
    columns = [column.name for column in dataset.schema.predictors]
    fields = [
        row_numbers(table.positions[rows]),
        Field(_("Class"), labels, swatch=lambda row: colours.get(labels[row].as_py())),
        Field(_("Content"), strings_of(row_summary(table, row, columns) for row in rows.tolist()), is_prose=True),
    ]
    return Grid(_("Just labelled"), fields)


def topics_grid(topics: Sequence[Topic]) -> Grid:
    """The words have all the room, as a class is named from them. Their tooltip is a typical text."""
    shares = np.array([topic.share for topic in topics])
    fields = [
        Field(_("Share"), shares, partial(formats.percent, decimals=0)),
        Field(
            _("Typical words"),
            strings_of(" ".join(topic.words) for topic in topics),
            is_prose=True,
            tip=lambda row: topics[row].example[:300],
        ),
    ]
    return Grid(_("Main groups"), fields)
