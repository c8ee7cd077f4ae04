"""The steps that Undo and Redo go back to, and what an edit or a step back does to the references."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct, field
from msgspec.structs import astuple

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.references import References
from nbgui.core.contract.saved import Saved
from nbgui.core.project.editing.renaming import Names, Renaming

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset


class UndoStep(Saved, frozen=True):
    """The work as it was before one edit."""

    choices: DataChoices = field(name="choices")
    references: References = field(name="references")
    names: Names = field(name="names")
    """Those that `references` use. They lag behind `choices` if an earlier edit was still being applied."""


def references_after_edit(present: References, old: Dataset, new: Dataset, step: UndoStep | None = None) -> References:
    """Make the references follow the data from `old` to `new`.

    When that goes back to a `step`, what its edit dropped or merged returns. What the user has set since stays.
    """
    renaming = Renaming.between(Names.of(old.choices, old.schema), new.choices, new.schema)
    followed = renaming.follow(present)
    if step is None:
        return followed
    left_by_edit = Renaming.between(step.names, old.choices, old.schema).follow(step.references)
    earlier = Renaming.between(step.names, new.choices, new.schema).follow(step.references)
    restored: References = _restored(followed, renaming.follow(left_by_edit), earlier)
    return restored


def _restored(present: Any, untouched: Any, earlier: Any) -> Any:
    """Take the `earlier` value of each field that is still `untouched`."""
    if present == untouched:
        return earlier
    if all(isinstance(value, Struct) for value in (present, untouched, earlier)):
        return type(present)(*map(_restored, astuple(present), astuple(untouched), astuple(earlier)))
    return present
