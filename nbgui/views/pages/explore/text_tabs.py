"""The Explore page's tab about text."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nbgui.presentation.explore.word_tables import RowWords
from nbgui.presentation.grid import Grid
from nbgui.presentation.language import N_, _
from nbgui.views.theme import WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Text, column, row, split
from nbgui.views.widgets.fields import Choice, NumberField, SearchField, labelled
from nbgui.views.widgets.grid_view import GridView

_MOST_WORD_LINES_SHOWN = 8
_VIEWS = {True: N_("Telling words"), False: N_("Words of each row")}


class TextTab(QWidget):
    """Two views of one text column, which the user chooses if there are several."""

    def __init__(self) -> None:
        super().__init__()
        self.view = Choice(_("What is shown"), _VIEWS, characters=16)
        self.column = Choice(_("Text column"), characters=10)
        self.telling, self.words = TellingWords(), WordsOfRows()
        self.setLayout(column(row(self.view, self.column, STRETCH), (self.telling, 1), (self.words, 1)))
        self.view.chosen.connect(self.show_view)
        self.show_view(True)

    def show_view(self, is_telling: bool) -> None:
        self.view.show_value(is_telling)
        self.telling.setVisible(is_telling)
        self.words.setHidden(is_telling)

    def offer(self, columns: Sequence[tuple[str, str]], *, has_classes: bool) -> None:
        """Offer (name, label) pairs."""
        self.column.offer(columns)
        self.column.setVisible(len(columns) > 1)
        self.view.offer((is_telling, _(name)) for is_telling, name in _VIEWS.items() if has_classes or not is_telling)
        self.show_view(self.view.value)


class TellingWords(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.overview, self.words = GridView(whole_rows=True), GridView(search=True, whole_rows=True)
        self.setLayout(column(Card(self.overview), (Card(self.words), 1), gap=WIDE_GAP))

    def show_overview(self, grid: Grid) -> None:
        self.overview.show_grid(grid)
        self.overview.table.setHidden(not self.overview.grid.fields)
        self.overview.fit_rows(_MOST_WORD_LINES_SHOWN)
        self.overview.select(self.overview.current_row or 0)


class WordsOfRows(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.search = SearchField(_("Find words"))
        self.search.setFixedWidth(170)
        self.commoner, self.rarer = Button(_("Commoner words")), Button(_("Rarer words"))
        self.table = GridView(self.search, self.commoner, self.rarer, whole_rows=True)
        self.row, self.summary = NumberField(_("Row"), 1, 10**12, whole=True, width=84), Text(role="muted")
        self.to_row = Button(_("Show the row"), "table")
        self.text, self.split = _reader(_("The text")), _reader(_("Its words"))
        texts = row(*(column(Text(box.accessibleName(), "small"), box, gap=2) for box in (self.text, self.split)))
        one_row = Card(row(labelled(self.row), (self.summary, 1), self.to_row), (texts, 1))
        self.setLayout(column(split("words", (Card(self.table), 5), (one_row, 2), across=False)))

    def show_row(self, words: RowWords | None) -> None:
        self.text.setPlainText(words.text if words else "")
        self.split.setPlainText(words.words if words else "")
        self.summary.setText(words.summary if words else "")
        self.to_row.setEnabled(words is not None)


def _reader(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setAccessibleName(name)
    box.setMinimumHeight(40)
    return box
