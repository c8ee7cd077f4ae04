"""The controller of the history of runs."""

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.choices import DataChoices
from nbgui.models.state import Page, Run, State
from nbgui.presentation.evaluate.run_tables import RunFacts, comparison_grid, runs_grid
from nbgui.presentation.language import _
from nbgui.views.pages.history_tab import HistoryTab

_MOST_COMPARED = 8


class HistoryController(QObject):
    def __init__(self, tab: HistoryTab, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._services = tab, services
        self._runs: tuple[Run, ...] = ()
        tab.runs.selection_changed.connect(self._compare)
        tab.restore.clicked.connect(self._restore)
        services.workspace.watch(lambda state: (state.runs,), self._show, Page.EVALUATE)

    def _show(self, state: State) -> None:
        self._runs = state.runs
        self._tab.runs.table.clearSelection()
        self._tab.runs.show_grid(runs_grid([_facts(run) for run in state.runs]))
        self._compare()

    def _selected(self) -> list[Run]:
        return [self._runs[row] for row in self._tab.runs.selection()[0].tolist() if row < len(self._runs)]

    def _compare(self) -> None:
        """Without a selection, the latest two."""
        selected = self._selected()
        self._tab.restore.allow("" if len(selected) == 1 else _("Select one run first."))
        self._tab.comparison.show_grid(
            comparison_grid([_facts(run) for run in selected[:_MOST_COMPARED] or self._runs[:2]])
        )

    def _restore(self) -> None:
        """Training is repeatable, so the run's choices and settings give its model again."""
        if len(selected := self._selected()) != 1:
            return
        run, services = selected[0], self._services

        def with_its_data() -> None:
            services.workspace.change_validation(run.test.validation)
            services.workspace.change_settings(run.settings)
            if not services.workspace.state.model_is_current:
                services.model.train()

        if run.test.data is None:
            with_its_data()
        else:
            services.data.revise(run.test.data.choices, then=with_its_data)


def _facts(run: Run) -> RunFacts:
    choices = run.test.data.choices if run.test.data else DataChoices()
    return RunFacts(run.number, run.target, choices, run.settings, run.test.validation, run.metrics)
