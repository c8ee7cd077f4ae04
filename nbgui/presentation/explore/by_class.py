"""Columns summarised in each class, with a test of the difference: a paper's Table 1."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.explore.associations import Measure
from nbgui.core.explore.by_class import (
    ClassComparison,
    ClassTest,
    ColumnByClass,
    NumbersByClass,
    ValueByClass,
    comparable_columns,
    usual_columns,
)
from nbgui.core.explore.conditions import Blank, Condition
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.summaries import NumberSummary
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import group_name, measure_name
from nbgui.presentation.explore.exhibits import Exhibit, Pick, in_class
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.explore.statistics import few_rows_note, p_text, statistic_text
from nbgui.presentation.grid import Grid, texts
from nbgui.presentation.kind_wording import KIND_WORDING
from nbgui.presentation.language import _, sentences
from nbgui.presentation.short_names import key_lines, short_name

_MOST_CLASSES, _MOST_COLUMNS, _MOST_CELLS = 30, 300, 6000  # cells: columns × classes
_WITHHELD, _ROUGH = "†", "‡"
_LEADING_FIELDS = 3  # before those of the classes
_DIGITS_OF_A_DEVIATION = 3
_YEARS = (1800, 2100)  # whole numbers that all lie between these are written without a comma


@dataclass(frozen=True)
class ByClassTable:
    scope: Scope
    comparison: ClassComparison
    columns: list[ColumnByClass]
    limit: str
    """Says which columns are shown, unless that is plain."""

    @property
    def class_names(self) -> list[str]:
        return list(self.scope.labelled.classes.take(self.comparison.classes).to_pylist())


@dataclass(frozen=True)
class _Line:
    label: str
    cells: list[str]
    """Of all the rows, and then of each class."""
    condition: Condition | None = None
    test: ClassTest | None = None
    heading: str = ""
    """The column's name, on its first line."""


def by_class_exhibit(
    scope: Scope, progress: Progress, most_classes: int = _MOST_CLASSES, columns: Collection[str] | None = None
) -> Exhibit:
    return as_exhibit(by_class_table(scope, progress, most_classes, columns))


