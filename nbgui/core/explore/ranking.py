"""How much each column says about the class, on one scale for every kind of column.

A column becomes a few groups of rows. Its score is the mutual information between group and class, less what it
has with shuffled classes, as a share of the class's entropy. So many values, or few rows, earn nothing by themselves.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.ranges import equal_edges
from nbgui.core.data.values import Bag
from nbgui.core.evaluation.confirmation import MOST_TABLES_JUDGED, confirmed_cells
from nbgui.core.evaluation.splits import stratified_folds
from nbgui.core.explore.grouping import DatePart, group_rows
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.weights import sample_rows, worth_of_a_weight
from nbgui.core.features.binning import entropy
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import BinsOf, CategoryOf, NumberOf
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.terms.linking import mutual_information
from nbgui.core.model.terms.multinomial import Multinomial
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 50_000, 2000, 5_000_000
_MOST_GROUPS, _MOST_BINS, _FEWEST_IN_A_GROUP = 200, 20, 5
_SHUFFLED_ROWS, _MOST_SHUFFLES = 10_000, 50
_FOLDS, _MOST_WORD_COUNTS, _CONFIDENCE_GROUPS = 5, 2_000_000, 12


@dataclass(frozen=True)
class ColumnRanking:
    names: list[str]
    """The confirmed ones first, and each kind from the most telling down."""
    scores: Floats
    confirmed: Flags
    """Whether each says more than chance could."""
    sampled_rows: int | None
    """None if every row was used."""


def rank_columns(scope: Scope, examples: Examples, names: list[str], progress: Progress) -> ColumnRanking:
    """Rank the named columns by their adjusted mutual information with the class, on a sample of `examples`."""
    most = int(np.clip(_MOST_CELLS // max(len(names), 1), _FEWEST_ROWS, _MOST_ROWS))
    sample, is_sampled = sample_rows(examples, most, scope.counts_repeats)
    scores, confirmed = np.zeros(len(names)), np.zeros(len(names), np.bool_)
    if uncertainty := float(entropy(sample.class_weights)):
        generator = np.random.default_rng(0)
        shuffles = np.clip(_SHUFFLED_ROWS // len(sample), 2, _MOST_SHUFFLES)
        labellings = np.stack([sample.labels, *(generator.permutation(sample.labels) for _ in range(shuffles))])
        worth = worth_of_a_weight(sample, scope.counts_repeats)
        observed: list[list[Floats]] = []
        for index, (name, subprogress) in enumerate(progress.shared(names)):
            tables = [_counts(sample, labellings, groups) for groups in _groupings(scope, sample, name, subprogress)]
            scores[index] = min(max([0.0, *(_gain(sample, counts) for counts in tables)]) / uncertainty, 1)
            observed.append([worth * counts[0] for counts in tables])
        for index in np.argsort(-scores, kind="stable")[: min(MOST_TABLES_JUDGED, np.count_nonzero(scores))].tolist():
            judge = partial(confirmed_cells, is_ordered=scope.type(names[index]).is_quantity, tables=len(names))
            confirmed[index] = any(judge(counts).any() for counts in observed[index])
    order = np.lexsort((-scores, ~confirmed))
    ranked = [names[index] for index in order]
    return ColumnRanking(ranked, scores[order], confirmed[order], len(sample) if is_sampled else None)


def rank_all_columns(scope: Scope, progress: Progress) -> ColumnRanking:
    """Rank every column but the class and the row weight."""
    names = [name for name in scope.columns if name != scope.target]
    return rank_columns(scope, scope.labelled, names, progress)


def _groupings(scope: Scope, sample: Examples, name: str, progress: Progress) -> list[Ints]:
    """List the ways of grouping the rows by this column; -1 for a blank."""
    column_type = scope.type(name)
    if column_type.is_quantity:
        count = int(np.clip(np.sqrt(len(sample)) * 0.7, 2, _MOST_BINS))
        edges = equal_edges(NumberOf(name).read(sample), count, sample.weights)
        return [BinsOf(name, None, edges, start_at_edges=True).read(sample).codes]
    if column_type.has_labels:
        return [_by_value(CategoryOf(name).read(sample).codes)]
    if column_type.has_scale:
        parts: list[DatePart] = ["time", *column_type.cycles]
        return [group_rows(scope, sample, name, _MOST_BINS, progress, part).codes for part in parts]
    if column_type.has_words:
        bag = scope.words(sample, name, progress)
        fingerprints = np.asarray(bag.matrix @ np.random.default_rng(0).integers(2**32, size=len(bag.labels)))
        equals = np.where(bag.filled, np.unique(fingerprints, return_inverse=True)[1], -1)
        term = Multinomial(WordsOf(name, scope.tokenizing))
        return [_by_answer(sample, term, bag, equals, progress.quiet()), _by_value(equals)]
    return []


def _counts(sample: Examples, labellings: Ints, groups: Ints) -> Floats:
    """Count the rows by (labellings, classes, groups)."""
    shape = (len(labellings), len(sample.classes), int(groups.max()) + 2)
    cells = (np.arange(len(labellings))[:, None] * shape[1] + labellings) * shape[2] + groups + 1
    weights = None if sample.weights is None else np.tile(sample.weights, len(labellings))
    return np.bincount(cells.ravel(), weights, int(np.prod(shape))).reshape(shape)[:, :, 1:].astype(float)


def _gain(sample: Examples, counts: Floats) -> float:
    """Measure, in bits, the mutual information with the first labelling less its mean with the shuffled ones."""
    information = mutual_information(counts)
    return float((information[0] - information[1:].mean()) * counts[0].sum() / sample.class_weights.sum())


def _by_value(codes: Ints) -> Ints:
    """Group rows by value, with the rare values as one group if there are many."""
    rows = np.bincount(codes + 1, minlength=1)[1:]
    kept = int(np.clip(np.count_nonzero(rows >= _FEWEST_IN_A_GROUP), _MOST_BINS, _MOST_GROUPS))
    places = np.argsort(np.argsort(-rows, kind="stable"))
    return np.asarray(np.append(np.minimum(places, kept), -1)[codes])


def _by_answer(sample: Examples, term: Multinomial, bag: Bag, equals: Ints, progress: Progress) -> Ints:
    """Group texts by the class that a cross-validated multinomial model gives them, and by its margin."""
    classes = len(sample.classes)
    holders = np.bincount(bag.matrix.indices, minlength=len(bag.labels))
    kept = np.argsort(-holders, kind="stable")[: min(_MOST_WORD_COUNTS // classes, np.count_nonzero(holders))]
    if not len(kept):
        return np.full(len(sample), -1)
    words = Bag(bag.matrix[:, kept], bag.labels.take(kept), bag.filled).presence()
    folds = stratified_folds(sample.labels, _FOLDS, equals + 1)  # or a text would give away its twin
    answers, margins = np.zeros(len(sample), int), np.zeros(len(sample))
    for fold in progress.each(range(_FOLDS)):
        training, tested = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        likelihood = term.likelihood((Crosstab.of_bag(sample[training], words[training]),), smoothing=1)
        scores = likelihood.score_bag(words[tested])
        runner_up, winner = np.sort(scores, axis=0)[-2:]
        answers[tested] = scores.argmax(0)
        margins[tested] = winner - runner_up
    levels = int(np.clip(min(_CONFIDENCE_GROUPS, np.sqrt(len(sample)) / 2) // classes, 1, None))
    level = np.searchsorted(np.quantile(margins, np.arange(1, levels) / levels), margins)
    return np.where(bag.filled, answers * levels + level, -1)
