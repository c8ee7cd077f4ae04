"""The controller of classifying many rows."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from nbgui.controllers.classify.summary import SummaryController, current_batch
from nbgui.controllers.joining import JoinController
from nbgui.controllers.operations.explaining import explain_into
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import DataChoices, Source, TableSource
from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.explain.reasons import has_reasons
from nbgui.core.io.open_for_model import open_for_model, read_cells_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import classify_table
from nbgui.core.project.editing.source_list import entry_for, opened_together
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Batch, Lane, Page, Problem, State
from nbgui.presentation import names
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.classify.results_grid import predictions_grid, row_name
from nbgui.presentation.data.data_tables import data_summary
from nbgui.presentation.data.source_tables import joined_columns_note
from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.presentation.tags import with_all_tags
from nbgui.presentation.wording import sentence
from nbgui.views.dialogs import CSV, EXCEL, TABLES
from nbgui.views.pages.classify.page import ClassifyPage
from nbgui.views.widgets.basics import allow

_USUAL_TOP = 500
_USUAL_REASONS = 3


class BatchController(QObject):
    def __init__(self, page: ClassifyPage, services: Services, joining: JoinController) -> None:
        super().__init__(page)
        self._page, self._tab, self._services = page, page.batch, services
        self._joining = joining
        self._shown: Batch | None = None
        self._listing = Listing()
        self._results: Part[tuple[Batch, Grid]] = Part(services.runner, self._show_results)
        SummaryController(page, services)
        tab, watch = page.batch, services.workspace.watch
        tab.open.clicked.connect(self._open)
        tab.type.clicked.connect(self._type)
        tab.reading.clicked.connect(self._ask_reading)
        tab.join.clicked.connect(self._join)
        tab.export.clicked.connect(self._export)
        tab.notices.fix_chosen.connect(self._read_again)
        tab.rank.chosen.connect(self._rank)
        tab.top.entered.connect(lambda top: self._list(replace(self._listing, top=top)))
        tab.reasons.chosen.connect(lambda count: self._list(replace(self._listing, reasons=count)))
        tab.results.cell_chosen.connect(self._explain)
        tab.results.model.modelReset.connect(self._explain)
        # The table's own export would have translated headings and only the rows that are held.
        tab.results.export_requested.disconnect()
        tab.results.export_requested.connect(self._export)
        watch(lambda state: state.parameters, self._follow_model, Page.CLASSIFY)
        watch(lambda state: (state.batch, *state.parameters, Lane.BATCH in state.busy), self._show, Page.CLASSIFY)

    def classify(self, source: Source, choices: DataChoices | None = None, opened: Dataset | None = None) -> None:
        workspace, choices = self._services.workspace, choices or DataChoices()
        if (model := workspace.state.model) is None:
            return
        whole = model.whole

        def work(progress: Progress) -> Batch:
            reading, needed = choices.reading, whole.columns
            dataset = opened or open_for_model(source, whole.schema, reading, progress.part(0, 0.7), needed=needed)
            return Batch(dataset, classify_table(whole.narrowed(), dataset.table, progress.part(0.7, 1)), model.id)

        def done(batch: Batch) -> None:
            before = workspace.state.batch
            split_by = before.split_by if before and before.split_by in batch.dataset.table.columns else None
            workspace.accept_batch(replace(batch, split_by=split_by))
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
            or current_batch(state)
            or self._services.runner.is_running(Lane.BATCH)
        ):
            return
        dataset, old, new = state.batch.dataset, state.batch.classified.classifier, state.classifier
        same_reading = (old.schema, old.columns) == (new.schema, new.columns)
        self.classify(dataset.source, dataset.choices, dataset if same_reading else None)

    def _show(self, state: State) -> None:
        tab, batch = self._tab, current_batch(state)
        tab.export.allow("" if batch else _("Open, paste or type some rows first."))
        tab.reading.setVisible(batch is not None)
        note = joined_columns_note(state.model.whole.schema, state.model.whole.columns) if state.model else ""
        tab.join.setVisible(batch is not None and bool(note))
        tab.join.setToolTip(as_tooltip(note))
        tab.summary.setText(
            f"{names.table_name(batch.dataset.source, batch.dataset.choices.reading)} · {data_summary(batch.dataset)}"
            if batch
            else note
        )
        if batch is None:
            self._results.clear()
        else:
            is_kept = self._listing.rank in (None, *batch.classified.answers.classes)
            self._list(self._listing if is_kept else Listing())

    def _rank(self, name: str | None) -> None:
        """Ranking starts a call list, which is short and gives reasons."""
        listing = self._listing
        if name is None:
            listing = replace(listing, top=None)
        elif listing.rank is None:
            listing = replace(listing, top=_USUAL_TOP, reasons=listing.reasons or _USUAL_REASONS)
        self._list(replace(listing, rank=name))

    def _list(self, listing: Listing) -> None:
        state = self._services.workspace.state
        tab, batch = self._tab, current_batch(state)
        if batch is None or state.model is None:
            return
        can_explain = has_reasons(batch.classified.classifier)
        allow(tab.reasons, "" if can_explain else sentence(Notice("no_reasons")))
        listing = self._listing = listing if can_explain else replace(listing, reasons=0)
        tab.rank.offer([(None, _("File order")), *((name, name) for name in batch.classified.answers.classes)])
        tab.rank.show_value(listing.rank)
        tab.top_box.setVisible(listing.top is not None)
        tab.top.show_value(listing.top or _USUAL_TOP)
        tab.reasons.show_value(listing.reasons)
        model = state.model.whole

        def work(progress: Progress) -> Grid:
            grid = predictions_grid(batch.classified, listing, progress)
            return with_all_tags(grid, model, batch.dataset.table, progress.quiet()) if model.tags else grid

        label = _("Finding the reasons…") if listing.reasons else ""
        self._results.ask((batch.classified, listing), lambda progress: (batch, work(progress)), label=label)

    def _show_results(self, results: tuple[Batch, Grid] | None) -> None:
        tab = self._tab
        self._shown, grid = results or (None, NO_GRID)
        tab.body.show_content(results is not None)
        tab.results.show_grid(grid)
        if len(tab.results.model.rows):
            tab.results.select(int(tab.results.model.rows[0]))
        self._explain()

    def _explain(self) -> None:
        row, classifier = self._tab.results.current_row, self._services.workspace.state.classifier
        if self._shown is None or row is None or classifier is None:
            self._tab.explained.setText("")
            explain_into(self._tab.verdict, self._services.runner, None)
            return
        classified = self._shown.classified
        self._tab.explained.setText(row_name(classified.table, row))
        self._tab.verdict.show_verdict(None)

        def find(_progress: Progress) -> tuple[Classifier, Table]:
            return classified.classifier, classified.table.take(slice(row, row + 1))

        explain_into(self._tab.verdict, self._services.runner, find, classifier.record)

    def _open(self) -> None:
        if paths := self._services.dialogs.files_to_open(_("The file to classify"), TABLES):
            source, reading = opened_together([Source(str(path.absolute())) for path in paths])
            self.classify(source, DataChoices(reading))

    def _join(self) -> None:
        model = self._services.workspace.state.model
        path = self._services.dialogs.file_to_open(_("The file whose columns to join"), TABLES)
        if self._shown is None or model is None or path is None:
            return
        source, reading, whole = self._shown.dataset.source, self._shown.dataset.choices.reading, model.whole

        def apply(entry: TableSource) -> None:
            self.classify(source, DataChoices(reading.with_sources([*reading.listed, entry])))

        read = partial(read_cells_for_model, source, whole.schema, reading, needed=whole.columns)
        self._joining.ask(read, source, entry_for(Source(str(path.absolute())), source), apply)

    def _type(self) -> None:
        state = self._services.workspace.state
        if state.classifier is None:
            return
        columns = state.classifier.schema.inputs_of(state.classifier.columns)
        typed = state.batch and state.batch.dataset.source.text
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
            before = dataset.choices.reading
            if reading := self._services.dialogs.reading(before.listed[0].reading, dataset.layout, dataset.sheets):
                self._read_again(DataChoices(before.with_source_read_as(0, reading)))

    def _read_again(self, choices: DataChoices) -> None:
        if self._shown is not None:
            self.classify(self._shown.dataset.source, choices)

    def _export(self) -> None:
        state, exports, listing = self._services.workspace.state, self._services.exports, self._listing
        batch = current_batch(state)
        if batch is None or state.model is None:
            return
        # A ranked list, or one with reasons, is about the picked tag.
        model = state.model.whole if listing == Listing() else state.model.whole.narrowed()

        def work(path: Path, progress: Progress) -> list[Notice]:
            return export_answers(model, batch.dataset, AnswerLayout(listing, batch.split_by), path, progress).notices

        exports.write(
            exports.ask_path(_("Export the results"), _("predictions"), [CSV, EXCEL], batch.dataset.source.path), work
        )
