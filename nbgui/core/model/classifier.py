"""A trained model, and the one path by which it scores."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import field

from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Schema
from nbgui.core.data.values import positions_in
from nbgui.core.features.counts import SufficientStatistics
from nbgui.core.features.features import Feature
from nbgui.core.messages import Refusal
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.terms.base import Likelihood, Term
from nbgui.core.model.terms.tables import LikelihoodTable, Ratio, log_of
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.arrays import Floats, blocks, take_rows
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.core.saved import Saved
from nbgui.core.settings import Prior, Settings


class Tuning(Saved, frozen=True, eq=False):
    """Learned on top of the counts: each term is multiplied by its weight, and each class gains an offset."""

    weights: Floats = field(name="weights")
    """(terms, classes), none negative."""
    offsets: Floats = field(name="offsets")
    """(classes,)"""

    def for_classes(self, known: pa.StringArray, wanted: pa.StringArray) -> Self:
        """From the order of `known` to that of `wanted`. A new class takes the mean of the others."""
        sources, learned = positions_in(known, wanted), np.vstack([self.weights, self.offsets]).T
        widened = (take_rows(learned, sources) + (sources < 0)[:, None] * learned.mean(0)).T
        return type(self)(widened[:-1], widened[-1])


class Weighting(Saved, frozen=True):
    """The row weights as they were in the data, so that added rows can be scaled alike."""

    rows: int = field(name="rows", default=0)
    total: float = field(name="total", default=0.0)
    whole: bool = field(name="whole", default=True)

    @property
    def scale(self) -> float:
        """Whole numbers are repeats of a row. Other weights are brought to mean 1, so that λ keeps its meaning."""
        return 1.0 if self.whole else self.rows / self.total

    def merged(self, other: Self) -> Self:
        return type(self)(self.rows + other.rows, self.total + other.total, self.whole and other.whole)


@dataclass(frozen=True)
class TableRef:
    """What one likelihood table is about."""

    term: int
    part: int
    features: tuple[Feature, ...]


@dataclass(frozen=True, eq=False)
class Classifier:
    """Immutable and safe to share between threads. Parameters are worked out from the counts when first needed."""

    schema: Schema
    settings: Settings
    terms: tuple[Term, ...]
    statistics: SufficientStatistics
    tuning: Tuning | None = None
    weighting: Weighting = dataclasses.field(default_factory=Weighting)
    usefulness: tuple[float, ...] = ()
    """For each term, the share of the uncertainty about the class that it removes alone."""
    record: ValidationSummary | None = None
    """How it did in validation, with exactly these settings."""

    def __post_init__(self) -> None:
        check_smoothing(self.terms, self.settings)
        if self.settings.prior is Prior.TYPED:
            check_typed_priors(self.classes, self.settings)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.statistics.classes.to_pylist())

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that it reads, in the order of the training data."""
        read = {column for term in self.terms for column in term.columns}
        return tuple(column.name for column in self.schema.columns if column.name in read)

    @cached_property
    def table_refs(self) -> tuple[TableRef, ...]:
        """All its likelihood tables, those of the most useful terms first."""
        ranked = np.argsort(np.negative(self.usefulness or [0] * len(self.terms)), kind="stable").tolist()
        return tuple(
            TableRef(term, part, features)
            for term in ranked
            for part, features in enumerate(self.terms[term].table_refs)
        )

    @cached_property
    def uses_prior(self) -> bool:
        return any(term.uses_prior for term in self.terms)

    @cached_property
    def prior(self) -> Ratio:
        """A class without training rows, as in a fold, takes no share."""
        weights = self.statistics.class_weights
        if self.settings.prior is Prior.TYPED and self.uses_prior:
            weights = np.array([self.settings.typed_priors[name] for name in self.classes]) * (weights > 0)
        elif self.settings.prior is Prior.UNIFORM or not self.uses_prior:
            weights = np.sign(weights)
        smoothing = self.settings.smoothing if self.settings.prior is Prior.SMOOTHED and self.uses_prior else 0.0
        return Ratio(weights, weights.sum(keepdims=True), int(np.count_nonzero(weights)), smoothing)

    @cached_property
    def priors(self) -> Floats:
        return np.where(self.statistics.class_weights > 0, self.prior.value, 0)

    @cached_property
    def start(self) -> Floats:
        """(classes,) the score before any evidence."""
        return log_of(self.priors) + (0 if self.tuning is None else self.tuning.offsets)

    @property
    def can_rule_out(self) -> bool:
        """Otherwise a probability of 0 or 1 is only rounding."""
        return self.settings.smoothing == 0 or not self.priors.all()

    def with_settings(self, settings: Settings) -> Self:
        """With the λ, priors and costs of `settings`. The counts are shared, so this is instant."""
        live = self.settings.with_live_part_of(settings)
        if live == self.settings:
            return self
        # Marking answers as unsure changes none of them, so the record still holds.
        answers_alike = live.without_doubt() == self.settings.without_doubt()
        changed = replace(self, settings=live, record=self.record if answers_alike else None)
        if live.smoothing == self.settings.smoothing:
            changed._likelihoods.update(self._likelihoods)
        return changed

    def with_summary(self, record: ValidationSummary) -> Self:
        changed = replace(self, record=record)
        changed._likelihoods.update(self._likelihoods)
        return changed

    def likelihood(self, term: int) -> Likelihood:
        if term not in self._likelihoods:
            self._likelihoods[term] = self.terms[term].likelihood(self.statistics.terms[term], self.settings.smoothing)
        return self._likelihoods[term]

    def table(self, table_ref: TableRef) -> LikelihoodTable:
        """The latest is kept, as its grid, its chart and each typed case all ask for it."""
        if (table := self._latest_table.get(key := (table_ref.term, table_ref.part))) is None:
            table = self.likelihood(table_ref.term).table(table_ref.part)
            self._latest_table.clear()
            self._latest_table[key] = table
        return table

    def weights_of(self, term: int) -> Floats | None:
        return None if self.tuning is None else self.tuning.weights[term]

    def weighted(self, term: int, logs: Floats) -> Floats:
        """A term's (classes, ...) log factors as they enter the score."""
        if self.tuning is None:
            return logs
        weights = self.tuning.weights[term].reshape(-1, *[1] * (logs.ndim - 1))
        return np.asarray((logs if weights.all() else np.where(weights == 0, 0, logs)) * weights)

    def score_terms(self, cases: Cases, terms: Iterable[int], start: Floats) -> Floats:
        """(classes, rows): `start` plus what those terms add."""
        scores = np.repeat(start[:, None], len(cases), axis=1)
        for term in terms:
            scores += self.weighted(term, self.likelihood(term).score(cases))
        return scores

    def probabilities(self, cases: Cases, progress: Progress) -> Floats:
        """(classes, rows)"""
        load_features(self.terms, cases, progress.part(0, 0.5))
        everything = range(len(self.terms))
        result = np.empty((len(self.classes), len(cases)))

        def fill(rows: slice) -> None:
            scores = self.score_terms(cases[rows], progress.quiet().each(everything), self.start)
            result[:, rows] = posterior(scores)

        list(in_parallel(fill, progress.part(0.5, 1).each(blocks(len(cases), len(self.classes)))))
        return result

    def classify(self, cases: Cases, progress: Progress) -> Answers:
        return Answers.of(self.classes, self.probabilities(cases, progress), self.settings.decision)

    @cached_property
    def _likelihoods(self) -> dict[int, Likelihood]:
        return {}

    @cached_property
    def _latest_table(self) -> dict[tuple[int, int], LikelihoodTable]:
        return {}


def load_features(terms: Iterable[Term], cases: Cases, progress: Progress) -> None:
    for feature, subprogress in progress.shared(
        [feature for term in terms for feature in term.features if feature.is_slow]
    ):
        feature.load(cases.table, subprogress)


def check_smoothing(terms: Iterable[Term], settings: Settings) -> None:
    if settings.smoothing == 0 and any(term.needs_smoothing for term in terms):
        raise Refusal("complement_needs_smoothing")
    if settings.smoothing == 0 and settings.is_tuned:
        raise Refusal("tuning_needs_smoothing")


def check_typed_priors(classes: tuple[str, ...], settings: Settings) -> None:
    if missing := [name for name in classes if name not in settings.typed_priors]:
        raise Refusal("priors_missing", classes=missing)
    if not any(settings.typed_priors[name] for name in classes):
        raise Refusal("priors_all_zero")
