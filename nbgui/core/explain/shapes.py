"""The broad shape of a number column's effect."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from nbgui.core.explain.scorecard import ScorePart
from nbgui.core.features.features import BinsOf
from nbgui.core.model.terms.tables import DensityTable
from nbgui.core.runtime.arrays import Floats, share

_TAIL_SHARE = 0.01
_SMOOTHING = 0.06  # as a share of the rows
_WOBBLE = 0.25  # of the whole rise or fall
_LARGEST_POINTS = 30.0


class Trend(StrEnum):
    RISES = "rises"
    FALLS = "falls"
    PEAKS = "peaks"
    DIPS = "dips"


@dataclass(frozen=True)
class EffectCurve:
    """A number's smoothed points, without its thin tails and its codes."""

    tops: Floats
    """(steps,) where each step ends."""
    middles: Floats
    points: Floats
    """(classes, steps)"""


def curve_of(part: ScorePart) -> EffectCurve | None:
    """Return None if the part has fewer than two steps."""
    feature, rows = part.features[0], part.rows
    if isinstance(part.table, DensityTable):
        tops = middles = part.table.grid
        ranks = share(np.cumsum(rows), rows.sum())
        kept = (ranks > _TAIL_SHARE) & (ranks < 1 - _TAIL_SHARE)
    elif isinstance(feature, BinsOf) and feature.edges and len(rows) == len(feature.edges) + 1:
        edges = np.array(feature.edges)
        tops, bottoms = np.append(edges, edges[-1]), np.append(edges[0], edges)
        middles, kept = (tops + bottoms) / 2, rows > 0
        if feature.limits is not None:
            kept[np.searchsorted(feature.tops, feature.limits.codes)] = False
    else:
        return None
    if np.count_nonzero(kept) < 2:
        return None
    shares = rows[kept] / rows[kept].sum()
    ranks = (np.cumsum(shares) - shares / 2 + np.linspace(0, 1, len(shares))) / 2
    weights = np.exp(-0.5 * ((ranks[:, None] - ranks) / _SMOOTHING) ** 2) * shares[:, None]
    points = np.clip(part.points[:, kept], -_LARGEST_POINTS, _LARGEST_POINTS) @ (weights / weights.sum(0))
    return EffectCurve(tops[kept], middles[kept], points)


def trend_of(curve: EffectCurve, points: Floats) -> tuple[Trend, float] | None:
    """Name the shape of (steps,) `points`, with the value at which it crosses zero or turns. None if it has none."""
    allowed = _WOBBLE * float(np.ptp(points))
    for trend, rising in ((Trend.RISES, points), (Trend.FALLS, -points)):
        if _largest_fall(rising) <= allowed and rising[0] < 0 < rising[-1]:
            return trend, float(curve.tops[np.flatnonzero(rising < 0)[-1]])
    for trend, peaked in ((Trend.PEAKS, points), (Trend.DIPS, -points)):
        top = int(peaked.argmax())
        if 0 < top < len(points) - 1 and max(_largest_fall(peaked[: top + 1]), _largest_fall(-peaked[top:])) <= allowed:
            return trend, float(curve.middles[top])
    return None


def _largest_fall(values: Floats) -> float:
    return float((np.maximum.accumulate(values) - values).max())
