"""Gathers a validation's answers as they are scored, in memory that does not grow with the number of classes."""

from collections.abc import Iterable

import numpy as np

from nbgui.core.contract.settings import Decision
from nbgui.core.evaluation.results import KeptProbabilities
from nbgui.core.model.decisions import Answers, BriefAnswers
from nbgui.core.runtime.arrays import Floats, Ints

MOST_PROBABILITIES = 20_000_000
"""Past this, every class's probability is kept only for a sample of the rows, which is half as large."""


def gather_answers(
    scored: Iterable[tuple[Ints, Floats]], classes: tuple[str, ...], truth: Ints, decision: Decision
) -> tuple[Answers, KeptProbabilities | None]:
    """Answer the rows, given in any order as their numbers and their (at least `classes`, rows) probabilities."""
    if len(classes) * len(truth) <= MOST_PROBABILITIES:
        probabilities = np.zeros((len(classes), len(truth)))
        for rows, found in scored:
            probabilities[:, rows] = found[: len(classes)]
        return Answers.of(classes, probabilities, decision), None
    size = MOST_PROBABILITIES // (2 * len(classes))
    sample = np.sort(np.random.default_rng(0).choice(len(truth), size, replace=False))
    is_sampled = np.zeros(len(truth), bool)
    is_sampled[sample] = True
    answers = BriefAnswers.blank(classes, len(truth), decision)
    kept = KeptProbabilities(np.zeros(len(truth)), sample, np.zeros((len(classes), size)))
    for rows, found in scored:
        answers.fill(rows, Answers.of(classes, found[: len(classes)], decision))
        kept.of_truth[rows] = found[truth[rows], np.arange(len(rows))]
        own = np.flatnonzero(is_sampled[rows])
        kept.sampled[:, np.searchsorted(sample, rows[own])] = found[: len(classes), own]
    return answers, kept
