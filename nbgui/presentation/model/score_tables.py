"""A scorecard's tables as grids: each value's points, counts and likelihoods, with the formula."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.explain.scorecard import Scorecard, ScorePart, ScoreTable
from nbgui.core.explain.telling_words import telling_scores
from nbgui.core.features.features import Feature, Unit
from nbgui.core.model.decisions import posterior
from nbgui.core.model.terms.inferred import InferredTable
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import Floats, Ints, highest_first, share
from nbgui.presentation import formats
from nbgui.presentation.feature_names import feature_name, joined_names, reading_name, value_names
from nbgui.presentation.grid import Field, Grid, class_names
from nbgui.presentation.language import _, sentences
from nbgui.presentation.model.formulas import kinds_note, table_note, worked_ratio
from nbgui.presentation.short_names import key_lines, short_name

_MOST_LABELS_IN_ORDER = 2000
_FEW_CLASSES = 4
_CHARACTER_RUNS_SHARE = 1e-3  # of their telling score, so that they follow the words that they are parts of


class TableAspect(Enum):
    """What the Model page shows of a table."""

    TYPICAL_WORDS = auto()
    LIKELIHOODS = auto()
    COUNTS = auto()
    POINTS = auto()


def table_name(card: Scorecard, table: ScoreTable, *, in_full: bool = False) -> str:
    ref, schema = table.refs[0], None if in_full else card.classifier.schema
    if len(table.columns) == 1 and ref.features[0].unit is not Unit.BLANK:
        return short_name(schema, table.columns[0])
    return joined_names(card.classifier.terms[ref.term], [feature_name(one, schema) for one in ref.features], " × ")


def importance_grid(card: Scorecard) -> Grid:
    """List the tables, one in each row. Only those that `confirmed_first` has marked get a bar."""
    shares = np.array([table.importance for table in card.tables])
    confirmed = shares * [table.is_confirmed for table in card.tables]
    lengths = share(confirmed, confirmed.max())
    about = _("This table's share of all that the model adds to a row's score or takes from it.")
    percent = partial(formats.percent, decimals=0)
    schema, names = card.classifier.schema, [table_name(card, table) for table in card.tables]
    fields = [
        Field(_("Column"), strings_of(names), tip=lambda row: "\n".join(key_lines(schema, [names[row]]))),
        Field(_("Importance"), shares, percent, tint=lambda row: (None, lengths[row]), bar=True, about=about),
    ]
    has_interactions = any(table.is_interaction for table in card.tables)
    title = _("Columns, then interactions") if has_interactions else _("Columns, by importance")
    are_all_confirmed = all(table.is_confirmed for table in card.tables)
    note = "" if are_all_confirmed else _("Figures with no bar may be due to chance.")
    return Grid(title, fields, note=note, footnotes=key_lines(schema, names))


def table_grid(card: Scorecard, table: ScoreTable, parts: Sequence[ScorePart] | None = None) -> Grid:
    """Show one table. Its rows are those of its `parts`, one part after another."""
    parts = parts or card.parts(table)
    name, note = table_name(card, table, in_full=True), table_note(card, parts)
    if isinstance(first := parts[0].table, DensityTable):
        return Grid(name, _density_fields(card, first), note=note)
    fields = [*_label_fields(card, parts), *_commonest_class_fields(card, parts)]
    fields += _points_fields(card, parts)
    for counts, likelihood in _class_fields(card, parts, is_tinted=card.classifier.tuning is None):
        fields += [*counts, likelihood]
    return Grid(name, fields, _first_order(card, parts), note=note)


def aspect_grids(card: Scorecard, table: ScoreTable, parts: Sequence[ScorePart]) -> dict[TableAspect, Grid]:
    """Show a table's likelihoods, counts and points apart, so that every class fits on the screen."""
    if isinstance(parts[0].table, DensityTable):
        return {TableAspect.LIKELIHOODS: replace(table_grid(card, table, parts), title=table_name(card, table))}
    name, note, order = table_name(card, table), table_note(card, parts), _first_order(card, parts)
    key = key_lines(card.classifier.schema, [name])
    labels = [*_label_fields(card, parts), *_commonest_class_fields(card, parts)]
    by_class = _class_fields(card, parts, is_tinted=True)
    likelihoods = [replace(likelihood, about=note) for _counts, likelihood in by_class]
    counts = [replace(field, muted=False) for fields, _likelihood in by_class for field in fields]
    grids = {
        TableAspect.LIKELIHOODS: Grid(name, [*labels, *likelihoods], order, note=sentences(*key), footnotes=key),
        TableAspect.COUNTS: Grid(name, [*labels, *counts], order, note=sentences(*key, note), footnotes=key),
    }
    if points := _points_fields(card, parts):
        grids[TableAspect.POINTS] = Grid(name, [*labels, *points], order, note=sentences(*key, note), footnotes=key)
    return grids


