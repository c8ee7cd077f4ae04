"""How much each column says about the class, on one scale for every kind of column.

A column becomes a few groups of rows. Its score is the mutual information between group and class, less what it
has with shuffled classes, as a share of the class's entropy. So many values, or few rows, earn nothing by themselves.
"""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.choices import Kind
from nbgui.core.data.cases import Examples
from nbgui.core.data.dataset import Schema
from nbgui.core.data.values import Bag
from nbgui.core.explore.profiles import words_in
from nbgui.core.features.binning import bin_edges, entropy
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import BinsOf, CategoryOf, DatePartOf, NumberOf
from nbgui.core.model.terms.linking import mutual_information
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Binning, TokenizerOptions

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 50_000, 2000, 5_000_000
_MOST_GROUPS, _MOST_BINS, _FEWEST_IN_A_GROUP = 200, 20, 5
_SHUFFLED_ROWS, _MOST_SHUFFLES = 10_000, 50
_FOLDS, _MOST_WORD_COUNTS, _CONFIDENCE_GROUPS = 5, 2_000_000, 12


@dataclass(frozen=True)
class Ranking:
    names: list[str]
    """The most telling first."""
    scores: Floats
    sampled_rows: int | None
    """None if every row was used."""


def rank_columns(examples: Examples, schema: Schema, tokenizing: TokenizerOptions, progress: Progress) -> Ranking:
    """Every column but the class and the weight."""
    names = [name for name in examples.table.columns if name not in (schema.target, schema.weight)]
    most = int(np.clip(_MOST_CELLS // max(len(names), 1), _FEWEST_ROWS, _MOST_ROWS))
    sample, is_sampled = _sample(examples, most)
    scores = np.zeros(len(names))
    if uncertainty := float(entropy(sample.class_weights)):
        generator, shuffles = np.random.default_rng(0), np.clip(_SHUFFLED_ROWS // len(sample), 2, _MOST_SHUFFLES)
        labellings = np.stack([sample.labels, *(generator.permutation(sample.labels) for _ in range(shuffles))])
        for index, (name, subprogress) in enumerate(progress.shared(names)):
            gains = [_gain(sample, labellings, groups) for groups in _groupings(sample, name, tokenizing, subprogress)]
            scores[index] = min(max([0.0, *gains]) / uncertainty, 1)
    order = np.argsort(-scores, kind="stable")
    return Ranking([names[index] for index in order], scores[order], len(sample) if is_sampled else None)


def _sample(examples: Examples, most: int) -> tuple[Examples, bool]:
    """Whole-number weights are repeats of a row, and are shuffled as such."""
    if examples.weights is None or np.mod(examples.weights, 1).any():
        return examples.at_most(most), len(examples) > most
    ends = np.cumsum(examples.weights)
    repeats = np.sort(np.random.default_rng(0).choice(int(ends[-1]), min(most, int(ends[-1])), replace=False))
    return replace(examples[np.searchsorted(ends, repeats, "right")], weights=None), ends[-1] > most


def _groupings(sample: Examples, name: str, tokenizing: TokenizerOptions, progress: Progress) -> list[Ints]:
    """The ways of grouping the rows by this column; -1 for a blank."""
    match sample.table[name].reading.kind:
        case Kind.NUMBER:
            bins = Binning(supervised=False, count=int(np.clip(np.sqrt(len(sample)) * 0.7, 2, _MOST_BINS)))
            return [BinsOf(name, None, bin_edges(NumberOf(name).read(sample), sample, bins)).read(sample).codes]
        case Kind.CATEGORY:
            return [_by_value(CategoryOf(name).read(sample).codes)]
        case Kind.DATE:
            return [DatePartOf(name, "month").read(sample).codes, DatePartOf(name, "weekday").read(sample).codes]
        case Kind.TEXT:
            bag = words_in(sample, name, tokenizing, progress)
            prints = np.asarray(bag.matrix @ np.random.default_rng(0).integers(2**32, size=len(bag.labels)))
            equals = np.where(bag.filled, np.unique(prints, return_inverse=True)[1], -1)
            return [_by_answer(sample, bag, equals, progress.quiet()), _by_value(equals)]
    return []


def _gain(sample: Examples, labellings: Ints, groups: Ints) -> float:
    """In bits a row. The first of the `labellings` is the true one."""
    shape = (len(labellings), len(sample.classes), int(groups.max()) + 2)
    cells = (np.arange(len(labellings))[:, None] * shape[1] + labellings) * shape[2] + groups + 1
    weights = None if sample.weights is None else np.tile(sample.weights, len(labellings))
    counts = np.bincount(cells.ravel(), weights, int(np.prod(shape))).reshape(shape)[:, :, 1:].astype(float)
    information = mutual_information(counts)
    return float((information[0] - information[1:].mean()) * counts[0].sum() / sample.class_weights.sum())


def _by_value(codes: Ints) -> Ints:
    """Where there are many values, the rare ones are one group."""
    rows = np.bincount(codes + 1, minlength=1)[1:]
    kept = int(np.clip(np.count_nonzero(rows >= _FEWEST_IN_A_GROUP), _MOST_BINS, _MOST_GROUPS))
    places = np.argsort(np.argsort(-rows, kind="stable"))
    return np.asarray(np.append(np.minimum(places, kept), -1)[codes])


def _by_answer(sample: Examples, bag: Bag, equals: Ints, progress: Progress) -> Ints:
    """Texts grouped by the class that their words suggest, and how strongly, going by the other texts alone."""
    classes = len(sample.classes)
    holders = np.bincount(bag.matrix.indices, minlength=len(bag.labels))
    kept = np.argsort(-holders, kind="stable")[: min(_MOST_WORD_COUNTS // classes, np.count_nonzero(holders))]
    if not len(kept):
        return np.full(len(sample), -1)
    words = Bag(bag.matrix[:, kept], bag.labels.take(kept), bag.filled).presence()
    folds = equals % _FOLDS  # equal texts share a fold, or one would give away its twin
    everything, answers, leads = (
        Crosstab.of_bag(sample, words).counts,
        np.zeros(len(sample), int),
        np.zeros(len(sample)),
    )
    for fold in progress.each(range(_FOLDS)):
        rows = np.flatnonzero(folds == fold)
        counts = everything - Crosstab.of_bag(sample[rows], words[rows]).counts
        logs = np.log(share(counts + 1, (counts + 1).sum(1, keepdims=True))) * (counts.sum(0) > 1e-9)
        scores = words.matrix[rows] @ logs.T
        answers[rows], leads[rows] = scores.argmax(1), np.diff(np.sort(scores)[:, -2:])[:, 0]
    levels = int(np.clip(min(_CONFIDENCE_GROUPS, np.sqrt(len(sample)) / 2) // classes, 1, None))
    level = np.searchsorted(np.quantile(leads, np.arange(1, levels) / levels), leads)
    return np.where(bag.filled, answers * levels + level, -1)
