"""The transitions that change only what the window shows, and outdate nothing."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.references import RowFilter
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.models.state import Lane, Page, Problem
from nbgui.models.watching import WatchedState


class Display(WatchedState):
    def show_page(self, page: Page) -> None:
        self._publish(replace(self.state, page=page))

    def focus_row(self, position: int) -> None:
        """Go to the Data page, and ask it to select the row at this source position."""
        self._publish(replace(self.state, page=Page.DATA, focused_row=position))

    def clear_focused_row(self) -> None:
        self._publish(replace(self.state, focused_row=None))

    def show_pending(self, choices: DataChoices) -> None:
        self._publish(replace(self.state, pending_choices=choices))

    def filter_rows(self, row_filter: RowFilter) -> None:
        self._publish(replace(self.state, row_filter=row_filter))

    def split_by(self, column: str | None) -> None:
        self._publish(replace(self.state, split_by=column))

    def choose_summary_columns(self, columns: tuple[str, ...] | None) -> None:
        self._publish(replace(self.state, summary_columns=columns))

    def explore_answers(self, is_wanted: bool) -> None:
        """Say whether Explore takes the model's answers for the rows that have no class."""
        self._publish(replace(self.state, explores_answers=is_wanted))

    def summarise_as(self, options: SummaryOptions) -> None:
        self._publish(replace(self.state, summary_options=options))

    def announce(self, message: str) -> None:
        """Say in the status bar what was just done."""
        self._publish(replace(self.state, message=message))

    def report(self, notice: Notice) -> None:
        self.show_problem(Problem(notice))

    def show_problem(self, problem: Problem) -> None:
        self._publish(replace(self.state, problem=problem))

    def dismiss_problem(self) -> None:
        self._publish(replace(self.state, problem=None))

    def set_busy(self, lanes: frozenset[Hashable]) -> None:
        """Record the running jobs, and drop the early results of those that have ended."""
        state = self.state
        is_searching = state.is_searching and Lane.TRAINING in lanes
        started = lanes - state.busy - {Lane.VALIDATION, Lane.BATCH}
        self._publish(
            replace(
                state,
                busy=lanes,
                message="" if started else state.message,
                preview=state.preview if Lane.DATA in lanes else None,
                pending_choices=state.pending_choices if Lane.DATA in lanes else None,
                is_searching=is_searching,
                leaderboard=state.leaderboard if is_searching else None,
            )
        )
