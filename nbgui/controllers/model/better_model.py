"""The controller that searches unasked after Auto, and offers a model that is clearly better."""

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.settings import Variant
from nbgui.core.project.editing.new_models import incumbent_of
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.better_model import BetterModel, better_model
from nbgui.models.state import Page, State
from nbgui.presentation.model.search_tables import offer_sentence
from nbgui.views.pages.model.page import ModelPage

LANE = "better model"
_PAUSE_SECONDS = 1.0  # for the page to be drawn, and for a user who is only passing through


class BetterModelController(QObject):
    """The search runs only while the Model page is shown and no other job is. It gives way to any that starts."""

    def __init__(self, page: ModelPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._workspace, self._runner = page, services.workspace, services.runner
        self._answered: object = None
        """The question that the last search ended for."""
        self._found: BetterModel | None = None
        page.use_offer.clicked.connect(self._use)
        self._workspace.watch(lambda state: (*_question(state), state.page, state.busy), self._follow)

    def _follow(self, state: State) -> None:
        question = _question(state)
        if question != self._answered:
            self._answered = self._found = None
        self._page.show_offer(offer_sentence(self._found.comparison) if self._found else "")
        self._page.use_offer.setEnabled(state.can_train)
        if self._answered is None and _is_worth_searching(state) and state.page is Page.MODEL and not state.busy:
            self._search(state)
        else:
            self._runner.cancel(LANE)

    def _search(self, state: State) -> None:
        dataset, data = state.dataset, state.data
        assert dataset is not None and data is not None
        settings = replace(state.own_settings, variant=Variant.BEST, stage=None)

        def work(progress: Progress) -> BetterModel | None:
            progress.cancel.wait(_PAUSE_SECONDS)
            progress.check()
            incumbent = incumbent_of(state.model_record, data.described, state.validation)
            return better_model(dataset, settings, incumbent, progress)

        def done(found: BetterModel | None) -> None:
            self._answered, self._found = _question(state), found
            self._follow(self._workspace.state)

        self._runner.start(LANE, work, done, refused=lambda _notice: done(None), is_unasked=True)

    def _use(self) -> None:
        state = self._workspace.state
        if self._found is not None and state.data is not None:
            self._workspace.accept_training(self._found.trained, state.data, state.settings)


def _question(state: State) -> tuple[object, ...]:
    """Return all that the search's outcome depends on."""
    return (*state.parameters, state.settings, state.data, state.validation)


def _is_worth_searching(state: State) -> bool:
    """Whether Auto was just trained on the open data. Tags would take a search each."""
    model = state.model
    if model is None or state.dataset is None or not state.model_is_current or state.needs_refit:
        return False
    is_own = not (model.is_guest or model.is_extended or model.whole.tags)
    return is_own and state.settings.variant is Variant.AUTO and model.leaderboard is None
