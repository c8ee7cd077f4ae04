"""How the search's candidates did on rows that they had not learned from, and which of them won."""

from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Settings


class Entry(Saved, frozen=True):
    settings: Settings = field(name="settings")
    """Training with these gives the candidate, without a search."""
    accuracy: float = field(name="accuracy")
    log_loss: float = field(name="log_loss")
    tables: int = field(name="tables")
    table_rows: int = field(name="table_rows")
    """In all its tables together: how much there is to read."""


class Leaderboard(Saved, frozen=True):
    """Sent through `Progress.on_partial` each time that a candidate is added."""

    entries: tuple[Entry, ...] = field(name="entries", default=())
    """In the order tried. The first is the standard model."""
    winner_index: int = field(name="winner", default=0)
    ordered_by: str | None = field(name="ordered_by", default=None)
    """The column by which the rows that were set aside are the latest. None if they were drawn at random."""

    def __post_init__(self) -> None:
        if not 0 <= self.winner_index < max(len(self.entries), 1):
            raise ValueError("the winner is not among the entries")

    @property
    def winner(self) -> Entry:
        return self.entries[self.winner_index]

    @property
    def ranked(self) -> list[Entry]:
        """The winner, and then the others by log loss."""
        return sorted(self.entries, key=lambda entry: (entry is not self.winner, entry.log_loss))
