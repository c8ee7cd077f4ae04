"""The few plain sentences with which the Explore page and a report on data open."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from nbgui.core.evaluation.class_counts import leads_clearly
from nbgui.core.explore.associations import Measure
from nbgui.core.explore.pairs import quick_pairs
from nbgui.core.explore.profiles import class_rates
from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import Scope, has_classes
from nbgui.core.explore.segments import find_segments
from nbgui.core.explore.two_columns import association_of
from nbgui.core.explore.word_counts import telling_words
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import column_name, conditions_text, joined
from nbgui.presentation.explore.overview import column_list
from nbgui.presentation.explore.rates import class_of_interest
from nbgui.presentation.explore.scopes import answers_note, unsettled_sentence, weights_note
from nbgui.presentation.explore.segments import segment_sentence
from nbgui.presentation.explore.statistics import association_sentence, whole_percent
from nbgui.presentation.language import _, sentences
from nbgui.presentation.short_names import key_lines

_LEAST_SCORE, _LEAST_STRENGTH, _LEAST_BLANK_SHARE = 0.01, 0.3, 0.02
_FALSE_ALARMS = 0.01
_NESTED = 0.999  # one category then follows from the other, as a province does from a city, which is no news
_WORDS_NAMED = 6


class FindingKind(Enum):
    CLASSES = auto()
    COLUMN = auto()
    WORDS = auto()
    SEGMENTS = auto()
    PAIR = auto()
    BLANKS = auto()


@dataclass(frozen=True)
class Finding:
    topic: FindingKind
    text: str
    columns: tuple[str, ...] = ()
    """That it is about."""
    key: tuple[str, ...] = ()
    """The full texts of the short names in it."""


def findings(scope: Scope, progress: Progress) -> list[Finding]:
    """Say what stands out: the classes, the most telling column, a segment, related columns and blanks."""
    if not len(scope.everyone):
        return [Finding(FindingKind.CLASSES, _("No row is left to explore."))]
    found: list[Finding | None] = [_classes(scope)]
    if scope.compares_classes:
        found += [_telling_column(scope, progress.part(0, 0.3)), _segment(scope, progress.part(0.3, 0.7))]
    found += _pairs(scope, 1 if scope.compares_classes else 3, progress.part(0.7, 0.9))
    found.append(_blanks(scope, progress.part(0.9, 1)))
    return [replace(one, key=tuple(key_lines(scope.dataset.schema, [one.text]))) for one in found if one]


def _classes(scope: Scope) -> Finding:
    sizes = scope.labelled.class_weights
    rows, count = formats.count(scope.observed(scope.labelled)), np.count_nonzero(sizes)
    if not has_classes(scope.labelled):
        text = _("There are {rows} rows and {columns:,} columns, with no classes to compare.")
        return Finding(FindingKind.CLASSES, text.format(rows=rows, columns=len(scope.dataset.table.columns)))
    index = class_of_interest(scope)
    text = _("“{column}” is “{name}” in {share} of {rows} rows.")
    doubt = _doubt_about_largest(scope, index) if count > 2 else ""
    if count > 2 and not doubt:
        text = _("“{column}” has {count:,} classes. The largest is “{name}”, with {share} of {rows} rows.")
    column, name = column_name(scope, scope.target or ""), formats.shortened(scope.labelled.classes[index].as_py())
    part = whole_percent(sizes[index] / sizes.sum())
    text = text.format(column=column, name=name, share=part, rows=rows, count=count)
    return Finding(
        FindingKind.CLASSES, sentences(text, doubt, answers_note(scope), weights_note(scope, scope.labelled))
    )


def _doubt_about_largest(scope: Scope, largest: int) -> str:
    if scope.find_expected is None or scope.target != scope.dataset.schema.target:
        return ""
    rows, expected = scope.labelled, scope.find_expected(scope.labelled)
    is_clear = leads_clearly(expected / expected.sum(), largest, scope.answered / len(rows), len(rows) - scope.answered)
    return "" if is_clear else unsettled_sentence()


def _telling_column(scope: Scope, progress: Progress) -> Finding | None:
    ranking, rows = scope.remembered(rank_all_columns, progress), scope.labelled
    if not ranking.confirmed.any() or ranking.scores[0] < _LEAST_SCORE:
        return Finding(FindingKind.COLUMN, _("No column by itself says much about the class."))
    column, index = ranking.names[0], class_of_interest(scope)
    parts = {"column": column_name(scope, column), "name": formats.shortened(rows.classes[index].as_py())}
    if scope.type(column).has_words:
        bag = scope.words(rows, column, progress)
        telling = telling_words(rows, bag, progress.quiet(), scope.counts_repeats)[index]
        words = telling.words[: min(telling.confirmed, _WORDS_NAMED)]
        text = _("In “{column}”, the words that point most to “{name}” are {words}.")
        quoted = joined([f"“{formats.shortened(word)}”" for word in words.to_pylist()])
        return Finding(FindingKind.WORDS, text.format(words=quoted, **parts), (column,)) if quoted else None
    if (found := class_rates(scope, column, "time", progress)) is None:
        return None
    # Choosing by the intervals keeps a handful of rows from being the extreme.
    low, high = found.intervals(index)
    most, least = int(np.nanargmax(low)), int(np.nanargmin(high))
    confirmed = found.confirmed(len(ranking.names))
    is_for_others = np.delete(confirmed, index, axis=0)[:, least].any()
    if low[most] <= high[least] or not (confirmed[index, most] and is_for_others):
        text = _("By itself, “{column}” says most about the class.")
        return Finding(FindingKind.COLUMN, text.format(**parts), (column,))
    text = _("By itself, “{column}” tells most: “{name}” is {high} where {most}, and {low} where {least}.").format(
        high=whole_percent(found.rates[index, most]),
        low=whole_percent(found.rates[index, least]),
        most=conditions_text(scope, [found.conditions[most]]),
        least=conditions_text(scope, [found.conditions[least]]),
        **parts,
    )
    return Finding(FindingKind.COLUMN, text, (column,))


def _segment(scope: Scope, progress: Progress) -> Finding | None:
    segments, index = scope.remembered(find_segments, progress), class_of_interest(scope)
    best = min(segments, key=lambda segment: segment.class_index != index, default=None)
    return Finding(FindingKind.SEGMENTS, segment_sentence(scope, best)) if best else None


def _pairs(scope: Scope, most: int, progress: Progress) -> list[Finding]:
    """Choose strong pairs on a quick sample, no column twice, and measure those on every row."""
    pairs, taken, found = quick_pairs(scope, progress), {scope.target}, list[Finding]()
    chances = len(pairs.columns) ** 2 / 2
    for pair in pairs.meaningful:
        if len(found) == most or pair.strength < _LEAST_STRENGTH:
            break
        is_nested = pair.measure is Measure.CRAMER and pair.value > _NESTED
        if not is_nested and taken.isdisjoint(pair.columns) and pair.p_value < _FALSE_ALARMS / chances:
            taken.update(pair.columns)
            exact = association_of(scope, scope.everyone, *pair.columns, progress)
            found.append(Finding(FindingKind.PAIR, association_sentence(scope.dataset.schema, exact), pair.columns))
    return found


def _blanks(scope: Scope, progress: Progress) -> Finding | None:
    rows, weights = scope.everyone, scope.everyone.row_weights
    columns = [column for column in progress.each(list(rows.table.columns.values())) if column.missing]
    shares = {column.reading.name: weights[column.blank[rows.rows]].sum() / weights.sum() for column in columns}
    often = [name for name in sorted(shares, key=lambda name: -shares[name]) if shares[name] >= _LEAST_BLANK_SHARE]
    if not often:
        return None
    named = column_list([f"{column_name(scope, name)} ({whole_percent(shares[name])})" for name in often[:3]])
    return Finding(FindingKind.BLANKS, _("Blank most often: {columns}.").format(columns=named))
