"""Picks the tag that the pages show, and compares all the tags."""

from dataclasses import replace
from functools import partial

from msgspec.structs import replace as replace_fields
from PySide6.QtCore import QModelIndex, QObject

from nbgui.controllers.operations.testing import run_test
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.controllers.tables import TablesController
from nbgui.core.contract.messages import Notice
from nbgui.core.data.tagging import has_tags, tags_of
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.models.model_names import in_model_names
from nbgui.models.state import Page, State
from nbgui.presentation.grid import Grid
from nbgui.presentation.language import _
from nbgui.presentation.tags import tags_grid
from nbgui.presentation.wording import sentence
from nbgui.views.pages.label.tags import TagPicker, TagsWindow

_PAGES_OF_ONE_TAG = (Page.EXPLORE, Page.MODEL, Page.EVALUATE, Page.CLASSIFY)


class TagsController(QObject):
    def __init__(self, picker: TagPicker, services: Services) -> None:
        super().__init__(picker)
        self._picker, self._services = picker, services
        self._testing: Part[Grid] = Part(services.runner, self._show_accuracies, self._show_refusal)
        self.window = TagsWindow(picker.window())
        TablesController(self.window, services)
        picker.tag.chosen.connect(services.workspace.pick_tag)
        picker.all.clicked.connect(self._open_summary)
        self.window.table.table.clicked.connect(self._pick_row)
        self.window.finished.connect(self._testing.clear)
        watch = services.workspace.watch
        watch(lambda state: (state.page, state.dataset, *state.parameters, state.settings.tag), self._show_picker)
        watch(lambda state: (*state.parameters, state.test), self._show_summary)

    def _show_picker(self, state: State) -> None:
        tags = _tags_on_offer(state) if state.page in _PAGES_OF_ONE_TAG else []
        self._picker.setVisible(bool(tags))
        self._picker.tag.offer_names(tags)
        if tags:
            picked = state.settings.tag if state.settings.tag in tags else in_model_names(state, state.settings).tag
            self._picker.tag.show_value(picked if picked in tags else tags[0])
        self._picker.all.allow("" if state.model and state.model.whole.tags else _("Train a model first."))

    def _open_summary(self) -> None:
        self.window.show()
        self._show_summary(self._services.workspace.state)

    def _show_summary(self, state: State) -> None:
        """The counts show at once, and the accuracies when every tag has been tested."""
        model = state.model.whole if state.model and self.window.isVisible() else None
        if state.model is None or model is None or not model.tags:
            self.window.reject()
            return
        # Picking another tag changes none of this.
        tested = (state.model.id, [one.settings for one in model.classifiers], state.test and state.test.validation)
        if self._testing.was_asked(tested):
            return
        self._testing.clear()
        self.window.table.show_grid(tags_grid(model))
        if state.test is None:
            self.window.remark.setText(_("Accuracies need a current model, and its data or a test file."))
            return
        self.window.remark.setText(_("Testing each tag…"))
        self._testing.ask(tested, partial(_test_each_tag, state, model))

    def _show_accuracies(self, grid: Grid | None) -> None:
        if grid is not None:
            self.window.table.show_grid(grid)
            self.window.remark.setText(_("Tested as on the Evaluate page."))

    def _show_refusal(self, notice: Notice) -> None:
        self.window.remark.setText(sentence(notice))

    def _pick_row(self, index: QModelIndex) -> None:
        table = self.window.table
        self._services.workspace.pick_tag(table.grid.fields[0].text(int(table.model.rows[index.row()])))


def _tags_on_offer(state: State) -> list[str]:
    """Those of the data on Explore and before training, and else those of the model."""
    if state.model is not None and (state.page is not Page.EXPLORE or state.dataset is None):
        return list(state.model.whole.tags)
    return list(tags_of(state.dataset)) if state.dataset is not None and has_tags(state.dataset) else []


def _test_each_tag(state: State, model: Model, progress: Progress) -> Grid:
    assert state.model is not None
    metrics = {}
    for tag, subprogress in progress.shared(model.tags):
        of_tag = replace_fields(state.model, whole=model.pick(tag))
        picked = replace(state, model=of_tag, settings=of_tag.classifier.settings)
        metrics[tag] = run_test(picked, subprogress).metrics
    return tags_grid(model, metrics)
