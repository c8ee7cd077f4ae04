"""The weekly loop: review a classified file's doubtful answers, and add the confirmed rows to the data."""

import csv
from dataclasses import dataclass, field
from io import StringIO

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import Source
from nbgui.core.data.cases import Cases
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import join_tags
from nbgui.core.data.tagging import notes_of
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Page, State
from nbgui.presentation.label.cards import RowCard, plain_card, suggesting_card
from nbgui.presentation.language import _, ngettext
from nbgui.views.pages.label.review import ReviewWindow
from nbgui.views.widgets.basics import Button

_SURE_ENOUGH = 0.8
_ROWS_AHEAD = 8
_LANE = "reviewing"


@dataclass
class _Review:
    """The review of one file. It outlives its window, so that closing that loses nothing."""

    table: Table
    model: Model
    order: Ints
    """The rows not yet added, the most doubtful first."""
    doubtful: int
    answers: list[str | None] = field(default_factory=list)
    """For the first rows of `order`; None for one that was skipped."""
    cards: dict[int, RowCard] = field(default_factory=dict)

    @property
    def confirmed(self) -> dict[int, str]:
        return {int(row): label for row, label in zip(self.order, self.answers, strict=False) if label is not None}


class ReviewController(QObject):
    def __init__(self, button: Button, services: Services) -> None:
        super().__init__(button)
        self._services = services
        self._review: _Review | None = None
        self._added: set[int] = set()
        self.window = ReviewWindow(button.window())
        button.clicked.connect(self._open)
        self.window.card.answered.connect(self._answer)
        self.window.card.skipped.connect(lambda: self._step(None))
        self.window.card.undone.connect(self._undo)
        self.window.add.clicked.connect(self._add)
        self.window.rejected.connect(self._offer_to_add)
        services.workspace.watch(lambda state: (state.batch,), self._follow_batch, Page.CLASSIFY)

    def _follow_batch(self, state: State) -> None:
        if self._review is not None and (state.batch is None or state.batch.dataset.table is not self._review.table):
            self._review, self._added = None, set()
            self.window.hide()

    def _open(self) -> None:
        state, old, added = self._services.workspace.state, self._review, list(self._added)
        if state.batch is None or state.model is None:
            return
        table, model = state.batch.dataset.table, state.model.whole
        if old is not None and old.answers:
            self._start(old)
            return

        def work(progress: Progress) -> _Review:
            confidence = model.classify(Cases(table), progress).confidence
            order = np.argsort(confidence, kind="stable")
            order = order[~np.isin(order, added)]
            return _Review(table, model, order, int((confidence[order] < _SURE_ENOUGH).sum()))

        self._services.runner.start(_LANE, work, self._start, label=_("Classifying…"))

    def _start(self, review: _Review) -> None:
        """The keys are those of the Label page."""
        self._review, dataset = review, self._services.workspace.state.dataset
        classes = dict.fromkeys((*(notes_of(dataset).classes if dataset else ()), *review.model.classes))
        self.window.card.show_classes(list(classes), has_tags=bool(review.model.tags))
        self._show()
        self.window.show()
        self.window.setFocus()

    def _answer(self, names: tuple[str, ...]) -> None:
        if self._review is not None:
            self._step(join_tags(names) if self._review.model.tags else names[0])

    def _step(self, label: str | None) -> None:
        if self._review is not None:
            self._review.answers.append(label)
            self._show()

    def _undo(self) -> None:
        if self._review is not None and self._review.answers:
            self._review.answers.pop()
            self._show()

    def _show(self) -> None:
        review, window = self._review, self.window
        if review is None:
            return
        done, confirmed = len(review.answers), len(review.confirmed)
        status = (
            _("{done:,} of {doubtful:,} doubtful answers reviewed")
            if done < review.doubtful
            else _("No doubtful answer is left: the model is at least 80% sure of the others.")
        )
        window.status.setText(status.format(done=done, doubtful=review.doubtful))
        window.add.setText(
            ngettext("Add {count:,} confirmed row", "Add {count:,} confirmed rows", confirmed).format(count=confirmed)
        )
        window.add.allow("" if confirmed else _("Confirm or correct an answer first."))
        window.card.undo.setEnabled(bool(done))
        if done == len(review.order):
            window.card.show_waiting(_("Every row has been reviewed."))
            return
        row = int(review.order[done])
        window.card.show_card(review.cards.get(row) or plain_card(review.table, row, review.model.columns))
        self._prepare(review, [row for row in review.order[done:][:_ROWS_AHEAD].tolist() if row not in review.cards])

    def _prepare(self, review: _Review, rows: list[int]) -> None:
        def work(progress: Progress) -> dict[int, RowCard]:
            return {
                row: suggesting_card(review.table, row, review.model.columns, review.model, progress) for row in rows
            }

        def done(cards: dict[int, RowCard]) -> None:
            review.cards |= cards
            shown = self.window.card.card
            for card in cards.values():
                if shown is not None and shown.position == card.position:
                    self.window.card.show_card(card, self.window.card.own_ticks)

        if rows:
            self._services.runner.start(_LANE, work, done)

    def _offer_to_add(self) -> None:
        """Closing the window must not lose the answers unasked."""
        question = _("Add the rows that you confirmed?")
        consequence = _("If not, they are kept only until another file is classified.")
        if (
            self._review is not None
            and self._review.confirmed
            and self._services.dialogs.confirm(question, consequence)
        ):
            self._add()

    def _add(self) -> None:
        review, state = self._review, self._services.workspace.state
        if review is None or not (confirmed := review.confirmed):
            return
        schema = review.model.schema
        names = [column.name for column in schema.columns if column.name in review.table.columns]
        cells = {name: review.table[name].texts.take(list(confirmed)).to_pylist() for name in names}
        cells[schema.target or ""] = list(confirmed.values())
        self._added |= confirmed.keys()
        review.answers.clear()
        self.window.hide()
        if state.dataset is None or not cells.keys() <= state.dataset.table.columns.keys():
            self._services.model.add_data(Source(text=_as_csv(cells)))
            return
        added = ngettext(
            "Added {count:,} row to the data. Train again to learn from it.",
            "Added {count:,} rows to the data. Train again to learn from them.",
            len(confirmed),
        )
        self._services.data.add_rows(
            cells, lambda: self._services.workspace.announce(added.format(count=len(confirmed)))
        )


def _as_csv(cells: dict[str, list[str]]) -> str:
    text = StringIO()
    csv.writer(text).writerows([list(cells), *zip(*cells.values(), strict=True)])
    return text.getvalue()