def part_and_row(parts: Sequence[ScorePart], row: int) -> tuple[ScorePart, int]:
    """Find a row of a table's grid among its parts."""
    for part in parts:
        if row < part.points.shape[1]:
            break
        row -= part.points.shape[1]
    return part, row


def value_order(card: Scorecard, part: ScorePart) -> Ints:
    """Return the rows of a one-column part in reading order: bins from low to high, and ratings in their own order."""
    key = _label_key(card, part.features[0], labels_of(part)[0])
    return np.argsort(key(), kind="stable") if key else np.arange(part.points.shape[1])


def labels_of(part: ScorePart) -> tuple[pa.StringArray, ...]:
    assert isinstance(part.table, FrequencyTable)
    return part.table.labels


def favour(points: Floats) -> Floats:
    """Return how strongly (classes, ...) points favour each class, from 0 for not at all to 1 for it alone."""
    even = 1 / len(points)
    return np.asarray(np.maximum((posterior(points) - even) / (1 - even), 0) ** 0.6)


def focus_points(card: Scorecard, points: Floats) -> Floats:
    """For two classes, return the points for the scorecard's focus class against the other."""
    own, other = points[card.focus], points[1 - card.focus]
    return np.asarray(np.subtract(own, other, out=np.zeros(own.shape), where=own != other))


def points_heading(card: Scorecard) -> str:
    return _("Points for “{name}”").format(name=card.classifier.classes[card.focus])


def _joined(arrays: Sequence[Floats]) -> Floats:
    return arrays[0] if len(arrays) == 1 else np.hstack(arrays)


def _label_fields(card: Scorecard, parts: Sequence[ScorePart]) -> list[Field]:
    features = parts[0].features
    if len(parts) == 1:
        return [
            Field(_label_heading(features, one), value_names(one, labels), sort_key=_label_key(card, one, labels))
            for one, labels in zip(features, labels_of(parts[0]), strict=True)
        ]
    values = pa.concat_arrays([_joint_labels(part) for part in parts])
    sizes = [part.points.shape[1] for part in parts]
    kinds = strings_of([reading_name(part.features) for part in parts]).take(np.repeat(np.arange(len(parts)), sizes))
    return [
        Field(_("Word or phrase") if features[0].is_text else _("Value"), values),
        Field(_("Kind"), kinds, muted=True, about=kinds_note(card, parts) if features[0].is_text else ""),
    ]


def _commonest_class_fields(card: Scorecard, parts: Sequence[ScorePart]) -> list[Field]:
    """With many classes, a word's largest count would be far off to the right."""
    if len(card.classifier.classes) <= _FEW_CLASSES or not parts[0].features[0].is_text:
        return []
    counts = _joined([part.table.counts for part in parts])
    commonest, has_rows = counts.argmax(0), counts.max(0) > 0
    names = pc.if_else(has_rows, strings_of(card.classifier.classes).take(commonest), "")
    return [
        Field(_("Most often in"), names, swatch=lambda row: int(commonest[row]) if has_rows[row] else None),
        Field(_("Share"), share(counts.max(0), counts.sum(0)), partial(formats.percent, decimals=0)),
    ]


def _joint_labels(part: ScorePart) -> pa.StringArray:
    named = list(map(value_names, part.features, labels_of(part)))
    return named[0] if len(named) == 1 else pc.binary_join_element_wise(*named, ", ")


def _label_heading(features: tuple[Feature, ...], feature: Feature) -> str:
    if len(features) > 1:
        return feature_name(feature)
    headings = {Unit.WORD: _("Word"), Unit.COLUMN: _("Column"), Unit.OPTION: _("Option")}
    return headings.get(feature.unit, _("Value"))


def _points_fields(card: Scorecard, parts: Sequence[ScorePart]) -> list[Field]:
    """A textbook model multiplies its likelihoods, so only a weighted one shows points."""
    if card.classifier.tuning is None:
        return []
    points, classes = _joined([part.points for part in parts]), card.classifier.classes
    about = _("What this row adds to the log odds, with every learned weight included. Zero is no effect.")
    if len(classes) > 2:
        return [
            Field(
                _("Points: {name}").format(name=name),
                points[index],
                formats.signed,
                tint=partial(_tint, points, index),
                about=about,
            )
            for index, name in enumerate(classes)
        ]

    def tint(row: int) -> tuple[int, float]:
        return _tint(points, int(points[:, row].argmax()), row)

    return [Field(points_heading(card), focus_points(card, points), formats.signed, tint=tint, about=about)]