def by_class_table(
    scope: Scope, progress: Progress, most_classes: int = _MOST_CLASSES, columns: Collection[str] | None = None
) -> ByClassTable:
    """Summarise the chosen columns, or else the usual ones, in the table's order. The scope must compare classes."""
    comparison, offered = ClassComparison(scope, most_classes, progress.quiet()), comparable_columns(scope)
    if columns is None:
        names = usual_columns(scope, progress.part(0, 0.4))
        text = _("{shown:,} of {count:,} columns are shown, chosen by their kind and by how much they tell.")
        limit = text.format(shown=len(names), count=len(offered)) if names != offered else ""
    else:
        wanted = list(filter(set(columns).__contains__, offered))
        names = wanted[: min(_MOST_COLUMNS, _MOST_CELLS // len(comparison.classes))]
        limit = _("The first {count:,} columns are shown.").format(count=len(names)) if names != wanted else ""
    found = each_column(comparison.column, names, len(scope.labelled), progress.part(0.4, 1))
    return ByClassTable(scope, comparison, list(found), limit)


def as_exhibit(table: ByClassTable) -> Exhibit:
    scope, schema = table.scope, table.scope.dataset.schema
    lines = _size_lines(table) + [line for column in table.columns for line in _column_lines(scope, column)]
    headings = [line.heading for line in lines]
    about = _("The chance of so large a difference between the classes if there were none.")
    p_field = texts("p", [_p_text(line.test) for line in lines])
    p_values = np.array([line.test.association.p_value if line.test else np.nan for line in lines])
    fields = [
        replace(texts(_("Column"), headings), tip=lambda row: "\n".join(key_lines(schema, [headings[row]]))),
        replace(texts(_("Value"), [line.label for line in lines]), muted=True),
        *(
            replace(texts(heading, [line.cells[index] for line in lines]), is_numeric=True)
            for index, heading in enumerate([_("All rows"), *table.class_names])
        ),
        replace(texts(_("Statistic"), [_test_text(line.test) for line in lines]), is_numeric=True),
        replace(p_field, sort_key=lambda: p_values, is_numeric=True, about=about),
    ]
    title = _("Summary by “{column}”").format(column=short_name(schema, scope.target or ""))
    note = _note(table, lines)

    def pick(row: int, field: int) -> Pick:
        index = dict(enumerate(table.comparison.classes, _LEADING_FIELDS)).get(field)
        return Pick((*filter(None, [lines[row].condition]), *in_class(scope, index)), by_class=True)

    return Exhibit(Grid(title, fields, note=note, footnotes=[note, *key_lines(schema, [title, *headings])]), pick)


def _note(table: ByClassTable, lines: Sequence[_Line]) -> str:
    scope, tests = table.scope, [line.test for line in lines if line.test]
    measures = {test.association.measure for test in tests}
    values = [value for column in table.columns for value in column.values]
    has_more_classes = np.count_nonzero(scope.labelled.class_weights) > len(table.class_names)
    counts = _("Values are n (% of those filled).")
    if scope.is_survey:
        counts = _("n is unweighted; percentages, means and tests are weighted, and leave out blanks.")
    more_classes = _("The {count:,} largest classes are shown; the tests are of all.")
    notes = {
        counts: bool(values) or scope.is_survey,
        _("χ² is Pearson's chi-square test."): Measure.CRAMER in measures,
        _("F is a one-way analysis of variance."): Measure.CORRELATION_RATIO in measures,
        _("Each ticked option is tested by itself."): any(value.test for value in values),
        _("A rating's mean is of the scores before its answers."): any(column.scores for column in table.columns),
        table.limit: True,
        more_classes.format(count=len(table.class_names)): has_more_classes,
        f"{_WITHHELD} {few_rows_note()}": any(_WITHHELD in line.cells for line in lines),
        f"{_ROUGH} {_('Many cells expect fewer than 5 rows, so the test is rough.')}": any(
            _p_text(test).endswith(_ROUGH) for test in tests
        ),
    }
    return sentences(*(note for note, applies in notes.items() if applies), coverage(scope, by_class=True))


def _size_lines(table: ByClassTable) -> list[_Line]:
    scope, rows = table.scope, table.scope.labelled
    groups = [rows, *(rows[members] for members in table.comparison.groups[1:])]
    observed = [formats.count(scope.observed(group)) for group in groups]
    if not scope.is_survey:
        return [_Line("n", observed, heading=_("Rows"))]
    return [
        _Line(_("unweighted n"), observed, heading=_("Rows")),
        _Line(_("weighted share"), [formats.percent(one.row_weights.sum() / rows.row_weights.sum()) for one in groups]),
        _Line(_("effective size"), [formats.fixed(scope.effective_size(group), 0) for group in groups]),
    ]


def _column_lines(scope: Scope, column: ColumnByClass) -> list[_Line]:
    lines = [_value_line(scope, value, column.scores or {}) for value in column.values]
    if lines and column.test:
        lines[0] = replace(lines[0], test=column.test)
    if column.numbers:
        lines += _number_lines(scope, column, column.numbers)
    if column.blanks:
        lines.append(_value_line(scope, column.blanks, {}))
    return [replace(line, heading=measure_name(scope, column.name)) for line in lines[:1]] + lines[1:]


def _value_line(scope: Scope, value: ValueByClass, scores: dict[str, int]) -> _Line:
    label, cells = group_name(scope, value.condition), list(map(formats.count, value.observed))
    if value.shares is not None:
        cells = [f"{count} ({formats.percent(part)})" for count, part in zip(cells, value.shares, strict=True)]
    elif isinstance(value.condition, Blank) and not value.condition.is_blank:
        label = _("(many values)")
    return _Line(f"{scores[label]} {label}" if label in scores else label, cells, value.condition, value.test)


def _number_lines(scope: Scope, column: ColumnByClass, numbers: NumbersByClass) -> list[_Line]:
    """A rating gets its mean, a date its median, and a number both."""
    wording, decimals = KIND_WORDING[scope.kind(column.name)], _decimals(numbers.summaries[0])
    quartiles = np.array([(one.median, one.q1, one.q3) for one in numbers.summaries if one])
    quartile_decimals = 0 if numbers.are_whole and not (quartiles.round(decimals) % 1).any() else decimals

    whole = numbers.summaries[0]
    are_years = numbers.are_whole and whole is not None and _YEARS[0] <= whole.min <= whole.max <= _YEARS[1]

    def fixed(value: float, places: int) -> str:
        return formats.fixed(value, places).replace(",", "" if are_years else ",")

    def mean(one: NumberSummary) -> str:
        return f"{fixed(one.mean, decimals)} ({'–' if math.isnan(one.sd) else formats.fixed(one.sd, decimals)})"

    def quartile(value: float) -> str:
        return fixed(value, quartile_decimals) if wording.has_mean else wording.rounded(value)

    def median(one: NumberSummary) -> str:
        return f"{quartile(one.median)} [{quartile(one.q1)}, {quartile(one.q3)}]"

    forms = [(_("mean (SD)"), mean)] if wording.has_mean else []
    forms += [] if column.values else [(_("median [Q1, Q3]"), median)]
    lines: list[_Line] = []
    for label, written in forms:
        cells = [written(one) if one else "" for one in numbers.summaries]
        cells = [_WITHHELD if is_withheld else cell for cell, is_withheld in zip(cells, numbers.withheld, strict=True)]
        lines.append(_Line(label, cells, Blank(column.name, is_blank=False), None if lines else numbers.test))
    return lines


def _decimals(whole: NumberSummary | None) -> int:
    """Give a column as many decimals as show three digits of its deviation."""
    scales = () if whole is None else (whole.sd, abs(whole.mean))
    scale = next((scale for scale in scales if 0 < scale < math.inf), 1.0)
    return max(_DIGITS_OF_A_DEVIATION - 1 - math.floor(math.log10(scale)), 0)


def _test_text(test: ClassTest | None) -> str:
    return "" if test is None else statistic_text(test.association)


def _p_text(test: ClassTest | None) -> str:
    if test is None or not (text := p_text(test.association.p_value)):
        return ""
    return text + _ROUGH if test.is_rough else text
