"""A list in which the user ticks the columns of a table."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.language import _
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import STRETCH, Button, column, row
from nbgui.views.widgets.fields import SearchField

_WIDTH = 270  # pixels


class ColumnTicks(QWidget):
    chosen = Signal(object)
    """The ticked columns, or None for the usual ones."""

    def __init__(self) -> None:
        super().__init__()
        self._columns: list[tuple[str, str]] = []
        self.search, self.list = SearchField(_("Find a column")), QListWidget()
        self.list.setAccessibleName(_("Columns of the summary"))
        self.list.setUniformItemSizes(True)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setSpacing(3)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.all, self.none = Button(_("Tick all"), role="link"), Button(_("Untick all"), role="link")
        self.usual = Button(_("Choose for me"), role="link")
        self.setLayout(
            column(self.search, (self.list, 1), row(self.all, self.none, STRETCH, self.usual), gap=SMALL_GAP)
        )
        self.setFixedWidth(_WIDTH)
        self.search.textChanged.connect(self._filter)
        self.list.itemChanged.connect(lambda _item: self.chosen.emit(self.ticked))
        self.all.clicked.connect(lambda: self._tick_found(Qt.CheckState.Checked))
        self.none.clicked.connect(lambda: self._tick_found(Qt.CheckState.Unchecked))
        self.usual.clicked.connect(lambda: self.chosen.emit(None))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for name, item in self._items() if item.checkState() is Qt.CheckState.Checked)

    def show_columns(self, columns: Sequence[tuple[str, str]], ticked: Collection[str]) -> None:
        """List (name, label) pairs."""
        self.list.blockSignals(True)
        if list(columns) != self._columns:
            self._columns = list(columns)
            self.list.clear()
            for name, label in columns:
                QListWidgetItem(label, self.list).setToolTip(as_tooltip(name))
            self._filter()
        for name, item in self._items():
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)

    def _items(self) -> list[tuple[str, QListWidgetItem]]:
        return [(name, self.list.item(place)) for place, (name, _label) in enumerate(self._columns)]

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        for name, item in self._items():
            item.setHidden(wanted not in f"{name}\n{item.text()}".casefold())

    def _tick_found(self, state: Qt.CheckState) -> None:
        """Change only the columns that the search has left in view."""
        self.list.blockSignals(True)
        for _name, item in self._items():
            if not item.isHidden():
                item.setCheckState(state)
        self.list.blockSignals(False)
        self.chosen.emit(self.ticked)
