"""What a file's format says about its columns, so that it need not be guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nbgui.core.contract.choices import Kind
from nbgui.core.io.layout.names import column_names


@dataclass(frozen=True)
class Declared:
    """Columns go by the names that `column_names` gives their headings."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    unused: frozenset[str] = frozenset()
    target: str | None = None
    has_typed_numbers: bool = False
    """Numbers were stored as numbers, so a point in their cells is a decimal mark."""
    is_documents: bool = False
    """The source has only texts and their classes, in the columns `TEXT` and `CLASS`."""
    file_column: str | None = None
    """Of stacked files: the column that names each row's."""
    files: tuple[str, ...] = ()
    """The values of that column, in order."""
    in_some_files: frozenset[str] = frozenset()
    """The columns that some of the stacked files lack."""
    joined_on: Mapping[str, str] = field(default_factory=dict)
    """For each column from a joined file, the column of IDs that matched its rows; "" for their positions."""
    join_keys: frozenset[str] = frozenset()
    """The table's columns that a join matches by."""
    weight: str | None = None
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels of a category, in the order of their codes."""


FILE, TEXT, CLASS = "file", "text", "class"
DOCUMENTS = Declared({FILE: Kind.ID, TEXT: Kind.TEXT, CLASS: Kind.CATEGORY}, is_documents=True)


def declare(headings: Sequence[str], kinds: Sequence[Kind | None], *, has_typed_numbers: bool = False) -> Declared:
    """Declare the kind of each heading's column, where it is known."""
    pairs = zip(column_names(headings), kinds, strict=True)
    return Declared({name: kind for name, kind in pairs if kind}, has_typed_numbers=has_typed_numbers)
