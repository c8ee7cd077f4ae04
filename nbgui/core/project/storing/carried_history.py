"""What is left of Undo when work is opened. The steps name rows by position, so they hold only on their own table."""

from nbgui.core.contract.choices import DataChoices
from nbgui.core.project.document.project import Project
from nbgui.core.project.editing.refresh import carry_over
from nbgui.core.project.editing.undo import UndoStep
from nbgui.core.project.storing.sources import LoadedProject
from nbgui.core.project.storing.undo_history import UndoHistory
from nbgui.core.runtime.progress import Progress


def carry_history(history: UndoHistory, old: Project, loaded: LoadedProject, progress: Progress) -> UndoHistory:
    """Fit the history of `old` to the data as it is now.

    On a changed table only the steps that bring work back remain: to deleted runs, and to the state with most edits.
    """
    new = loaded.project
    if old.source is None or new.source is None:
        return UndoHistory()
    if (old.source.version, old.choices) == (new.source.version, new.choices):
        return history
    steps = [UndoStep.without_references(new.choices, step.runs) for step in history.undo if step.runs]
    fullest = _fullest_state(history, old.choices, progress)
    if fullest is not old.choices and fullest.reading == new.choices.reading:
        choices = carry_over(fullest, old.row_keys, old.source, loaded.dataset.raw, progress).choices
        steps.insert(0, UndoStep.without_references(choices))
    return UndoHistory(tuple(steps))


def _fullest_state(history: UndoHistory, present: DataChoices, progress: Progress) -> DataChoices:
    """Find the latest state with the most edits, among those since the table was last read in another way."""
    fullest, most, choices = present, _amount_of_work(present), present
    for step in reversed(history.undo):
        progress.check()
        choices = step.seen_from(choices).choices
        if choices.reading != present.reading:
            break
        if (amount := _amount_of_work(choices)) > most:
            fullest, most = choices, amount
    return fullest


def _amount_of_work(choices: DataChoices) -> int:
    blanks = sum(list(column.values()).count("") for column in choices.edited_cells.values())
    return choices.edited_cell_count - blanks + len(choices.excluded_rows) + len(choices.unplaced)
