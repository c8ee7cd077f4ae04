"""Counts and scores the like terms of a wide table together, since a call costs more than a short column's work.

A block is only a way of computing. Every column keeps its own term, counts, table and line in an explanation.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.cells.number_block import WIDE_COLUMNS
from nbgui.core.data.values import positions_in
from nbgui.core.features.binning import bins_of_columns
from nbgui.core.features.counts import Counts, Crosstab, Moments
from nbgui.core.features.features import BinsOf, CategoryOf, read_number_columns
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.gaussian import Gaussian, Normals, refuse_huge
from nbgui.core.model.terms.tables import log_of
from nbgui.core.runtime.arrays import Flags, Floats, Ints, share

Tally = TypeVar("Tally")

_BLOCK_CELLS = 1 << 18
_FEWEST_TERMS = 8
_MOST_LABELS = 64
_NORMAL_STEPS = np.array([-1.663, -0.962, -0.53, -0.17, 0.17, 0.53, 0.962, 1.663])
"""The middles of eight equally likely parts of a normal curve, stretched to a deviation of 1."""


class Block(ABC, Generic[Tally]):
    """Some terms of one kind. Values are (terms, rows), and log factors (classes, terms, rows)."""

    def __init__(self, places: list[int], terms: Sequence[Any]) -> None:
        self.places = places
        """Where its terms are among the model's."""
        self._first = terms[places[0]]
        self._features = [terms[place].feature for place in places]

    @abstractmethod
    def read(self, cases: Cases) -> NDArray[Any]: ...

    @abstractmethod
    def tally(self, values: NDArray[Any], examples: Examples) -> Tally:
        """Count the values of these examples."""

    @abstractmethod
    def log_factors(self, tally: Tally, smoothing: float, values: NDArray[Any]) -> Floats: ...

    @abstractmethod
    def count(self, examples: Examples) -> list[Counts]:
        """Return what each term's own `count` would."""

    def score(self, counts: Sequence[Counts], smoothing: float, cases: Cases) -> Floats:
        """Return what each term's own likelihood would, given the counts of all the model's terms."""
        return self.log_factors(self._stack(counts), smoothing, self.read(cases))

    @abstractmethod
    def outline(self, counts: Sequence[Counts], smoothing: float) -> tuple[Floats, Floats]:
        """Return the log factors of some typical values, and (terms, values) how many training rows each stands for."""

    @abstractmethod
    def _stack(self, counts: Sequence[Counts]) -> Tally: ...


class _Gaussians(Block[Moments]):
    def read(self, cases: Cases) -> Floats:
        return read_number_columns(self._features, cases)

    def tally(self, values: Floats, examples: Examples) -> Moments:
        moments = Moments.of_columns(examples, values)
        refuse_huge(moments, self._features)
        return moments

    def log_factors(self, tally: Moments, smoothing: float, values: Floats) -> Floats:
        normals = Normals(tally, self._first.variance, self._first.borrowed_rows)
        with np.errstate(divide="ignore", invalid="ignore"):  # a constant column has no deviation
            logs = normals.log_density(values)
        if (is_silent := np.isnan(values) | normals.is_constant[:, None]).any():
            np.copyto(logs, 0, where=is_silent)
        return logs

    def count(self, examples: Examples) -> list[Counts]:
        return [(moments,) for moments in self.tally(self.read(examples), examples).by_column()]

    def outline(self, counts: Sequence[Counts], smoothing: float) -> tuple[Floats, Floats]:
        moments = self._stack(counts)
        normals = Normals(moments, self._first.variance, self._first.borrowed_rows)
        values = normals.means.T[:, :, None] + normals.deviations.T[:, :, None] * _NORMAL_STEPS
        rows = moments.count.T.repeat(len(_NORMAL_STEPS), 1) / len(_NORMAL_STEPS)
        return self.log_factors(moments, smoothing, values.reshape(rows.shape)), rows

    def _stack(self, counts: Sequence[Any]) -> Moments:
        return Moments.stacked([counts[place][0] for place in self.places])


