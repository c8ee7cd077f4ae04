"""What the user has set, outside the data choices, that can name a column or a class. Imports nothing heavy."""

from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Settings, Validation


class RowFilter(Saved, frozen=True):
    """The Data page's search, which Explore follows."""

    search: str = field(name="search", default="")
    column: str | None = field(name="column", default=None)
    """None searches every column, and "" the rows' numbers."""


class References(Saved, frozen=True):
    """All that has to follow when the data's columns or classes get other names."""

    settings: Settings = field(name="settings", default_factory=Settings)
    validation: Validation = field(name="validation", default_factory=Validation)
    row_filter: RowFilter = field(name="row_filter", default=RowFilter())
    split_by: str | None = field(name="split_by", default=None)
    summary_columns: tuple[str, ...] | None = field(name="summary_columns", default=None)
