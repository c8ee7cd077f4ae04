"""The controller of the Model page's results."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.model.better_model import BetterModelController
from nbgui.controllers.model.score_tables import ScoreTablesController
from nbgui.controllers.services import Services
from nbgui.core.explain.nomogram import has_nomogram, nomogram
from nbgui.core.explain.scorecard import focus_class
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.leaderboard import Entry
from nbgui.models.state import Lane, Page, State
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _, sentences
from nbgui.presentation.model import model_tables
from nbgui.presentation.model.choices import auto_choices
from nbgui.presentation.model.nomogram_figure import nomogram_figure, nomogram_note
from nbgui.presentation.model.search_tables import is_in_use, leaderboard_grid, why_it_won
from nbgui.presentation.model.tree_figure import has_tree, tree_figure
from nbgui.presentation.wording import sentence
from nbgui.views.dialogs import EXCEL
from nbgui.views.pages.model.page import ModelPage


class ModelController(QObject):
    def __init__(self, page: ModelPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._services = page, services
        self._classes: tuple[str, ...] = ()
        self._tables = ScoreTablesController(page, services)
        BetterModelController(page, services)
        page.tabs.currentChanged.connect(self._load_tab)
        page.favoured.chosen.connect(self._load_tab)
        page.rival.chosen.connect(self._load_tab)
        page.stop.clicked.connect(lambda: services.runner.finish_early(Lane.TRAINING))
        page.use.clicked.connect(self._use_entry)
        page.leaderboard.table.doubleClicked.connect(self._use_entry)
        page.leaderboard.cell_chosen.connect(self._offer_entry)
        page.headline.action.clicked.connect(self._follow_headline)
        watch = partial(services.workspace.watch, page=Page.MODEL)
        watch(lambda state: (state.dataset, state.model, state.busy, state.is_searching), self._show_frame)
        watch(lambda state: (state.model, state.settings, state.data, state.busy), self._show_headline)
        watch(lambda state: state.parameters, self._show_model)
        watch(
            lambda state: (
                state.is_searching,
                state.leaderboard,
                state.model and state.model.leaderboard,
                *state.parameters,
            ),
            self._show_search,
        )
        watch(lambda state: (state.model, state.settings, state.busy), lambda _state: self._offer_entry())

    def export_tables(self) -> None:
        if (model := self._services.workspace.state.model) is not None:
            path = self._services.exports.ask_path(_("Export all likelihood tables"), _("likelihoods"), [EXCEL])
            self._services.exports.write(path, partial(model_tables.export_tables, model.whole.narrowed()))

    def _show_frame(self, state: State) -> None:
        page = self._page
        if state.dataset is None and state.model is None:
            page.ask_for_data()
            return
        page.show_content()
        page.train.setEnabled(state.can_train)
        page.results.show_content(state.model is not None or state.is_searching)
        notices = state.model.notices if state.model and not state.is_searching else ()
        page.notices.show_notices([notice for notice in notices if not notice.code.startswith("search_")])

    def _show_headline(self, state: State) -> None:
        say, classifier = self._page.headline.say, state.classifier
        if state.is_searching:
            say(_("Searching for the best model…"), _("Each candidate is tested on rows that it did not learn from."))
        elif classifier is None:
            return
        elif Lane.REFITTING in state.busy:
            updating = _("Updating for λ = {smoothing:g}…").format(smoothing=state.settings.smoothing)
            say(updating, _("The weights are being learned again. Points and answers may still change."))
        elif not state.model_is_current or state.needs_refit:
            detail = _("The data or settings have changed. What you see below is the earlier model.")
            say(_("Out of date"), detail, _("Train again") if state.can_train else "", warning=True)
        elif classifier.record is not None:
            say(headline(classifier.record), headline_detail(classifier.record), _("Details"))
        elif state.model is not None and state.model.is_extended:
            detail = _(
                "Its earlier test does not cover them. A test file on the Evaluate page measures it as it is now."
            )
            say(_("Rows have been added to this model"), detail, _("Evaluate"))
        elif Lane.VALIDATION in state.busy:
            say(_("Checking how often it is right…"), model_tables.model_summary(classifier))
        else:
            say(_("Not tested with these settings yet"), model_tables.model_summary(classifier), _("Evaluate"))

    def _follow_headline(self) -> None:
        state = self._services.workspace.state
        if state.model_is_current and not state.needs_refit:
            self._services.workspace.show_page(Page.EVALUATE)
        else:
            self._services.model.train()

    def _show_model(self, state: State) -> None:
        page, classifier = self._page, state.classifier
        page.tabs.offer(page.tables_tab, classifier is not None)
        page.tabs.offer(page.nomogram_tab, classifier is not None and has_nomogram(classifier))
        page.tabs.offer(page.tree_tab, classifier is not None and has_tree(classifier))
        page.settings.choices.say("" if classifier is None else auto_choices(classifier))
        classes = () if classifier is None else classifier.classes
        if classifier is not None and classes != self._classes:
            favoured = focus_class(classifier) if len(classes) == 2 else 1
            for choice, index in ((page.favoured, favoured), (page.rival, 1 - favoured)):
                choice.offer(enumerate(classes))
                choice.show_value(index)
        if classifier is not None and not self._classes and not state.is_searching:
            page.tabs.setCurrentWidget(page.tables_tab)
        self._classes = classes
        self._tables.show_model(classifier)
        self._load_tab()

    def _load_tab(self) -> None:
        page, classifier = self._page, self._services.workspace.state.classifier
        if classifier is None:
            return
        if page.tabs.currentWidget() is page.tree_tab and has_tree(classifier):
            page.tree.show_figure(tree_figure(classifier))
        elif page.tabs.currentWidget() is page.nomogram_tab and has_nomogram(classifier):
            if page.favoured.value == page.rival.value:
                page.rival.show_value(int(page.favoured.value == 0))
            work = partial(_nomogram, classifier, page.favoured.value, page.rival.value)
            self._services.runner.start("nomogram", work, self._show_nomogram)

    def _show_nomogram(self, drawn: tuple[Figure, str]) -> None:
        self._page.nomogram.show_figure(drawn[0])
        self._page.nomogram_note.say(drawn[1])

    def _chosen_entry(self) -> Entry | None:
        model, row = self._services.workspace.state.model, self._page.leaderboard.current_row
        entries = model.leaderboard.ranked if model and model.leaderboard else []
        return entries[row] if row is not None and row < len(entries) else None

    def _offer_entry(self) -> None:
        state, entry = self._services.workspace.state, self._chosen_entry()
        if entry is None:
            self._page.use.allow(_("Select a model in the list first."))
        elif state.model_is_current and is_in_use(entry, state.settings):
            self._page.use.allow(_("This model is in use."))
        else:
            self._page.use.allow("" if state.can_train else _("Wait for the running job."))

    def _use_entry(self) -> None:
        if (entry := self._chosen_entry()) is not None and self._page.use.isEnabled():
            self._services.model.use_entry(entry)

    def _show_search(self, state: State) -> None:
        page, model = self._page, state.model
        finished = model.leaderboard if model else None
        leaderboard = state.leaderboard if state.is_searching else finished
        page.tabs.offer(page.search_tab, state.is_searching or leaderboard is not None)
        page.stop.setVisible(state.is_searching)
        has_entries = leaderboard is not None and bool(leaderboard.entries)
        page.use.setHidden(state.is_searching)
        in_use = model.classifier.settings if model and not state.is_searching else None
        page.leaderboard.show_grid(leaderboard_grid(leaderboard, in_use) if leaderboard and has_entries else NO_GRID)
        notices = model.notices if model and not state.is_searching else ()
        outcome = [sentence(notice) for notice in notices if notice.code.startswith("search_")]
        page.outcome.say(sentences(*outcome, why_it_won(leaderboard) if leaderboard and in_use else ""))
        if state.is_searching:
            page.tabs.setCurrentWidget(page.search_tab)
        elif leaderboard is None and model is not None and not page.tabs.isTabVisible(page.tabs.currentIndex()):
            page.tabs.setCurrentWidget(page.tables_tab)


def _nomogram(classifier: Classifier, target: int, rival: int, progress: Progress) -> tuple[Figure, str]:
    found = nomogram(classifier, target, rival, progress)
    return nomogram_figure(classifier, found), nomogram_note(classifier, found)
