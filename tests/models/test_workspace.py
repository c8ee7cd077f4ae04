"""The transitions of the state, without a window."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Decision, Method, Validation, Variant
from nbgui.core.project.document.project import Project
from nbgui.core.project.storing.opening import OpenedWork
from nbgui.core.project.storing.session import Session
from nbgui.core.project.storing.store import Store
from nbgui.core.project.storing.work_info import WorkInfo
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from nbgui.models.state import DOCUMENT_PARTS, Lane, Page
from nbgui.models.workspace import Workspace
from tests.building import SHAPES, dataset_of


def open_in(workspace, table):
    dataset = dataset_of(table)
    session = Session(Store(Path("never written")), WorkInfo())
    workspace.open(OpenedWork(session, Project(choices=dataset.choices), dataset, None), Page.DATA)


def trained_in(workspace):
    state = workspace.state
    workspace.accept_training(train(state.dataset, state.settings, Progress()), state.data, state.settings)
    return workspace.state.model


def evaluation_of(state):
    return validate(state.dataset, state.settings, state.validation, Progress())


@pytest.fixture
def workspace():
    workspace = Workspace()
    open_in(workspace, SHAPES)
    trained_in(workspace)
    return workspace


def test_a_watcher_is_called_only_for_its_own_part_and_page(workspace):
    seen = []
    workspace.watch(lambda state: (state.case,), lambda state: seen.append(state.case), Page.CLASSIFY)
    workspace.set_case({"colour": "red"})
    assert seen == []
    workspace.show_page(Page.CLASSIFY)
    workspace.announce("done")
    assert seen == [{"colour": "red"}]


def test_every_watcher_catches_up_with_a_change_made_by_a_reaction(workspace):
    rows = []
    workspace.watch(lambda state: (state.focused_row,), lambda state: rows.append(state.focused_row))
    workspace.watch(lambda state: (state.focused_row,), lambda _state: workspace.clear_focused_row())
    workspace.focus_row(3)
    assert rows == [None, 3, None]


def test_live_settings_keep_the_model_and_others_outdate_it(workspace):
    model = workspace.state.model
    workspace.change_settings(replace(workspace.state.settings, decision=Decision(unsure_below=0.9)))
    assert workspace.state.model.id == model.id and workspace.state.model_is_current
    workspace.change_settings(replace(workspace.state.settings, variant=Variant.TAN))
    assert not workspace.state.model_is_current
    assert trained_in(workspace).id != model.id and workspace.state.model_is_current


def test_training_on_data_that_has_been_closed_is_dropped(workspace):
    old = workspace.state
    open_in(workspace, SHAPES)
    workspace.accept_training(train(old.dataset, old.settings, Progress()), old.data, old.settings)
    assert workspace.state.model is None


def test_an_accuracy_belongs_to_the_test_that_was_asked_for(workspace):
    asked = workspace.state
    workspace.change_validation(Validation(Method.TRAINING))
    workspace.accept_evaluation(evaluation_of(asked), asked.test)
    assert workspace.state.evaluation is None
    workspace.change_validation(asked.validation)
    workspace.accept_evaluation(evaluation := evaluation_of(asked), asked.test)
    assert workspace.state.classifier.record == evaluation.record
    assert len(workspace.state.runs) == 1


def test_saving_an_earlier_model_does_not_mark_the_current_one_as_saved(workspace):
    earlier = workspace.state.model
    current = trained_in(workspace)
    workspace.accept_saving(earlier, Path("a.nbmodel"))
    assert not workspace.state.model.is_saved
    workspace.accept_saving(current, Path("a.nbmodel"))
    assert workspace.state.model.is_saved


def test_early_results_go_when_their_job_ends(workspace):
    workspace.set_busy(frozenset({Lane.DATA, Lane.TRAINING}))
    workspace.show_preview(workspace.state.dataset)
    workspace.begin_training(Page.MODEL, is_search=True)
    workspace.set_busy(frozenset())
    assert workspace.state.preview is None and not workspace.state.is_searching


def test_a_new_validation_clears_the_problem_of_the_last(workspace):
    workspace.report(Notice("clipboard_empty"))
    workspace.change_validation(Validation(Method.RANDOM))
    assert workspace.state.problem is None


def test_the_state_holds_every_part_of_the_document():
    held_by_others = {"choices", "model", "row_keys"}  # by the dataset, the model and the session
    assert set(Project.__struct_fields__) == {*DOCUMENT_PARTS, *held_by_others}
