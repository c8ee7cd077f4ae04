"""The steps of Undo and Redo as the store keeps them: each as its difference from the state that comes next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self
from uuid import uuid4

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import HeldAnswer
from nbgui.core.contract.references import References
from nbgui.core.contract.saved import Saved
from nbgui.core.project.document.project import Run
from nbgui.core.project.editing.differences import ChoicesDifference
from nbgui.core.project.editing.renaming import Names, naming_choices
from nbgui.core.project.editing.undo import UndoStep
from nbgui.core.project.storing.database import ProjectDatabase

_STEP_PREFIX = "step/"


class StoredStep(Saved, frozen=True):
    """An `UndoStep` without the choices that it shares with the next state. It stays so until it is gone back to."""

    id: str = field(name="id")
    choices: ChoicesDifference = field(name="choices")
    references: References = field(name="references")
    names: Names = field(name="names")
    """Without its choices."""
    naming: ChoicesDifference = field(name="naming")
    """Leads from the step's own choices to those of `names`."""
    runs: tuple[Run, ...] = field(name="runs")
    answers: tuple[HeldAnswer, ...] = field(name="answers", default=())

    @classmethod
    def of(cls, step: UndoStep, following: DataChoices) -> Self:
        choices = ChoicesDifference.between(following, step.choices)
        naming = ChoicesDifference.between(naming_choices(step.choices), step.names.choices)
        names = replace(step.names, choices=DataChoices())
        return cls(uuid4().hex, choices, step.references, names, naming, step.runs, step.answers)

    def seen_from(self, present: DataChoices) -> UndoStep:
        """Make the step whole, when it is the next one from the `present` choices."""
        choices = self.choices.applied_to(present)
        names = replace(self.names, choices=self.naming.applied_to(naming_choices(choices)))
        return UndoStep(choices, self.references, names, self.runs, self.answers)


Step = UndoStep | StoredStep


@dataclass(frozen=True)
class UndoHistory:
    """In each stack the next step is the last, and the steps that were read from the store come first."""

    undo: tuple[Step, ...] = ()
    redo: tuple[Step, ...] = ()

    @property
    def model_ids(self) -> set[str]:
        """The models of the runs that a step can bring back."""
        return {run.model.id for step in (*self.undo, *self.redo) for run in step.runs}


class StoredHistory(Saved, frozen=True):
    undo: tuple[StoredStep, ...] = field(name="undo", default=())
    redo: tuple[StoredStep, ...] = field(name="redo", default=())

    @classmethod
    def read(cls, database: ProjectDatabase) -> Self:
        if not database.part_names("history"):
            return cls()
        stacks = database.read_part("history", tuple[list[str], list[str]])
        return cls(*(tuple(database.read_part(name, StoredStep) for name in names) for names in stacks))

    def write(self, database: ProjectDatabase) -> None:
        """Write the steps that the database lacks, and delete those that have dropped out."""
        stacks = [{_STEP_PREFIX + step.id: step for step in stack} for stack in (self.undo, self.redo)]
        steps, stored = stacks[0] | stacks[1], database.part_names(_STEP_PREFIX)
        database.delete_parts(stored - steps.keys())
        for name in steps.keys() - stored:
            database.write_part(name, steps[name])
        database.write_part("history", list(map(list, stacks)))


class _Packed(NamedTuple):
    step: UndoStep
    following: DataChoices
    stored: StoredStep


class HistoryPacker:
    """Finds each step's difference once, however often the history is written."""

    def __init__(self) -> None:
        self._packed: dict[int, _Packed] = {}
        """By the step's identity, which holding the step keeps unique."""

    def pack(self, history: UndoHistory, present: DataChoices) -> StoredHistory:
        undo, redo = (tuple(self._from_top(stack, present))[::-1] for stack in (history.undo, history.redo))
        self._keep_only({id(step) for step in (*history.undo, *history.redo)})
        return StoredHistory(undo, redo)

    def _from_top(self, stack: tuple[Step, ...], following: DataChoices) -> Iterator[StoredStep]:
        for step in reversed(stack):
            if isinstance(step, StoredStep):
                yield step
                continue
            packed = self._packed.get(id(step))
            if packed is None or packed.following is not following:  # an edit can be joined to the step before it
                packed = self._packed[id(step)] = _Packed(step, following, StoredStep.of(step, following))
            yield packed.stored
            following = step.choices

    def _keep_only(self, identities: Collection[int]) -> None:
        self._packed = {identity: one for identity, one in self._packed.items() if identity in identities}
