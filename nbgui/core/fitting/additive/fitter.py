"""Fits the additive model stage by stage. See docs/best-model.md.

It starts as naive Bayes with learned weights. Logistic regression then corrects each column's points, and adds
tables of two and three columns.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from nbgui.core.contract.settings import Flexibility, Settings, Stage
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.table import ColumnReading
from nbgui.core.evaluation.splits import stratified_folds
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.sparse_counts import suits_sparse
from nbgui.core.fitting.additive.axes import MOST_PARTNER_VALUES, Smoothness
from nbgui.core.fitting.additive.columns import MOST_COLUMNS, column_axes, ratio_scores, spreads_of
from nbgui.core.fitting.additive.interactions import choose_interactions
from nbgui.core.fitting.additive.regression import CellTable, Fit, fit_tables
from nbgui.core.fitting.additive.text_terms import TextStages
from nbgui.core.fitting.auto import is_small, with_blanks_and_no_idle_lists
from nbgui.core.fitting.count import learn_terms
from nbgui.core.fitting.log_loss import Coefficients, Scores, fit_weights
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.rare_values import with_rarities_settled
from nbgui.core.fitting.recipe import Recipe
from nbgui.core.fitting.sampling import sampled
from nbgui.core.fitting.term_weights import anchors_of, blended_start, fit_fallback
from nbgui.core.model.classifier import load_features
from nbgui.core.model.purifying import along_axis, split_margins
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.points import Points
from nbgui.core.model.tuning import Blend, Fallback, Tuning
from nbgui.core.runtime.arrays import Floats, Singles, share
from nbgui.core.runtime.progress import Progress

_TERM_FOLDS, _RATIO_FOLDS = 3, 10
_MOST_SCORES, _MOST_WEIGHTED_SCORES = 40_000_000, 3_000_000
_TERMS_PER_TEXT = 14
_RATIO_L2, _TERM_L2 = 60.0, 1.0
_ORDERS = {Stage.PAIRS: 2, Stage.TRIPLES: 3}


class TablePrior(NamedTuple):
    """By the number of columns in a table: its prior variance, and the bins of each of its numbers."""

    variances: dict[int, float]
    bins: dict[int, int]
    smoothness: Smoothness


_PRIORS = {
    Flexibility.CAUTIOUS: TablePrior({1: 0.05, 2: 0.15, 3: 0.08}, {2: 24, 3: 8}, Smoothness(0.3, 1.0, 0.05)),
    Flexibility.FREE: TablePrior({1: 10.0, 2: 4.0, 3: 0.7}, {2: 24, 3: 8}, Smoothness(0.3, 1.0, 0.05)),
    Flexibility.DETAILED: TablePrior({1: 0.05, 2: 0.015, 3: 0.01}, {2: 40, 3: 12}, Smoothness(0.1, 0.5, 1.0)),
}


@dataclass(frozen=True, eq=False)
class AdditiveModel:
    """The model at one stage. The fallback and the blend list `terms` first, and then the axes."""

    terms: tuple[Term, ...]
    """Texts, ticked options, and the columns whose family the user set. None is learned yet."""
    weights: Floats
    ratio_weights: list[tuple[tuple[float, float], ...]]
    """For each axis, as in `Points`."""
    offsets: Floats
    fallback: Fallback
    blend: Blend
    scores: Singles
    """(rows, classes) out of fold, before the corrections."""
    corrections: Fit | None = None


class AdditiveFitter:
    """Holds what every stage shares. A stage returns a new model, so the search can branch."""

    def __init__(self, sample: TrainingData, settings: Settings, progress: Progress) -> None:
        self.sample, self._settings = sample, settings
        columns = sample.dataset.schema.predictors
        self._texts = [one.name for one in columns if one.type.has_words and one.name not in settings.families]
        tabled = [column for column in columns if self._gets_table(column)]
        others = {column.name for column in columns} - {column.name for column in tabled} - set(self._texts)
        self._planned = [term for term in plan_terms(sample.dataset, settings) if term.columns[0] in others]
        width = 2 * min(len(tabled), MOST_COLUMNS) + _TERMS_PER_TEXT * len(self._texts) + len(self._planned)
        self._out_of_fold = OutOfFold(sample, width, progress, folds=_TERM_FOLDS, most_scores=_MOST_SCORES)
        self._rows = rows = self._out_of_fold.rows
        if not is_small(sample):
            self._planned = [with_rarities_settled(term, sample, self._out_of_fold, progress) for term in self._planned]
            self._planned = with_blanks_and_no_idle_lists(self._planned, self._out_of_fold, settings, progress.quiet())
        self._axes = column_axes(tabled, self._out_of_fold, progress)
        if not (self._axes or self._texts or self._planned):  # nothing varies, but a model needs one term
            self._planned = plan_terms(sample.dataset, settings)[:1]
        self._pseudo_count = float(rows.row_weights.mean())
        folds = stratified_folds(rows.labels, _RATIO_FOLDS, self._out_of_fold.groups, 0)
        self._ratios = [
            [ratio_scores(axis, spread, rows, folds, self._pseudo_count) for spread in spreads_of(axis)]
            for axis in progress.quiet().each(self._axes)
        ]
        self._learned: dict[Term, Term] = {}
        self._text_stages = [TextStages(name, self._out_of_fold, settings, progress.quiet()) for name in self._texts]
        self._text_terms: dict[Stage, list[Term]] = {}

    @property
    def has_tables(self) -> bool:
        return bool(self._axes)

    def text_terms(self, stage: Stage, progress: Progress) -> list[Term]:
        """Return the terms that this stage adds for the text columns."""
        if stage not in self._text_terms:
            by_column = (stages.terms(stage, progress.quiet()) for stages in self._text_stages)
            self._text_terms[stage] = [term for terms in by_column for term in terms]
        return self._text_terms[stage]

    def weighted(self, stage: Stage, progress: Progress) -> AdditiveModel:
        """Fit naive Bayes with learned weights, reading the texts as far as `stage`."""
        rows, start = self._rows, self._out_of_fold.start()
        terms = [*self._planned, *(term for one in Stage if one <= stage for term in self.text_terms(one, progress))]
        load_features(terms, rows, progress.part(0, 0.3))
        of_terms = self._out_of_fold.scores_together(
            terms, self._settings.smoothing, progress.part(0.3, 1), relearn=True
        )
        alone = np.stack([*of_terms, *(ratios[-1] for ratios in self._ratios)])
        some = self._affordable_rows(len(terms) + 2 * len(self._axes))
        stand_ins = [*terms, *(Categorical(axis.feature) for axis in self._axes)]
        fallback = fit_fallback(stand_ins, alone[:, :, some], rows[some], start, progress)
        known = [*(scores.any(0) for scores in of_terms), *(axis.codes >= 0 for axis in self._axes)]
        blend = fallback.blend(np.array(known))
        start = blended_start(start, alone, blend)
        owners = [*range(len(terms)), *(len(terms) + axis for axis, own in enumerate(self._ratios) for _ in own)]
        scores = np.stack([*of_terms, *(scores for ratios in self._ratios for scores in ratios)])
        scores *= blend.fitted[owners, None].astype(np.float32)
        kinds = [(axis.is_ordered, spread) for axis in self._axes for spread in spreads_of(axis)]
        shares = blend.offset_shares[some]
        fit = partial(fit_weights, rows=rows[some], start=start[:, some], progress=progress, offset_shares=shares)
        found = _fit_by_kind(fit, scores[:, :, some], anchors_of(terms, 0.0), kinds)
        total = start + np.tensordot(found.weights.astype(np.float32), scores, 1)
        weights = iter(found.weights[len(terms) :].tolist())
        ratio_weights = [tuple((spread, next(weights)) for spread in spreads_of(axis)) for axis in self._axes]
        by_row = np.ascontiguousarray(total.T, np.float32)
        return AdditiveModel(
            tuple(terms), found.weights[: len(terms)], ratio_weights, found.offsets, fallback, blend, by_row
        )

    def grown(self, model: AdditiveModel, stage: Stage, flexibility: Flexibility, progress: Progress) -> AdditiveModel:
        """Take the model through one stage of logistic regression. Returns `model` itself if that adds nothing."""
        if stage in _ORDERS:
            return self._with_interactions(model, stage, flexibility, progress)
        return self._corrected(model, flexibility, progress)

    def _corrected(self, model: AdditiveModel, flexibility: Flexibility, progress: Progress) -> AdditiveModel:
        """Fit a correction to each single column's points."""
        variance, shares = _PRIORS[flexibility].variances[1], model.blend.fitted[len(model.terms) :]
        tables = [
            CellTable((column,), (axis,), variance, row_shares=shares[column]) for column, axis in enumerate(self._axes)
        ]
        return self._refitted(model, tables, progress) if tables else model

    def _with_interactions(
        self, model: AdditiveModel, stage: Stage, flexibility: Flexibility, progress: Progress
    ) -> AdditiveModel:
        """Add the tables of two columns or, at the next stage, of three."""
        if model.corrections is None:
            return model
        prior, size = _PRIORS[flexibility], _ORDERS[stage]
        strengths = [
            float(np.std(ratios[-1])) if axis.is_ordered or len(axis) <= MOST_PARTNER_VALUES else -1.0
            for axis, ratios in zip(self._axes, self._ratios, strict=True)
        ]
        partners = [column for column in np.argsort(np.negative(strengths)).tolist() if strengths[column] >= 0]
        axes = {
            order: {one: self._axes[one].coarsened(prior.bins[order], self._rows, prior.smoothness) for one in partners}
            for order in range(2, size + 1)
        }
        added = choose_interactions(model.corrections, axes, size, prior.variances[size], progress.part(0, 0.2))
        return self._refitted(model, [*model.corrections.tables, *added], progress.part(0.2, 1)) if added else model

    def recipe(self, model: AdditiveModel, sharpness: float, progress: Progress) -> Recipe:
        """Turn a model into terms and their weights. A term whose weight is zero is left out."""
        kept = np.flatnonzero(model.weights > 0).tolist() or ([] if self._axes else [0])
        terms = [self._learn(model.terms[index], part) for index, part in progress.shared(kept)]
        tables, offsets = self._points(model)
        weights = np.append(model.weights[kept], np.ones(len(tables))) * sharpness
        kept += range(len(model.terms), len(model.terms) + len(self._axes))
        extra = (0, len(weights) - len(kept))  # an interaction keeps its points whatever else is blank
        own = model.fallback.of_terms(kept)
        fallback = Fallback(
            np.pad(own.overlap, extra),
            np.pad(own.weights, extra),
            np.pad(own.offsets, (extra, (0, 0))),
            np.pad(own.usual, extra),
        )
        by_class = np.repeat(weights[:, None], len(offsets), axis=1)
        tuning = Tuning(by_class, offsets * sharpness, self._settings.smoothing, fallback)
        return Recipe((*terms, *tables), tuning, self._rows.classes)

    def _gets_table(self, column: ColumnReading) -> bool:
        """A category with too many values for a table of points keeps its sparse counts, with one weight."""
        is_cell = not column.type.has_words and not column.option_separator
        is_huge = suits_sparse((len(self.sample.sample.classes), len(column.spellings)))
        return is_cell and not is_huge and column.name not in self._settings.families

    def _affordable_rows(self, width: int) -> slice:
        return slice(None, None, -(-width * len(self._rows.classes) * len(self._rows) // _MOST_WEIGHTED_SCORES))

    def _refitted(self, model: AdditiveModel, tables: list[CellTable], progress: Progress) -> AdditiveModel:
        intercepts = model.offsets.astype(np.float32) if model.corrections is None else model.corrections.intercepts
        fit = fit_tables(tables, intercepts, self._rows, model.scores, model.blend.offset_shares, progress)
        return replace(model, corrections=fit)

    def _learn(self, term: Term, progress: Progress) -> Term:
        if term not in self._learned:
            self._learned[term] = learn_terms([term], self.sample, progress)[0]
        return self._learned[term]

    def _points(self, model: AdditiveModel) -> tuple[list[Points], Floats]:
        """Return the tables, with the interactions' margins moved into the single columns, and the offsets."""
        if model.corrections is None:
            return [], model.offsets
        tables, rows = model.corrections.tables, self._rows
        points = [
            table.points(table.coefficients).T.reshape(-1, *table.shape).astype(float)  # type: ignore[arg-type]
            for table in tables
        ]
        offsets = model.corrections.intercepts.astype(float)
        for table, own in zip(tables, points, strict=True):
            if len(table.columns) > 1:
                weights = np.bincount(table.cells, rows.weights, table.size + 1)[:-1].reshape(table.shape)
                # A row in which another of the columns is blank never got these points, so it keeps only their share.
                for index, margin in enumerate(split_margins(own, weights.astype(float))):
                    column = table.columns[index]
                    own -= along_axis(margin, index, len(table.columns))
                    filled = share(weights.sum(), float(rows.row_weights @ (self._axes[column].codes >= 0)))
                    points[column] += filled * margin[:, self._axes[column].sources_in(table.axes[index])]
        ratio_weights = [*model.ratio_weights, *[()] * (len(tables) - len(self._axes))]
        is_met = self.sample.sample.class_weights > 0  # a class of excluded rows must not be named in the model
        terms = [
            Points(
                tuple(axis.feature for axis in table.axes),
                rows.classes.filter(is_met),
                Crosstab(tuple(axis.labels for axis in table.axes), (own - own.mean(0))[is_met]),
                tuple(pair for pair in weights_of_ratios if pair[1]),
                self._pseudo_count,
            )
            for table, own, weights_of_ratios in zip(tables, points, ratio_weights, strict=True)
        ]
        return terms, offsets


def _fit_by_kind(
    fit: Callable[..., Coefficients], scores: Scores, term_anchors: Floats, kinds: list[tuple[bool, float]]
) -> Coefficients:
    """Fit weights for the terms' scores and then the ratios', which come last and have `kinds`.

    Each ratio's weight is drawn towards one that is fitted for its whole kind, since few rows say little about each.
    """
    terms = len(term_anchors)
    anchors = np.append(term_anchors, np.zeros(len(kinds)))
    if kinds:
        _, groups = np.unique(kinds, axis=0, return_inverse=True)
        pooled = [scores[terms:][groups == group].sum(0) for group in range(groups.max() + 1)]
        anchors[terms:] = fit(np.stack([*scores[:terms], *pooled]), anchors=0, l2=_TERM_L2).weights[terms + groups]
    return fit(scores, anchors=anchors, l2=np.repeat([_TERM_L2, _RATIO_L2], [terms, len(kinds)]))


def fit_additive(training: TrainingData, settings: Settings, progress: Progress) -> Recipe:
    """Fit the additive model up to the stage in `settings`, or through all of them."""
    stage, flexibility = settings.stage or max(Stage), settings.flexibility
    fitter = AdditiveFitter(sampled(training), settings, progress.part(0, 0.05))
    model = fitter.weighted(stage, progress.part(0.05, 0.4))
    model = fitter.grown(model, Stage.COLUMNS, flexibility, progress.part(0.4, 0.45))
    for later, subprogress in progress.part(0.45, 0.9).shared([later for later in _ORDERS if later <= stage]):
        model = fitter.grown(model, later, flexibility, subprogress)
    return fitter.recipe(model, settings.sharpness, progress.part(0.9, 1))
