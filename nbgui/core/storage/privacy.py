"""Strips a model of what it does not need to answer, since its file is handed to others."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pyarrow as pa
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS
from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Schema
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.data.values import unite_labels
from nbgui.core.features.counts import Counts, Crosstab, crosstabs, map_parts
from nbgui.core.features.word_features import TextFeature
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.sealed_words import with_secrets_sealed
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.points import Points, known_labels


def blank_example(classifier: Classifier) -> Examples:
    """Return one labelled row with no cells. Counting it shows which of a term's axes do not depend on the data."""
    return Examples(Table({}, np.arange(1)), classes=classifier.statistics.classes, labels=np.zeros(1, np.intp))


def without_private_details(classifier: Classifier) -> Classifier:
    """Drop every word and category that the model does not score, and all values of the columns it does not read.

    The words that it scores though only one text held them are sealed. No answer changes.
    """
    blank = blank_example(classifier)
    terms, statistics = [], []
    labels_by_column: dict[str, set[str]] = defaultdict(set)
    for term, counts in zip(classifier.terms, classifier.statistics.terms, strict=True):
        open_axes = _open_axes(term, blank)
        if any(open_axes):
            kept = _scored_labels(term, counts, open_axes)
            term = term.with_word_tables(partial(Crosstab.restricted_to, labels=kept, axes=[0]))
            term, counts = with_secrets_sealed(term, _restricted(counts, open_axes, kept))
            for column in () if isinstance(term.features[0], TextFeature) else term.columns:
                labels_by_column[column].update(kept.to_pylist())
        terms.append(term)
        statistics.append(counts)
    labels_by_column[classifier.schema.target or ""].update(classifier.classes)
    return replace(
        classifier,
        schema=_stripped(classifier.schema, labels_by_column, set(classifier.columns)),
        terms=tuple(terms),
        statistics=replace_fields(classifier.statistics, terms=tuple(statistics)),
    )


def _open_axes(term: Term, blank: Examples) -> list[list[int]]:
    """For each part of the term's counts, list the axes whose labels come from the data."""
    if all(feature.reads_numbers or feature.is_date for feature in term.features):
        return []
    return [
        [axis for axis, labels in enumerate(part.axes) if not len(labels)] if isinstance(part, Crosstab) else []
        for part in term.count(blank)
    ]


def _scored_labels(term: Term, counts: Counts, open_axes: list[list[int]]) -> pa.StringArray:
    first = crosstabs(counts)[0]
    if isinstance(term, Points):
        scored = (known_labels(term, first, axis) for axis in open_axes[0])
    elif len(term.features) == 1:
        return first.axes[0].filter(term.features[0].vocabulary(counts))
    else:
        scored = (
            part.axes[axis].filter(np.moveaxis(part.totals, axis, 0).any(tuple(range(1, len(part.axes)))))
            for part, axes in zip(counts, open_axes, strict=True)
            if isinstance(part, Crosstab)
            for axis in axes
        )
    return reduce(lambda first, second: unite_labels(first, second)[0], scored, strings_of([]))


def _restricted(counts: Counts, open_axes: list[list[int]], kept: pa.StringArray) -> Counts:
    axes_of = dict(zip(counts, open_axes, strict=True))
    return map_parts(lambda part: part.restricted_to(kept, axes_of[part]) if axes_of[part] else part, counts)


def _stripped(schema: Schema, labels_by_column: dict[str, set[str]], predictors: set[str]) -> Schema:
    # A column that is left out is still read if it is a weight, or if another is calculated from it.
    read = {*predictors, schema.target, schema.weight}
    for column in reversed(schema.columns):
        if column.derivation is not None and column.name in read:
            read.update(column.derivation.operands)
    columns = (
        _with_only(column, labels_by_column.get(column.name, ())) if column.name in read else _without_values(column)
        for column in schema.columns
    )
    return replace_fields(schema, columns=tuple(columns))


def _with_only(column: ColumnReading, labels: Container[str]) -> ColumnReading:
    """Keep only the spellings, names and order of the values that are read as one of `labels`."""
    if column.ticks or not (column.spellings or column.renamed_values or column.order):
        return column
    names = zip(column.spellings, column.rename(column.spellings), strict=True)
    column = replace_fields(column, spellings=tuple(spelling for spelling, name in names if name in labels))
    if column.range_edges or column.tag is not None or not column.type.has_labels:
        return column
    return replace_fields(
        column,
        renamed_values=tuple(pair for pair in column.renamed_values if pair[1] in labels),
        order=tuple(name for name in column.order if name in labels),
    )


def _without_values(column: ColumnReading) -> ColumnReading:
    return replace_fields(
        column,
        spellings=(),
        renamed_values=(),
        relabellings=(),
        order=(),
        magnitude=None,
        range_edges=(),
        ticks=(),
        missing_markers=DEFAULT_MISSING_MARKERS,
    )
