"""Saves the report. It is one job, which hands each chart to the GUI thread to draw."""

from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QFont, QGuiApplication

from nbgui.controllers.classify.class_summary import file_series
from nbgui.controllers.explore.jobs import scope_in
from nbgui.controllers.operations.testing import evaluation_notices, run_test
from nbgui.controllers.services import Services
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.report_sections import DEFAULT_SECTIONS, Section
from nbgui.core.explore.scope import whole_scope
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Batch, State
from nbgui.presentation.explore.scopes import filter_sentence
from nbgui.presentation.figures import Figure
from nbgui.presentation.language import _
from nbgui.presentation.names import table_name
from nbgui.presentation.report.appendix import SECTION_NAMES
from nbgui.presentation.report.content import data_report, model_report
from nbgui.presentation.report.findings import ClassifiedFile, Findings
from nbgui.presentation.report.layout import Report
from nbgui.views.charts.chart_view import picture
from nbgui.views.dialogs import HTML, PDF, WORD
from nbgui.views.report_file import write_report

_SECONDS_BETWEEN_CHECKS, _PAUSE_SECONDS = 0.05, 0.02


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
        self._chosen: frozenset[str] = DEFAULT_SECTIONS

    def save(self) -> None:
        exports, state = self._services.exports, self._services.workspace.state
        if state.model is None and state.dataset is None:
            return
        if (sections := self._ask_sections(state)) is not None:
            path = exports.ask_path(_("Save a report"), _("report"), [WORD, PDF, HTML])
            work = partial(_write, state, sections, QGuiApplication.font())
            exports.write(path, work, shown_early=partial(self._serve, state))

    def _ask_sections(self, state: State) -> frozenset[str] | None:
        """Offer the sections that have something to say, and remember which were ticked."""
        offered = _offered(state)
        advice = _("The report gives the findings on one or two pages. Tick what else it should hold.")
        chosen = self._services.dialogs.ticked(_("Save a report"), advice, offered, self._chosen.intersection(offered))
        if chosen is not None:
            self._chosen = self._chosen.difference(offered) | chosen
        return chosen

    def _serve(self, asked_in: State, request: _Drawing | Evaluation) -> None:
        """Draws a chart for the job, or keeps the validation that it had to run."""
        if isinstance(request, _Drawing):
            _draw(request)
        elif asked_in.test is not None:
            self._services.workspace.accept_evaluation(request, asked_in.test)


def _offered(state: State) -> dict[str, str]:
    has_model = state.model is not None
    has_rows = state.dataset is not None and (state.model is None or state.model.data == state.data)
    applies = {
        Section.TEST: has_model,
        Section.CUT_OFF: state.test is not None,
        Section.MODEL: has_model,
        Section.FILE: has_model,
        Section.SETTINGS: has_model,
    }
    examples = {str(Section.EXAMPLES): _("Examples from your own rows, with personal details masked")}
    appendix = {
        str(section): _("Appendix: {title}").format(title=_(name))
        for section, name in SECTION_NAMES.items()
        if applies.get(section, has_rows)
    }
    return examples | appendix if has_model else appendix


def _draw(drawing: _Drawing) -> None:
    """On the GUI thread. A failure goes back to the job, which would otherwise wait for ever."""
    try:
        drawing.png.set_result(picture(drawing.figure, drawing.width, drawing.height))
    except Exception as error:
        drawing.png.set_exception(error)


def _write(state: State, sections: frozenset[str], font: QFont, path: Path, progress: Progress) -> None:
    report = _content(state, sections, progress.part(0, 0.6))
    write_report(report, path, partial(_have_drawn, progress), font, progress.part(0.6, 1))


def _have_drawn(progress: Progress, figure: Figure, width: int, height: int) -> bytes:
    """Ask the GUI thread for a chart, after a pause in which its event loop turns."""
    progress.cancel.wait(_PAUSE_SECONDS)
    progress.on_partial(drawing := _Drawing(figure, width, height))
    while wait([drawing.png], _SECONDS_BETWEEN_CHECKS).not_done:
        progress.check()
    return drawing.png.result()


def _content(state: State, sections: frozenset[str], progress: Progress) -> Report:
    """Report on the model or, before any training, on the data."""
    if state.model is None and (scope := scope_in(state)) is not None:
        filtering = filter_sentence(state.row_filter.search, state.row_filter.column)
        return data_report(
            _source_name(state), scope, filtering, state.notices, state.summary_columns, sections, progress
        )
    return model_report(_findings(state, progress.part(0, 0.6)), sections, progress.part(0.6, 1))


def _source_name(state: State) -> str:
    if state.dataset is not None and state.data_path:
        return table_name(state.dataset)
    return Path(state.model_path or "").name


def _findings(state: State, progress: Progress) -> Findings:
    model, test = state.model, state.test
    assert model is not None
    evaluation, notices = _evaluation(state, progress.part(0, 0.8))
    record = model.reported_summary(test, evaluation.record if evaluation else None)
    if evaluation is not None and test is not None:
        notices = evaluation_notices(model, test, evaluation)
    classifier = model.classifier if record is None else model.classifier.with_summary(record)
    scope = None
    if model.data == state.data and (dataset := state.modelled_dataset) is not None:
        tokenizing = classifier.settings.effective_tokenizing
        scope = whole_scope(dataset, tokenizing, weights_are_repeats=state.validation.weights_are_repeats)
    return Findings(
        source=_source_name(state),
        model=model.whole,
        record=record,
        evaluation=evaluation,
        scope=scope,
        file=None if state.batch is None else _classified_file(classifier, state.batch, progress.part(0.8, 1)),
        series=file_series(state),
        summary_options=state.summary_options,
        summary_columns=state.summary_columns,
        is_current=state.model_is_current or state.has_answers_to_learn,
        has_added_rows=model.is_extended,
        leaderboard=model.leaderboard,
        model_notices=model.notices,
        data_notices=state.notices if scope else (),
        evaluation_notices=notices,
        right_at_least=state.right_at_least,
    )


def _classified_file(classifier: Classifier, batch: Batch, progress: Progress) -> ClassifiedFile | None:
    """The file is classified again if the model has changed since. None if it no longer fits the model."""
    dataset, old = batch.dataset, batch.classified.classifier
    if (old.schema, old.columns) != (classifier.schema, classifier.columns):
        needed = classifier.schema.inputs_of(classifier.columns)
        try:
            dataset = open_for_model(
                dataset.source, classifier.schema, dataset.choices.reading, progress.quiet(), needed=needed
            )
        except Refusal:
            return None
    is_current = old.statistics is classifier.statistics and old.settings == classifier.settings
    return ClassifiedFile.of(classifier, dataset, progress, batch.classified if is_current else None)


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
