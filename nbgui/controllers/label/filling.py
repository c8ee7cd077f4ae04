"""Fill in the rest: shows and exports the model's answers for the unlabelled rows."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.label.session import LabelSession
from nbgui.controllers.services import Services
from nbgui.core.data.dataset import Dataset
from nbgui.core.labelling.learning import learn
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.label.filling import Filled, filled_grid, totals_grid
from nbgui.presentation.label.progress import filled_summary
from nbgui.presentation.language import _
from nbgui.views.dialogs import CSV, EXCEL
from nbgui.views.pages.label.page import LabelPage

_LANE = "label filling"
_Result = tuple[Model, Grid, Grid]


class FillingController(QObject):
    def __init__(self, page: LabelPage, session: LabelSession, services: Services) -> None:
        super().__init__(page)
        self._page, self._view, self._session, self._services = page, page.filled, session, services
        self._shown: tuple[Model, Dataset] | None = None
        page.work.fill.clicked.connect(self._fill)
        self._view.back.clicked.connect(self._leave)
        self._view.export.clicked.connect(self._export)
        # The table's own export would have translated headings, and only the rows that are held.
        self._view.rows.export_requested.disconnect()
        self._view.rows.export_requested.connect(self._export)
        session.edited.connect(self._follow_edit)
        session.restarted.connect(self._offer)
        session.learned.connect(self._offer)
        session.measured.connect(self._summarise)

    def _offer(self) -> None:
        lesson = self._session.lesson
        if self._session.came_labelled or (lesson is not None and lesson.is_labelled.all()):
            why_not = _("Every row has a label.")
        else:
            why_not = "" if lesson and lesson.model else _("Give two classes a row or a keyword first.")
        self._page.work.fill.allow(why_not)

    def _follow_edit(self) -> None:
        """Answers from earlier labels never stay on show."""
        if self._shown is not None:
            self._leave()
        elif self._services.runner.is_running(_LANE):
            self._fill()

    def _fill(self) -> None:
        dataset, lesson, settings = self._session.dataset, self._session.lesson, self._services.workspace.state.settings
        if dataset is None or (target := dataset.schema.target) is None:
            self._services.runner.cancel(_LANE)
            return

        def work(progress: Progress) -> _Result | None:
            model = learn(dataset, settings, progress.part(0, 0.3), lesson).model
            if model is None:
                return None
            filled = Filled.of(model, dataset.included, target, progress.part(0.3, 1))
            return model, filled_grid(filled), totals_grid(filled)

        self._services.runner.start(_LANE, work, partial(self._show, dataset), label=_("Classifying…"))

    def _show(self, dataset: Dataset, result: _Result | None) -> None:
        if result is not None and dataset is self._services.workspace.state.dataset:
            model, rows, totals = result
            self._shown = model, dataset
            self._page.views.setCurrentWidget(self._view)
            self._view.rows.show_grid(rows)
            self._view.totals.show_grid(totals)
            self._summarise()

    def _summarise(self) -> None:
        if self._shown is not None:
            self._view.summary.setText(filled_summary(self._shown[1], self._session.curve))

    def _leave(self) -> None:
        self._shown = None
        self._view.rows.show_grid(NO_GRID)
        if self._page.views.currentWidget() is self._view:
            self._page.views.setCurrentWidget(self._page.work)
            self._page.take_keys()

    def _export(self) -> None:
        if self._shown is not None:
            exports = self._services.exports
            path = exports.ask_path(_("Export the labels and answers"), _("labelled"), [CSV, EXCEL])
            model, dataset = self._shown
            layout = AnswerLayout(given_in=dataset.schema.target)
            exports.write(path, lambda path, progress: export_answers(model, dataset, layout, path, progress).notices)
