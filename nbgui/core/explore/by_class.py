"""A column's figures in all rows and in each class, with tests of the difference."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.ratings import rating_scores
from nbgui.core.explore.associations import Association, Variable, associate, number_variable, variable_of
from nbgui.core.explore.conditions import Blank, Condition, HasOption
from nbgui.core.explore.disclosure import would_disclose
from nbgui.core.explore.grouping import are_whole, group_rows
from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.summaries import NumberSummary, is_numeric_category, summarise_numbers
from nbgui.core.explore.two_columns import is_sparse, rows_of_groups
from nbgui.core.features.features import CategoryOf, OptionsOf
from nbgui.core.runtime.arrays import Flags, Floats, Ints, share
from nbgui.core.runtime.progress import Progress

MOST_VALUES = 12
_USUAL_LINES = 60
_MOST_IN_OTHERS = 0.75  # of the rows; past it the commonest values say nothing
_HIGHEST_RATING = 10


@dataclass(frozen=True)
class ClassTest:
    association: Association
    is_rough: bool = False
    """Too many cells expect too few rows."""


@dataclass(frozen=True)
class ValueByClass:
    """Each array has the figure of all rows, and then that of each class."""

    condition: Condition
    observed: Floats
    """Without survey weights."""
    shares: Floats | None = None
    """Of the filled rows, by weight."""
    test: ClassTest | None = None
    """Of a ticked option."""


@dataclass(frozen=True)
class NumbersByClass:
    summaries: list[NumberSummary | None]
    """Of all rows, and then of each class; None where no row is filled."""
    withheld: list[bool]
    are_whole: bool
    test: ClassTest


@dataclass(frozen=True)
class ColumnByClass:
    name: str
    values: list[ValueByClass]
    test: ClassTest | None = None
    """Of all the values together."""
    numbers: NumbersByClass | None = None
    scores: dict[str, int] | None = None
    """What each answer counts in `numbers`, if it is a rating in words."""
    blanks: ValueByClass | None = None


def comparable_columns(scope: Scope) -> list[str]:
    return [name for name in scope.evidence_columns if name != scope.target]


def usual_columns(scope: Scope, progress: Progress) -> list[str]:
    """Choose the columns in use, without texts or names. If they would fill over two pages, take the most telling."""
    schema, table = scope.dataset.schema, scope.dataset.table
    names = [
        name
        for name in comparable_columns(scope)
        if table[name].reading.used and name != schema.group and not scope.type(name).has_words
    ] or comparable_columns(scope)
    lines = {name: _line_count(scope, name) for name in names}
    if sum(lines.values()) <= _USUAL_LINES:
        return names
    ranked = [name for name in scope.remembered(rank_all_columns, progress).names if name in lines]
    kept = set(ranked[: np.searchsorted(np.cumsum([lines[name] for name in ranked]), _USUAL_LINES, "right")])
    return [name for name in names if name in kept]


def _line_count(scope: Scope, name: str) -> int:
    column = scope.dataset.table[name]
    lines = min(column.distinct, MOST_VALUES + 1) if column.type.has_labels else 2
    return lines + 1 if column.missing else lines


class ClassComparison:
    """Summarises columns for the largest classes of a scope. The tests are of all its classes."""

    def __init__(self, scope: Scope, most_classes: int, progress: Progress) -> None:
        self._scope, self._rows, self._progress = scope, scope.labelled, progress
        sizes = self._rows.class_weights
        largest = np.argsort(-sizes, kind="stable")[: min(most_classes, np.count_nonzero(sizes))]
        self.classes: list[int] = np.sort(largest).tolist()
        members = rows_of_groups(self._rows.labels, len(sizes))
        self.groups: list[Ints | slice] = [slice(None), *(members[index] for index in self.classes)]
        """All the rows, and then those of each class."""
        self._target = variable_of(scope, self._rows, scope.target or "", progress)
        orders = dict.fromkeys(reading.order for reading in scope.dataset.schema.columns)
        self._scales = {order: rating_scores(order) for order in orders}

    def column(self, name: str) -> ColumnByClass:
        scope, rows = self._scope, self._rows
        if scope.lists_options(name):
            found = ColumnByClass(name, self._options(name))
        elif scope.type(name).has_labels:
            found = self._with_rating(self._category(name))
        else:
            found = ColumnByClass(name, [], numbers=self._numbers(name, scope.numbers(rows, name, self._progress)))
        is_blank = Blank(name).holds(scope, rows)
        return replace(found, blanks=self._count(Blank(name), is_blank)) if is_blank.any() else found

    def _category(self, name: str) -> ColumnByClass:
        grouping = group_rows(self._scope, self._rows, name, MOST_VALUES, self._progress)
        values, test = self._cross(name, grouping.codes, grouping.conditions)
        if len(values) > MOST_VALUES and values[-1].observed[0] > _MOST_IN_OTHERS * sum(v.observed[0] for v in values):
            return ColumnByClass(name, [self._count(Blank(name, is_blank=False), grouping.codes >= 0)])
        return ColumnByClass(name, values, test)

    def _options(self, name: str) -> list[ValueByClass]:
        """Compare those who ticked each option with the others who answered."""
        bag = OptionsOf(name).read(self._rows)
        by_option, options = bag.matrix.tocsc(), []
        for index, label in enumerate(self._progress.each(bag.labels.to_pylist())):
            if len(ticked := by_option.indices[by_option.indptr[index] : by_option.indptr[index + 1]]):
                codes = np.where(bag.filled, 1, -1)
                codes[ticked] = 0
                (value,), test = self._cross(name, codes, [HasOption(name, label)])
                options.append(replace(value, test=test))
        return options

    def _cross(self, name: str, codes: Ints, conditions: list[Condition]) -> tuple[list[ValueByClass], ClassTest]:
        """Count and test the codes by class. The one after those of the `conditions` stands for any other value."""
        rows, levels = self._rows, len(conditions) + 1
        weighed = self._counts(codes, levels, rows.weights)
        observed = self._with_total(self._counts(codes, levels, None) if self._scope.is_survey else weighed)
        totals = self._with_total(weighed)
        shares = share(totals, totals.sum(1, keepdims=True))
        values = [ValueByClass(one, observed[:, index], shares[:, index]) for index, one in enumerate(conditions)]
        variable = Variable(name, np.maximum(codes, 0, dtype=np.intp), codes >= 0, self._target.weights, levels)
        association = associate(self._target, variable)
        return values, ClassTest(association, is_sparse(association.observations * share(weighed, weighed.sum())))

    def _with_rating(self, found: ColumnByClass) -> ColumnByClass:
        """Add the mean of a rating, whether its answers are small whole numbers or the words of a scale."""
        scope, name = self._scope, found.name
        if len(found.values) > 2 and is_numeric_category(scope, name):
            numbers = scope.numbers(self._rows, name)
            is_rating = are_whole(numbers) and np.nanmax(np.abs(numbers)) <= _HIGHEST_RATING
            return replace(found, numbers=self._numbers(name, numbers)) if is_rating else found
        if not (scores := self._scores(name)):
            return found
        answers = CategoryOf(name).read(self._rows)
        numbers = np.array([*(scores.get(label, np.nan) for label in answers.labels.to_pylist()), np.nan])
        return replace(found, numbers=self._numbers(name, numbers[answers.codes]), scores=scores)

    def _scores(self, name: str) -> dict[str, int]:
        """Score on the longest scale that has these answers, as another question may have one that none gave here."""
        own = self._scales[self._scope.dataset.table[name].reading.order]
        return own and max((scale for scale in self._scales.values() if scale.keys() >= own.keys()), key=len)

    def _numbers(self, name: str, numbers: Floats) -> NumbersByClass:
        scope, weights = self._scope, self._rows.weights
        summaries = [
            summarise_numbers(numbers[rows], None if weights is None else weights[rows], scope.counts_repeats)
            for rows in self.groups
        ]
        withheld = [would_disclose(scope, numbers[rows]) for rows in self.groups]
        test = ClassTest(associate(self._target, number_variable(name, numbers, self._target.weights)))
        return NumbersByClass(summaries, withheld, are_whole(numbers), test)

    def _count(self, condition: Condition, holds: Flags) -> ValueByClass:
        weights = None if self._scope.is_survey else self._rows.weights
        return ValueByClass(condition, self._with_total(self._counts(np.where(holds, 0, -1), 1, weights))[:, 0])

    def _counts(self, codes: Ints, levels: int, weights: Floats | None) -> Floats:
        """Total the (classes, levels) weights. A code of -1 is left out."""
        shape = (len(self._rows.classes), levels + 1)
        cells = self._rows.labels.astype(np.intp) * shape[1] + codes + 1
        return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)[:, 1:].astype(float)

    def _with_total(self, counts: Floats) -> Floats:
        return np.concatenate([counts.sum(0, keepdims=True), counts[self.classes]])
