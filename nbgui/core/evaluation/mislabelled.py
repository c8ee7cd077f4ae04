"""Tells rows that were given the wrong class from the model's own mistakes. See docs/validation.md.

The model's own mistakes die out as it grows sure. Slips in the labels are as common where it is sure as anywhere.
"""

import numpy as np

from nbgui.core.evaluation.results import Results
from nbgui.core.runtime.arrays import Flags, Floats, Ints

_RARE_ODDS = 9  # a class is rare beside one with so many times its rows
_LEAST_PROBABILITY = 1e-12
# The grid that is averaged over: the share of labels that are slips, and how fast the model's own mistakes die out.
_SLIP_RATES = np.linspace(0, 0.1, 81)[:, None, None]
_SLOPES = np.geomspace(0.03, 300, 50)[:, None]


def likely_mislabelled(results: Results) -> Ints:
    """Return the mistakes that are more probably slips than the model's own, the strongest first."""
    answered = results.answers.chosen >= 0
    suspects = np.flatnonzero(answered & ~results.right)
    suspects = suspects[_can_be_judged(results, suspects)]
    if not len(suspects):
        return suspects
    confidence = results.answers.confidence
    posterior = _grid_posterior(confidence[answered], results.right[answered])
    leads = _log_odds(confidence[suspects], results.truth_probability[suspects])
    is_slip = _slip_probability(leads, posterior, len(results.classes)) > 0.5
    return suspects[is_slip][np.argsort(-leads[is_slip], kind="stable")]


def _can_be_judged(results: Results, mistakes: Ints) -> Flags:
    """A model misses true cases of a rare class, or of one that it mostly misses, however sure it is."""
    given, answers = results.truth[mistakes], results.answers.chosen[mistakes]
    is_rare = results.support[given] * _RARE_ODDS <= results.support[answers]
    is_mostly_missed = 2 * np.bincount(results.truth, results.right) < np.bincount(results.truth)
    return np.asarray(~is_rare & ~is_mostly_missed[given])


def _grid_posterior(confidence: Floats, right: Flags) -> Floats:
    """Return (slip rates, slopes): how probable each pair is, given which answers were right."""
    from scipy.special import softmax

    levels, places = _levels(_log_odds(confidence, 1 - confidence))
    wrong = np.clip(_SLIP_RATES + _own_mistakes(levels), _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    log_likelihood = np.log(wrong) @ np.bincount(places, ~right) + np.log1p(-wrong) @ np.bincount(places, right)
    return np.asarray(softmax(log_likelihood))


def _slip_probability(leads: Floats, posterior: Floats, classes: int) -> Floats:
    """`leads` are the log odds of each mistake's answer over its given class. A slip may go to any other class."""
    levels, places = _levels(leads)
    slips = _SLIP_RATES / (classes - 1)
    shares = slips / np.maximum(slips + _own_mistakes(levels), _LEAST_PROBABILITY)
    return np.asarray(np.tensordot(posterior, shares, 2)[places])


def _own_mistakes(log_odds: Floats) -> Floats:
    """Return (slip rates, slopes, log odds): the share of rows whose label is sound and whose answer is wrong."""
    from scipy.special import expit

    return np.asarray((1 - _SLIP_RATES) * expit(-_SLOPES * log_odds))


def _log_odds(probability: Floats, against: Floats) -> Floats:
    return np.log(np.maximum(probability, _LEAST_PROBABILITY) / np.maximum(against, _LEAST_PROBABILITY))


def _levels(log_odds: Floats) -> tuple[Floats, Ints]:
    """Round log odds to a few hundred levels, so that millions of rows cost little. Return each row's place too."""
    return np.unique(log_odds.round(1), return_inverse=True)
