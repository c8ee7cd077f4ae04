"""The controller of the Model page's results."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.nomogram import has_nomogram, nomogram
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Lane, Page, State
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _, sentences
from nbgui.presentation.model import model_figures, model_tables
from nbgui.presentation.model.search_tables import leaderboard_grid
from nbgui.presentation.wording import sentence
from nbgui.views.dialogs import EXCEL
from nbgui.views.pages.model import ModelPage


class ModelController(QObject):
    def __init__(self, page: ModelPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._services = page, services
        self._listed: Classifier | None = None
        """The classifier whose tables the list of columns shows."""
        self._drawn: tuple[object, int] | None = None
        page.table_list.cell_chosen.connect(self._load_table)
        page.tabs.currentChanged.connect(self._load_tab)
        page.favoured.chosen.connect(self._load_tab)
        page.rival.chosen.connect(self._load_tab)
        page.stop.clicked.connect(lambda: services.runner.finish_early(Lane.TRAINING))
        page.headline.action.clicked.connect(self._follow_headline)
        watch = partial(services.workspace.watch, page=Page.MODEL)
        watch(lambda state: (state.dataset, state.model, state.busy, state.is_searching), self._show_frame)
        watch(lambda state: (state.model, state.settings, state.data, state.busy), self._show_headline)
        watch(lambda state: state.parameters, self._show_model)
        watch(
            lambda state: (state.is_searching, state.leaderboard, state.model and state.model.leaderboard),
            self._show_search,
        )

    def export_tables(self) -> None:
        if (classifier := self._services.workspace.state.classifier) is not None:
            path = self._services.exports.ask_path(_("Export all likelihood tables"), _("likelihoods"), [EXCEL])
            self._services.exports.write(path, partial(model_tables.export_tables, classifier))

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
        elif not state.model_is_current:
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
        if self._services.workspace.state.model_is_current:
            self._services.workspace.show_page(Page.EVALUATE)
        else:
            self._services.model.train()

    def _show_model(self, state: State) -> None:
        page, classifier, before = self._page, state.classifier, self._listed
        self._listed = classifier
        page.tabs.offer(page.tables_tab, classifier is not None)
        page.tabs.offer(page.nomogram_tab, classifier is not None and has_nomogram(classifier))
        page.tabs.offer(page.tree_tab, classifier is not None and model_figures.has_tree(classifier))
        if classifier is None:
            for view in (page.priors, page.table_list, page.likelihoods):
                view.show_grid(NO_GRID)
            page.chart.show_figure(None)
            return
        page.show_priors(model_tables.priors_grid(classifier))
        if before is None or before.statistics is not classifier.statistics:
            self._list_subjects(classifier, is_first=before is None)
        self._load_tab()

    def _list_subjects(self, classifier: Classifier, *, is_first: bool) -> None:
        """Keeps the column that was being read, if the new model has it."""
        page, row = self._page, self._page.table_list.current_row
        name = None if row is None else page.table_list.grid.fields[0].text(row)
        grid = model_tables.usefulness_grid(classifier)
        page.table_list.show_grid(grid)
        page.table_list.select(max(grid.fields[0].arrow().index(name or "").as_py(), 0))
        for choice, place in ((page.favoured, 1), (page.rival, 0)):
            choice.offer(enumerate(classifier.classes))
            choice.show_value(place)
        if is_first and not self._services.workspace.state.is_searching:
            page.likelihoods.search.clear()
            page.tabs.setCurrentWidget(page.tables_tab)

    def _load_tab(self) -> None:
        page, classifier = self._page, self._listed
        if classifier is None:
            return
        if page.tabs.currentWidget() is page.tables_tab:
            self._load_table()
        elif page.tabs.currentWidget() is page.tree_tab and model_figures.has_tree(classifier):
            page.tree.show_figure(model_figures.tree_figure(classifier))
        elif page.tabs.currentWidget() is page.nomogram_tab and has_nomogram(classifier):
            if page.favoured.value == page.rival.value:
                page.rival.show_value(int(page.favoured.value == 0))
            work = partial(_nomogram, classifier, page.favoured.value, page.rival.value)
            self._services.runner.start("nomogram", work, page.nomogram.show_figure)

    def _load_table(self) -> None:
        state, classifier, row = self._services.workspace.state, self._listed, self._page.table_list.current_row or 0
        if classifier is None or state.model is None or row >= len(classifier.table_refs):
            return
        dataset = state.dataset if state.model.data == state.data and not state.model.is_extended else None

        def done(parts: tuple[Grid, Figure | None]) -> None:
            drawn, self._drawn = self._drawn, (classifier.statistics, row)
            if drawn is not None and drawn[1] != row:
                self._page.likelihoods.search.clear()
            self._page.show_likelihoods(*parts, same_rows=drawn == self._drawn)

        self._services.runner.start(
            "likelihoods", partial(_table, classifier, classifier.table_refs[row], dataset), done
        )

    def _show_search(self, state: State) -> None:
        page, model = self._page, state.model
        leaderboard = state.leaderboard if state.is_searching else model.leaderboard if model else None
        page.tabs.offer(page.search_tab, state.is_searching or leaderboard is not None)
        page.stop.setVisible(state.is_searching)
        has_entries = leaderboard is not None and bool(leaderboard.entries)
        page.leaderboard.show_grid(leaderboard_grid(leaderboard) if leaderboard and has_entries else NO_GRID)
        notices = model.notices if model and not state.is_searching else ()
        page.outcome.say(sentences(*(sentence(notice) for notice in notices if notice.code.startswith("search_"))))
        if state.is_searching:
            page.tabs.setCurrentWidget(page.search_tab)
        elif leaderboard is None and model is not None and not page.tabs.isTabVisible(page.tabs.currentIndex()):
            page.tabs.setCurrentWidget(page.tables_tab)


def _table(
    classifier: Classifier, table_ref: TableRef, dataset: Dataset | None, _progress: Progress
) -> tuple[Grid, Figure | None]:
    return model_tables.likelihood_grid(classifier, table_ref), model_figures.likelihood_figure(
        classifier, table_ref, dataset
    )


def _nomogram(classifier: Classifier, target: int, rival: int, progress: Progress) -> Figure:
    return model_figures.nomogram_figure(classifier, nomogram(classifier, target, rival, progress))
