"""The controller of Check, which puts the doubtful rows to a person one at a time."""

from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.classify.answering import AnsweringController
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.data.tag_lists import join_tags, split_tags
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Flags
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.finishing import NO_CHANGES
from nbgui.models.model_names import name_changes
from nbgui.presentation.classify.sureness import with_caution
from nbgui.presentation.label.cards import RowCard, plain_card, suggesting_card
from nbgui.presentation.language import _, ngettext
from nbgui.views.pages.classify.file_tabs import BatchTab


@dataclass(frozen=True)
class _Step:
    rows: list[int]
    """The row that was on show, and then those that went with it."""
    is_skip: bool


@dataclass
class _Round:
    """One pass through a batch's doubtful rows. The answers themselves are stored as they are given."""

    classified: Classified
    is_skipped: Flags
    steps: list[_Step] = field(default_factory=list)
    row: int | None = None


class CheckController(QObject):
    def __init__(self, tab: BatchTab, answering: AnsweringController, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._view, self._card = tab, tab.checking, tab.checking.card
        self._answering, self._services = answering, services
        self._round: _Round | None = None
        self._tinting: Part[RowCard] = Part(services.runner, self._show_tints)
        tab.check.clicked.connect(self._start)
        self._view.done.clicked.connect(self.leave)
        self._card.answered.connect(self._answer)
        self._card.named.connect(self._answer_typed)
        self._card.skipped.connect(self._skip)
        self._card.undone.connect(self._undo)
        answering.changed.connect(self._show)
        answering.grouped.connect(self._follow_groups)

    def _start(self) -> None:
        if (answered := self._answering.answered) is not None:
            self._round = _Round(answered.batch.classified, np.zeros(len(answered.is_doubtful), bool))
            self._tab.views.setCurrentWidget(self._view)
            self._view.setFocus()
            self._show()

    def leave(self) -> None:
        """Go back to the list of rows."""
        self._round = None
        self._tinting.clear()
        self._tab.views.setCurrentIndex(0)

    def _show(self) -> None:
        """Show the least sure row that is still open, which after Undo is the one that was taken back."""
        checking, answered = self._round, self._answering.answered
        if checking is None:
            return
        if answered is None:
            checking.row = None
            self._card.show_waiting(_("Classifying…"))
            return
        if answered.batch.classified is not checking.classified:
            self._round = checking = _Round(answered.batch.classified, np.zeros(len(answered.is_doubtful), bool))
        is_open = answered.to_check & ~checking.is_skipped
        left = int(is_open.sum())
        self._view.status.setText(
            ngettext("{count:,} row left to check", "{count:,} rows left to check", left).format(count=left)
        )
        self._card.show_classes(answered.classes, has_tags=bool(answered.batch.whole.tags), colours=answered.colours)
        self._card.undo.setEnabled(bool(checking.steps))
        row = int(np.where(is_open, answered.final.answers.confidence, np.inf).argmin()) if left else None
        if row is None:
            self._card.show_waiting(_("No row is left to check. Export the file, and train again to learn from it."))
        elif row != checking.row:
            self._show_card(row)
            self._offer_same_rows(row)
        checking.row = row
        same = 0 if row is None else len(self._answering.open_rows_like(row))
        also = ngettext("Also for {count:,} row that is the same", "Also for {count:,} rows that are the same", same)
        is_mixed = row is not None and self._answering.is_mixed(row)
        self._view.with_same.setText(with_caution(also.format(count=same), is_mixed=is_mixed))
        self._view.with_same.setVisible(bool(same))

    def _offer_same_rows(self, row: int) -> None:
        self._view.with_same.setChecked(not self._answering.is_mixed(row))

    def _follow_groups(self) -> None:
        if self._round is not None and self._round.row is not None:
            self._offer_same_rows(self._round.row)
        self._show()

    def _show_card(self, row: int) -> None:
        """The keys work at once. The words get their tints a moment later."""
        answered = self._answering.answered
        assert answered is not None
        table, model, final = answered.batch.dataset.table, answered.batch.whole, answered.final
        names = (name_changes(self._services.workspace.state) or NO_CHANGES).classes
        order = np.argsort(-final.answers.probabilities[:, row], kind="stable").tolist()
        likeliest = tuple(filter(None, (names.get(model.classes[at], model.classes[at]) for at in order)))
        label = final.labels[final.model_codes[row]]
        suggested = tuple(split_tags(label)) if model.tags else (label,)
        columns = [name for name in table.columns if name != model.schema.target]
        card = replace(plain_card(table, row, columns), suggested=suggested, likeliest=likeliest)
        self._card.show_card(card)

        def tinted(progress: Progress) -> RowCard:
            explained = suggesting_card(table, row, columns, model, progress)
            return replace(card, stretches=explained.stretches, remark=explained.remark)

        self._tinting.clear()
        self._tinting.ask(row, tinted)

    def _show_tints(self, card: RowCard | None) -> None:
        if card is not None and self._card.card is not None:
            self._card.show_card(card, self._card.own_ticks)

    def _begin_step(self, *, is_skip: bool) -> list[int]:
        """Note that the row on show is being dealt with, and return it with the rows that go with it."""
        checking = self._round
        if checking is None or checking.row is None:
            return []
        same = self._answering.open_rows_like(checking.row).tolist() if self._view.with_same.isChecked() else []
        checking.steps.append(_Step([checking.row, *same], is_skip))
        self._view.setFocus()
        return checking.steps[-1].rows

    def _answer(self, names: tuple[str, ...]) -> None:
        if (answered := self._answering.answered) is not None:
            label = join_tags(names) if answered.batch.whole.tags else names[0]
            self._answering.giving.give(dict.fromkeys(self._begin_step(is_skip=False), label))

    def _answer_typed(self, typed: str) -> None:
        rows = self._begin_step(is_skip=False)
        if self._round is not None and rows and not self._answering.give_typed(rows, typed):
            self._round.steps.pop()

    def _skip(self) -> None:
        if self._round is not None:
            self._round.is_skipped[self._begin_step(is_skip=True)] = True
            self._show()

    def _undo(self) -> None:
        checking = self._round
        if checking is None or not checking.steps:
            return
        step = checking.steps.pop()
        if step.is_skip:
            checking.is_skipped[step.rows] = False
        else:
            self._answering.giving.give(dict.fromkeys(step.rows, ""))
        self._show()
