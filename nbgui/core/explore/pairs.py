"""The associations among all the columns of a table, or the strongest of them if it is very wide."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nbgui.core.explore.associations import Association, Variable, associate, variable_of
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.arrays import Floats, share
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress

MOST_COLUMNS_PAIRED = 100
"""In a wider table only the pairs that a screening suggests are measured."""
_MOST_WORK, _QUICK_WORK = 250_000_000, 10_000_000  # pairs × rows
_FEWEST_ROWS = 1000
_SCREENED_CELLS, _SCREENED_PAIRS, _PROBES, _COLUMNS_AT_A_TIME = 3_000_000, 1000, 3, 200
_FEWEST_ROWS_A_VALUE, _FEW_VALUES = 5, 20


@dataclass(frozen=True)
class Pairs:
    associations: list[Association]
    """The strongest first."""
    columns: list[str]
    crowded: list[str]
    """Categories with so few rows to a value that they seem to go with everything."""
    sampled_rows: int | None
    """None if every row was used."""

    @property
    def is_screened(self) -> bool:
        return len(self.columns) > MOST_COLUMNS_PAIRED

    @property
    def meaningful(self) -> list[Association]:
        crowded = set(self.crowded)
        return [one for one in self.associations if crowded.isdisjoint(one.columns) and not np.isnan(one.value)]


def pairable_columns(scope: Scope) -> list[str]:
    return [name for name in scope.columns if not scope.type(name).is_verbatim]


def pair_columns(
    scope: Scope, progress: Progress, names: list[str] | None = None, most_work: int | None = _MOST_WORK
) -> Pairs:
    """Measure the pairs of numbers, categories and dates, on a sample if pairs × rows would pass `most_work`."""
    names = pairable_columns(scope) if names is None else names
    rows = scope.everyone
    is_wide = len(names) > MOST_COLUMNS_PAIRED
    if most_work is not None:
        rows = rows.at_most(max(most_work // _pair_count(names), _FEWEST_ROWS))
    reading = progress.part(0, 0.2)
    variables = each_column(lambda name: variable_of(scope, rows, name, reading), names, len(rows), reading)
    indices = _screen(variables, progress.part(0.2, 0.5)) if is_wide else list(combinations(range(len(names)), 2))
    pairs = [(variables[first], variables[second]) for first, second in indices]
    found = each_column(lambda pair: associate(*pair), pairs, len(rows), progress.part(0.5, 1))
    found.sort(key=lambda one: -one.strength)
    crowded = [variable.name for variable in variables if _is_crowded(variable)]
    return Pairs(found, names, crowded, len(rows) if len(rows) < len(scope.everyone) else None)


def quick_pairs(scope: Scope, progress: Progress) -> Pairs:
    """Measure the pairs on a small sample, unless the table is small enough to do it once for every view."""
    if len(scope.everyone) <= max(_QUICK_WORK // _pair_count(pairable_columns(scope)), _FEWEST_ROWS):
        return scope.remembered(pair_columns, progress)
    return pair_columns(scope, progress, most_work=_QUICK_WORK)


def _pair_count(names: list[str]) -> int:
    count = len(names)
    return count + _SCREENED_PAIRS if count > MOST_COLUMNS_PAIRED else max(count * (count - 1) // 2, 1)


def _is_crowded(variable: Variable) -> bool:
    if variable.levels is None or variable.levels <= _FEW_VALUES:
        return False
    filled = variable if variable.filled is None else variable.only(np.flatnonzero(variable.filled))
    return bool(np.count_nonzero(filled.counts) > max(filled.total / _FEWEST_ROWS_A_VALUE, _FEW_VALUES))


def _screen(variables: Sequence[Variable], progress: Progress) -> list[tuple[int, int]]:
    """Suggest the pairs worth measuring: each column with its likeliest partner, and the likeliest pairs of all.

    A category is replaced by its groups' means of a random vector. Two columns that group the rows alike then
    correlate, so that a few matrix products compare every pair.
    """
    count, length = len(variables), len(variables[0].values)
    generator = np.random.default_rng(0)
    rows = generator.permutation(length)[: max(_SCREENED_CELLS // count, _FEWEST_ROWS // 2)]
    probes = generator.normal(size=(_PROBES, len(rows)))
    sketches = np.zeros((_PROBES, count, len(rows)), np.float32)
    for index, variable in enumerate(progress.part(0, 0.3).each(variables)):
        filled = np.arange(len(rows)) if variable.filled is None else np.flatnonzero(variable.filled[rows])
        if len(filled):
            sketches[:, index, filled] = _sketch(variable.only(rows[filled]), probes[:, filled])
    best, likeliest = set[tuple[int, int]](), list[tuple[float, int, int]]()
    for start in progress.part(0.3, 1).each(range(0, count, _COLUMNS_AT_A_TIME)):
        scores = np.sum([(sketch[start : start + _COLUMNS_AT_A_TIME] @ sketch.T) ** 2 for sketch in sketches], axis=0)
        own = np.arange(len(scores))
        scores[own, start + own] = -1
        best.update(zip((start + own).tolist(), scores.argmax(1).tolist(), strict=True))
        scores = np.triu(scores, start + 1).ravel()
        cells = np.argpartition(-scores, min(_SCREENED_PAIRS, len(scores) - 1))[:_SCREENED_PAIRS]
        likeliest += [(scores[cell], start + cell // count, cell % count) for cell in cells.tolist() if scores[cell]]
    best.update((first, second) for _score, first, second in sorted(likeliest, reverse=True)[:_SCREENED_PAIRS])
    return sorted({(min(pair), max(pair)) for pair in best})


def _sketch(variable: Variable, probes: Floats) -> Floats:
    """Turn a column into centred vectors of length 1, one for each probe."""
    if variable.levels is None:
        vectors = np.asarray(variable.values, float)[None]
    else:
        codes = np.asarray(variable.values, np.intp)
        vectors = np.stack([np.bincount(codes, probe)[codes] for probe in probes]) / np.bincount(codes)[codes]
    vectors = vectors - vectors.mean(1, keepdims=True)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 1e-9, share(vectors, lengths), 0.0)
