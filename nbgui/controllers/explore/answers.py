"""Decides whether Explore takes the model's answers for the rows that have no class, and finds them."""

from nbgui.core.data.tagging import notes_of
from nbgui.core.labelling.learning import learn
from nbgui.core.model.final_classes import FinalClasses
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.answered_scope import needs_answers, rows_without_class
from nbgui.core.workflows.finishing import final_classes
from nbgui.models.model_names import name_changes
from nbgui.models.state import State


def wants_answers(state: State) -> bool:
    """Whether the user has asked for the model's answers or, unasked, most rows need them. It is quick to tell."""
    if state.dataset is None or not rows_without_class(state.dataset):
        return False
    return needs_answers(state.dataset) if state.explores_answers is None else state.explores_answers


def answerable_rows(state: State) -> int:
    """Count the rows without a class, if there is a model to answer them: a trained one, or the Label page's."""
    if state.dataset is None or (name_changes(state) is None and not _is_being_labelled(state)):
        return 0
    return rows_without_class(state.dataset)


def uses_answers(state: State) -> bool:
    return wants_answers(state) and answerable_rows(state) > 0


def final_classes_in(state: State, progress: Progress) -> FinalClasses | None:
    """Ask the trained model, unless rows have been labelled since. None if nothing can be learned yet."""
    dataset, renamed = state.dataset, name_changes(state)
    assert dataset is not None
    is_behind = _is_being_labelled(state) and not (state.model and state.model.data == state.data)
    if state.model is not None and renamed is not None and not is_behind:
        return final_classes(state.model.whole, dataset, progress, renamed)
    model = learn(dataset, state.settings, progress.part(0, 0.5)).model
    return None if model is None else final_classes(model, dataset, progress.part(0.5, 1))


def _is_being_labelled(state: State) -> bool:
    return state.dataset is not None and bool(notes_of(state.dataset).asked)
