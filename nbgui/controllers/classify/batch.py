"""The controller of classifying many rows."""

import csv
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path

from PySide6.QtCore import QObject

from nbgui.controllers.classify.answering import AnsweringController
from nbgui.controllers.classify.checking import CheckController
from nbgui.controllers.classify.class_summary import file_series
from nbgui.controllers.classify.reading import BatchReader
from nbgui.controllers.classify.rows import finished_rows, place_in
from nbgui.controllers.classify.summary import SummaryController, current_batch
from nbgui.controllers.joining import JoinController
from nbgui.controllers.operations.explaining import explain_into
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import DataChoices, Source, TableSource
from nbgui.core.contract.messages import Notice
from nbgui.core.data.table import Table
from nbgui.core.explain.reasons import has_reasons
from nbgui.core.io.open_for_model import read_cells_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.final_classes import ClassNames
from nbgui.core.model.listing import Listing
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.project.editing.places import FileKey, key_of, stacked_parts
from nbgui.core.project.editing.source_list import entry_for, opened_together
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.finishing import NO_CHANGES
from nbgui.models.model_names import name_changes
from nbgui.models.state import Batch, Lane, Page, State
from nbgui.presentation import names
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.classify.results_grid import ResultsGrid, predictions_grid, row_name
from nbgui.presentation.classify.shared_reasons import is_told_apart
from nbgui.presentation.data.data_tables import data_summary
from nbgui.presentation.data.source_tables import joined_columns_note
from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _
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
        self._new_names: ClassNames = {}
        """The latest renaming of classes. It is kept past the next training, which the ranked class must follow."""
        self._results: Part[tuple[Batch, ResultsGrid]] = Part(services.runner, self._show_results)
        self._reader = BatchReader(services)
        self._answering = AnsweringController(page.batch, services)
        self._checking = CheckController(page.batch, self._answering, services)
        SummaryController(page, services)
        tab, watch = page.batch, services.workspace.watch
        tab.open.clicked.connect(self._open)
        tab.files.chosen.connect(self._classify_files)
        tab.type.clicked.connect(self._type)
        tab.reading.clicked.connect(self._ask_reading)
        tab.join.clicked.connect(self._join)
        tab.export.clicked.connect(self._export)
        tab.notices.fix_chosen.connect(self._read_again)
        tab.rank.chosen.connect(self._rank)
        tab.top.entered.connect(lambda top: self._list(replace(self._listing, top=top)))
        tab.reasons.chosen.connect(lambda count: self._list(replace(self._listing, reasons=count)))
        tab.skips_known.clicked.connect(lambda skips: self._list(replace(self._listing, skips_known=skips)))
        tab.results.cell_chosen.connect(self._explain)
        tab.results.model.modelReset.connect(self._explain)
        # The table's own export would have translated headings and only the rows that are held.
        tab.results.export_requested.disconnect()
        tab.results.export_requested.connect(self._export)
        watch(lambda state: (state.dataset,), self._note_renaming)
        watch(lambda state: (state.dataset, state.model, state.batch), self._offer_files, Page.CLASSIFY)
        watch(lambda state: (state.batch, *state.parameters, Lane.BATCH in state.busy), self._show, Page.CLASSIFY)

    def classify(self, source: Source, choices: DataChoices | None = None) -> None:
        self._page.tabs.setCurrentWidget(self._tab)
        self._reader.classify(source, choices)
        self._show_new_rows()

    def _classify_files(self, files: tuple[FileKey, ...]) -> None:
        self._reader.classify_files(files)
        self._show_new_rows()

    def _show_new_rows(self) -> None:
        """End any checking of the earlier rows, and have the summary follow those that are being classified."""
        self._checking.leave()
        workspace = self._services.workspace
        workspace.summarise_as(replace(workspace.state.summary_options, file=None))

    def fill_in(self) -> None:
        """Have a model of the labels so far answer the other rows of the open table."""
        services = self._services

        def show() -> None:
            self._classify_files(())
            services.workspace.show_page(Page.CLASSIFY)
            self._page.tabs.setCurrentWidget(self._tab)

        def train() -> None:
            state = services.workspace.state
            if state.model_is_current and name_changes(state) is not None:
                show()
            else:
                services.model.train(stays=True, then=show)

        services.data.after_revising(train)

    def _offer_files(self, state: State) -> None:
        files, dataset = self._tab.files, state.dataset
        files.setVisible(name_changes(state) is not None)
        if dataset is not None:
            parts = stacked_parts(dataset.raw)
            each = [((key_of(part),), part.name or names.source_name(part.source)) for part in parts[::-1]]
            files.offer([*(each if len(each) > 1 else []), ((), _("The whole table"))])
            files.show_value(state.batch.files if state.batch and place_in(state, state.batch) else None)

    def _show(self, state: State) -> None:
        tab, batch = self._tab, current_batch(state)
        tab.export.allow("" if batch else _("Open, paste or type some rows first."))
        is_loose = batch is not None and batch.place is None
        tab.reading.setVisible(is_loose)
        note = joined_columns_note(state.model.whole.schema, state.model.whole.columns) if state.model else ""
        tab.join.setVisible(is_loose and bool(note))
        tab.join.setToolTip(as_tooltip(note))
        tab.summary.setText(f"{names.table_name(batch.dataset)} · {data_summary(batch.dataset)}" if batch else note)
        if batch is None:
            self._results.clear()
        else:
            rank, offered = self._listing.rank, (None, *batch.classified.answers.classes)
            if rank is not None and rank not in offered:
                rank = self._new_names.get(rank) or rank
            self._list(replace(self._listing, rank=rank) if rank in offered else Listing())

    def _note_renaming(self, state: State) -> None:
        if state.model is not None and (changes := name_changes(state)) and changes.classes:
            self._new_names = changes.classes

    def _rank(self, name: str | None) -> None:
        """Ranking starts a call list, which is short and gives reasons."""
        listing = self._listing
        if name is None:
            listing = replace(listing, top=None, skips_known=False)
        elif listing.rank is None:
            listing = replace(listing, top=_USUAL_TOP, reasons=listing.reasons or _USUAL_REASONS)
            # Where every outcome is on record, the likeliest rows are mostly those to which it has happened.
            answered = self._answering.answered
            is_on_record = answered is not None and answered.batch.place is not None and answered.final.by_person.all()
            listing = replace(listing, skips_known=bool(is_on_record))
        self._list(replace(listing, rank=name))

    def _list(self, listing: Listing) -> None:
        state = self._services.workspace.state
        tab, batch = self._tab, current_batch(state)
        if batch is None or state.model is None:
            return
        can_explain = has_reasons(batch.classified.classifier)
        allow(tab.reasons, "" if can_explain else sentence(Notice("no_reasons")))
        listing = self._listing = listing if can_explain else replace(listing, reasons=0)
        new_names = (name_changes(state) or NO_CHANGES).classes
        classes = batch.classified.answers.classes
        ranks = ((name, _("{name} first").format(name=new_names.get(name) or name)) for name in classes)
        tab.rank.offer([(None, _("File order")), *ranks])
        tab.rank.show_value(listing.rank)
        tab.top_box.setVisible(listing.top is not None)
        tab.top.show_value(listing.top or _USUAL_TOP)
        tab.reasons.show_value(listing.reasons)
        has_classes = batch.whole.schema.target in batch.classified.table.columns
        tab.skips_known.setVisible(listing.rank is not None and has_classes)
        tab.skips_known.setChecked(listing.skips_known)
        tab.probabilities.setVisible(listing.rank is None)  # a ranked list always has them

        def work(progress: Progress) -> tuple[Batch, ResultsGrid]:
            return batch, predictions_grid(batch.classified, listing, new_names, progress)

        label = _("Finding the reasons…") if listing.reasons else ""
        self._results.ask((batch.classified, listing), work, label=label)

    def _show_results(self, results: tuple[Batch, ResultsGrid] | None) -> None:
        tab = self._tab
        self._shown = results[0] if results else None
        tab.body.show_content(results is not None)
        if results is None:
            tab.results.show_grid(NO_GRID)
        self._answering.show(results)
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
        advice, headings = _("One case a line."), StringIO()
        if len(columns) > 1:
            advice = _("One case a line, under the headings, with commas between.")
            csv.writer(headings, lineterminator="\n").writerow(columns)
        text = self._services.dialogs.typed_lines(_("Type lines"), advice, typed or headings.getvalue())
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
        exports, batch = self._services.exports, current_batch(self._services.workspace.state)
        if batch is not None:
            top = self._listing.top
            what = _("finished") if top is None else _("top {count}").format(count=top)
            path = exports.ask_path(_("Export the results"), what, [CSV, EXCEL], batch.dataset.source.path)
            write = partial(self._services.data.after_revising, partial(self._write, path))
            self._services.model.when_refitted(write)

    def _write(self, path: Path | None) -> None:
        state, listing = self._services.workspace.state, self._listing
        if (batch := state.batch) is None or state.model is None:
            return
        # A ranked list, or one with reasons, is about the picked tag.
        model = state.model.whole if listing == Listing() else state.model.whole.narrowed()
        options, series = state.summary_options, file_series(state)
        layout = AnswerLayout(
            listing,
            options.split_by if options.split_by in batch.dataset.table.columns else None,
            total_of=options.total_of,
            earlier=series.pick(None)[1] if series and model is state.model.whole else None,
            tells_apart=is_told_apart(listing),
            given_in=model.schema.target,
            hides_given=model.schema.target not in batch.dataset.table.columns,
            has_probabilities=self._tab.probabilities.isChecked() or listing.rank is not None,
            new_names=(name_changes(state) or NO_CHANGES).classes,
            sure_rule=SureRule.of(state.model.whole, state.right_at_least),
        )

        def work(path: Path, progress: Progress) -> list[Notice]:
            return export_answers(model, finished_rows(state, batch), layout, path, progress).notices

        self._services.exports.write(path, work)
