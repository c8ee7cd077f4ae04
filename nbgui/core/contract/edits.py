"""The saved parts of the user's edits to a table. Imports nothing heavy."""

from enum import StrEnum

from msgspec import field

from nbgui.core.contract.saved import Saved


class Operation(StrEnum):
    """How a derived column is computed from others."""

    SUM = "sum"
    DIFFERENCE = "difference"
    PRODUCT = "product"
    RATIO = "ratio"
    DAYS_BETWEEN = "days_between"
    LENGTH = "length"

    @property
    def operand_count(self) -> int:
        return 1 if self is Operation.LENGTH else 2


class Derivation(Saved, frozen=True):
    operation: Operation = field(name="operation")
    operands: tuple[str, ...] = field(name="operands")
    """The names of earlier columns."""

    def __post_init__(self) -> None:
        if len(self.operands) != self.operation.operand_count:
            raise ValueError("wrong number of operands")


class AddedColumn(Saved, frozen=True):
    """A column that the source lacks. Without a derivation, it is blank but for its edited cells."""

    name: str = field(name="name")
    derivation: Derivation | None = field(name="derivation", default=None)


class Relabelling(Saved, frozen=True):
    """A class or tag was rewritten in every cell that held it."""

    old: str = field(name="old")
    new: str | None = field(name="new")
    """None if it was deleted."""
    is_merge: bool = field(name="is_merge", default=False)
    """A class was called `new` already."""
    is_tag: bool = field(name="is_tag", default=False)


def relabelled_names(old: tuple[Relabelling, ...], new: tuple[Relabelling, ...]) -> dict[str, str | None]:
    """Find each name's later form: take back the relabellings that only `old` has, and make those that `new` adds."""
    shared = 0
    while shared < min(len(old), len(new)) and old[shared] == new[shared]:
        shared += 1
    steps: list[tuple[str, str | None]] = [
        (one.new, one.old) for one in reversed(old[shared:]) if one.new is not None and not one.is_merge
    ]
    steps += [(one.old, one.new) for one in new[shared:]]
    names: dict[str, str | None] = {}
    for before, after in steps:
        names = {first: after if name == before else name for first, name in names.items()}
        names.setdefault(before, after)
    return names


class RowKey(Saved, frozen=True):
    """What finds a row again once the source has been sorted, grown or changed."""

    id_column: str | None = field(name="id_column")
    id: str = field(name="id", default="")
    digest: str = field(name="digest", default="")
    """Of all the row's other cells together. Project format 1 has this in place of `cells`."""
    hint: str = field(name="hint", default="")
    """The first few characters of an edited row, by which the user can recognise it."""
    cells: bytes = field(name="cells", default=b"")
    """A hash of eight bytes for each of the source's columns."""

    @property
    def describes_row(self) -> bool:
        """Whether it is the full key of an edited row."""
        return bool(self.cells and (self.id or self.hint))


class UnplacedEdit(Saved, frozen=True):
    """Edits to one row that cannot be applied at present. They are kept, and tried again at each refresh."""

    position: int = field(name="position")
    """Where the row was, from 0."""
    key: RowKey | None = field(name="key")
    """None if only the position is known."""
    cells: dict[str, str] = field(name="cells", default_factory=dict)
    is_excluded: bool = field(name="is_excluded", default=False)
    columns: tuple[str, ...] = field(name="columns", default=())
    """Those of the source that `key` was made from."""
    has_row: bool = field(name="has_row", default=False)
    """The row is still there, at `position`. It is the cells that do not fit."""
    source_cells: dict[str, str] = field(name="source_cells", default_factory=dict)
    """What the source now has in those of `cells` that it has changed since they were edited."""
    sheet: str | None = field(name="sheet", default=None)
    """The sheet that the row is on, if another one has been opened since."""
    was_added: bool = field(name="was_added", default=False)
    """The user added the row to that sheet."""


class HeldAnswer(Saved, frozen=True):
    """A person's answer to a row of a classified file, where the model has no table that the file could join."""

    position: int = field(name="position")
    cells: dict[str, str] = field(name="cells")
    """Those that the model reads, as they were understood."""
    label: str = field(name="label")
    is_learned: bool = field(name="is_learned", default=False)
