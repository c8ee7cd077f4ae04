"""What a model remembers of its validation."""

import math

from msgspec import field

from nbgui.core.saved import Saved

CONFIDENCE_EDGES = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 1.0)
_Z_95 = 1.959964


class Band(Saved, frozen=True):
    """The tested answers whose confidence was between two edges."""

    low: float = field(name="low")
    high: float = field(name="high")
    rows: float = field(name="rows")
    right: float = field(name="right")


class ValidationSummary(Saved, frozen=True):
    rows: float = field(name="rows")
    accuracy: float = field(name="accuracy")
    commonest: str = field(name="commonest")
    baseline: float = field(name="baseline")
    """The accuracy of always answering `commonest`."""
    unseen: bool = field(name="unseen")
    """False if the tested rows were also trained on."""
    bands: tuple[Band, ...] = field(name="bands")

    def __post_init__(self) -> None:
        if not (0 < self.rows < 1e100 and 0 <= self.accuracy <= 1 and 0 <= self.baseline <= 1):
            raise ValueError("not a share of some rows")

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the accuracy."""
        z2_per_row = _Z_95**2 / self.rows
        centre = (self.accuracy + z2_per_row / 2) / (1 + z2_per_row)
        margin = math.sqrt(z2_per_row * self.accuracy * (1 - self.accuracy) + z2_per_row**2 / 4) / (1 + z2_per_row)
        return max(centre - margin, 0.0), 1.0 if self.accuracy == 1 else min(centre + margin, 1.0)

    def band_of(self, confidence: float) -> Band | None:
        """The band that holds `confidence`, or None if no tested answer fell in it."""
        reached = [band for band in self.bands if band.low <= confidence]
        return reached[-1] if reached and reached[-1].rows > 0 else None
