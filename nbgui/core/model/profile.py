"""What a model remembers of the distribution of its training rows, so that it can tell when a new file differs.

It holds coarse shares only: no single row can be read from it.
"""

from msgspec import field

from nbgui.core.contract.saved import Saved


class ColumnProfile(Saved, frozen=True):
    """A number has `edges` and a `median`; a category has `labels`."""

    name: str = field(name="name")
    shares: tuple[float, ...] = field(name="shares")
    """Of each range or label, then of all other labels, then of blanks."""
    edges: tuple[float, ...] = field(name="edges", default=())
    """Rounded deciles. An edge belongs to the range below it."""
    median: float | None = field(name="median", default=None)
    labels: tuple[str, ...] = field(name="labels", default=())

    def __post_init__(self) -> None:
        cells = len(self.edges) + 1 if self.is_number else len(self.labels)
        if len(self.shares) != cells + 2 or not all(0 <= share <= 1 for share in self.shares):
            raise ValueError("shares do not fit their ranges or labels")

    @property
    def is_number(self) -> bool:
        return self.median is not None


class TrainingProfile(Saved, frozen=True):
    rows: int = field(name="rows")
    """How many rows the shares come from."""
    columns: tuple[ColumnProfile, ...] = field(name="columns")
    unseen_share: float = field(name="unseen_share")
    """The share of new rows that should have a category that training never saw (Good-Turing)."""
    unknown_words_share: float = field(name="unknown_words_share")
    """The same for rows in which most words are unknown."""

    def __post_init__(self) -> None:
        if self.rows < 1 or not (0 <= self.unseen_share <= 1 and 0 <= self.unknown_words_share <= 1):
            raise ValueError("not shares of some rows")
