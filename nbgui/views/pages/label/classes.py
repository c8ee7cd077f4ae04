"""The list of classes, and the name, keywords and suggested words of the selected one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from nbgui.presentation.formats import shortened
from nbgui.presentation.label.cards import KEYS
from nbgui.presentation.language import _
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import Button, Text, clear, column, panel, row
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.flow_layout import Flow
from nbgui.views.widgets.grid_view import GridView


class NewClassField(QLineEdit):
    """Just after a class was added, the user may name another or begin to label. The first key tells which."""

    labelling_began = Signal()

    def __init__(self) -> None:
        super().__init__()
        hint = _("New class: type its name, press Enter")
        self.setPlaceholderText(hint)
        self.setAccessibleName(hint)
        self._row_keys: set[str] = set()

    def pass_on_keys_of(self, classes: Sequence[str]) -> None:
        """Let these classes' numbers label the row, unless the next name may well start with a digit."""
        is_numbering = any(name[0].isdigit() for name in classes)
        self._row_keys = set() if is_numbering or len(classes) < 2 else set(filter(str.isdigit, KEYS[: len(classes)]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in self._row_keys and not self.text():
            self.labelling_began.emit()
            event.ignore()  # so the page gets it
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._row_keys.clear()
        super().mousePressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._row_keys.clear()
        super().focusOutEvent(event)


class ClassesView(QWidget):
    word_accepted = Signal(str)
    word_rejected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.new = NewClassField()
        self.list = GridView(titled=False, whole_rows=True)
        self.list.headings.hide()
        self.list.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or a click would take the keys from the row
        self.list.table.setMinimumHeight(self.list.height_for(2))
        self.name, self.keywords = _field(_("Name of the class")), _field(_("Keywords, with spaces between"))
        self.merge = Choice(_("Merge into"), characters=7)
        self.merge.setPlaceholderText(_("Merge into"))
        self.delete = Button(icon="close", role="quiet", tip=_("Delete this class; its rows lose the label"))
        self.words: dict[str, tuple[Button, Button]] = {}
        """For each suggested word, the buttons that accept and reject it."""
        self._hint, self._flow = Text(_("Words that may belong here:"), "small"), Flow(0)
        self.details = panel(
            column(
                row((self.name, 1), self.merge, self.delete),
                self.keywords,
                self._hint,
                panel(self._flow),
                gap=SMALL_GAP,
            )
        )
        self._advice = Text(
            _("Name your classes, or make one from a main group. You can add, rename and merge them at any time."),
            "muted",
            wrap=True,
        )
        heading = row(Text(_("Classes"), "heading"), (self.new, 1))
        self.setLayout(column(heading, self._advice, (self.list, 1), self.details, gap=SMALL_GAP + 2))
        self._shown: str | None = None
        self.show_class(None, (), ())

    def show_class(self, name: str | None, keywords: Sequence[str], others: Sequence[str]) -> None:
        """Show the selected class, but leave alone what the user is typing about it."""
        self.details.setVisible(name is not None)
        self._advice.setVisible(name is None)
        written = " ".join(f'"{word}"' if " " in word else word for word in keywords)
        for field, text in ((self.name, name or ""), (self.keywords, written)):
            if name != self._shown or not field.isModified():
                field.setText(text)
        self._shown = name
        self.merge.offer_names(others)
        self.merge.setCurrentIndex(-1)
        self.merge.setEnabled(bool(others))

    def show_words(self, words: Sequence[str]) -> None:
        self._hint.setVisible(bool(words))
        if list(words) == list(self.words):
            return
        clear(self._flow)
        self.words = {word: self._add_word(word) for word in words}

    def _add_word(self, word: str) -> tuple[Button, Button]:
        accept = Button(shortened(word, 20), role="link", tip=_("Make it a keyword"))
        reject = Button("×", role="quiet", tip=_("Do not suggest “{word}” again").format(word=word))
        accept.clicked.connect(partial(self.word_accepted.emit, word))
        reject.clicked.connect(partial(self.word_rejected.emit, word))
        pair = panel(row(accept, reject, gap=0))
        self._flow.addWidget(pair)
        pair.show()
        return accept, reject


def _field(hint: str) -> QLineEdit:
    field = QLineEdit()
    field.setPlaceholderText(hint)
    field.setAccessibleName(hint)
    return field
