"""The controller of the history of runs."""

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.project.document.project import Run
from nbgui.models.state import Page, State
from nbgui.presentation.evaluate.run_tables import comparison_grid, runs_grid
from nbgui.presentation.language import _
from nbgui.views.pages.evaluate.history import HistoryTab

_MOST_COMPARED = 8


class HistoryController(QObject):
    def __init__(self, tab: HistoryTab, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._services = tab, services
        self._runs: tuple[Run, ...] = ()
        tab.runs.selection_changed.connect(self._compare)
        tab.restore.clicked.connect(self._restore)
        tab.rename.clicked.connect(self._rename)
        tab.delete.clicked.connect(self._delete)
        services.workspace.watch(lambda state: (state.runs,), self._show, Page.EVALUATE)

    def _show(self, state: State) -> None:
        self._runs = state.runs
        self._tab.runs.table.clearSelection()
        self._tab.runs.show_grid(runs_grid(state.runs))
        self._compare()

    def _selected(self) -> list[Run]:
        return [self._runs[row] for row in self._tab.runs.selection()[0].tolist() if row < len(self._runs)]

    def _compare(self) -> None:
        """Compare the selected runs or, without a selection, the latest two."""
        selected = self._selected()
        not_one = "" if len(selected) == 1 else _("Select one run first.")
        self._tab.restore.allow(not_one)
        self._tab.rename.allow(not_one)
        self._tab.delete.allow("" if selected else not_one)
        self._tab.comparison.show_grid(comparison_grid(selected[:_MOST_COMPARED] or self._runs[:2]))

    def _restore(self) -> None:
        if len(selected := self._selected()) == 1:
            self._services.model.restore(selected[0])

    def _rename(self) -> None:
        if len(selected := self._selected()) != 1:
            return
        name = self._services.dialogs.typed_line(_("Name the run"), _("A name to know it by"), selected[0].name)
        if name is not None:
            self._services.workspace.name_run(selected[0].id, " ".join(name.encode(errors="replace").decode().split()))

    def _delete(self) -> None:
        self._services.data.delete_runs({run.id for run in self._selected()})
