"""The conditions from which segments are built, each with the rows that meet it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.ranges import equal_edges
from nbgui.core.explore.conditions import Between, Blank, Condition, Equals, HasWord, OnDatePart
from nbgui.core.explore.grouping import are_whole, commonest
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.summaries import is_numeric_category
from nbgui.core.explore.word_counts import telling_words
from nbgui.core.features.features import CategoryOf, DatePartOf
from nbgui.core.runtime.arrays import Flags
from nbgui.core.runtime.progress import Progress

_MOST_VALUES, _RANGES, _MOST_WORDS, _FEWEST_WORDS_A_CLASS = 40, 24, 80, 3
_SLACK = 0.45  # a segment needs a round bound more than it needs equal ranges


def candidate_conditions(
    scope: Scope, rows: Examples, name: str, progress: Progress
) -> Iterator[tuple[Condition, Flags]]:
    """Yield a column's common values, both sides of its round cuts, its telling words, and its blanks."""
    column_type = scope.type(name)
    yield Blank(name), Blank(name).holds(scope, rows)
    if column_type.has_labels:
        values = commonest(CategoryOf(name).read(rows), _MOST_VALUES)
        for index, label in enumerate(values.labels.to_pylist()):
            yield Equals(name, label), values.codes == index
    if column_type.has_scale or is_numeric_category(scope, name):
        numbers = scope.numbers(rows, name)
        is_whole = are_whole(scope.numbers(scope.labelled, name))
        for cut in equal_edges(numbers, _RANGES, slack=_SLACK):
            yield Between(name, high=cut, is_whole=is_whole), numbers < cut
            yield Between(name, low=cut, is_whole=is_whole), numbers >= cut
    for cycle in column_type.cycles:
        values = DatePartOf(name, cycle).read(rows)
        for index in range(len(values.labels)):
            yield OnDatePart(name, cycle, index), values.codes == index
    if column_type.has_words:
        yield from _telling_words(scope, rows, name, progress)


def joined_ranges(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """Write two bounds on one column as one range."""
    joined: dict[object, Condition] = {}
    for condition in conditions:
        key = condition.column if isinstance(condition, Between) else condition
        if isinstance(condition, Between) and isinstance(earlier := joined.get(key), Between):
            condition = replace(condition, low=max(condition.low, earlier.low), high=min(condition.high, earlier.high))
        joined[key] = condition
    return tuple(joined.values())


def _telling_words(scope: Scope, rows: Examples, name: str, progress: Progress) -> Iterator[tuple[Condition, Flags]]:
    bag = scope.words(rows, name, progress)
    each = max(_MOST_WORDS // len(rows.classes), _FEWEST_WORDS_A_CLASS)
    by_class = telling_words(rows, bag, progress.quiet())
    words = list(dict.fromkeys(word for telling in by_class for word in telling.words[:each].to_pylist()))
    holders = bag.matrix[:, np.array([bag.labels.index(word).as_py() for word in words], np.intp)].T.tocsr()
    for index, word in enumerate(words):
        yield HasWord(name, word), holders[[index]].toarray()[0] > 0
