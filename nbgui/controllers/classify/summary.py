"""The controller of a classified file's summary, and of its differences from the training rows."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.evaluation.breakdown import splittable_columns
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.classify import summarise
from nbgui.models.state import Batch, Page, State
from nbgui.presentation.classify import file_summary
from nbgui.presentation.classify.shifts import shift_figure, shifts_grid
from nbgui.presentation.evaluate.headlines import top_tenth_sentence
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _, sentences
from nbgui.views.pages.classify.page import ClassifyPage

_LANE = "file summary"


@dataclass(frozen=True)
class _Shown:
    summary: FileSummary
    findings: str
    grid: Grid
    figure: Figure


class SummaryController(QObject):
    def __init__(self, page: ClassifyPage, services: Services) -> None:
        super().__init__(page)
        self._page = page
        self._services = services
        self._summary: FileSummary | None = None
        page.summary.split_by.chosen.connect(self._split)
        page.differences.columns.cell_chosen.connect(self._show_shift)
        services.workspace.watch(lambda state: (state.batch, state.model), self._follow, Page.CLASSIFY)

    def _follow(self, state: State) -> None:
        batch = current_batch(state)
        if batch is None or state.classifier is None:
            self._services.runner.cancel(_LANE)
            self._clear()
            return
        work = partial(_prepare, batch, state.classifier)
        label = _("Summarising…") if batch.dataset.is_sample else ""
        self._services.runner.start(_LANE, work, partial(self._show, batch), label=label)

    def _clear(self) -> None:
        page, self._summary = self._page, None
        page.offer_file_tabs(has_summary=False, has_differences=False)
        page.batch.notices.show_notices(())
        page.batch.counts.setText("")
        page.summary.table.show_grid(NO_GRID)
        page.summary.chart.show_figure(None)
        page.differences.columns.show_grid(NO_GRID)
        page.differences.chart.show_figure(None)

    def _show(self, batch: Batch, shown: _Shown) -> None:
        page, summary = self._page, shown.summary
        self._summary = summary
        page.offer_file_tabs(has_summary=True, has_differences=bool(summary.shifts))
        page.batch.notices.show_notices([*summary.notices, *batch.dataset.notices])
        counts = [file_summary.counts_line(summary), file_summary.accuracy_on_file(summary)]
        counts.append(top_tenth_sentence(summary.classifier.record))
        page.batch.counts.setText(" · ".join(filter(None, [*counts, file_summary.cut_off_note(summary)])))
        columns = splittable_columns(batch.dataset.table, summary.classifier.schema)
        page.summary.split_by.offer([(None, _("Nothing")), *((name, name) for name in columns)])
        page.summary.split_by.show_value(batch.split_by)
        page.summary.findings.setText(shown.findings)
        page.summary.table.show_grid(shown.grid)
        page.summary.chart.show_figure(shown.figure)
        page.differences.columns.show_grid(shifts_grid(summary.shifts))
        if summary.shifts:
            page.differences.columns.select(0)
            self._show_shift(0)

    def _show_shift(self, row: int) -> None:
        if self._summary is not None and row < len(self._summary.shifts):
            self._page.differences.chart.show_figure(shift_figure(self._summary.shifts[row]))

    def _split(self, name: str | None) -> None:
        workspace = self._services.workspace
        if workspace.state.batch is not None:
            workspace.accept_batch(replace(workspace.state.batch, split_by=name))


def current_batch(state: State) -> Batch | None:
    """The classified file, unless the model or its settings have changed since."""
    batch = state.batch
    return batch if batch and (batch.model_id, batch.classified.classifier.settings) == state.parameters else None


def _prepare(batch: Batch, classifier: Classifier, progress: Progress) -> _Shown:
    summary = summarise(classifier, batch.dataset, batch.classified, batch.split_by, progress)
    split = bool(summary.parts)
    return _Shown(
        summary,
        sentences(*file_summary.findings(summary)),
        file_summary.summary_grid(summary, split=split),
        file_summary.summary_figure(summary, split=split),
    )
