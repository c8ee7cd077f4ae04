"""p = (N_cw + λ) / (N_c + 2λ) for each word that a text holds, and 1 - p for each that it does not."""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.values import Bag, positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import OptionsOf
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.terms.base import Evidence, Mention, Term, Use
from nbgui.core.model.terms.multinomial import BagLikelihood
from nbgui.core.model.terms.sparse_logs import SparseLogs
from nbgui.core.model.terms.tables import FrequencyTable, Ratio, log_of
from nbgui.core.runtime.arrays import Flags, Floats
from nbgui.core.runtime.caching import locked_cached_property

if TYPE_CHECKING:
    from nbgui.core.model.terms.sparse_logs import Amounts


class Bernoulli(Term, frozen=True, tag="Bernoulli"):
    """For text and for ticked options. A number above a threshold is a category of two bins instead."""

    family: ClassVar[Family] = Family.BERNOULLI
    feature: WordsOf | OptionsOf = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        bag = self.feature.read(examples)
        texts = Crosstab.of(examples[np.flatnonzero(bag.filled)])
        holders = Crosstab.of_bag(examples, bag)
        return holders, texts, *self.feature.count_holders(examples, holders)

    def likelihood(self, counts: Counts, smoothing: float) -> "BernoulliLikelihood":
        return BernoulliLikelihood(self.feature, counts, smoothing)


class BernoulliLikelihood(BagLikelihood):
    def __init__(self, feature: WordsOf | OptionsOf, counts: Counts, smoothing: float) -> None:
        super().__init__(feature, counts)
        self.totals, self._smoothing = crosstabs(counts)[1].counts, smoothing

    def cell_ratio(self, count: Floats, class_total: Floats, label_total: Floats) -> Ratio:
        return Ratio(count, class_total, 2, self._smoothing)

    def score_bag(self, bag: Bag) -> Floats:
        return super().score_bag(bag) + self._score_absent(bag)

    def evidence(self, case: Cases) -> list[Evidence]:
        present, bag = super().evidence(case), self.feature.read(case)
        if not bag.filled[0]:
            return present
        absent = len(self.labels) - sum(word.use is Use.COUNTED for word in present)
        return [*present, Evidence((self.feature,), Use.ABSENT, (str(absent),), self._score_absent(bag)[:, 0])]

    def table(self, table_ref: int) -> FrequencyTable:
        table = super().table(table_ref)
        assert table.ratio is not None
        return replace(table, log_absent=_finite(_absence_logs(table.ratio)))

    @property
    def log_odds(self) -> Floats:
        return self.log_factors - _finite(_absence_logs(self.ratio))

    @property
    def sparse_log_odds(self) -> SparseLogs:
        def log_odds(count: Floats, class_total: Floats, label_total: Floats) -> Floats:
            ratio = self.cell_ratio(count, class_total, label_total)
            return self.logs_of(ratio) - _finite(_absence_logs(ratio))

        return self._sparse(log_odds)

    def vetoes(self, cases: Cases) -> list[Mention]:
        is_required = self._absence.rules_out()
        if not is_required.any():
            return super().vetoes(cases)
        bag, required = self.feature.read(cases), self.labels.filter(is_required)
        places = positions_in(bag.labels, required)
        lacking = np.repeat(bag.filled[:, None], len(required), 1)
        lacking[:, places >= 0] &= bag.matrix[:, places[places >= 0]].toarray() == 0
        absent = Bag(type(bag.matrix)(lacking.astype(float)), required, bag.filled)
        return [
            *super().vetoes(cases),
            Mention(self.feature.columns[0], *absent.naming(np.ones(len(required), bool)), True),
        ]

    @locked_cached_property
    def _absence(self) -> "SparseLogs | _DenseAbsence":
        if self.is_sparse:
            return self._sparse(lambda *cells: _absence_logs(self.cell_ratio(*cells)))
        return _DenseAbsence(_absence_logs(self.ratio))

    def _score_absent(self, bag: Bag) -> Floats:
        return np.where(bag.filled, self._absence.sum_over_absent(self.amounts_of(bag)), 0)


def _finite(logs: Floats) -> Floats:
    return np.where(np.isneginf(logs), 0, logs)


def _absence_logs(present: Ratio) -> Floats:
    lackers = present.total - present.count
    return log_of(replace(present, count=np.where(lackers > 1e-12 * present.total, lackers, 0)).value)


class _DenseAbsence:
    """What each absent word adds to each class.

    At λ = 0 a class may require a word. Those are counted apart, as inf - inf would be NaN.
    """

    def __init__(self, logs: Floats) -> None:
        self._required = np.isneginf(logs).T
        self._finite = np.ascontiguousarray(np.where(self._required, 0, logs.T))
        self._totals, self._has_vetoes = self._finite.sum(0), self._required.any()

    def rules_out(self) -> Flags:
        return np.asarray(self._required.any(1))

    def sum_over_absent(self, presence: "Amounts") -> Floats:
        logs = self._totals - presence @ self._finite
        if self._has_vetoes:
            logs[presence @ self._required.astype(float) < self._required.sum(0)] = -np.inf
        return np.asarray(logs.T)
