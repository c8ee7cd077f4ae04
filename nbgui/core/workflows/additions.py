"""Adds a source's rows, or one typed case, to a model."""

from collections.abc import Mapping
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from nbgui.core.choices import DataChoices, ReadOptions, Source
from nbgui.core.data.dataset import Dataset
from nbgui.core.io.open_for_model import table_of_cells
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.corrected_export import open_to_add
from nbgui.core.workflows.train import Trained
from nbgui.core.workflows.update import add_rows


def add_source(
    classifier: Classifier, source: Source, reading: ReadOptions, progress: Progress, *, again: bool = False
) -> Trained:
    dataset = open_to_add(classifier, source, reading, progress.part(0, 0.5))
    trained = add_rows(classifier, dataset, progress.part(0.5, 1), again=again)
    return replace(trained, notices=(*trained.notices, *(notice.without_fixes() for notice in dataset.notices)))


def add_case(classifier: Classifier, cells: Mapping[str, str], label: str, progress: Progress) -> Trained:
    schema = replace_fields(classifier.schema, weight=None)
    row = {name: [cells.get(name, "")] for name in schema.inputs_of(classifier.columns)} | {
        schema.target or "": [label]
    }
    # The label is one of the model's own, so it must not be read as a number to cut into ranges again.
    columns = (
        replace_fields(
            c,
            range_edges=(),
            ticks=(),
            renamed_values=(),
            derivation=None,
            is_numeric=False,
            spellings=classifier.classes,
        )
        if c.name == schema.target
        else c
        for c in schema.columns
    )
    table = table_of_cells(replace_fields(schema, columns=tuple(columns)), row)
    return add_rows(
        classifier,
        Dataset(Source(), DataChoices(), ReadOptions(), (), schema, table, False, 1, ()),
        progress,
        again=True,
    )
