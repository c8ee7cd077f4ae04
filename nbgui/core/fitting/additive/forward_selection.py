"""Grows a weighted model stage by stage: single columns and words, then n-grams, then pairs and triples of columns."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.choices import Kind
from nbgui.core.data.cases import TrainingData
from nbgui.core.fitting.additive.cell_terms import CellTerms, Shape
from nbgui.core.fitting.additive.text_terms import text_terms
from nbgui.core.fitting.count import learn_terms
from nbgui.core.fitting.held_out import HeldOut
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.recipe import Recipe
from nbgui.core.fitting.sampling import sampled
from nbgui.core.fitting.weights import Coefficients, LogLoss, Scores, curvature
from nbgui.core.model.classifier import load_features
from nbgui.core.model.terms.base import Term
from nbgui.core.model.tuning import Tuning
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings, Stage

_TABLE_SIZES = {Stage.COLUMNS: 1, Stage.PAIRS: 2, Stage.TRIPLES: 3}
_ROUNDS = 2
_ADDED_AT_A_TIME = 50
_USUAL_TERMS = 150
_SCORES_WORTH_THREADS = 100_000
# Tables of cells overlap, so a stiff pull to zero spreads the weight over many of them, which averages out their noise.
_CELL_L2 = 20.0
_OTHER_L2 = 1.0


@dataclass(frozen=True)
class _Member:
    term: Term
    scores: Scores
    shape: Shape | None = None


class ForwardSelection:
    """A model that takes in the terms which lower its held-out log loss, and drops those whose weight falls to zero."""

    def __init__(self, sample: TrainingData, settings: Settings, progress: Progress) -> None:
        self.sample, self._settings = sample, settings
        self._held_out = HeldOut(sample, settings.smoothing, _USUAL_TERMS, progress)
        free = [column for column in sample.dataset.schema.predictors if column.name not in settings.families]
        self._texts = [column.name for column in free if column.kind is Kind.TEXT]
        self._cells = CellTerms([column for column in free if column.kind is not Kind.TEXT], self._held_out)
        self._loss = LogLoss(self._held_out.rows, self._held_out.start(with_prior=True))
        self._members: list[_Member] = []
        self._learned: dict[Term, Term] = {}
        self.coefficients = Coefficients(np.zeros(0), np.zeros_like(self._loss.start))
        self._probabilities = self._loss.probabilities(self._stacked(), self.coefficients)

    def grow(self, stage: Stage, progress: Progress) -> bool:
        """Takes the next stage, and says whether it had anything to add."""
        before = self.coefficients
        self._add_whole_columns(stage, progress.part(0, 0.5))
        for _, subprogress in progress.part(0.5, 1).shared(range(_ROUNDS if stage in _TABLE_SIZES else 0)):
            if self._add_tables(_TABLE_SIZES[stage], subprogress) < _ADDED_AT_A_TIME:
                break
        return self.coefficients is not before

    def recipe(self, progress: Progress) -> Recipe:
        found = self.coefficients
        weights = np.repeat(found.weights[:, None], len(found.offsets), axis=1)
        tuning = Tuning(weights, found.offsets, self._settings.smoothing, None)
        return Recipe(tuple(self.terms(progress)), tuning, self.sample.sample.classes)

    def terms(self, progress: Progress) -> list[Term]:
        """Ready to count, in the order of `coefficients`."""
        for member, subprogress in progress.shared(self._members):
            if member.shape is None and member.term not in self._learned:
                self._learned[member.term] = learn_terms([member.term], self.sample, subprogress)[0]
        return [self._learned.get(member.term, member.term) for member in self._members]

    def _add_whole_columns(self, stage: Stage, progress: Progress) -> None:
        """Texts, and the columns whose family the user has set."""
        sample, settings = self.sample, self._settings
        terms = [term for name in self._texts for term in text_terms(name, stage, sample, settings, progress.quiet())]
        if stage is Stage.COLUMNS and settings.families:
            terms += [term for term in plan_terms(sample.dataset, settings) if term.columns[0] in settings.families]
        load_features(terms, sample.sample, progress.part(0, 0.3))
        scoring = progress.part(0.3, 1).shared(terms)
        self._add([_Member(term, self._held_out.scores(term, subprogress)) for term, subprogress in scoring], progress)

    def _add_tables(self, size: int, progress: Progress) -> int:
        """Adds the tables that promise the steepest fall in the loss, and says how many."""
        weighted = zip(self._members, self.coefficients.weights, strict=True)
        strengths = {member.shape: weight * float(member.scores.std()) for member, weight in weighted if member.shape}
        shapes = self._cells.proposals(size, strengths, progress.quiet())
        slopes, probabilities = self._loss.slopes(self._probabilities), self._probabilities.astype(np.float32)

        def tried(shape: Shape) -> _Member:
            term = self._cells.term(shape)
            return _Member(term, self._held_out.scores(term, progress), shape)

        def gain(shape: Shape) -> float:
            """The fall of the loss in standard errors; about 1 is luck."""
            scores = tried(shape).scores
            fall = -float(np.vdot(scores, slopes))
            return fall / (curvature(scores, probabilities) + _CELL_L2) ** 0.5 if fall > 0 else 0.0

        spread = in_parallel if slopes.size >= _SCORES_WORTH_THREADS else map
        gains = np.array(list(spread(gain, progress.part(0, 0.6).each(shapes))))
        best = np.argsort(-gains, kind="stable")[:_ADDED_AT_A_TIME]
        chosen = best[gains[best] > (0 if size == 1 else 1)] if self._members or gains.any() else best[:1]
        self._add([tried(shapes[index]) for index in chosen], progress)
        return len(chosen)

    def _add(self, members: list[_Member], progress: Progress) -> None:
        if not members:
            return
        self._members += members
        scores = self._stacked()
        first = Coefficients(np.append(self.coefficients.weights, np.zeros(len(members))), self.coefficients.offsets)
        l2 = np.array([_CELL_L2 if member.shape else _OTHER_L2 for member in self._members])
        coefficients = self._loss.fit(scores, first, 0.0, l2, progress)
        self._probabilities = self._loss.probabilities(scores, coefficients)
        kept = (
            np.flatnonzero(coefficients.weights) if coefficients.weights.any() else np.zeros(1, int)
        )  # a model needs one term
        self._members = [self._members[index] for index in kept]
        self.coefficients = Coefficients(coefficients.weights[kept], coefficients.offsets)

    def _stacked(self) -> Scores:
        rows = self._held_out.rows
        scores = np.empty((len(self._members), len(rows.classes), len(rows)), np.float32)
        for index, member in enumerate(self._members):
            scores[index] = member.scores
        return scores


def fit_additive(training: TrainingData, settings: Settings, progress: Progress) -> Recipe:
    selection = ForwardSelection(sampled(training), settings, progress)
    for stage, subprogress in progress.shared([stage for stage in Stage if stage <= (settings.stage or stage)]):
        selection.grow(stage, subprogress)
    return selection.recipe(progress.quiet())
