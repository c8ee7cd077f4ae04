"""Rounds the mean of a class that has one value, which would otherwise be that row's own number."""

from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.data.limits import TEXTBOOK_ROWS
from nbgui.core.features.counts import Counts, Moments, crosstabs
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.kernel import KernelDensity
from nbgui.core.runtime.arrays import round_step, share

_ROUNDING = 1e-26  # of the squared mean


def with_lone_values_rounded(classifier: Classifier) -> Classifier:
    """Round lone means to a step of at most half a usual class's deviation. A textbook's table stays exact."""
    statistics = classifier.statistics
    heaviest_row = np.inf if classifier.schema.weight else 1.0
    sizes = [counts[0].count for counts in statistics.terms if type(counts[0]) is Moments]
    if statistics.rows < TEXTBOOK_ROWS or not sizes or np.concatenate(sizes).min() > heaviest_row:
        return classifier
    counted = zip(classifier.terms, statistics.terms, strict=True)
    terms = tuple(_rounded(term, counts, heaviest_row) for term, counts in counted)
    return replace(classifier, statistics=replace_fields(statistics, terms=terms))


def _rounded(term: Term, counts: Counts, heaviest_row: float) -> Counts:
    moments = counts[0]
    if not isinstance(moments, Moments) or min(moments.count.tolist()) > heaviest_row:
        return counts
    is_constant = moments.squares <= _ROUNDING * moments.count * moments.mean**2
    is_lone = is_constant & (moments.count > 0) & (moments.count <= heaviest_row)
    variances = share(moments.squares, moments.count)[~is_constant]
    variance = float(np.median(variances) if len(variances) else moments.pooled()[1] / 100)
    if not is_lone.any() or not variance > 0:
        return counts
    step = round_step(np.sqrt(variance) / 2)
    means = np.where(is_lone, np.round(moments.mean / step) * step, moments.mean)
    rounded = replace_fields(moments, mean=means)
    if not isinstance(term, KernelDensity):
        return (rounded,)
    (nodes,) = crosstabs(counts)
    at_nearest = np.eye(len(term.grid))[np.abs(term.grid - means[:, None]).argmin(1)] * moments.count[:, None]
    return rounded, replace_fields(nodes, cells=np.where(is_lone[:, None], at_nearest, nodes.counts))
