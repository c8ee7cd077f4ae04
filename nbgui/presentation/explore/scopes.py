"""Applies the Data page's filter to what is explored, and says which rows that leaves."""

from dataclasses import replace
from functools import partial

from nbgui.core.data.cases import Examples
from nbgui.core.data.dataset import Dataset
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.data.data_tables import data_grid
from nbgui.presentation.formats import shortened
from nbgui.presentation.grid import Query
from nbgui.presentation.language import _, ngettext, sentences

_MOST_CLASSES = 30


def filtered_scope(whole: Scope, split_by: str | None, search: str, column: str | None) -> Scope:
    """Narrow a scope to the rows that a search finds. `split_by` is "" for no classes, or None for the usual ones."""
    dataset, target = whole.dataset, whole.target
    if split_by == "" or split_by in splitting_columns(dataset):
        target = split_by or None
    return replace(whole, target=target, find_positions=partial(_matching, dataset, search, column) if search else None)


def splitting_columns(dataset: Dataset) -> list[str]:
    """List the columns whose values can serve as classes, the one to predict first."""
    schema = dataset.schema
    few_valued = [
        column.name
        for column in schema.predictors
        if column.type.has_labels and (column.range_edges or 2 <= len(column.spellings) <= _MOST_CLASSES)
    ]
    return list(dict.fromkeys(filter(None, (schema.target, schema.file_column, *few_valued))))


def filter_sentence(search: str, column: str | None) -> str:
    if not search:
        return ""
    if column is None:
        return _("Filtered to the rows that match “{search}”.").format(search=shortened(search))
    text = _("Filtered to the rows whose “{column}” matches “{search}”.")
    return text.format(search=shortened(search), column=shortened(column or _("Row")))


def sample_note(dataset: Dataset) -> str:
    """Say that only a sample is shown, if the file is too large to hold."""
    sample = _("This page shows a sample of {shown:,} of the file's {rows:,} rows.")
    return sample.format(shown=len(dataset.table), rows=dataset.row_count) if dataset.is_sample else ""


def coverage(scope: Scope, *, by_class: bool = False) -> str:
    """Say which rows are left out and how the others count, unless all simply count once."""
    dataset = scope.dataset
    said = [sample_note(dataset)]
    if count := len(dataset.table) - len(dataset.included):
        text = ngettext("{count:,} excluded row is left out.", "{count:,} excluded rows are left out.", count)
        said.append(text.format(count=count))
    if by_class and (count := len(scope.everyone) - len(scope.labelled)):
        said.append(unlabelled_sentence(count, is_answered=False))
    return sentences(*said, answers_note(scope), weights_note(scope, scope.labelled if by_class else scope.everyone))


def unlabelled_sentence(count: int, *, is_answered: bool) -> str:
    if is_answered:
        text = ngettext(
            "The model answered {count:,} row that has no class.",
            "The model answered the {count:,} rows that have no class.",
            count,
        )
    else:
        text = ngettext(
            "{count:,} row without a class is left out.", "{count:,} rows without a class are left out.", count
        )
    return text.format(count=count)


def answers_note(scope: Scope) -> str:
    """Say how many of the classes are the model's answers, if any are."""
    if not scope.answered:
        return ""
    return ngettext(
        "The class of {count:,} row is the model's answer.",
        "The classes of {count:,} rows are the model's answers, so what sets classes apart partly reflects the model.",
        scope.answered,
    ).format(count=scope.answered)


def unsettled_sentence() -> str:
    return _("The model's answers cannot settle which is really the largest.")


def weights_note(scope: Scope, rows: Examples) -> str:
    """Say how the rows are weighted, if they are. For a survey, give the unweighted n and the effective size."""
    if rows.weights is None:
        return ""
    if scope.counts_repeats:
        return _("Rows count by their weight in “{column}”.").format(column=scope.dataset.schema.weight)
    return _("Weighted by “{column}”: unweighted n = {rows:,}, effective size {effective:,.0f}.").format(
        column=scope.dataset.schema.weight, rows=len(rows), effective=scope.effective_size(rows)
    )


def _matching(dataset: Dataset, search: str, column: str | None) -> Ints:
    grid = data_grid(dataset)
    fields = {field.heading: index for index, field in enumerate(grid.fields)} | {"": 0}
    scope = None if column is None else fields.get(column)
    return dataset.table.positions[grid.arranged(Query(search, scope), Progress())]
