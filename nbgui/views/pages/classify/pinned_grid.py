"""A table whose first columns stay in view while the rest scroll sideways."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from nbgui.core.runtime.arrays import Ints
from nbgui.views import theme
from nbgui.views.widgets.grid_painting import Headings
from nbgui.views.widgets.grid_view import GridView


class PinnedGridView(GridView):
    """A second view of the same model and selection lies over the first columns."""

    def __init__(self, pinned_fields: int, *tools: QWidget) -> None:
        super().__init__(*tools, search=True, whole_rows=True)
        self._pinned_fields = pinned_fields
        table = self.table
        self.pinned = pinned = QTableView(table)
        pinned.setModel(self.model)
        pinned.setSelectionModel(table.selectionModel())
        pinned.setItemDelegate(table.itemDelegate())
        pinned.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        pinned.setStyleSheet(f"QTableView {{ border: 0; border-right: 1px solid {theme.colour('faint').name()}; }}")
        pinned.setShowGrid(False)
        pinned.setAutoScroll(False)
        pinned.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        pinned.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        pinned.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        pinned.verticalHeader().hide()
        pinned.verticalHeader().setSelectionModel(QItemSelectionModel(self.model, pinned))
        pinned.verticalHeader().setMinimumSectionSize(1)
        pinned.hide()
        self._pinned_headings = Headings(pinned, self.model)
        self._pinned_headings.sectionClicked.connect(self.headings.sectionClicked)
        table.verticalScrollBar().valueChanged.connect(pinned.verticalScrollBar().setValue)
        pinned.verticalScrollBar().valueChanged.connect(table.verticalScrollBar().setValue)
        pinned.horizontalScrollBar().valueChanged.connect(lambda: pinned.horizontalScrollBar().setValue(0))
        table.horizontalScrollBar().valueChanged.connect(self._place)
        self.headings.sectionResized.connect(self._place)
        table.resized.connect(self._place)

    def show_rows(self, rows: Ints) -> None:
        """Keep the selected row through a sort or a search, or else select the first."""
        current = self.current_row
        super().show_rows(rows)
        if self.current_row is None and len(rows):
            scrolled = self.table.horizontalScrollBar().value()
            self.select(current if current is not None and current in rows else int(rows[0]), scroll=False)
            self.table.horizontalScrollBar().setValue(scrolled)
        self._place()

    def _place(self) -> None:
        table, pinned = self.table, self.pinned
        widths = [table.columnWidth(field) for field in range(min(self._pinned_fields, len(self.grid.fields)))]
        is_needed = table.horizontalScrollBar().value() > 0 and sum(widths) < 0.7 * table.width()
        if is_needed:
            top = table.verticalScrollBar().value()
            for field, width in enumerate(widths):
                pinned.setColumnWidth(field, width)
            self._pinned_headings.set_lines(self.headings.lines)
            self._pinned_headings.sort = self.headings.sort
            pinned.verticalHeader().setDefaultSectionSize(table.verticalHeader().defaultSectionSize())
            frame = table.frameWidth()
            pinned.setGeometry(frame, frame, sum(widths), self.headings.height() + table.viewport().height())
            pinned.show()
            pinned.verticalScrollBar().setValue(top)
            self._pinned_headings.viewport().update()
        else:
            pinned.hide()
