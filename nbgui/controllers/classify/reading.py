"""Classifies a file or some rows of the open table, and classifies them again when the model or the table changes."""

from dataclasses import replace
from functools import partial

from nbgui.controllers.classify.rows import place_in
from nbgui.controllers.classify.summary import current_batch
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.contract.messages import Notice
from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Dataset
from nbgui.core.io.open_for_model import open_for_model, read_cells_for_model
from nbgui.core.model.prediction import classify_table
from nbgui.core.project.editing.held_answers import answers_held_for
from nbgui.core.project.editing.places import FileKey, file_with_same_rows, last_answered_file, place_of, rows_in
from nbgui.core.runtime.progress import Progress
from nbgui.models.model_names import name_changes
from nbgui.models.state import Batch, Lane, Page, Problem, State, TrainedModel
from nbgui.presentation.language import _


class BatchReader:
    def __init__(self, services: Services) -> None:
        self._workspace, self._runner = services.workspace, services.runner
        self._workspace.watch(lambda state: (state.dataset, *state.parameters), self._follow, Page.CLASSIFY)
        # The report reads the batch from any page, and other cells leave it without its answers.
        self._workspace.watch(lambda state: (state.dataset and state.dataset.raw,), self._follow_cells)

    def classify(
        self, source: Source, choices: DataChoices | None = None, files: tuple[FileKey, ...] | None = None
    ) -> None:
        """Classify a source. If the open table has its rows, their answers are shown and given there."""
        state, choices = self._workspace.state, choices or DataChoices()
        if (model := state.model) is None:
            return
        whole, dataset, changes = model.whole, state.dataset, name_changes(state)

        def work(progress: Progress) -> Batch:
            reading, needed = choices.reading, whole.columns
            cells = read_cells_for_model(source, whole.schema, reading, progress.part(0, 0.5), needed=needed)
            rows = open_for_model(source, whole.schema, reading, progress.part(0.5, 0.7), needed=needed, cells=cells)
            batch = replace(_classified(model, rows, progress.part(0.7, 1)), parts=cells.parts, files=files)
            if dataset is None or changes is None:
                return replace(batch, given=answers_held_for(rows.table, state.held_answers))
            place = file_with_same_rows(dataset, rows, list(rows.table.columns), changes)
            return batch if place is None else replace(batch, files=place.files, place=place)

        def refused(notice: Notice) -> None:
            self._workspace.show_problem(Problem(notice, partial(self.classify, source), choices, source))

        self._runner.start(Lane.BATCH, work, self._accept, label=_("Classifying…"), refused=refused)

    def classify_files(self, files: tuple[FileKey, ...]) -> None:
        """Classify files of the open table or, with none, all of it."""
        state = self._workspace.state
        model, dataset, changes, before = state.model, state.dataset, name_changes(state), state.batch
        if model is None or dataset is None or changes is None or (place := place_of(dataset, files)) is None:
            return

        def work(progress: Progress) -> Batch:
            rows = rows_in(dataset, place, model.whole, changes)
            if before is not None and files and before.files == files:  # Undo may lead back to what was opened
                rows = replace(rows, source=before.dataset.source, choices=before.dataset.choices)
            return replace(_classified(model, rows, progress), files=files, place=place, edits=_cell_edits(dataset))

        self._runner.start(Lane.BATCH, work, self._accept, label=_("Classifying…"))

    def _accept(self, batch: Batch) -> None:
        self._workspace.accept_batch(batch)
        self._follow(self._workspace.state)

    def _follow_cells(self, state: State) -> None:
        if state.batch is not None and state.batch.files is not None:
            self._follow(state)

    def _follow(self, state: State) -> None:
        batch, dataset = state.batch, state.dataset if name_changes(state) else None
        if state.model is None or self._runner.is_running(Lane.BATCH):
            return
        if batch is None:
            if dataset is not None and (files := last_answered_file(dataset)) is not None:
                self.classify_files(files)
        elif dataset is not None and batch.files is not None and place_of(dataset, batch.files):
            if not (current_batch(state) and place_in(state, batch) and batch.edits == _cell_edits(dataset)):
                self.classify_files(batch.files)
        elif batch.place is not None:
            self._leave_table(batch)
        elif not current_batch(state):
            self._classify_again(batch, state.model)

    def _leave_table(self, batch: Batch) -> None:
        self._workspace.change_batch(replace(batch, place=None) if batch.files else None)
        if batch.files:
            self.classify(batch.dataset.source, batch.dataset.choices, batch.files)

    def _classify_again(self, batch: Batch, model: TrainedModel) -> None:
        """The rows are read again only if the new model reads its columns differently."""
        old, new = batch.whole, model.whole
        if (old.schema, old.columns) != (new.schema, new.columns):
            self.classify(batch.dataset.source, batch.dataset.choices, batch.files)
            return

        def done(fresh: Batch) -> None:
            latest = self._workspace.state.batch or batch  # it may have been answered in meanwhile
            self._accept(replace(latest, classified=fresh.classified, model_id=model.id, all_tags=fresh.all_tags))

        self._runner.start(Lane.BATCH, partial(_classified, model, batch.dataset), done, label=_("Classifying…"))


def _classified(model: TrainedModel, rows: Dataset, progress: Progress) -> Batch:
    whole = model.whole
    batch = Batch(rows, classify_table(whole.narrowed(), rows.table, progress), model.id)
    if not whole.tags:
        return batch
    return replace(batch, all_tags=(whole, whole.classify(Cases(rows.table), progress.quiet())))


def _cell_edits(dataset: Dataset) -> DataChoices:
    """Keep the choices that change which rows a table has, or any of their cells but the class."""
    choices = dataset.choices
    cells = {name: edits for name, edits in choices.edited_cells.items() if name != dataset.schema.target}
    joins = [entry for entry in choices.reading.sources if entry.join]
    return DataChoices(
        reading=choices.reading if joins else ReadOptions(),
        excluded_rows=choices.excluded_rows,
        edited_cells=cells,
        added_rows=choices.added_rows,
        added_columns=tuple(column for column in choices.added_columns if column.name != dataset.schema.target),
    )
