"""The controller of the Explore page's frame. It starts those of the tabs, and leads from one tab to another."""

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.explore.answers import answerable_rows, uses_answers
from nbgui.controllers.explore.columns import ColumnsController
from nbgui.controllers.explore.jobs import scope_inputs
from nbgui.controllers.explore.overview import OverviewController
from nbgui.controllers.explore.relationships import RelationshipsController
from nbgui.controllers.explore.scatter import ScatterController
from nbgui.controllers.explore.session import ExploreSession
from nbgui.controllers.explore.text_tabs import WordsController
from nbgui.controllers.services import Services
from nbgui.core.contract.references import RowFilter
from nbgui.models.state import Page, State
from nbgui.presentation.explore.conditions import column_name
from nbgui.presentation.explore.findings import Finding, FindingKind
from nbgui.presentation.explore.scopes import filter_sentence, splitting_columns, unlabelled_sentence
from nbgui.presentation.language import _
from nbgui.views.pages.explore.overview import SummaryKind
from nbgui.views.pages.explore.page import ExplorePage


class ExploreController(QObject):
    def __init__(self, page: ExplorePage, services: Services) -> None:
        super().__init__(page)
        self._page, workspace = page, services.workspace
        self._session = session = ExploreSession(page, services)
        self._columns = ColumnsController(session)
        self._overview = OverviewController(session, self._columns.open)
        self._relationships = RelationshipsController(session)
        ScatterController(session)
        self._words = WordsController(session)
        page.overview.finding_chosen.connect(self._open)
        page.split_by.chosen.connect(self._split)
        page.counts.clicked.connect(self._take_weights_as_counts)
        page.with_answers.clicked.connect(workspace.explore_answers)
        page.clear_filter.clicked.connect(lambda: workspace.filter_rows(RowFilter()))
        workspace.watch(lambda state: (*scope_inputs(state), state.parameters[0]), self._show_frame, Page.EXPLORE)

    def _show_frame(self, state: State) -> None:
        page = self._page
        if (scope := self._session.scope) is None:
            page.ask_for_data(has_model=state.model is not None)
            page.tabs.setCurrentWidget(page.overview)
            page.overview.summary.setCurrentIndex(0)
            return
        columns = [(name, column_name(scope, name)) for name in splitting_columns(scope.dataset)]
        page.split_by.offer([("", _("No class")), *columns])
        page.split_by.show_value(scope.target or "")
        page.filter_text.setText(filter_sentence(state.row_filter.search, state.row_filter.column))
        page.filtering.setVisible(bool(state.row_filter.search))
        page.counts.setChecked(state.validation.weights_are_repeats)
        page.weighting.setVisible(scope.dataset.schema.weight is not None)
        self._offer_answers(state)
        page.show_content()
        self._session.refresh()

    def _offer_answers(self, state: State) -> None:
        page, count, is_used = self._page, answerable_rows(state), uses_answers(state)
        page.answering.setVisible(count > 0)
        page.with_answers.setChecked(is_used)
        page.answers_text.setText(unlabelled_sentence(count, is_answered=is_used))

    def _split(self, name: str) -> None:
        """Choosing the column to predict follows that choice from then on."""
        workspace = self._session.workspace
        schema = workspace.state.schema
        workspace.split_by(None if schema is not None and name == (schema.target or "") else name)

    def _take_weights_as_counts(self, ticked: bool) -> None:
        workspace = self._session.workspace
        workspace.change_validation(replace(workspace.state.validation, weights_are_repeats=ticked))

    def _open(self, finding: Finding) -> None:
        match finding.topic:
            case FindingKind.BLANKS:
                self._overview.open(SummaryKind.BLANKS)
            case FindingKind.PAIR:
                self._relationships.open(*finding.columns)
            case FindingKind.SEGMENTS:
                self._overview.open(SummaryKind.SEGMENTS)
            case FindingKind.WORDS:
                self._words.open(finding.columns[0])
            case _:
                self._columns.open(*finding.columns)