class _Frequencies(Block[Floats]):
    """Its tally is (classes, terms, labels), padded with zeros. Its values are places among the labels, or -1."""

    def tally(self, values: Ints, examples: Examples) -> Floats:
        return self._tally(values, examples, self._width(values))

    def log_factors(self, tally: Floats, smoothing: float, values: Ints) -> Floats:
        logs = np.pad(self._logs(tally, smoothing), ((0, 0), (0, 0), (1, 0)))  # a blank adds nothing
        classes, terms, width = logs.shape
        cells = np.where(values < width - 1, values, -1) + (np.arange(terms) * width + 1)[:, None]
        return np.asarray(logs.reshape(classes, -1).take(cells, axis=1))

    def count(self, examples: Examples) -> list[Counts]:
        labels = self._labels(examples)
        by_term = self._tally(self.read(examples), examples, max(map(len, labels))).swapaxes(0, 1)
        return [(Crosstab((own,), cells[:, : len(own)]),) for own, cells in zip(labels, by_term, strict=True)]

    def outline(self, counts: Sequence[Counts], smoothing: float) -> tuple[Floats, Floats]:
        tally = self._stack(counts)
        return self._logs(tally, smoothing), tally.sum(0)

    @abstractmethod
    def _labels(self, cases: Cases) -> list[pa.StringArray]: ...

    @abstractmethod
    def _known(self, totals: Floats) -> Flags:
        """Mark the labels that each term keeps, given their (terms, labels) totals."""

    def _width(self, values: Ints) -> int:
        return int(values.max(initial=0)) + 1

    def _tally(self, values: Ints, examples: Examples, width: int) -> Floats:
        shape = (len(examples.classes), len(values), width + 1)
        cells = (examples.labels.astype(np.intp) * shape[1] + np.arange(shape[1])[:, None]) * shape[2] + values + 1
        weights = None if examples.weights is None else np.tile(examples.weights, len(values))
        return np.bincount(cells.ravel(), weights, int(np.prod(shape))).reshape(shape)[:, :, 1:].astype(float)

    def _logs(self, tally: Floats, smoothing: float) -> Floats:
        totals = tally.sum(0)
        known = self._known(totals)
        pooled = np.where(tally.any(2, keepdims=True), tally, totals)
        smoothed = pooled + smoothing * known
        return np.where(known, log_of(share(smoothed, smoothed.sum(2, keepdims=True))), 0)

    def _stack(self, counts: Sequence[Any]) -> Floats:
        tables = [counts[place][0].counts for place in self.places]
        widths = np.array([table.shape[1] for table in tables])
        tally = np.zeros((len(tables[0]), len(tables), widths.max()))
        tally[:, np.arange(widths.max()) < widths[:, None]] = np.concatenate(tables, axis=1)
        return tally


class _Bins(_Frequencies):
    def read(self, cases: Cases) -> Ints:
        return bins_of_columns(read_number_columns(self._features, cases), [one.tops for one in self._features])

    def _labels(self, cases: Cases) -> list[pa.StringArray]:
        return [feature.labels for feature in self._features]

    def _known(self, totals: Floats) -> Flags:
        sizes = np.array([len(feature.edges) + 1 for feature in self._features])
        return np.asarray((np.arange(totals.shape[1]) < sizes[:, None]) & totals.any(1, keepdims=True))

    def _width(self, values: Ints) -> int:
        return max(len(feature.edges) for feature in self._features) + 1


class _Categories(_Frequencies):
    def read(self, cases: Cases) -> Ints:
        return np.array([feature.read(cases).codes for feature in self._features], np.intp)

    def score(self, counts: Sequence[Any], smoothing: float, cases: Cases) -> Floats:
        values = self.read(cases)
        for codes, labels, place in zip(values, self._labels(cases), self.places, strict=True):
            if not labels.equals(counted := counts[place][0].axes[0]):
                codes[:] = np.append(positions_in(counted, labels), -1)[codes]
        return self.log_factors(self._stack(counts), smoothing, values)

    def _labels(self, cases: Cases) -> list[pa.StringArray]:
        no_rows = Cases(cases.table, slice(0))
        return [feature.read(no_rows).labels for feature in self._features]

    def _known(self, totals: Floats) -> Flags:
        return totals > np.array([[feature.rare_up_to] for feature in self._features])


class LikeTerms:
    """Sorts a model's terms into kinds that can be computed together. A model of few terms has none."""

    def __init__(self, terms: Sequence[Term], label_count: Callable[[int], int]) -> None:
        """`label_count` tells how many labels the category at some place in `terms` has."""
        self._terms = terms
        self._others: list[int] = []
        self._kinds: dict[tuple[type[Block[Any]], object], list[int]] = {}
        is_wide = len(terms) > WIDE_COLUMNS
        for place, term in enumerate(terms):
            kind = _kind_of(term) if is_wide else None
            if kind is None or (kind[0] is _Categories and label_count(place) > _MOST_LABELS):
                self._others.append(place)
            else:
                self._kinds.setdefault(kind, []).append(place)

    @classmethod
    def for_table(cls, terms: Sequence[Term], cases: Cases) -> "LikeTerms":
        no_rows = Cases(cases.table, slice(0))
        return cls(terms, lambda place: terms[place].features[0].label_count(no_rows))

    def split(self, rows: int, classes: int = 1) -> tuple[list[Block[Any]], list[int]]:
        """Return blocks of a size that suits so many rows, and the places of the terms that are in no block."""
        size = _BLOCK_CELLS // (max(rows, _MOST_LABELS) * classes)
        if size < _FEWEST_TERMS or not self._kinds:
            return [], list(range(len(self._terms)))
        blocks = [
            kind(places[start : start + size], self._terms)
            for (kind, _), places in self._kinds.items()
            for start in range(0, len(places), size)
        ]
        return blocks, self._others

    def split_for_outlines(self, classes: int) -> tuple[list[Block[Any]], list[int]]:
        return self.split(classes * len(_NORMAL_STEPS), classes)


def _kind_of(term: Term) -> tuple[type[Block[Any]], object] | None:
    if type(term) is Gaussian:
        return _Gaussians, (term.variance, term.borrowed_rows)
    if type(term) is not Categorical:
        return None
    if isinstance(term.feature, BinsOf):
        return (_Bins, None) if len(term.feature.edges) < _MOST_LABELS else None
    return (_Categories, None) if isinstance(term.feature, CategoryOf) else None
