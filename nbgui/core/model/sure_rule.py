"""Which answers can be left to the model, given how often they must be right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.contract.settings import Variant
from nbgui.core.model.decisions import Answers, TagAnswers
from nbgui.core.model.model import Model
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.arrays import Flags, Floats, Ints

_ROUNDING = 1e-9
_MOST_ROWS = 100_000
_EVEN_ODDS = 0.5
_FEWEST_MISTAKES_ALLOWED = 2  # a test that allows fewer is too small to show the share


@dataclass(frozen=True)
class SureRule:
    right_at_least: float
    level: float | None
    """The confidence from which an answer is sure. None if none is."""
    is_tested: bool
    """Without any test, the model's probabilities are taken at their word. After too small a one, nothing is sure."""

    @classmethod
    def of(cls, model: Model, right_at_least: float) -> Self:
        """Take the level from the model's test. Tags are tested one by one, which says nothing of whole lists."""
        record = None if model.tags else model.classifier.record
        if record is None or not record.unseen:
            return cls(right_at_least, right_at_least, is_tested=False)
        if record.rows * (1 - right_at_least) < _FEWEST_MISTAKES_ALLOWED - _ROUNDING:
            return cls(right_at_least, None, is_tested=False)
        levels = dict(record.sure_levels)
        level = levels[right_at_least] if right_at_least in levels else _level_by_bands(record, right_at_least)
        has_probabilities = model.classifier.tuning or model.classifier.settings.variant is not Variant.COMPLEMENT
        if level is not None and has_probabilities:
            # Many easy rows must not carry along answers that the model itself thinks are wrong.
            level = max(level, _EVEN_ODDS)
        return cls(right_at_least, level, is_tested=True)

    def doubtful(self, answers: Answers) -> Flags:
        """Mark the answers that a person should check."""
        if self.level is None:
            return np.ones(len(answers.chosen), bool)
        confidence = answers.confidence
        if isinstance(answers, TagAnswers):  # every tag must be right
            confidence = np.prod([one.confidence for one in answers.by_tag], axis=0)
        return np.asarray((confidence < self.level) | answers.unsure | answers.tied | (answers.chosen < 0))


def sure_levels(answers: Answers, truth: Ints, weights: Floats | None, shares: Sequence[float]) -> list[float | None]:
    """For each share, find the lowest confidence from which so many tested answers were right.

    It is 0 if all will do, and None if none. Of very many answers, a random sample is judged.
    """
    count = len(truth)
    rows = np.arange(count) if count <= _MOST_ROWS else np.random.default_rng(0).integers(count, size=_MOST_ROWS)
    rows = rows[answers.chosen[rows] >= 0]
    answers = answers[rows]
    levels, places = np.unique(answers.confidence, return_inverse=True)
    weights = np.ones(len(rows)) if weights is None else weights[rows]
    tested = np.bincount(places, weights, len(levels))
    right = np.bincount(places, weights * (answers.chosen == truth[rows]), len(levels))
    found: list[float | None] = []
    for share in shares:
        enough = np.flatnonzero(np.cumsum((right - share * tested)[::-1])[::-1] >= -_ROUNDING)
        if not len(enough):
            found.append(None)
        elif enough[0] == 0:
            found.append(0.0)
        else:
            found.append(min(float(levels[enough[0]]), 1.0))
    return found


def _level_by_bands(record: ValidationSummary, right_at_least: float) -> float | None:
    """Use the coarser bands of confidence, which are all that an older model has."""
    level, surplus = None, 0.0
    for band in reversed(record.bands):
        surplus += band.right - right_at_least * band.rows
        if band.rows and surplus >= 0:
            level = band.low
    return level
