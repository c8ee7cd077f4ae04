"""Saves the report. It is one job, which hands each chart to the GUI thread to draw."""

from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QFont, QGuiApplication

from nbgui.controllers.explore.jobs import scope_in
from nbgui.controllers.operations.testing import evaluation_notices, run_test
from nbgui.controllers.services import Services
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.files import write_bytes
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import State
from nbgui.presentation.explore.scopes import filter_sentence
from nbgui.presentation.figures import Figure
from nbgui.presentation.language import _
from nbgui.presentation.report.content import (
    Findings,
    data_report_blocks,
    data_report_title,
    report_blocks,
    report_title,
)
from nbgui.presentation.report.layout import Block, Charts, as_html
from nbgui.views.charts.chart_view import picture
from nbgui.views.dialogs import HTML, PDF
from nbgui.views.pdf import as_pdf

_ENDINGS = (".html", ".htm", ".pdf")
_IN_A_REPORT = {"searched_on_these_rows": Notice("searched_in_report")}  # it has no pages to point to
_SECONDS_BETWEEN_CHECKS, _PAUSE_SECONDS = 0.05, 0.02
_CHART_ZOOM = 1.15  # drawn larger than they are shown, so that their text is no larger than the tables'


@dataclass(frozen=True)
class _Drawing:
    figure: Figure
    width: int
    height: int
    png: Future[bytes] = field(default_factory=Future)


class ReportController(QObject):
    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self._services = services

    def save(self) -> None:
        exports = self._services.exports
        path = exports.ask_path(_("Save a report"), _("report"), [PDF, HTML])
        state = self._services.workspace.state
        if state.model is not None or state.dataset is not None:
            exports.write(path, partial(_write, state, QGuiApplication.font()), shown_early=partial(self._serve, state))

    def _serve(self, asked_in: State, request: _Drawing | Evaluation) -> None:
        """Draws a chart for the job, or keeps the validation that it had to run."""
        if isinstance(request, _Drawing):
            _draw(request)
        elif asked_in.test is not None:
            self._services.workspace.accept_evaluation(request, asked_in.test)


def _draw(drawing: _Drawing) -> None:
    """On the GUI thread. A failure goes back to the job, which would otherwise wait for ever."""
    try:
        drawing.png.set_result(picture(drawing.figure, drawing.width, drawing.height))
    except Exception as error:
        drawing.png.set_exception(error)


def _write(state: State, font: QFont, path: Path, progress: Progress) -> None:
    title, blocks = _content(state, progress.part(0, 0.6))
    pictures = _pictures(blocks, progress.part(0.6, 0.8))
    html = partial(as_html, title, png_of=lambda figure: pictures[id(figure)])
    if path.suffix.lower() == ".pdf":
        content = as_pdf(title, [html([block], in_browser=False) for block in blocks], font, progress.part(0.8, 1))
    else:
        content = html(blocks, in_browser=True).encode()
    progress.check()
    write_bytes(path, content, _ENDINGS)


def _content(state: State, progress: Progress) -> tuple[str, list[Block]]:
    """Return the title and the blocks of the model's report or, before any training, of the data's."""
    if state.model is None and (scope := scope_in(state)) is not None:
        source = Path(state.data_path or "").name
        filtering = filter_sentence(state.row_filter.search, state.row_filter.column)
        return data_report_title(source), data_report_blocks(source, scope, filtering, state.notices, progress)
    findings = _findings(state, progress.part(0, 0.7))
    return report_title(findings.classifier), report_blocks(findings, progress.part(0.7, 1))


def _findings(state: State, progress: Progress) -> Findings:
    model, test = state.model, state.test
    assert model is not None
    evaluation, notices = _evaluation(state, progress)
    dataset = state.dataset if model.data == state.data else None
    record = model.reported_summary(test, evaluation.results.record if evaluation else None)
    if evaluation is not None and test is not None:
        notices = [_IN_A_REPORT.get(notice.code, notice) for notice in evaluation_notices(model, test, evaluation)]
    return Findings(
        source=Path(state.data_path or state.model_path or "").name,
        classifier=model.classifier,
        is_current=state.model_is_current,
        model_notices=model.notices,
        leaderboard=model.leaderboard,
        record=record,
        dataset=dataset,
        has_added_rows=model.is_extended,
        data_notices=state.notices,
        evaluation=evaluation,
        evaluation_notices=notices,
    )


def _evaluation(state: State, progress: Progress) -> tuple[Evaluation | None, list[Notice]]:
    """A test that is refused does not stop the report, which says why there is none."""
    if state.test is None:
        return None, []
    if state.evaluation is not None and state.evaluation_is_current:
        return state.evaluation.decided(state.settings.decision), []
    try:
        evaluation = run_test(state, progress)
    except Refusal as refusal:
        return None, [refusal.notice]
    progress.on_partial(evaluation)
    return evaluation, []


def _pictures(blocks: list[Block], progress: Progress) -> dict[int, bytes]:
    """By the identity of the figure. One is asked for at a time, after a pause in which the event loop turns."""
    drawings = [
        _Drawing(figure, round(part.width * _CHART_ZOOM), round(part.height * _CHART_ZOOM))
        for block in blocks
        for part in block
        if isinstance(part, Charts)
        for figure in part.figures
    ]
    for drawing in progress.each(drawings):
        progress.cancel.wait(_PAUSE_SECONDS)
        progress.on_partial(drawing)
        while wait([drawing.png], _SECONDS_BETWEEN_CHECKS).not_done:
            progress.check()
    return {id(drawing.figure): drawing.png.result() for drawing in drawings}
