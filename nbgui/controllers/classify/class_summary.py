"""The controller of the summary by class."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QObject

from nbgui.controllers.classify.rows import finished_rows, place_in
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.breakdown import splittable_columns
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.amounts import summable_columns
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.summary.rounds import rounds_of
from nbgui.core.summary.summarising import FileSeries, summarise_classes
from nbgui.core.workflows.finishing import NO_CHANGES, NameChanges
from nbgui.models.model_names import name_changes
from nbgui.models.state import Page, State
from nbgui.presentation.classify import class_summary
from nbgui.presentation.classify.class_rows import class_rows_grid
from nbgui.presentation.classify.summary_sentences import round_sentence, summary_sentences
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _, sentences
from nbgui.presentation.names import table_name
from nbgui.views.pages.classify.page import ClassifyPage
from nbgui.views.widgets.grid_view import GridView


@dataclass(frozen=True)
class _Shown:
    rows: AnsweredRows
    options: SummaryOptions
    summary: ClassSummary
    summable: list[str]
    findings: str
    sizes: Grid
    typical: Grid
    rounds: Grid
    figure: Figure


class ClassSummaryController(QObject):
    def __init__(self, page: ClassifyPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._tab, self._workspace = page, page.summary, services.workspace
        self._inputs: object = None
        self._series: FileSeries | None = None
        self._summary: Part[_Shown] = Part(services.runner, self._show)
        self._rows: Part[Grid] = Part(services.runner, self._show_rows)
        tab = self._tab
        tab.file.chosen.connect(lambda name: self._ask(file=name))
        tab.total_of.chosen.connect(lambda name: self._ask(total_of=name))
        tab.split_by.chosen.connect(lambda name: self._ask(split_by=name))
        tab.model_only.clicked.connect(lambda ticked: self._ask(model_only=ticked))
        for view in (tab.table, tab.typical):
            view.table.clicked.connect(partial(self._pick_row, view))
            view.table.activated.connect(partial(self._pick_row, view))
        tab.chart.point_chosen.connect(self._list)
        tab.close_rows.clicked.connect(self._rows.clear)
        page.tabs.currentChanged.connect(lambda: self._follow(self._workspace.state))
        self._workspace.watch(lambda state: (*_inputs(state), state.summary_options), self._follow, Page.CLASSIFY)

    def _ask(self, **changes: Any) -> None:
        self._workspace.summarise_as(replace(self._workspace.state.summary_options, **changes))

    def _follow(self, state: State) -> None:
        if (inputs := _inputs(state)) != self._inputs:
            self._inputs, self._series = inputs, file_series(state)
            self._summary.clear()
        self._page.offer(self._tab, self._series is not None)
        if self._series is not None and self._page.tabs.currentWidget() is self._tab:
            work = partial(_prepare, self._series, state.summary_options, state.dataset)
            self._summary.ask(state.summary_options, work, label=_("Summarising…"))

    def _show(self, shown: _Shown | None) -> None:
        tab = self._tab
        self._rows.clear()
        tab.findings.setText(shown.findings if shown else "")
        tab.table.show_grid(shown.sizes if shown else NO_GRID)
        tab.typical.show_grid(shown.typical if shown else NO_GRID)
        tab.rounds.show_grid(shown.rounds if shown else NO_GRID)
        tab.chart.show_figure(shown.figure if shown else None)
        if shown is not None and self._series is not None:
            tab.tabs.offer(tab.typical_card, len(shown.typical) > 0)
            tab.tabs.offer(tab.rounds_card, len(shown.rounds) > 0)
            self._show_choices(shown, self._series)

    def _show_choices(self, shown: _Shown, series: FileSeries) -> None:
        tab, rows, summary = self._tab, shown.rows, shown.summary
        files = {file.name: file.name for file in series.files} | ({"": _("All files")} if series.stacked else {})
        tab.file.offer(files.items())
        tab.file.show_value("" if rows is series.stacked else rows.name)
        tab.total_of.offer([("", _("Nothing")), *((name, name) for name in shown.summable)])
        tab.total_of.show_value(summary.total_of or "")
        tab.total_box.setVisible(bool(shown.summable))
        columns = splittable_columns(rows.dataset.table, rows.model.schema)
        tab.split_by.offer([(None, _("Nothing")), *((name, name) for name in columns)])
        tab.split_by.show_value(shown.options.split_by if summary.parts else None)
        tab.model_only.setChecked(shown.options.model_only)
        tab.model_only.setVisible(shown.options.model_only or summary.whole.by_person > 0)

    def _pick_row(self, view: GridView, index: QModelIndex) -> None:
        if (shown := self._summary.result) is None:
            return
        row, summary = int(view.model.rows[index.row()]), shown.summary
        if view is self._tab.typical:
            self._list(summary.classes.index(view.grid.fields[0].text(row)))
            return
        places = class_summary.listed_classes(summary)
        part, line = divmod(row, len(places))
        self._list(int(places[line]), part if summary.parts else None)

    def _list(self, place: int, part: int | None = None) -> None:
        if (shown := self._summary.result) is not None:
            model_only = shown.options.model_only
            self._rows.ask((place, part), partial(class_rows_grid, shown.rows, shown.summary, place, part, model_only))

    def _show_rows(self, grid: Grid | None) -> None:
        self._tab.rows.show_grid(NO_GRID if grid is None else grid)
        self._tab.rows_card.setVisible(grid is not None)


def _inputs(state: State) -> tuple[object, ...]:
    return state.data, state.batch, *state.parameters


def file_series(state: State) -> FileSeries | None:
    """List what the model can summarise: the open table's files, and a classified file that is not one of them."""
    if state.model is None:
        return None
    model, batch, renamed, table = state.model.whole, state.batch, name_changes(state), None
    if state.dataset is not None and renamed is not None:
        table = AnsweredRows(table_name(state.dataset), model, state.dataset, renamed)
    if batch is None or batch.model_id != state.model.id:
        return FileSeries.of(table) if table else None
    if (place := place_in(state, batch)) is not None:
        assert state.dataset is not None
        return replace(FileSeries.of(table), usual=_file_at(state.dataset, place.start) if place.files else "")
    rows = finished_rows(state, batch) if batch.given else batch.dataset
    new_names = NameChanges(classes=(renamed or NO_CHANGES).classes)
    return FileSeries.of(table, AnsweredRows(table_name(batch.dataset), model, rows, new_names))


def _file_at(dataset: Dataset, position: int) -> str | None:
    """Name the file whose rows begin at a position, as the column of files does."""
    table, column = dataset.table, dataset.schema.round_column
    if column is None:
        return None
    files = table[column].categories
    code = files.codes.take(table.positions.searchsorted(position), mode="clip")
    return None if code < 0 else str(files.labels[int(code)].as_py())


def _prepare(series: FileSeries, options: SummaryOptions, table: Dataset | None, progress: Progress) -> _Shown:
    rows = series.pick(options.file)[0]
    summary = summarise_classes(series, options, progress)
    rounds = rounds_of(table) if table is not None else []
    own_rounds = [one for one in rounds if rows.dataset is table and one.file == rows.file]
    return _Shown(
        rows,
        options,
        summary,
        list(summable_columns(rows.dataset)),
        sentences(*summary_sentences(summary), *map(round_sentence, own_rounds)),
        class_summary.parts_grid(summary) if summary.parts else class_summary.classes_grid(summary),
        class_summary.typical_grid(summary),
        class_summary.rounds_grid(rounds),
        class_summary.parts_figure(summary) if summary.parts else class_summary.classes_figure(summary),
    )
