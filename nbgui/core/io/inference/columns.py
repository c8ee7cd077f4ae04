"""Infers how each column of training data is read, from its cells and the user's choices."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS, ColumnChoice, Kind
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cells.number_block import NumberCells
from nbgui.core.data.cells.numbers import NumberFormat
from nbgui.core.data.cells.spellings import Spellings, choose_spellings
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of, tidied
from nbgui.core.data.column_types import COLUMN_TYPES
from nbgui.core.data.ranges import equal_edges
from nbgui.core.data.table import Column, ColumnReading, marks_missing
from nbgui.core.io.inference.answers import guess_option_separator, guess_ticks, tick_labels
from nbgui.core.io.inference.formats import DateClues, magnitude_of, number_clues, proven_mark
from nbgui.core.io.inference.kinds import Guess, KindEvidence, guess_kind, plain_kind, words_among_numbers
from nbgui.core.io.layout.raw import RawTable

_NEARLY_EMPTY = 0.95
_NO_CHOICE = ColumnChoice()
_PLAIN_GUESSES = {kind: Guess(kind, is_numeric=True) for kind in (Kind.NUMBER, Kind.CATEGORY)}


class FileConventions(Struct, frozen=True, cache_hash=True):
    """File-wide formatting, which decides for a column whose own cells are ambiguous."""

    decimal_mark: str | None
    """The one mark that other columns prove."""
    has_semicolons: bool
    has_typed_numbers: bool
    markers: tuple[str, ...]


class InferredColumn(Struct, frozen=True):
    column: Column
    guess: Guess
    doubtful_number: str | None = None
    """A cell whose decimal mark had to be guessed."""
    doubtful_date: str | None = None
    spellings: Spellings | None = None
    is_plain: bool = False
    """It holds only plain numbers, blanks and markers, so there is nothing to say about its values."""


def conventions_of(evidences: Iterable[KindEvidence], raw: RawTable, markers: tuple[str, ...]) -> FileConventions:
    mark = proven_mark(number_clues(evidence.cells) for evidence in evidences if evidence.may_be_numbers)
    return FileConventions(mark, raw.layout.separator == ";", raw.declared.has_typed_numbers, markers)


def infer_column(
    evidence: KindEvidence,
    heading: str | None,
    choice: ColumnChoice,
    conventions: FileConventions,
    role: Kind | None = None,
) -> InferredColumn:
    """Infer a column's kind, format and spellings, within the user's choice.

    `role` is the kind that the class or the weight column must have. `heading` is None without a header.
    """
    cells = evidence.cells
    is_left_to_guess = role is None and choice == _NO_CHOICE
    if (
        is_left_to_guess
        and isinstance(cells, NumberCells)
        and (plain := _plain_column(evidence, cells, heading, conventions))
    ):
        return plain
    wanted = Kind.CATEGORY if choice.ranges else role or choice.kind
    wants_numbers = bool(choice.ranges) or (wanted is not None and COLUMN_TYPES[wanted].is_quantity)
    style, doubtful_number = NumberFormat(), None
    markers = conventions.markers
    if choice.missing_codes:
        markers += tuple(tidied(strings_of(choice.missing_codes)).to_pylist())
    if evidence.time_unit is not None and (wanted is None or wants_numbers):
        style = NumberFormat(time_unit=evidence.time_unit)
    elif evidence.may_be_numbers or wants_numbers:
        style, doubtful_number = _number_format(evidence, choice, conventions)
    guess = guess_kind(evidence, style, markers)
    kind = wanted or guess.kind
    separator = ""
    may_list_options = role is None and wanted is None and evidence.declared is None and choice.splits_options
    if may_list_options and not COLUMN_TYPES[kind].has_scale and not (guess.is_numeric or evidence.is_personal):
        separator = guess_option_separator(evidence)
    if separator:
        kind, guess = Kind.CATEGORY, Guess(Kind.CATEGORY)
    if kind is Kind.ID and choice.kind is None and choice.used:
        kind = Kind.NUMBER if guess.is_numeric else Kind.CATEGORY
    column_type = COLUMN_TYPES[kind]
    is_numeric = column_type.is_quantity or guess.is_numeric
    if column_type.has_labels and is_numeric:
        is_numeric = not words_among_numbers(cells, style, markers).any()
    if column_type.is_quantity or choice.ranges:
        reads_bounds = _has_recurring_bounds(evidence) if choice.reads_bounds is None else choice.reads_bounds
        style = replace(style, reads_bounds=reads_bounds)
    elif not is_numeric:
        style, doubtful_number = NumberFormat(), None
    day_first, doubtful_date = _date_order(evidence, choice, conventions) if column_type.is_time else (False, None)
    reading = ColumnReading(
        evidence.name,
        kind,
        kind_is_chosen=choice.kind is not None or bool(choice.ranges) or kind is evidence.declared,
        is_numeric=is_numeric and not choice.ranges,
        used=role is not None or (column_type.is_evidence and _is_used(evidence, heading, choice)),
        number_format=style,
        day_first=day_first,
        join_spellings=choice.join_spellings is not False,
        missing_markers=markers,
        option_separator=separator,
    )
    spellings = None
    if choice.ranges:
        edges = choice.cut_points or equal_edges(Column(reading, cells).numbers, max(choice.ranges, 1))
        if not edges:
            raise Refusal("no_ranges", column=evidence.name)
        reading = replace(reading, range_edges=edges)
    elif column_type.has_labels and reading.used and not separator:
        may_be_ticks = choice.reads_ticks and evidence.declared is None
        ticks = guess_ticks(evidence.before_edits, markers, is_class=role is not None) if may_be_ticks else ()
        if ticks:
            reading = replace(reading, ticks=ticks, spellings=tick_labels(evidence.name))
        else:
            reading, spellings = _with_spellings(reading, cells, choice)
    if reading.used and (is_numeric or choice.ranges):
        reading = replace(reading, magnitude=magnitude_of(cells.numbers(style)))
    return InferredColumn(Column(reading, cells, heading), guess, doubtful_number, doubtful_date, spellings)


def _plain_column(
    evidence: KindEvidence, cells: NumberCells, heading: str | None, conventions: FileConventions
) -> InferredColumn | None:
    """Infer a column of a wide table from its summary alone, if that gives the same as reading its cells would."""
    summary = cells.summary
    is_point = conventions.decimal_mark == "." or (conventions.decimal_mark is None and not conventions.has_semicolons)
    kind = plain_kind(evidence, summary) if is_point or summary.proves_point or summary.is_canonical else None
    is_unnamed = heading is not None and not heading.strip()
    if kind is None or is_unnamed or conventions.markers is not DEFAULT_MISSING_MARKERS:
        return None
    spellings: tuple[str, ...] = ()
    if kind is Kind.CATEGORY:
        spellings = tuple(str(int(value)) for value in np.unique(cells.values)[: summary.distinct].tolist())
    reading = ColumnReading(
        evidence.name,
        kind,
        kind_is_chosen=kind is evidence.declared,
        is_numeric=True,
        magnitude=summary.magnitude,
        spellings=spellings,
    )
    return InferredColumn(Column(reading, cells, heading), _PLAIN_GUESSES[kind], is_plain=True)


def _with_spellings(reading: ColumnReading, cells: Cells, choice: ColumnChoice) -> tuple[ColumnReading, Spellings]:
    distinct = cells.distinct
    filled = ~marks_missing(reading, distinct.tidy) & (distinct.counts > 0)
    style = reading.number_format if reading.is_numeric else None
    spellings = choose_spellings(distinct.values.filter(filled), distinct.counts[filled], style, choice.join_spellings)
    case_matters = bool(spellings.apart) and not spellings.joined
    joins = reading.join_spellings and not case_matters
    return replace(reading, spellings=spellings.labels, join_spellings=joins), spellings


def _is_used(evidence: KindEvidence, heading: str | None, choice: ColumnChoice) -> bool:
    if choice.used is not None:
        return choice.used
    if choice.kind is not None:
        return True
    # Under no heading, a few cells are the spill of some other column.
    if heading is not None and not heading.strip():
        return bool(evidence.cells.blank.mean() < _NEARLY_EMPTY)
    return evidence.may_be_numbers or bool(len(evidence.sample.values))


def _number_format(
    evidence: KindEvidence, choice: ColumnChoice, conventions: FileConventions
) -> tuple[NumberFormat, str | None]:
    clues = number_clues(evidence.cells)
    mark, doubtful = choice.decimal_mark or clues.decimal_mark, None
    if mark is None and clues.doubtful is not None:
        has_comma = "," in clues.doubtful
        if conventions.has_typed_numbers and not has_comma:
            mark = "."
        elif conventions.decimal_mark is not None:
            mark = conventions.decimal_mark
            doubtful = clues.doubtful if mark == "," and not has_comma else None
        else:
            mark = "," if has_comma and conventions.has_semicolons else "."
            doubtful = clues.doubtful if has_comma or conventions.has_semicolons else None
    style = NumberFormat(mark or ".", clues.unit)
    return (_with_fractions_as_percent(evidence, style) if style.unit == "%" else style), doubtful


def _with_fractions_as_percent(evidence: KindEvidence, style: NumberFormat) -> NumberFormat:
    """Scale bare fractions in a column of percentages: among 45% and 50%, 0.45 is 45%."""
    bare = evidence.cells.numbers(replace(style, unit=""))
    percents = np.abs(evidence.cells.numbers(style)[np.isnan(bare)])
    bare = np.abs(bare[~np.isnan(bare)])
    if len(bare) and 0 < bare.max() <= 1 and np.count_nonzero(percents > 1) > np.count_nonzero(percents <= 1):
        return replace(style, scale_without_unit=100.0)
    return style


def _has_recurring_bounds(evidence: KindEvidence) -> bool:
    others = evidence.cells.plain.others
    return bool(len(others.values) and others.counts[others.numerals.is_bound & others.numerals.has_digits].sum() > 1)


def _date_order(evidence: KindEvidence, choice: ColumnChoice, conventions: FileConventions) -> tuple[bool, str | None]:
    if choice.day_first is not None:
        return choice.day_first, None
    clues = DateClues.of(evidence.cells)
    if clues.day_first is not None:
        return clues.day_first, None
    return clues.is_dotted or conventions.decimal_mark == "," or conventions.has_semicolons, clues.doubtful
