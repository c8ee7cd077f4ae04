"""Corrects the class shares of a classified file for the model's known mistakes (adjusted classify and count)."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.arrays import Floats, share

_DRAWS = 600
_PRIOR = 0.5  # Jeffreys': the rows added to each row of counts, spread over its cells
_WIDEST_USEFUL_INTERVAL = 0.8


@dataclass(frozen=True)
class Prevalence:
    """Arrays are (classes,)."""

    shares: Floats
    low: Floats
    high: Floats
    """The 95% interval, which allows for the sizes of the test and of the file."""


class Corrector:
    """Solves `answered shares = true shares @ rates`, where the rates are P(answer | class) in the model's test."""

    def __init__(self, confusion: Floats) -> None:
        self._inverse = np.linalg.pinv(share(confusion, confusion.sum(1, keepdims=True)))
        self._drawn_inverses = np.linalg.pinv(_draw(confusion, seed=0))

    @classmethod
    def of(cls, record: ValidationSummary | None, classes: tuple[str, ...]) -> "Corrector | None":
        """None without a test of every class on unseen rows."""
        if record is None or not record.unseen or set(record.confusion) != set(classes):
            return None
        confusion = np.array([[record.confusion[truth].get(answer, 0.0) for answer in classes] for truth in classes])
        return cls(confusion * record.sample_size / record.rows) if confusion.sum(1).all() else None

    def correct(self, answered: Floats) -> Prevalence | None:
        """Estimate the true shares from (classes,) counts of answers. None if the model cannot tell them."""
        if not answered.any():
            return None
        shares = _as_shares(answered / answered.sum() @ self._inverse)
        drawn = _as_shares(np.einsum("da,dac->dc", _draw(answered, seed=1), self._drawn_inverses))
        low, high = np.quantile(drawn, [0.025, 0.975], axis=0)
        if (high - low).max() > _WIDEST_USEFUL_INTERVAL or np.linalg.matrix_rank(self._inverse) < len(answered):
            return None
        return Prevalence(shares, np.minimum(low, shares), np.maximum(high, shares))


def _draw(counts: Floats, seed: int) -> Floats:
    """Dirichlet draws of the shares along the last axis, with the draws as a new first axis."""
    random = np.random.default_rng(seed)
    return _as_shares(random.gamma(counts + _PRIOR / counts.shape[-1], size=(_DRAWS, *counts.shape)))


def _as_shares(amounts: Floats) -> Floats:
    positive = np.maximum(amounts, 0)
    return share(positive, positive.sum(-1, keepdims=True))
