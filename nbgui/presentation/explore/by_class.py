"""Every column summarised in each class, with a test of the difference: a paper's Table 1."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from nbgui.core.explore.associations import Variable, associate, variable_of
from nbgui.core.explore.conditions import Blank, Condition
from nbgui.core.explore.disclosure import would_disclose
from nbgui.core.explore.grouping import group_rows
from nbgui.core.explore.profiles import option_counts
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.summaries import NumberSummary, summarise_numbers
from nbgui.core.explore.two_columns import rows_of_groups
from nbgui.core.features.counts import Crosstab
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import group_name, measure_name
from nbgui.presentation.explore.exhibits import Exhibit, Pick, in_class
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.explore.statistics import amount, few_rows_note, p_text
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.kind_wording import KIND_WORDING, KindWording
from nbgui.presentation.language import _, sentences

_MOST_VALUES, _MOST_COLUMNS, _MOST_CELLS = 8, 300, 6000  # cells: columns × classes
_MOST_IN_OTHERS = 0.75  # of the rows; past it the commonest values say nothing
_WITHHELD = "†"
_LEADING_FIELDS = 3  # before those of the classes


@dataclass(frozen=True)
class _Line:
    label: str
    cells: list[str]
    """Of all the rows, and then of each class."""
    condition: Condition | None = None
    column: str = ""
    """The name and the p-value stand on a column's first line."""
    p_value: float | None = None


def by_class_exhibit(scope: Scope, progress: Progress, most_classes: int = 30) -> Exhibit:
    """Tabulate the columns for all rows and for the largest classes. The scope must compare classes."""
    rows, sizes = scope.labelled, scope.labelled.class_weights
    classes = np.sort(np.argsort(-sizes, kind="stable")[: min(most_classes, np.count_nonzero(sizes))]).tolist()
    names = [name for name in scope.evidence_columns if name != scope.target]
    shown = names[: min(_MOST_COLUMNS, _MOST_CELLS // len(classes))]
    members = rows_of_groups(rows.labels, len(sizes))
    table = _Table(scope, classes, members, variable_of(scope, rows, scope.target or "", progress), progress.quiet())
    lines = table.size_lines()
    lines += [line for part in each_column(table.lines, shown, len(rows), progress) for line in part]
    headings = [_("All rows"), *rows.classes.take(classes).to_pylist()]
    about = _("The chance of so large a difference between the classes if there were none.")
    fields = [
        texts(_("Column"), [line.column for line in lines]),
        replace(texts(_("Value"), [line.label for line in lines]), muted=True),
        *(texts(heading, [line.cells[index] for line in lines]) for index, heading in enumerate(headings)),
        figures("p", [line.p_value for line in lines], p_text, about),
    ]
    has_more_classes = np.count_nonzero(sizes) > most_classes
    note = sentences(
        _("p is from a chi-square test for a category, and from an analysis of variance for a number."),
        _("The first {count:,} columns are shown.").format(count=len(shown)) if shown != names else "",
        _("The {count:,} largest classes are shown.").format(count=most_classes) if has_more_classes else "",
        f"{_WITHHELD} {few_rows_note()}" if any(_WITHHELD in line.cells for line in lines) else "",
        coverage(scope, by_class=True),
    )

    def pick(row: int, field: int) -> Pick:
        index = dict(enumerate(classes, _LEADING_FIELDS)).get(field)
        return Pick((*filter(None, [lines[row].condition]), *in_class(scope, index)), by_class=True)

    return Exhibit(Grid(_("Every column, by “{column}”").format(column=scope.target), fields, note=note), pick)


@dataclass(frozen=True)
class _Table:
    scope: Scope
    classes: list[int]
    members: list[Ints]
    target: Variable
    progress: Progress

    def size_lines(self) -> list[_Line]:
        scope, rows = self.scope, self.scope.labelled
        totals = list(map(formats.count, self._with_total(rows.class_weights)))
        if not scope.is_survey:
            return [_Line("n", totals, column=_("Rows"))]
        groups = [rows, *(rows[self.members[index]] for index in self.classes)]
        return [
            _Line(_("unweighted n"), [formats.count(len(group)) for group in groups], column=_("Rows")),
            _Line(_("weighted total"), totals),
            _Line(_("effective size"), [formats.fixed(scope.effective_size(group), 0) for group in groups]),
        ]

    def lines(self, name: str) -> list[_Line]:
        scope, rows = self.scope, self.scope.labelled
        lines = self._value_lines(name) if scope.type(name).has_labels else self._number_lines(name)
        if len(blank := np.flatnonzero(Blank(name).holds(scope, rows))):
            counts = self._with_total(rows[blank].class_weights)
            lines.append(_Line(_("(blank)"), list(map(formats.count, counts)), Blank(name)))
        p_value = associate(self.target, variable_of(scope, rows, name, self.progress)).p_value
        return [replace(lines[0], column=measure_name(scope, name), p_value=p_value), *lines[1:]]

    def _value_lines(self, name: str) -> list[_Line]:
        rows = self.scope.labelled
        grouping = group_rows(self.scope, rows, name, _MOST_VALUES, self.progress)
        conditions, counts = grouping.conditions, self._with_total(Crosstab.of(rows, grouping.categories).counts)
        filled = counts.sum(1, keepdims=True)
        if self.scope.lists_options(name) and (options := option_counts(self.scope, name)):
            conditions, counts = options.conditions, self._with_total(options.counts)
        elif len(conditions) > _MOST_VALUES and counts[0, -1] > _MOST_IN_OTHERS * filled[0, 0]:
            return [_Line(_("(many values)"), list(map(formats.count, filled[:, 0])), Blank(name, is_blank=False))]
        shares = share(counts, filled)
        return [
            _Line(group_name(self.scope, one), list(map(_count_text, counts[:, index], shares[:, index])), one)
            for index, one in enumerate(conditions)
        ]

    def _number_lines(self, name: str) -> list[_Line]:
        numbers, weights = self.scope.numbers(self.scope.labelled, name, self.progress), self.scope.labelled.weights
        groups: list[Ints | slice] = [slice(None), *(self.members[index] for index in self.classes)]
        found = [
            summarise_numbers(numbers[rows], None if weights is None else weights[rows], self.scope.counts_repeats)
            for rows in groups
        ]
        is_withheld = [would_disclose(self.scope, numbers[rows]) for rows in groups]
        wording, filled = KIND_WORDING[self.scope.kind(name)], Blank(name, is_blank=False)
        medians = _Line(_("median [Q1, Q3]"), [_median_text(one, wording) if one else "" for one in found], filled)
        means = _Line(_("mean (SD)"), [_mean_text(one) if one else "" for one in found], filled)
        lines = [means, medians] if wording.has_mean else [medians]
        for line, index in product(lines, np.flatnonzero(is_withheld)):
            line.cells[index] = _WITHHELD
        return lines

    def _with_total(self, counts: Floats) -> Floats:
        return np.concatenate([counts.sum(0, keepdims=True), counts[self.classes]])


def _count_text(count: float, part: float) -> str:
    return f"{formats.count(count)} ({formats.percent(part)})"


def _mean_text(summary: NumberSummary) -> str:
    return f"{amount(summary.mean)} ({amount(summary.sd) or '–'})"


def _median_text(summary: NumberSummary, wording: KindWording) -> str:
    return f"{wording.rounded(summary.median)} [{wording.rounded(summary.q1)}, {wording.rounded(summary.q3)}]"
