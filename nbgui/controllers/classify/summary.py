"""The controller of how the model fared on a classified file, and of the file's differences from training."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.classify.class_summary import ClassSummaryController
from nbgui.controllers.services import Services
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.workflows.classify import summarise
from nbgui.models.state import Batch, Page, State
from nbgui.presentation.classify import file_summary
from nbgui.presentation.classify.shifts import shift_figure, shifts_grid
from nbgui.presentation.evaluate.headlines import top_tenth_sentence
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _
from nbgui.views.pages.classify.page import ClassifyPage

_LANE = "file summary"


class SummaryController(QObject):
    def __init__(self, page: ClassifyPage, services: Services) -> None:
        super().__init__(page)
        self._page = page
        self._services = services
        self._summary: FileSummary | None = None
        ClassSummaryController(page, services)
        page.differences.columns.cell_chosen.connect(self._show_shift)
        services.workspace.watch(lambda state: (state.batch, state.model), self._follow, Page.CLASSIFY)

    def _follow(self, state: State) -> None:
        batch = current_batch(state)
        if batch is None or state.classifier is None:
            self._services.runner.cancel(_LANE)
            self._clear()
            return
        work = partial(summarise, state.classifier, batch.dataset, batch.classified)
        label = _("Summarising…") if batch.dataset.is_sample else ""
        self._services.runner.start(_LANE, work, partial(self._show, batch), label=label)

    def _clear(self) -> None:
        page, self._summary = self._page, None
        page.offer(page.differences, False)
        page.batch.notices.show_notices(())
        page.batch.counts.setText("")
        page.differences.columns.show_grid(NO_GRID)
        page.differences.chart.show_figure(None)

    def _show(self, batch: Batch, summary: FileSummary) -> None:
        page, self._summary = self._page, summary
        page.offer(page.differences, bool(summary.shifts))
        page.batch.notices.show_notices([*summary.notices, *batch.dataset.notices])
        counts = [file_summary.counts_line(summary), file_summary.accuracy_on_file(summary)]
        counts.append(top_tenth_sentence(summary.classifier.record))
        page.batch.counts.setText(" · ".join(filter(None, [*counts, file_summary.cut_off_note(summary)])))
        page.differences.columns.show_grid(shifts_grid(summary.shifts))
        if summary.shifts:
            page.differences.columns.select(0)
            self._show_shift(0)

    def _show_shift(self, row: int) -> None:
        if self._summary is not None and row < len(self._summary.shifts):
            figure = shift_figure(self._summary.shifts[row], self._summary.classifier.schema)
            self._page.differences.chart.show_figure(figure)


def current_batch(state: State) -> Batch | None:
    """The classified file, unless the model or its settings have changed since."""
    batch = state.batch
    return batch if batch and (batch.model_id, batch.classified.classifier.settings) == state.parameters else None
