"""The single columns of the additive model, and their likelihood ratios on rows that were not counted."""

import numpy as np

from nbgui.core.contract.settings import MAX_BINS, Binning, Family
from nbgui.core.data.cases import Examples
from nbgui.core.data.table import ColumnReading
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import BinsOf, CategoryOf, DatePartOf, DiscreteFeature, NumberOf
from nbgui.core.features.limits import Limits
from nbgui.core.fitting.additive.axes import ColumnAxis, Smoothness
from nbgui.core.fitting.auto import is_small
from nbgui.core.fitting.earning import is_idle_list
from nbgui.core.fitting.log_loss import Scores
from nbgui.core.fitting.number_choice import holds_codes
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.plan import families_for
from nbgui.core.fitting.rare_values import settled_category
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.linking import mutual_information
from nbgui.core.model.terms.points import log_ratios
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress

MOST_COLUMNS = 150

_SMOOTHNESS = Smoothness(slope=0.3, curve=1.0, jumps=0.02)
_ROWS_PER_BIN, _FEWEST_BINS = 10, 10
_SCREENING_BINS = Binning(supervised=False, count=4)
_SPREADS = (0.0, 0.08)  # each value on its own, and a broad trend


def column_axes(columns: list[ColumnReading], out_of_fold: OutOfFold, progress: Progress) -> list[ColumnAxis]:
    """Return an axis for each column that varies or, of too many, for the most informative."""
    rows = out_of_fold.rows
    if len(columns) > MOST_COLUMNS:
        information = [_information(column, out_of_fold) for column in progress.part(0, 0.8).each(columns)]
        columns = [columns[index] for index in np.sort(np.argsort(information)[-MOST_COLUMNS:])]
    features = (feature for column in progress.part(0.8, 1).each(columns) for feature in _features(column, out_of_fold))
    if not is_small(out_of_fold.sample):
        features = (_settled(feature, out_of_fold, progress) for feature in features)
        features = (one for one in features if not is_idle_list(Categorical(one), out_of_fold, progress))
    axes = (ColumnAxis.of(feature, rows, _SMOOTHNESS) for feature in features)
    return [axis for axis in axes if np.count_nonzero(axis.rows) > 1]


def spreads_of(axis: ColumnAxis) -> tuple[float, ...]:
    """Return the spreads over neighbouring bins at which an axis's likelihood ratios are tried."""
    return _SPREADS if axis.is_ordered and len(axis) > 4 else _SPREADS[:1]


def ratio_scores(axis: ColumnAxis, spread: float, rows: Examples, folds: Ints, pseudo_count: float) -> Scores:
    """Return each row's (classes, rows) log likelihood ratios, from the counts of the other folds."""
    shape = (int(folds.max()) + 1, len(rows.classes), len(axis) + 1)
    cells = np.ravel_multi_index((folds, rows.labels, axis.codes), shape, mode="wrap")
    counts = np.bincount(cells, rows.weights, int(np.prod(shape))).reshape(shape)[:, :, :-1]
    logs = log_ratios(np.maximum(counts.sum(0) - counts, 0.0), spread, pseudo_count).astype(np.float32)
    return np.pad(logs, ((0, 0), (0, 0), (0, 1)))[folds, :, axis.codes].T


def _features(column: ColumnReading, out_of_fold: OutOfFold) -> list[DiscreteFeature]:
    if cycles := column.type.cycles:
        return [DatePartOf(column.name, cycle) for cycle in cycles]
    sample = out_of_fold.sample
    numbers = NumberOf(column.name).read(sample.sample) if Family.BINNED in families_for(column) else None
    if numbers is None or (column.type.has_labels and len(column.spellings) <= 2):
        return [CategoryOf(column.name)]
    if column.type.is_quantity and holds_codes(column, out_of_fold):
        return [CategoryOf(column.name)]
    binning = Binning(supervised=False, count=int(np.clip(len(numbers) // _ROWS_PER_BIN, _FEWEST_BINS, MAX_BINS)))
    return [BinsOf(column.name, binning, limits=Limits.of(numbers, sample.sample)).learned(sample, Progress())]


def _settled(feature: DiscreteFeature, out_of_fold: OutOfFold, progress: Progress) -> DiscreteFeature:
    if not isinstance(feature, CategoryOf):
        return feature
    return settled_category(feature, out_of_fold.sample, out_of_fold, progress)


def _information(column: ColumnReading, out_of_fold: OutOfFold) -> float:
    """Return the column's mutual information with the class, less what its number of values gives by chance."""
    rows = out_of_fold.rows
    feature: DiscreteFeature = CategoryOf(column.name)
    if cycles := column.type.cycles:
        feature = DatePartOf(column.name, cycles[0])
    elif column.type.is_quantity:
        feature = BinsOf(column.name, _SCREENING_BINS).learned(out_of_fold.sample, Progress())
    counts = Crosstab.of(rows, feature.read(rows)).counts
    by_chance = (len(counts) - 1) * (np.count_nonzero(counts.any(0)) - 1) / (2 * len(rows) * np.log(2))
    return float(mutual_information(counts) - by_chance)
