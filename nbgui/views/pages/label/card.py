"""One row to label, with a button and a key for each class."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QIcon, QKeyEvent, QPixmap, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QTextEdit, QWidget

from nbgui.core.data.tag_lists import join_tags
from nbgui.presentation.formats import as_tooltip, shortened
from nbgui.presentation.label.cards import KEYS, RowCard, Stretch, class_colours
from nbgui.presentation.language import _
from nbgui.views import theme
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import Button, Text, clear, column, literal, panel, row, scrolled
from nbgui.views.widgets.class_field import ClassField
from nbgui.views.widgets.flow_layout import Flow
from nbgui.views.widgets.notices import OrEmpty

_TEXT_SCALE = 1.3
_LONGEST_NAME = 48
_MOST_SHARE_FOR_BUTTONS = 0.55
_SWATCH_SIZE = 10
_LIKELIEST_SHOWN = 9
_TYPING_WIDTH = 190


class RowCardView(QWidget):
    """With more classes than `most_keys`, the likeliest few get the number keys, and typing finds the others."""

    answered = Signal(object)
    """The class, or the tags, as a tuple."""
    named = Signal(str)
    """A typed name that is no class yet."""
    skipped = Signal()
    undone = Signal()
    typing_ended = Signal()

    def __init__(self, most_keys: int = len(KEYS), *, takes_new_classes: bool = False) -> None:
        super().__init__()
        self._most_keys, self._takes_new_classes = most_keys, takes_new_classes
        self.card: RowCard | None = None
        self.buttons: dict[str, Button] = {}
        self._classes: tuple[str, ...] = ()
        self._colours: dict[str, int] = {}
        self._has_tags = False
        self._ticked: set[str] = set()
        self.own_ticks: tuple[str, ...] | None = None
        """The tags as the user has ticked them on this row, if they have."""
        self.text = QTextEdit(readOnly=True)
        self.text.setAccessibleName(_("The row to label"))
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text.setMinimumHeight(48)
        self.waiting = Text(role="muted", wrap=True)
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remark = Text(role="muted", wrap=True)
        self.other = ClassField(_("Type another class"))
        self.other.setFixedWidth(_TYPING_WIDTH)
        self.accept = Button(icon="check")
        self.skip = Button(_("Skip"), tip=_("Leave this row without a label (Space)"))
        self.undo = Button(_("Undo"), "undo", tip=_("Take back the last step (Backspace)"))
        self._body, self._flow = OrEmpty(self.text, self.waiting), Flow(SMALL_GAP + 2)
        steps = row((self.remark, 1), self.other, self.accept, self.skip, self.undo)
        self._choices = scrolled(panel(self._flow))
        self.setLayout(column((self._body, 1), (self._choices, 100), steps))
        self.other.picked.connect(self._take_typed)
        self.accept.clicked.connect(self._accept)
        self.skip.clicked.connect(self.skipped)
        self.undo.clicked.connect(self.undone)
        self.show_waiting("")

    def show_classes(self, classes: Sequence[str], *, has_tags: bool, colours: dict[str, int] | None = None) -> None:
        """Offer these classes, by default in the colours that they will have once a model has learned them."""
        colours = class_colours(classes) if colours is None else colours
        if (tuple(classes), has_tags, colours) == (self._classes, self._has_tags, self._colours):
            return
        self._classes, self._has_tags, self._colours = tuple(classes), has_tags, colours
        self._ticked &= set(classes)
        self.other.offer(self._classes)
        clear(self._flow)
        self.buttons = {}
        self._show_choices()

    def show_card(self, card: RowCard, ticked: Sequence[str] | None = None) -> None:
        """With tags, `ticked` are those that start out given; by default the suggested ones."""
        self.card, self.own_ticks = card, None if ticked is None else tuple(ticked)
        self._ticked = set((card.suggested or ()) if ticked is None else ticked) & set(self._classes)
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        for stretch in card.stretches:
            cursor.insertText(stretch.text, self._look(stretch))
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.remark.setText(card.remark)
        self._body.show_content(True)
        self._show_choices()

    def show_waiting(self, reason: str) -> None:
        """Show no row, and say why."""
        self.card = None
        self.waiting.setText(reason)
        self.remark.setText("")
        self._body.show_content(False)
        self._show_choices()

    def handle_key(self, event: QKeyEvent) -> bool:
        """Press the button that has this key. Returns whether there is one."""
        is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        if not is_plain or isinstance(self.window().focusWidget(), QLineEdit):
            return False
        keys = dict(zip(self._keys, self.buttons.values(), strict=False))
        keys |= {"\r": self.accept, " ": self.skip, "\b": self.undo}
        named = {Qt.Key.Key_Return: "\r", Qt.Key.Key_Enter: "\r", Qt.Key.Key_Backspace: "\b"}
        button = keys.get(named.get(Qt.Key(event.key()), event.text().lower()))
        is_letter = bool(event.text()) and event.text().isprintable()
        if button is None and is_letter and self.other.isVisible() and self.other.isEnabled():
            self.other.setFocus()
            self.other.setText(event.text().removeprefix("/"))
            self.other.list_matches(self.other.text())
            return True
        if button is not None and not event.isAutoRepeat():  # a held key must not label rows unread
            button.click()
        return button is not None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_choices()

    @property
    def _has_many(self) -> bool:
        return len(self._classes) > self._most_keys

    @property
    def _keys(self) -> str:
        return KEYS[:_LIKELIEST_SHOWN] if self._has_many else KEYS

    def _keyed_classes(self) -> tuple[str, ...]:
        if not self._has_many:
            return self._classes
        likeliest = (*self._suggested(), *(self.card.likeliest if self.card else ()), *self._classes)
        known = [name for name in dict.fromkeys(likeliest) if name in self._colours]
        ticked = [name for name in known[_LIKELIEST_SHOWN:] if name in self._ticked]
        return (*known[:_LIKELIEST_SHOWN], *ticked)

    def _fit_choices(self) -> None:
        """The buttons take the room that they need, and scroll when they would crowd out the row."""
        needed = self._flow.heightForWidth(self.width())
        self._choices.setMaximumHeight(min(needed, int(self.height() * _MOST_SHARE_FOR_BUTTONS)))
        self._choices.setMinimumHeight(min(needed, 1))

    def _add_button(self, name: str) -> Button:
        button = Button()
        swatch = QPixmap(_SWATCH_SIZE, _SWATCH_SIZE)
        swatch.fill(theme.colour(self._colours[name]))
        button.setIcon(QIcon(swatch))
        button.setAccessibleName(name)
        button.setToolTip(as_tooltip(name if len(name) > _LONGEST_NAME else ""))
        button.clicked.connect(partial(self._choose, name))
        self._flow.addWidget(button)
        button.show()
        return button

    def _show_choices(self) -> None:
        has_row = self.card is not None
        suggested = self._suggested()
        if (keyed := self._keyed_classes()) != tuple(self.buttons):
            clear(self._flow)
            self.buttons = {name: self._add_button(name) for name in keyed}
        for key, (name, button) in zip(chain(self._keys, repeat("")), self.buttons.items(), strict=False):
            is_marked = has_row and (name in self._ticked if self._has_tags else suggested == (name,))
            sign = "✓" if self._has_tags else "★"
            mark = sign if is_marked else "\u2003"
            button.setText(literal(f" {key.upper()}  {shortened(name, _LONGEST_NAME)} {mark}"))
            button.setEnabled(has_row)
        self._fit_choices()
        self.other.setVisible(self._has_many or self._takes_new_classes)
        self.other.setEnabled(has_row)
        self.skip.setEnabled(has_row)
        label = _("Accept")
        if self._has_tags:
            label = _("Done") if self._ticked else _("No tag")
        self.accept.setText(f" {label}")
        self.accept.setAccessibleName(label)
        can_accept = has_row and bool(self._classes) and (self._has_tags or bool(suggested))
        tip = _("Give the row the ticked tags (Enter)") if self._has_tags else _("Take the suggestion (Enter)")
        self.accept.setEnabled(can_accept)
        self.accept.setToolTip(as_tooltip(tip if can_accept else _("There is no suggestion to take.")))

    def _suggested(self) -> tuple[str, ...]:
        """Less any class that was renamed or deleted since the card was made."""
        suggested = self.card.suggested if self.card else None
        return tuple(name for name in suggested or () if name in self._classes)

    def _choose(self, name: str) -> None:
        if self._has_tags:
            self._ticked ^= {name}
            self.own_ticks = tuple(self._ticked)
            self._show_choices()
        else:
            self.answered.emit((name,))

    def _take_typed(self, typed: str) -> None:
        self.other.clear()
        self.other.clearFocus()
        self.typing_ended.emit()
        if typed in self._classes:
            self._choose(typed)
        elif typed.strip():
            self.named.emit(join_tags([*self._ticked, typed]) if self._has_tags else typed)

    def _accept(self) -> None:
        ticked = tuple(name for name in self._classes if name in self._ticked)
        self.answered.emit(ticked if self._has_tags else self._suggested())

    def _look(self, stretch: Stretch) -> QTextCharFormat:
        look, font = QTextCharFormat(), QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * (1 if stretch.is_heading else _TEXT_SCALE))
        look.setFont(font)
        look.setForeground(theme.colour("muted" if stretch.is_heading else "text"))
        if stretch.favours in self._colours:
            look.setBackground(theme.colour(self._colours[stretch.favours], 0.06 + 0.5 * stretch.strength))
            look.setToolTip(as_tooltip(_("favours {name}").format(name=stretch.favours)))
        return look