def _class_fields(card: Scorecard, parts: Sequence[ScorePart], *, is_tinted: bool) -> list[tuple[list[Field], Field]]:
    """Return each class's fields of counts, and its field of likelihoods."""
    tables = [part.table for part in parts if isinstance(part.table, FrequencyTable)]
    if len({one.ratio.inverted for one in tables if one.ratio is not None}) > 1:
        tables = [one.of_own_classes() for one in tables]  # one heading must be true of every row
    counts, probabilities = _joined([one.counts for one in tables]), _joined([one.probabilities for one in tables])
    points = _joined([part.points for part in parts])
    inverted = tables[0].ratio is not None and tables[0].ratio.inverted
    symbol = "w" if parts[0].features[0].is_text else "x"
    fields = []
    for index, name in enumerate(card.classifier.classes):
        given = _("not {name}").format(name=name) if inverted else name
        tint = partial(_tint, points, index) if is_tinted else None
        counted = [Field(_("Count: {name}").format(name=name), counts[index], formats.count, muted=True)]
        if isinstance(tables[0], InferredTable):
            inferred = partial(formats.fixed, decimals=1)
            counted.append(
                Field(_("Inferred: {name}").format(name=name), tables[0].inferred[index], inferred, muted=True)
            )
        tip = partial(_worked_cell, tables, index)
        likelihood = Field(f"P({symbol} | {given})", probabilities[index], formats.probability, tint=tint, tip=tip)
        fields.append((counted, likelihood))
    return fields


def _label_key(card: Scorecard, feature: Feature, labels: pa.StringArray) -> Callable[[], Ints] | None:
    if feature.unit is Unit.BIN:
        return lambda: np.asarray(labels.dictionary_encode().indices)
    if len(labels) > _MOST_LABELS_IN_ORDER:
        return None

    def ranks() -> Ints:
        reading = next(column for column in card.classifier.schema.columns if column.name == feature.columns[0])
        distinct = labels.unique()
        ordered = reading.in_order(distinct.take(natural_order(distinct)).to_pylist())
        return np.asarray(pc.index_in(labels, strings_of(ordered)))

    return ranks


def _worked_cell(tables: Sequence[FrequencyTable], index: int, row: int) -> str:
    for table in tables:
        if row < table.counts.shape[1]:
            break
        row -= table.counts.shape[1]
    return "" if table.ratio is None else worked_ratio(table.ratio.at(row), index)


def _tint(points: Floats, index: int, row: int) -> tuple[int, float]:
    return index, float(favour(points[:, [row]])[index, 0])


def _first_order(card: Scorecard, parts: Sequence[ScorePart]) -> Ints | None:
    """Words come most telling first, an interaction's cells by their effect, and other values in their own order."""
    if parts[0].features[0].is_text:
        scores = [telling_scores(part) * (_CHARACTER_RUNS_SHARE if part.is_of_characters else 1) for part in parts]
        return highest_first(_joined(scores))
    if len(parts) == 1 and len(parts[0].features) == 1:
        return value_order(card, parts[0])
    if len(parts) == 1 and not parts[0].terms[0].is_conditional:
        return np.argsort(-parts[0].strengths, kind="stable")
    return None


def _density_fields(card: Scorecard, table: DensityTable) -> list[Field]:
    precise = partial(formats.number, digits=6)
    rounded = _("In a table of 100 rows or more, the mean of a class of one row is rounded, to keep that row private.")
    fields = [
        class_names(_("Class"), card.classifier.classes),
        Field(_("Rows"), table.counts, formats.count, muted=True),
        Field(_("Mean"), table.means, precise, about=rounded),
        Field(_("SD"), table.deviations, precise, about=_("The standard deviation within the class.")),
    ]
    if table.is_kernel:
        fields.append(Field(_("Bandwidth"), table.spreads, about=_("The width of each small bell curve.")))
    elif len(table.grid) and (table.spreads != table.deviations).any():
        about = _("A class with few rows, or whose values are all equal, takes some of its deviation from the others.")
        fields.append(Field(_("SD used"), table.spreads, precise, about=about))
    return fields
