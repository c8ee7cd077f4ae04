"""The controller of the confusion matrix, the likely mislabelled rows, and their explanations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.operations.explaining import explain_into
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.settings import Method
from nbgui.core.data.table import Table
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Page, State
from nbgui.presentation.evaluate.evaluation_tables import confusion_grid, tested_rows_grid
from nbgui.presentation.formats import shortened
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.views.pages.evaluate.page import EvaluatePage
from nbgui.views.pages.evaluate.tabs import TestedRows, WhyWindow
from nbgui.views.widgets.basics import allow


@dataclass(frozen=True)
class _Listing:
    evaluation: Evaluation
    grid: Grid
    rows: Ints
    """The tested row behind each row of the grid."""


class MistakesController(QObject):
    def __init__(self, page: EvaluatePage, why: WhyWindow, services: Services) -> None:
        super().__init__(page)
        self._page, self._why, self._services = page, why, services
        self._listings: dict[TestedRows, Part[_Listing]] = {
            view: Part(services.runner, partial(_show_listing, view))
            for view in (page.mistakes.rows, page.suspects.rows)
        }
        page.mistakes.matrix.cell_chosen.connect(self._list_cell)
        page.tabs.currentChanged.connect(self._list_suspects)
        for view in self._listings:
            view.why.clicked.connect(lambda _checked=False, view=view: self._open_why(view))
            view.grid.cell_chosen.connect(lambda _row, _field, view=view: self._explain(view))
        page.suspects.accept.clicked.connect(lambda: self._correct(None))
        page.suspects.relabel.chosen.connect(self._correct)
        page.suspects.rows.grid.selection_changed.connect(self._enable_corrections)
        watch = services.workspace.watch
        watch(lambda state: (state.evaluation,), self._show, Page.EVALUATE)
        watch(lambda state: (state.evaluation_is_current, state.busy), self._enable_corrections, Page.EVALUATE)
        watch(lambda state: (state.evaluation, state.page), lambda _state: why.hide())

    def _show(self, state: State) -> None:
        page, evaluation = self._page, state.evaluation
        for listing in self._listings.values():
            listing.clear()
        page.mistakes.show_matrix(confusion_grid(evaluation.results) if evaluation else NO_GRID)
        if evaluation is None:
            return
        if page.mistakes.matrix.current_row is None:
            truth, answer = evaluation.results.commonest_mistake()
            page.mistakes.matrix.select(truth, answer + 1, scroll=False)
        self._list_cell()
        self._list_suspects()
        page.suspects.relabel.offer_names(evaluation.results.answers.classes)
        page.suspects.relabel.show_value(None)

    def _list_cell(self) -> None:
        matrix, evaluation = self._page.mistakes.matrix, self._services.workspace.state.evaluation
        truth, field = matrix.current_row, matrix.table.currentIndex().column()
        if evaluation is None or truth is None or truth >= len(evaluation.results.classes):
            return
        answer = field - 1 if field else truth
        title = _("“{truth}” rows answered “{answer}”").format(
            truth=shortened(evaluation.results.classes[truth]),
            answer=shortened(matrix.grid.fields[answer + 1].full_heading),
        )
        work = partial(_list_rows, evaluation, partial(evaluation.results.in_cell, truth, answer), title)
        self._listings[self._page.mistakes.rows].ask((evaluation, truth, answer), work)

    def _list_suspects(self) -> None:
        page, evaluation = self._page, self._services.workspace.state.evaluation
        if evaluation and page.tabs.currentWidget() is page.suspects:
            title = _("Mistakes, starting with the rows whose given class is least probable")
            work = partial(_list_rows, evaluation, evaluation.results.likely_mislabelled, title)
            self._listings[page.suspects.rows].ask(evaluation, work)

    def _open_why(self, view: TestedRows) -> None:
        self._why.verdict.show_verdict(None)
        self._why.show()
        self._explain(view)

    def _explain(self, view: TestedRows) -> None:
        """With the classifier of the row's own fold, which is the one that gave the answer in the list."""
        listing, row = self._listings[view].result, view.grid.current_row
        if listing is None or row is None or self._why.isHidden():
            return
        evaluation, tested = listing.evaluation, int(listing.rows[row])
        position, table = int(evaluation.positions[tested]), evaluation.dataset.table

        def find(progress: Progress) -> tuple[Classifier, Table]:
            place = int(np.searchsorted(table.positions, position))
            return evaluation.classifier_of(tested, progress), table.take(slice(place, place + 1))

        self._why.setWindowTitle(_("Why row {row:,} got its answer").format(row=position + 1))
        explain_into(self._why.verdict, self._services.runner, find, evaluation.results.record)

    def _enable_corrections(self, _state: object = None) -> None:
        state, tab = self._services.workspace.state, self._page.suspects
        why_not = "" if tab.rows.grid.has_selection else _("Select rows in the table first.")
        if not state.evaluation_is_current or not state.can_train:
            why_not = _("Wait for up-to-date results first.")
        if state.validation.method is Method.TEST_FILE:
            why_not = _("These rows are in the test file, which is not the open data.")
        tab.accept.allow(why_not)
        allow(tab.relabel, why_not)

    def _correct(self, label: str | None) -> None:
        tab = self._page.suspects
        tab.relabel.show_value(None)
        if (listing := self._listings[tab.rows].result) is None:
            return
        rows, answers = listing.rows[tab.rows.grid.selection()[0]], listing.evaluation.results.answers
        labels = [label or answers.classes[place] for place in answers.chosen[rows]]
        corrections = dict(zip(listing.evaluation.positions[rows].tolist(), labels, strict=True))
        self._services.data.correct(corrections, then=self._services.model.train)


def _list_rows(evaluation: Evaluation, find: Callable[[], Ints], title: str, _progress: Progress) -> _Listing:
    return _Listing(evaluation, *tested_rows_grid(evaluation, find(), title))


def _show_listing(view: TestedRows, listing: _Listing | None) -> None:
    view.grid.show_grid(NO_GRID if listing is None else listing.grid)
    if listing is not None:
        view.grid.select(0)
