"""Compares ways of reading a column by their log loss on rows that were not counted."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.fitting.log_loss import fit_weights, row_losses
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.model.classifier import load_features
from nbgui.core.model.terms.base import Term
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

CHOOSING_SMOOTHING = 1.0
"""The λ of every comparison, so that moving λ changes no choice."""

_SMALLEST_GAIN = 0.002
_L2 = 0.02  # slight, or a term would win by the size of its scores alone
_MOST_SCORES, _FEWEST_ROWS = 150_000, 1500


class Trial:
    """Keeps the best of some sets of terms for one column. Each set is judged with weights of its own."""

    def __init__(self, terms: Sequence[Term], out_of_fold: OutOfFold, progress: Progress) -> None:
        self._out_of_fold, self._progress = out_of_fold, progress.quiet()
        rows = out_of_fold.rows
        self._judged = slice(None, None, max(len(rows) // max(_MOST_SCORES // len(rows.classes), _FEWEST_ROWS), 1))
        self._rows = rows[self._judged]
        self.best = list(terms)
        self._least = self._losses(terms)

    def take_if_better(self, terms: Sequence[Term]) -> None:
        losses = self._losses(terms)
        self._take(terms, losses, wins=bool((self._least - losses) @ self._rows.row_weights > 0))

    def take_if_clearly_better(self, terms: Sequence[Term], least_gain: float = _SMALLEST_GAIN) -> None:
        losses = self._losses(terms)
        self._take(terms, losses, wins=self._clearly_gains(losses, self._least, least_gain))

    def take_unless_clearly_worse(self, terms: Sequence[Term]) -> None:
        losses = self._losses(terms)
        self._take(terms, losses, wins=not self._clearly_gains(self._least, losses))

    def _take(self, terms: Sequence[Term], losses: Floats, *, wins: bool) -> None:
        if wins:
            self.best, self._least = list(terms), losses

    def _clearly_gains(self, losses: Floats, over: Floats, least_gain: float = _SMALLEST_GAIN) -> bool:
        is_worthwhile = np.average(over - losses, weights=self._rows.row_weights) > least_gain
        return bool(is_worthwhile and is_clearly_lower(losses, over, self._rows))

    def _losses(self, terms: Sequence[Term]) -> Floats:
        load_features(terms, self._rows, self._progress)
        scores = self._out_of_fold.scores_together(terms, CHOOSING_SMOOTHING, self._progress)
        judged = np.stack([own[:, self._judged] for own in scores])
        start = self._out_of_fold.start()
        return fit_weights(judged, self._rows, start, self._progress, anchors=0.0, l2=_L2).row_losses


def losses_alone(term: Term | None, out_of_fold: OutOfFold, progress: Progress) -> Floats:
    """Return each held-out row's log loss with the prior and this one term, unweighted; for None, the prior alone."""
    start, rows = out_of_fold.start(), out_of_fold.rows
    if term is None:
        return row_losses(start.repeat(len(rows), 1), rows)
    return row_losses(start + out_of_fold.scores(term, CHOOSING_SMOOTHING, progress.quiet()), rows)


def is_clearly_lower(losses: Floats, than: Floats, rows: Examples, standard_errors: float = 1.0) -> bool:
    """Whether the rows' losses are lower than the others by more than so many standard errors."""
    shares = rows.row_weights / rows.row_weights.sum()
    gains = than - losses
    gain = float(gains @ shares)
    return gain > standard_errors * float(np.linalg.norm((gains - gain) * shares))
