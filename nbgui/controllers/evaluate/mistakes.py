"""The controller of the confusion matrix, the likely mislabelled rows, and their explanations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.operations.explaining import explain_into
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.settings import Method
from nbgui.core.data.table import Table
from nbgui.core.evaluation.mislabelled import likely_mislabelled
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Page, State
from nbgui.presentation.evaluate.evaluation_tables import confusion_grid, tested_rows_grid
from nbgui.presentation.formats import shortened
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _, sentences
from nbgui.views.pages.evaluate.page import EvaluatePage
from nbgui.views.pages.evaluate.tabs import WhyWindow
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
        self._view = view = page.mistakes.rows
        self._listing: Part[_Listing] = Part(services.runner, self._show_listing)
        page.mistakes.matrix.cell_chosen.connect(self._choose_cell)
        page.mistakes.matrix.table.clicked.connect(self._choose_cell)
        view.suspects.clicked.connect(self._list)
        view.why.clicked.connect(self._open_why)
        view.grid.cell_chosen.connect(self._explain)
        view.accept.clicked.connect(lambda: self._correct(None))
        view.relabel.chosen.connect(self._correct)
        view.grid.selection_changed.connect(self._enable_corrections)
        watch = services.workspace.watch
        watch(lambda state: (state.evaluation,), self._show, Page.EVALUATE)
        watch(lambda state: (state.evaluation_is_current, state.busy), self._enable_corrections, Page.EVALUATE)
        watch(lambda state: (state.evaluation, state.page), lambda _state: why.hide())

    def _show(self, state: State) -> None:
        page, evaluation = self._page, state.evaluation
        lists_suspects = self._view.suspects.isChecked()
        self._listing.clear()
        page.mistakes.show_matrix(confusion_grid(evaluation.results, in_window=True) if evaluation else NO_GRID)
        if evaluation is None:
            return
        if page.mistakes.matrix.current_row is None:
            truth, answer = evaluation.results.commonest_mistake()
            page.mistakes.matrix.select(truth, answer + 1, scroll=False)
        self._view.suspects.setChecked(lists_suspects)
        self._list()
        self._view.relabel.offer_names(evaluation.results.answers.classes)
        self._view.relabel.show_value(None)

    def _choose_cell(self) -> None:
        self._view.suspects.setChecked(False)
        self._list_cell()

    def _list(self) -> None:
        evaluation = self._services.workspace.state.evaluation
        if evaluation is not None and self._view.suspects.isChecked():
            self._listing.ask(evaluation, partial(_list_suspects, evaluation))
        else:
            self._list_cell()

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
        self._listing.ask((evaluation, truth, answer), work)

    def _show_listing(self, listing: _Listing | None) -> None:
        self._view.grid.show_grid(NO_GRID if listing is None else listing.grid)
        if listing is not None:
            self._view.grid.select(0)

    def _open_why(self) -> None:
        self._why.verdict.show_verdict(None)
        self._why.show()
        self._explain()

    def _explain(self) -> None:
        """With the classifier of the row's own fold, which is the one that gave the answer in the list."""
        listing, row = self._listing.result, self._view.grid.current_row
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
        state, view = self._services.workspace.state, self._view
        why_not = "" if view.grid.has_selection else _("Select rows in the table first.")
        if not state.evaluation_is_current or not state.can_train:
            why_not = _("Wait for up-to-date results first.")
        if state.validation.method is Method.TEST_FILE:
            why_not = _("These rows are in the test file, which is not the open data.")
        view.accept.allow(why_not)
        allow(view.relabel, why_not)

    def _correct(self, label: str | None) -> None:
        view = self._view
        view.relabel.show_value(None)
        if (listing := self._listing.result) is None:
            return
        rows, answers = listing.rows[view.grid.selection()[0]], listing.evaluation.results.answers
        labels = [label or answers.classes[place] for place in answers.chosen[rows]]
        corrections = dict(zip(listing.evaluation.positions[rows].tolist(), labels, strict=True))
        self._services.data.correct(corrections, then=self._services.model.train)


def _list_rows(evaluation: Evaluation, find: Callable[[], Ints], title: str, _progress: Progress) -> _Listing:
    return _Listing(evaluation, *tested_rows_grid(evaluation, find(), title))


def _list_suspects(evaluation: Evaluation, _progress: Progress) -> _Listing:
    suspects = likely_mislabelled(evaluation.results)
    title = _("Rows that speak against their class: {count:,}").format(count=len(suspects))
    grid, rows = tested_rows_grid(evaluation, suspects, title)
    left_out = _("Rows of a rare or mostly missed class are not listed: the model is no judge of them.")
    return _Listing(evaluation, replace(grid, note=sentences(grid.note, left_out)), rows)
