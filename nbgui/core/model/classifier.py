"""A trained model, and how it scores."""

import dataclasses
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from msgspec import Struct, field

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Prior, Settings
from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Schema
from nbgui.core.features.counts import SufficientStatistics, crosstabs
from nbgui.core.features.features import Feature
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.fingerprint import Fingerprint
from nbgui.core.model.importance import importance_of, importances_of
from nbgui.core.model.profile import TrainingProfile
from nbgui.core.model.terms.base import Likelihood, Term
from nbgui.core.model.terms.blocks import LikeTerms
from nbgui.core.model.terms.tables import LikelihoodTable, Ratio, log_of
from nbgui.core.model.terms.whole_text import WholeTextLikelihood, whole_text_places
from nbgui.core.model.tuning import Blend, Fallback, Tuning, scale_logs
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.arrays import Flags, Floats, blocks
from nbgui.core.runtime.caching import locked_cached_property
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

MOST_PROBABILITIES = 250_000_000
"""Held at once, which takes 2 GB."""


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


class TableRef(Struct, frozen=True, gc=False):
    """What one likelihood table is about."""

    term: int
    part: int
    features: tuple[Feature, ...]
    importance: float


@dataclass(frozen=True, eq=False)
class Classifier:
    """Immutable and safe to share between threads. Parameters are worked out from the counts when first needed."""

    schema: Schema
    settings: Settings
    terms: tuple[Term, ...]
    statistics: SufficientStatistics
    tuning: Tuning | None = None
    weighting: Weighting = dataclasses.field(default_factory=Weighting)
    record: ValidationSummary | None = None
    """How it did in validation, with exactly these settings."""
    fingerprint: Fingerprint | None = None
    """Recognises rows that it has counted."""
    profile: TrainingProfile | None = None
    """The coarse distribution of the training rows, to compare a new file with."""
    moved_from: float | None = None
    """The λ that it was trained with, once its live settings have been changed."""
    merged_from: "Classifier | None" = None
    """For a search winner of release 1.0, the joint tables that its terms add up. See `joint_tables`."""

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
    def columns_read_by_runs(self) -> frozenset[str]:
        """The text columns in which a new word still counts, by the runs of characters in it."""
        features = (term.features[0] for term in self.terms)
        return frozenset(one.column for one in features if isinstance(one, WordsOf) and one.tokenizing.gaps)

    @locked_cached_property
    def table_refs(self) -> tuple[TableRef, ...]:
        """All its likelihood tables, the most important first."""
        like, singles = self._like_terms.split_for_outlines(len(self.classes))
        refs = [
            TableRef(term, part, features, self._importance(term, part, features))
            for term in singles
            for part, features in enumerate(self.terms[term].table_refs)
        ]
        for block in like:
            logs, rows = block.outline(self.statistics.terms, self.settings.smoothing)
            weights = None if self.tuning is None else self.tuning.weights[block.places]
            found = zip(
                block.places, importances_of(logs, rows, weights, self.statistics.class_weights).tolist(), strict=True
            )
            refs += [TableRef(term, 0, self.terms[term].features, importance) for term, importance in found]
        return tuple(sorted(refs, key=lambda ref: -ref.importance))

    @cached_property
    def confirmed_cells(self) -> dict[Hashable, Flags]:
        """Where `explain.confirmed` keeps what it found in each table's counts, which no live setting changes."""
        return {}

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

    @property
    def trained_smoothing(self) -> float:
        """The λ for which its terms were chosen and its weights learned."""
        if self.tuning is not None:
            return self.tuning.smoothing
        return self.settings.smoothing if self.moved_from is None else self.moved_from

    @property
    def is_stale(self) -> bool:
        """Whether λ has moved, and training with it may choose other terms or learn other weights."""
        return self.settings.is_tuned and self.trained_smoothing != self.settings.smoothing

    def with_settings(self, settings: Settings) -> Self:
        """With the λ, priors and costs of `settings`. The counts are shared, so this is instant."""
        live = self.settings.with_live_part_of(settings)
        if live == self.settings:
            return self
        # Marking answers as unsure changes none of them, so the record still holds.
        answers_alike = live.without_doubt() == self.settings.without_doubt()
        record = self.record if answers_alike else None
        changed = replace(self, settings=live, record=record, moved_from=self.trained_smoothing)
        vars(changed)["confirmed_cells"] = self.confirmed_cells
        if "table_refs" in vars(self):  # the tables keep their order while λ moves
            vars(changed)["table_refs"] = self.table_refs
        if live.smoothing == self.settings.smoothing:
            changed._likelihoods.update(self._likelihoods)
        return changed

    def with_summary(self, record: ValidationSummary) -> Self:
        changed = replace(self, record=record)
        vars(changed)["confirmed_cells"] = self.confirmed_cells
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

    def weighted(self, terms: int | list[int], logs: Floats) -> Floats:
        """Multiply one term's (classes, ...) log factors by its weights, or the (classes, terms, ...) of several."""
        if self.tuning is None:
            return logs
        weights = self.tuning.weights[terms].T
        return scale_logs(logs, weights.reshape(weights.shape + (1,) * (logs.ndim - weights.ndim)))

    def blend(self, cases: Cases) -> Blend | None:
        """Return how these rows' blanks change the weights, or None if the weights are fixed."""
        if self._fallback is None:
            return None
        known = np.empty((len(self.terms), len(cases)), bool)
        for places, logs, _ in self._log_factors(cases, None):
            known[places] = logs.any(0)
        return self._fallback.blend(known)

    def points(self, terms: int | list[int], logs: Floats, alone: Floats, blend: Blend | None) -> Floats:
        """Return what one or several terms add to rows, given their log factors as fitted and alone."""
        fitted = self.weighted(terms, logs)
        return fitted if blend is None else blend.points(terms, fitted, alone)

    def counted_share(self, term: int, cases: Cases, logs: Floats) -> Floats:
        """Scale a term's (..., rows) log factors. A text's words count less if the model knows that very text."""
        if term not in self._whole_text_places:
            return logs
        whole = self.likelihood(self._whole_text_places[term])
        assert isinstance(whole, WholeTextLikelihood)
        return logs * whole.word_shares(cases)

    def start_of(self, blend: Blend | None) -> Floats:
        """Return the (classes, rows) scores before any evidence, with one column for all rows if there is no blend."""
        if blend is None or self.tuning is None:
            return self.start[:, None]
        return np.asarray(log_of(self.priors)[:, None] + blend.offsets(self.tuning.offsets))

    def term_scores(self, cases: Cases, term: int, blend: Blend | None) -> Floats:
        """Return what one term adds to each row, as (classes, rows)."""
        return self.points(term, *self._term_log_factors(cases, term, blend), blend)

    def scores(self, cases: Cases) -> Floats:
        """Return each class's log score in each row, as (classes, rows). Rows with blanks are summed again, blended."""
        scores, known = self._sum(cases, None)
        if self._fallback is not None and len(rows := np.flatnonzero(self._fallback.lacks_evidence(known))):
            scores[:, rows], _ = self._sum(cases[rows], self._fallback.blend(known[:, rows]))
        return scores

    def probabilities(self, cases: Cases, progress: Progress) -> Floats:
        """Return each class's probability in each row, as (classes, rows). Refuses more than memory holds."""
        if len(cases) > (most := MOST_PROBABILITIES // len(self.classes)):
            raise Refusal("too_many_probabilities", rows=len(cases), classes=len(self.classes), most=most)
        load_features(self.terms, cases, progress.part(0, 0.5))
        cases = replace(cases, progress=progress)
        result = np.empty((len(self.classes), len(cases)))

        def fill(rows: slice) -> None:
            result[:, rows] = posterior(self.scores(cases[rows]))

        list(in_parallel(fill, progress.part(0.5, 1).each(blocks(len(cases), len(self.classes)))))
        return result

    def classify(self, cases: Cases, progress: Progress) -> Answers:
        return Answers.of(self.classes, self.probabilities(cases, progress), self.settings.decision)

    def _sum(self, cases: Cases, blend: Blend | None) -> tuple[Floats, Flags]:
        """Add the start and every term's points. Also mark the (terms, rows) with evidence, if a blend may follow."""
        may_blend = blend is None and self._fallback is not None
        scores = np.full((len(self.classes), len(cases)), self.start_of(blend))
        known = np.empty((len(self.terms) if may_blend else 0, len(cases)), bool)
        for places, logs, alone in self._log_factors(cases, blend):
            if may_blend:
                known[places] = logs.any(0)
            points = self.points(places, logs, alone, blend)
            scores += points if isinstance(places, int) else points.sum(1)
        return scores, known

    def _log_factors(self, cases: Cases, blend: Blend | None) -> Iterator[tuple[int | list[int], Floats, Floats]]:
        """Yield the place of each term, or the places of a block of them, with the log factors as fitted and alone."""
        like, singles = self._like_terms.split(len(cases), len(self.classes))
        progress = cases.progress.quiet()
        for term in progress.each(singles):
            yield term, *self._term_log_factors(cases, term, blend)
        for block in progress.each(like):
            logs = block.score(self.statistics.terms, self.settings.smoothing, cases)
            yield block.places, logs, logs

    def _term_log_factors(self, cases: Cases, term: int, blend: Blend | None) -> tuple[Floats, Floats]:
        """Return a term's log factors as fitted and alone. Only a blend reads the second, so only it pays for them."""
        likelihood = self.likelihood(term)
        logs = self.counted_share(term, cases, likelihood.score(cases))
        return logs, logs if blend is None else likelihood.score_alone(cases, logs)

    @property
    def _fallback(self) -> Fallback | None:
        return None if self.tuning is None else self.tuning.fallback

    @cached_property
    def _whole_text_places(self) -> dict[int, int]:
        return whole_text_places(self.terms)

    @cached_property
    def _like_terms(self) -> LikeTerms:
        return LikeTerms(self.terms, lambda term: len(crosstabs(self.statistics.terms[term])[0].axes[0]))

    def _importance(self, term: int, part: int, features: tuple[Feature, ...]) -> float:
        if len(features) > 1 and not self.terms[term].is_additive:  # AODE has a table for every pair
            return 0.0
        table = self.likelihood(term).table(part)
        return importance_of(table, features[0], self.weights_of(term), self.statistics.class_weights)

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


def check_typed_priors(classes: tuple[str, ...], settings: Settings) -> None:
    if missing := [name for name in classes if name not in settings.typed_priors]:
        raise Refusal("priors_missing", classes=missing)
    if not any(settings.typed_priors[name] for name in classes):
        raise Refusal("priors_all_zero")
