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
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.explore.scope import whole_scope
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.files import write_bytes
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.classify import summarise
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Batch, State
from nbgui.presentation.explore.scopes import filter_sentence
from nbgui.presentation.figures import Figure
from nbgui.presentation.language import _
from nbgui.presentation.names import table_name
from nbgui.presentation.report.content import (
    data_report_blocks,
    data_report_title,
    report_blocks,
    report_title,
)
from nbgui.presentation.report.findings import SECTIONS, Findings, Section
from nbgui.presentation.report.layout import NEW_PAGE, Block, Charts, as_html
from nbgui.views.charts.chart_view import picture
from nbgui.views.dialogs import HTML, PDF
from nbgui.views.pdf import as_pdf

_ENDINGS = (".html", ".htm", ".pdf")
_IN_A_REPORT = {"searched_on_these_rows": Notice("searched_in_report")}  # it has no pages to point to
# A report gives one accuracy.
_SECOND_ACCURACIES = (
    "search_compared",
    "search_compared_ranking",
    "search_kept_earlier",
    "search_kept_ranking",
    "search_gained",
    "search_no_gain",
)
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
        self._left_out: frozenset[str] = frozenset()

    def save(self) -> None:
        exports, state = self._services.exports, self._services.workspace.state
        sections = frozenset[str]() if state.model is None else self._ask_sections(state)
        if sections is not None and (state.model is not None or state.dataset is not None):
            path = exports.ask_path(_("Save a report"), _("report"), [PDF, HTML])
            work = partial(_write, state, sections, QGuiApplication.font())
            exports.write(path, work, shown_early=partial(self._serve, state))

    def _ask_sections(self, state: State) -> frozenset[str] | None:
        """Offer the sections that have something to say, and remember those that were unticked."""
        applies = {Section.FILE: state.batch, Section.SEGMENTS: state.dataset, Section.CUT_OFF: state.test}
        offered = {str(key): _(name) for key, name in SECTIONS.items() if applies.get(key, True)}
        advice = _("The first page gives the findings in plain sentences. Choose the details that follow it.")
        chosen = self._services.dialogs.ticked(_("Save a report"), advice, offered, frozenset(offered) - self._left_out)
        if chosen is not None:
            self._left_out = self._left_out.union(offered) - chosen
        return chosen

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


def _write(state: State, sections: frozenset[str], font: QFont, path: Path, progress: Progress) -> None:
    title, blocks = _content(state, sections, progress.part(0, 0.6))
    pictures = _pictures(blocks, progress.part(0.6, 0.8))
    html = partial(as_html, title, png_of=lambda figure: pictures[id(figure)])
    if path.suffix.lower() == ".pdf":
        pieces = [None if block is NEW_PAGE else html([block], in_browser=False) for block in blocks]
        content = as_pdf(title, pieces, font, progress.part(0.8, 1))
    else:
        content = html(blocks, in_browser=True).encode()
    progress.check()
    write_bytes(path, content, _ENDINGS)


def _content(state: State, sections: frozenset[str], progress: Progress) -> tuple[str, list[Block]]:
    """Return the title and the blocks of the model's report or, before any training, of the data's."""
    if state.model is None and (scope := scope_in(state)) is not None:
        source = Path(state.data_path or "").name
        filtering = filter_sentence(state.row_filter.search, state.row_filter.column)
        return data_report_title(source), data_report_blocks(source, scope, filtering, state.notices, progress)
    findings = _findings(state, progress.part(0, 0.7))
    return report_title(findings.classifier), report_blocks(findings, sections, progress.part(0.7, 1))


def _findings(state: State, progress: Progress) -> Findings:
    model, test = state.model, state.test
    assert model is not None
    evaluation, notices = _evaluation(state, progress.part(0, 0.8))
    dataset = state.modelled_dataset if model.data == state.data else None
    record = model.reported_summary(test, evaluation.record if evaluation else None)
    if evaluation is not None and test is not None:
        notices = [_IN_A_REPORT.get(notice.code, notice) for notice in evaluation_notices(model, test, evaluation)]
    classifier = model.classifier if record is None else model.classifier.with_summary(record)
    return Findings(
        source=Path(state.data_path or state.model_path or "").name,
        classifier=model.classifier,
        is_current=state.model_is_current,
        model_notices=[notice for notice in model.notices if notice.code not in _SECOND_ACCURACIES],
        leaderboard=model.leaderboard,
        record=record,
        dataset=dataset,
        has_added_rows=model.is_extended,
        data_notices=state.notices,
        evaluation=evaluation,
        evaluation_notices=notices,
        scope=None
        if dataset is None
        else whole_scope(
            dataset, classifier.settings.effective_tokenizing, weights_are_repeats=state.validation.weights_are_repeats
        ),
        file=None if state.batch is None else _file_summary(classifier, state.batch, progress.part(0.8, 1)),
        file_name=""
        if state.batch is None
        else table_name(state.batch.dataset.source, state.batch.dataset.choices.reading),
    )


def _file_summary(classifier: Classifier, batch: Batch, progress: Progress) -> FileSummary | None:
    """The file is classified again if the model has changed since. None if it no longer fits the model."""
    dataset, classified = batch.dataset, batch.classified
    old = classified.classifier
    if (old.schema, old.columns) != (classifier.schema, classifier.columns):
        needed = classifier.schema.inputs_of(classifier.columns)
        try:
            dataset = open_for_model(
                dataset.source, classifier.schema, dataset.choices.reading, progress.quiet(), needed=needed
            )
        except Refusal:
            return None
    if old.statistics is not classifier.statistics or old.settings != classifier.settings:
        classified = classify_table(Model((classifier,)), dataset.table, progress.quiet())
    split_by = batch.split_by if batch.split_by in dataset.table.columns else None
    return summarise(classifier, dataset, classified, split_by, progress)


def _evaluation(state: State, progress: Progress) -> tuple[Evaluation | None, list[Notice]]:
    """A test that is refused does not stop the report, which says why there is none."""
    if state.test is None:
        return None, []
    if state.evaluation is not None and state.evaluation_is_current:
        return state.evaluation.decided(state.settings.decision, progress), []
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
