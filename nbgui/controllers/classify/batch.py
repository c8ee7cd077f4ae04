"""The controller of classifying many rows."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.operations.explaining import explain_into
from nbgui.controllers.services import Services
from nbgui.core.choices import DataChoices, Source
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.messages import Notice
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Batch, Lane, Page, Problem, State
from nbgui.presentation import names
from nbgui.presentation.data.data_tables import data_summary
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.presentation.predictions import export_predictions, predictions_grid
from nbgui.views.dialogs import CSV, EXCEL, TABLES
from nbgui.views.pages.classify import ClassifyPage


class BatchController(QObject):
    def __init__(self, page: ClassifyPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._tab, self._services = page, page.batch, services
        self._shown: Batch | None = None
        tab, watch = page.batch, services.workspace.watch
        tab.open.clicked.connect(self._open)
        tab.type.clicked.connect(self._type)
        tab.reading.clicked.connect(self._ask_reading)
        tab.export.clicked.connect(self._export)
        tab.notices.fix_chosen.connect(self._read_again)
        tab.results.cell_chosen.connect(self._explain)
        # The table's own export would have translated headings and only the rows that are held.
        tab.results.export_requested.disconnect()
        tab.results.export_requested.connect(self._export)
        watch(lambda state: state.parameters, self._follow_model, Page.CLASSIFY)
        watch(lambda state: (state.batch, *state.parameters, Lane.BATCH in state.busy), self._show, Page.CLASSIFY)

    def classify(self, source: Source, choices: DataChoices | None = None, opened: Dataset | None = None) -> None:
        workspace, choices = self._services.workspace, choices or DataChoices()
        if (model := workspace.state.model) is None:
            return
        classifier = model.classifier

        def work(progress: Progress) -> Batch:
            reading, needed = choices.reading, classifier.columns
            dataset = opened or open_for_model(source, classifier.schema, reading, progress.part(0, 0.7), needed=needed)
            return Batch(dataset, classify_table(classifier, dataset.table, progress.part(0.7, 1)), model.id)

        def done(batch: Batch) -> None:
            workspace.accept_batch(batch)
            self._follow_model(workspace.state)

        def refused(notice: Notice) -> None:
            workspace.show_problem(Problem(notice, partial(self.classify, source), choices, source))

        if opened is None:
            self._page.tabs.setCurrentWidget(self._tab)
        self._services.runner.start(Lane.BATCH, work, done, label=_("Classifying…"), refused=refused)

    def _follow_model(self, state: State) -> None:
        """The rows are classified again by a new model, and read again if it reads its columns differently."""
        if (
            state.batch is None
            or state.classifier is None
            or _is_current(state)
            or self._services.runner.is_running(Lane.BATCH)
        ):
            return
        dataset, old, new = state.batch.dataset, state.batch.classified.classifier, state.classifier
        same_reading = (old.schema, old.columns) == (new.schema, new.columns)
        self.classify(dataset.source, dataset.choices, dataset if same_reading else None)

    def _show(self, state: State) -> None:
        tab, batch, runner = self._tab, state.batch if _is_current(state) else None, self._services.runner
        tab.export.allow("" if batch else _("Open, paste or type some rows first."))
        tab.reading.setVisible(batch is not None)
        tab.summary.setText(
            f"{names.source_name(batch.dataset.source)} · {data_summary(batch.dataset)}" if batch else ""
        )
        if batch is None:
            self._shown = None
            runner.cancel("results")
            tab.body.show_content(False)
            tab.results.show_grid(NO_GRID)
        elif batch is not self._shown:
            runner.start(
                "results", lambda _progress: predictions_grid(batch.classified), partial(self._show_results, batch)
            )

    def _show_results(self, batch: Batch, grid: Grid) -> None:
        tab, self._shown = self._tab, batch
        tab.body.show_content(True)
        tab.notices.show_notices(batch.dataset.notices)
        tab.results.show_grid(grid)
        if len(tab.results.model.rows):
            tab.results.select(int(tab.results.model.rows[0]))
        self._explain()

    def _explain(self) -> None:
        row, classifier = self._tab.results.current_row, self._services.workspace.state.classifier
        if self._shown is None or row is None or classifier is None:
            explain_into(self._tab.verdict, self._services.runner, None)
            return
        classified = self._shown.classified

        def find(_progress: Progress) -> tuple[Classifier, Table]:
            return classified.classifier, classified.table.take(slice(row, row + 1))

        explain_into(self._tab.verdict, self._services.runner, find, classifier.record)

    def _open(self) -> None:
        if path := self._services.dialogs.file_to_open(_("The file to classify"), TABLES):
            self.classify(Source(str(path)))

    def _type(self) -> None:
        state = self._services.workspace.state
        if state.classifier is None:
            return
        columns, typed = state.classifier.columns, state.batch and state.batch.dataset.source.text
        advice = (
            _("One case a line.")
            if len(columns) == 1
            else _("One case a line, under the headings, with commas between.")
        )
        headings = ",".join('"' + name.replace('"', '""') + '"' if {",", '"'} & set(name) else name for name in columns)
        text = self._services.dialogs.typed_lines(
            _("Type lines"), advice, typed or (headings + "\n") * (len(columns) > 1)
        )
        if text and text.strip():
            self.classify(Source(text=text))

    def _ask_reading(self) -> None:
        if self._shown is not None:
            dataset = self._shown.dataset
            if reading := self._services.dialogs.reading(dataset.choices.reading, dataset.layout, dataset.sheets):
                self._read_again(DataChoices(reading))

    def _read_again(self, choices: DataChoices) -> None:
        if self._shown is not None:
            self.classify(self._shown.dataset.source, choices)

    def _export(self) -> None:
        if (batch := self._shown) is not None:
            exports = self._services.exports
            path = exports.ask_path(_("Export the results"), _("predictions"), [CSV, EXCEL], batch.dataset.source.path)
            exports.write(path, partial(export_predictions, batch.classified.classifier, batch.dataset))


def _is_current(state: State) -> bool:
    batch = state.batch
    return batch is not None and (batch.model_id, batch.classified.classifier.settings) == state.parameters
