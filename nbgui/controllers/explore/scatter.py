"""The controller of the Explore page's scatter."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.explore.session import ExploreSession
from nbgui.core.contract.settings import Method
from nbgui.core.explore.scatter import Scatter, answers_for, column_scatter, component_scatter, plottable_columns
from nbgui.core.explore.scope import Scope, has_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Page, State
from nbgui.presentation.explore.scatter import points_grid, scatter_figure, scatter_note, with_halo
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _

Source = Evaluation | Classifier | None
Plotted = tuple[Scatter | None, Source, Ints | None]
"""The points, if the rows differ at all, and whose answers they have."""


class ScatterController(QObject):
    def __init__(self, session: ExploreSession) -> None:
        super().__init__(session)
        self._session, self._workspace = session, session.workspace
        self._tab = tab = session.page.scatter
        self._plotted: Plotted | None = None
        self._points = session.part(self._show)
        for signal in (tab.plane.chosen, tab.across.chosen, tab.up.chosen):
            signal.connect(self._load)
        for signal in (tab.colouring.chosen, tab.only.chosen, tab.mistakes.clicked, tab.points.cell_chosen):
            signal.connect(self._draw)
        tab.chart.point_chosen.connect(self._workspace.focus_row)
        tab.points.table.activated.connect(self._go_to_selected)
        tab.to_row.clicked.connect(self._go_to_selected)
        session.on_showing(tab, self._load)
        session.workspace.watch(lambda state: (_source(state),), lambda _state: self._load(), Page.EXPLORE)

    def _load(self) -> None:
        state, tab = self._workspace.state, self._tab
        if (scope := self._session.scope_of(tab)) is None:
            return
        source = _source(state)
        why_not = _("Train a model first.") if state.model is None else _("The model is out of date. Train it again.")
        if source is not None and scope.target != scope.dataset.schema.target:
            source, why_not = None, _("Split by the column to predict to see the model's answers.")
        tab.show_controls(plottable_columns(scope.dataset), why_not if source is None else "")
        columns = None if tab.plane.value or tab.across.value is None else (tab.across.value, tab.up.value)
        if self._plotted is not None and self._plotted[1] is not source:
            self._show((self._plotted[0], None, None))
        self._points.ask((columns, source), partial(_plot, scope, columns, source))

    def _show(self, plotted: Plotted | None) -> None:
        self._plotted, tab = plotted, self._tab
        scatter, _source, answers = plotted or (None, None, None)
        classes = scatter.points.classes.to_pylist() if scatter and has_classes(scatter.points) else []
        if plotted is not None:
            tab.only.offer([(None, _("All classes")), *((name, name) for name in classes)])
        tab.points.show_grid(points_grid(scatter, answers) if scatter else NO_GRID)
        self._draw()

    def _draw(self) -> None:
        tab, (scatter, source, answers) = self._tab, self._plotted or (None, None, None)
        point = tab.points.current_row
        tab.to_row.setEnabled(point is not None)
        tab.note.say(scatter_note(scatter, source, tab.look) if scatter else "")
        if scatter is None:
            excuse = _("The rows do not differ in any column that is used, so there is nothing to draw.")
            tab.chart.show_figure(None, excuse if self._plotted else "")
        else:
            figure = scatter_figure(scatter, answers, tab.look)
            tab.chart.show_figure(figure if point is None else with_halo(figure, scatter, point))

    def _go_to_selected(self) -> None:
        if self._plotted and (scatter := self._plotted[0]) and (point := self._tab.points.current_row) is not None:
            self._workspace.focus_row(int(scatter.positions[point]))


def _source(state: State) -> Source:
    """Choose whose answers to show: a current validation of these rows, or else a current model."""
    if state.evaluation_is_current and state.validation.method is not Method.TEST_FILE:
        return state.evaluation
    return state.classifier if state.model_is_current else None


def _plot(scope: Scope, columns: tuple[str, str] | None, source: Source, progress: Progress) -> Plotted:
    if columns is None:
        scatter = component_scatter(scope, progress.part(0, 0.8))
    else:
        scatter = column_scatter(scope, *columns, progress.part(0, 0.8))
    answers = answers_for(scatter, source, progress.part(0.8, 1)) if scatter and source else None
    return scatter, source, answers
