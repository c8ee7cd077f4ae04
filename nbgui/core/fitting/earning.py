"""Leaves out the columns that earn no place in a model, so that its file holds none of their values."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.trials import CHOOSING_SMOOTHING
from nbgui.core.model.decisions import posterior
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.runtime.arrays import Flags
from nbgui.core.runtime.progress import Progress

_MANY_VALUES = 30
_STANDARD_ERRORS = 2.0


def is_idle_list(term: Term, out_of_fold: OutOfFold, progress: Progress) -> bool:
    """Whether a term is a category of many values that tells nothing. Chance alone would often give it some weight."""
    if not isinstance(term, Categorical) or term.feature.label_count(out_of_fold.rows) <= _MANY_VALUES:
        return False
    return not _tells(term, out_of_fold, progress)


def earning_terms(terms: Sequence[Term], has_weight: Flags, out_of_fold: OutOfFold, progress: Progress) -> list[int]:
    """Return the places of the terms whose column has a weight, or would have one in a case that lacks the others."""
    weighted = {term.columns for term in compress(terms, has_weight)}
    weighted |= {term.columns for term in terms if term.columns not in weighted and _tells(term, out_of_fold, progress)}
    return [place for place, term in enumerate(terms) if term.columns in weighted]


def _tells(term: Term, out_of_fold: OutOfFold, progress: Progress) -> bool:
    """Whether the term alone gives held-out rows' own classes clearly more than it gives a class drawn by the prior."""
    rows = out_of_fold.rows
    scores = out_of_fold.scores(term, CHOOSING_SMOOTHING, progress.quiet())
    leads = scores[rows.labels, np.arange(len(rows))] - posterior(out_of_fold.start())[:, 0] @ scores
    # Each row also counts towards the others' scores, which doubles the variance of the sum.
    noise = np.sqrt(2) * np.linalg.norm((leads - leads.mean()) * rows.row_weights)
    return bool(leads @ rows.row_weights > _STANDARD_ERRORS * noise)
