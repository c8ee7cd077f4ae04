"""The steps that Undo and Redo go back to, and what an edit or a step back does to the references."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct
from msgspec.structs import astuple, replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.contract.references import References
from nbgui.core.project.editing.renaming import Names, Renaming, naming_choices

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset
    from nbgui.core.project.document.project import Run


@dataclass(frozen=True)
class UndoStep:
    """The work as it was before one edit."""

    choices: DataChoices
    references: References
    names: Names
    """Those that `references` use. They lag behind `choices` if an earlier edit was still being applied."""
    runs: tuple[Run, ...] = ()
    """Set for a step that changes only the history. Going to it brings these runs back, or deletes them again."""
    answers: tuple[HeldAnswer, ...] = ()
    """Likewise for a step that changes only the answers that no table holds."""

    @classmethod
    def without_references(
        cls, choices: DataChoices, runs: tuple[Run, ...] = (), answers: tuple[HeldAnswer, ...] = ()
    ) -> Self:
        """Make a step that brings back no setting."""
        return cls(choices, References(), Names(naming_choices(choices), None, ()), runs, answers)

    @property
    def is_switch(self) -> bool:
        """Whether it leaves the table alone, and is its own way back."""
        return bool(self.runs or self.answers)

    def seen_from(self, _present: DataChoices) -> Self:
        """Return the step, which unlike a stored one is whole already."""
        return self


def with_runs_switched(history: tuple[Run, ...], runs: tuple[Run, ...]) -> tuple[Run, ...]:
    """Delete those of `runs` that the history has, and put back the others, with a new number if theirs is taken."""
    switched, present = {run.id for run in runs}, {run.id for run in history}
    by_number = {run.number: run for run in history if run.id not in switched}
    for run in sorted((run for run in runs if run.id not in present), key=lambda run: run.number):
        number = max(by_number) + 1 if run.number in by_number else run.number
        by_number[number] = replace(run, number=number)
    return tuple(by_number[number] for number in sorted(by_number, reverse=True))


def with_answers_switched(held: tuple[HeldAnswer, ...], answers: tuple[HeldAnswer, ...]) -> tuple[HeldAnswer, ...]:
    """Drop those of `answers` that are held, and add the others. Of two states, that gives their difference."""
    first, second = (
        {(one.position, one.label, one.is_learned, *one.cells.items()): one for one in side} for side in (held, answers)
    )
    return tuple(one for key, one in (first | second).items() if (key in first) != (key in second))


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
