"""What a model remembers of its validation."""

import math

from msgspec import field

from nbgui.core.contract.saved import Saved

CONFIDENCE_EDGES = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 1.0)
OFFERED_SHARES = (0.8, 0.9, 0.95, 0.99)
"""How often the user can ask the model's sure answers to be right."""
Z_95 = 1.959964
DOMINANT_SHARE = 0.7
"""Once one class has more of the rows than this, the accuracy says little about the others."""
FEWEST_TO_JUDGE = 10
_MOSTLY_ONE_CLASS = 0.9
_PERIOD_DEVIATIONS = 2.2


class Band(Saved, frozen=True):
    """The tested answers whose confidence was between two edges."""

    low: float = field(name="low")
    high: float = field(name="high")
    rows: float = field(name="rows")
    right: float = field(name="right")


class TopTenth(Saved, frozen=True):
    """What checking the tenth of the tested rows that are likeliest to be of a small class would find."""

    name: str = field(name="name")
    share: float = field(name="share")
    """The class's share of all the tested rows."""
    found: float = field(name="found")
    """The share of the class's rows that are in that tenth."""

    def __post_init__(self) -> None:
        if not (0 < self.share <= 1 and 0 <= self.found <= 1):
            raise ValueError("not a share of some rows")

    @property
    def precision(self) -> float:
        """The class's share of that tenth."""
        return min(10 * self.found * self.share, 1.0)


class ValidationSummary(Saved, frozen=True):
    rows: float = field(name="rows")
    accuracy: float = field(name="accuracy")
    commonest: str = field(name="commonest")
    baseline: float = field(name="baseline")
    """The accuracy of always answering `commonest`."""
    unseen: bool = field(name="unseen")
    """False if the tested rows were also trained on."""
    bands: tuple[Band, ...] = field(name="bands")
    effective_rows: float | None = field(name="effective_rows", default=None)
    """How many independent rows the tested ones are worth, if they have weights or are related."""
    seen_rows: float = field(name="seen_rows", default=0.0)
    """The tested rows that repeat a training row."""
    unseen_accuracy: float | None = field(name="unseen_accuracy", default=None)
    """The accuracy on the others, if only some rows were seen."""
    drifts_with: str | None = field(name="drifts_with", default=None)
    """A time column along which the class drifts, which a shuffled test does not allow for."""
    uses_costs: bool = field(name="uses_costs", default=False)
    """The answers were those of least cost, which need not be the most probable."""
    cut_off: tuple[str, float] | None = field(name="cut_off", default=None)
    """A class and the probability above which it was the answer, if that was chosen or follows from the costs."""
    confusion: dict[str, dict[str, float]] = field(name="confusion", default_factory=dict)
    """Tested rows by true class and then answer, without the zeros. Empty if the classes are very many."""
    top_tenth: TopTenth | None = field(name="top_tenth", default=None)
    """Only where one class is dominant."""
    ordered_by: str | None = field(name="ordered_by", default=None)
    """The column by which the tested rows came later than those that their model learned from, if they did."""
    period_spread: float = field(name="period_spread", default=0.0)
    """The standard deviation of the accuracy from one tested period to another."""
    on_texts: tuple[float, float] | None = field(name="on_texts", default=None)
    """Where texts recur: the accuracy on texts that the model had seen, and on new ones."""
    sure_levels: tuple[tuple[float, float | None], ...] = field(name="sure_levels", default=())
    """Pairs of a share and the confidence from which so many answers were right, or None if there is none."""

    def __post_init__(self) -> None:
        levels = (level or 0 for _, level in self.sure_levels)
        if not all(0 <= share <= 1 for share in (self.period_spread, *(self.on_texts or ()), *levels)):
            raise ValueError("not a share")
        shares = (self.accuracy, self.baseline, self.unseen_accuracy or 0, self.cut_off[1] if self.cut_off else 0)
        if not (0 < self.rows < 1e100 and 0 < self.sample_size < 1e100 and all(0 <= share <= 1 for share in shares)):
            raise ValueError("not a share of some rows")
        if not all(0 <= count < 1e100 for answers in self.confusion.values() for count in answers.values()):
            raise ValueError("not counts of rows")

    @property
    def sample_size(self) -> float:
        """The number of independent rows behind the figures."""
        return self.rows if self.effective_rows is None else self.effective_rows

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the accuracy. On later rows, it is wide enough for how much the periods differ."""
        low, high = wilson_interval(self.accuracy, self.sample_size)
        margin = _PERIOD_DEVIATIONS * self.period_spread
        return max(min(low, self.accuracy - margin), 0.0), min(max(high, self.accuracy + margin), 1.0)

    @property
    def beats_guessing(self) -> bool:
        """Whether the accuracy is clearly above guessing. Both are of the same periods, whose spread plays no part."""
        return wilson_interval(self.accuracy, self.sample_size)[0] > self.baseline

    @property
    def rare_class(self) -> TopTenth | None:
        """The ranking to lead with, if the class fits in a tenth of the rows or accuracy does not show its worth."""
        top = self.top_tenth
        if top is None or not self.unseen or self.seen_rows or top.share * self.sample_size < FEWEST_TO_JUDGE:
            return None
        return top if self.baseline >= _MOSTLY_ONE_CLASS or not self.beats_guessing else None

    def band_of(self, confidence: float) -> Band | None:
        """The band that holds `confidence`, or None if no tested answer fell in it."""
        reached = [band for band in self.bands if band.low <= confidence]
        return reached[-1] if reached and reached[-1].rows > 0 else None


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    """Wilson's 95% interval of a share that was measured on so many independent rows."""
    z2_per_row = Z_95**2 / rows
    centre = (share + z2_per_row / 2) / (1 + z2_per_row)
    margin = math.sqrt(z2_per_row * share * (1 - share) + z2_per_row**2 / 4) / (1 + z2_per_row)
    return 0.0 if share == 0 else max(centre - margin, 0.0), 1.0 if share == 1 else min(centre + margin, 1.0)
