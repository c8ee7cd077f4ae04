"""Puts rows to the user one at a time, and stores the answers."""

from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QObject

from nbgui.controllers.label.session import LabelSession
from nbgui.controllers.services import Services
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Notice
from nbgui.core.data.tag_lists import join_tags, split_tags
from nbgui.core.data.tagging import class_cells, notes_of
from nbgui.core.labelling.accuracy import is_check_due
from nbgui.core.labelling.class_edits import with_row_answered
from nbgui.presentation.label.cards import RowCard, plain_card
from nbgui.presentation.label.tables import recent_grid, recent_rows
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.wording import sentence
from nbgui.views.pages.label.page import LabelPage


class AskingController(QObject):
    def __init__(self, page: LabelPage, session: LabelSession, services: Services) -> None:
        super().__init__(page)
        self._page, self._view, self._card = page, page.work, page.work.card
        self._session, self._services = session, services
        self._recent = np.zeros(0, np.intp)
        self._answered: list[RowCard] = []
        """Oldest first, so that a row comes back as it was when its answer is undone."""
        self._suggested_for: set[int] = set()
        """The rows whose suggestion the user has seen, which can no longer be checks."""
        self._is_changing = False
        self._card_basis: object = None
        self._card.answered.connect(self._answer)
        self._card.skipped.connect(self._skip)
        self._card.undone.connect(self._undo)
        self._view.unskip.clicked.connect(self._unskip)
        self._view.only_random.clicked.connect(self._show_next)
        self._view.recent.table.clicked.connect(self._change)
        self._view.recent.table.activated.connect(self._change)
        session.restarted.connect(self._restart)
        session.edited.connect(self._follow_edit)
        session.learned.connect(self._follow_lesson)
        session.refused.connect(self._show_refusal)

    def _restart(self) -> None:
        self._answered, self._suggested_for, self._is_changing = [], set(), False
        self._card.show_waiting(_("Studying the rows…"))

    def _show_refusal(self, notice: Notice) -> None:
        self._card.show_waiting(sentence(notice))

    def _follow_edit(self) -> None:
        session, dataset = self._session, self._session.dataset
        if dataset is None:
            return
        self._card.show_classes(session.classes, has_tags=session.has_tags)
        self._card.undo.setEnabled(bool(self._services.workspace.state.undo))
        self._recent = recent_rows(dataset)
        self._view.recent.show_grid(recent_grid(dataset, self._recent, session.classes))
        skipped = len(notes_of(dataset).skipped)
        again = ngettext("Ask {count:,} skipped row again", "Ask {count:,} skipped rows again", skipped)
        self._view.unskip.setText(again.format(count=skipped))
        self._view.unskip.setVisible(bool(skipped))
        self._bring_back_undone()
        card = self._card.card
        if card is not None and not self._is_changing and not self._is_open(card.position, session.notes):
            self._show_next()

    def _follow_lesson(self) -> None:
        """The suggestion on show changes only with the classes or keywords, never just as it is being taken."""
        prepared, card = self._session.prepared, self._card.card
        if card is None or prepared is None:
            self._show_next()
            return
        fresh = prepared.current
        is_stale = card.suggested is None or self._card_basis != self._basis()
        if fresh and fresh.position == card.position and is_stale and not card.is_check and not self._is_changing:
            self._show(fresh, keeps_ticks=True)

    def _basis(self) -> object:
        """What the latest suggestions were made from, apart from the labels."""
        prepared = self._session.prepared
        notes = notes_of(prepared.lesson.dataset) if prepared else LabelNotes()
        return notes.classes, notes.keywords, notes.has_tags

    def _show_next(self) -> None:
        self._is_changing = False
        prepared, notes = self._session.prepared, self._session.notes
        if prepared is None:
            return
        checks = [card for card in prepared.checking if card.position not in self._suggested_for]
        if self._view.only_random.isChecked():
            cards = checks
        else:
            is_due = is_check_due(len(notes.asked), len(notes.checked))
            cards = [*checks, *prepared.teaching] if is_due else prepared.teaching
        card = next((card for card in cards if self._is_open(card.position, notes)), None)
        if card is not None:
            self._show(card)
        elif cards:
            self._card.show_waiting(_("Learning from your labels…"))
        else:
            self._card.show_waiting(_("No row is left to label. To sort them in another way, add a new class column."))

    def _show(self, card: RowCard, *, keeps_ticks: bool = False) -> None:
        self._card.show_card(card, self._card.own_ticks if keeps_ticks else None)
        self._session.shown_position, self._card_basis = card.position, self._basis()
        if card.suggested is not None:
            self._suggested_for.add(card.position)

    def _is_open(self, position: int, notes: LabelNotes) -> bool:
        return not self._session.given.get(position) and position not in notes.skipped

    def _answer(self, names: tuple[str, ...]) -> None:
        session, card = self._session, self._card.card
        if card is None:
            return
        notes = with_row_answered(session.ordered_notes(), card.position, is_check=card.is_check)
        if session.has_tags:
            notes = replace(notes, has_tags=True)  # no longer a guess, which further labels could overturn
        session.store(notes, {card.position: join_tags(names) if session.has_tags else names[0]})
        if not self._answered:
            self._view.lists.setCurrentWidget(self._view.recent)
        self._go_on(card)

    def _skip(self) -> None:
        card, notes = self._card.card, self._session.ordered_notes()
        if card is not None:
            if not self._is_changing:
                self._session.store(replace(notes, skipped=(*notes.skipped, card.position)))
            self._go_on(card)

    def _go_on(self, card: RowCard) -> None:
        if not self._is_changing:
            self._answered.append(card)
        self._page.setFocus()
        self._show_next()

    def _undo(self) -> None:
        self._services.data.undo()
        self._bring_back_undone()

    def _bring_back_undone(self) -> None:
        noted = self._session.notes.rows
        while self._answered and self._answered[-1].position not in noted:
            self._is_changing = False
            self._show(self._answered.pop())

    def _unskip(self) -> None:
        skipped = self._session.notes.skipped
        self._answered = [card for card in self._answered if card.position not in skipped]
        self._session.store(replace(self._session.ordered_notes(), skipped=()))

    def _change(self, index: QModelIndex) -> None:
        """Show a labelled row again, so that one key changes its class."""
        dataset = self._session.dataset
        if dataset is None or dataset.schema.target is None:
            return
        row = int(self._recent[self._view.recent.model.rows[index.row()]])
        values = class_cells(dataset)
        label = str(values.labels[int(values.codes[row])].as_py())
        card = plain_card(dataset.table, row, self._session.columns)
        remark = _("You gave row {row:,} “{label}”. Choose again, or skip to keep it.")
        self._is_changing = True
        self._card.show_card(changed(card, remark=remark.format(row=card.position + 1, label=label)), split_tags(label))
        self._page.setFocus()
