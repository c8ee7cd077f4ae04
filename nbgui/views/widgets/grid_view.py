"""The one table widget: it sorts, searches, copies and exports, at any size."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFont, QKeySequence, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QBoxLayout, QMenu, QTableView, QWidget

from nbgui.core.runtime.arrays import Ints
from nbgui.presentation.grid import Grid, Query
from nbgui.presentation.language import _
from nbgui.views.table_models.grid_model import GridTableModel
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import Button, Text, Title, column, row
from nbgui.views.widgets.fields import Choice, SearchField
from nbgui.views.widgets.grid_layout import ColumnNeeds, GridLayout, laid_out
from nbgui.views.widgets.grid_painting import PADDING, CellPainter, Headings
from nbgui.views.wrapping import Wrapper

_MEASURED_ROWS, _MEASURED_COLUMNS = 32, 40
_FEW_COLUMNS = 5
_WIDEST_SCOPE, _TIGHT_PADDING, _USUAL_HEIGHT, _ROOMY_TITLE = 150, 5, 72, 140  # pixels


class _Table(QTableView):
    resized = Signal()
    wanted_height = _USUAL_HEIGHT

    def sizeHint(self) -> QSize:
        """Ask for little: under a title that wraps, Qt takes the hint for the least height."""
        return QSize(super().sizeHint().width(), self.wanted_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)  # from Python, so that the GIL is taken once and not for every cell

    def updateEditorData(self) -> None:
        """Leave what is being typed alone when the result of an earlier edit arrives."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class GridView(QWidget):
    """Row numbers in its signals and methods are those of the grid, whatever the order on screen."""

    arrange_requested = Signal(object)
    copy_requested = Signal(object)
    word_copy_requested = Signal(object)
    export_requested = Signal(object)
    cell_chosen = Signal(int, int)
    selection_changed = Signal()

    def __init__(self, *tools: QWidget, search: bool = False, titled: bool = True, whole_rows: bool = False) -> None:
        super().__init__()
        self.model = GridTableModel(self)
        self.table, self._cells = _Table(), CellPainter(self.model)
        self._set_up_table(whole_rows)
        self.headings = Headings(self.table, self.model)
        self.title, self.note, self.matches = Title(), Text(role="small", wrap=True), Text(role="small")
        self.scope, self.search = Choice(_("Column to search"), characters=9), SearchField(_("Search"))
        self.search.setFixedWidth(150)
        self.scope.setMaximumWidth(_WIDEST_SCOPE)
        self.menu = self._menu()
        more = Button(icon="export", role="quiet", tip=_("Copy or export this table"))
        more.setMenu(self.menu)
        self._tools = row(self.matches, self.scope, self.search, *tools, more, gap=SMALL_GAP + 2)
        self._top = row((self.title, 1), self._tools, gap=SMALL_GAP + 2)
        self.setLayout(column(self._top, (self.table, 1), self.note, gap=SMALL_GAP))
        for widget, shown in ((self.search, search), (self.title, titled), (more, titled), (self.scope, False)):
            widget.setHidden(not shown)
        self.note.hide()
        self.set_compact(False)
        self._needs: list[ColumnNeeds] = []
        self._most_rows: int | None = None
        self._row_to_select: int | None = None
        self._is_hand_sized = self._is_fitting = self._grows = False

        self.search.textChanged.connect(self._ask_arranging)
        self.scope.chosen.connect(self._ask_arranging)
        self.headings.sectionClicked.connect(self._sort_by)
        self.headings.sectionResized.connect(self._note_resizing)
        self.table.resized.connect(self._fit)
        self.table.selectionModel().currentChanged.connect(self._emit_current)
        self.table.selectionModel().selectionChanged.connect(self.selection_changed)
        self.model.modelReset.connect(self.selection_changed)

    @property
    def grid(self) -> Grid:
        return self.model.grid

    @property
    def query(self) -> Query:
        return Query(self.search.text().strip(), self.scope.value, self.headings.sort)

    @property
    def current_row(self) -> int | None:
        index = self.table.currentIndex()
        return int(self.model.rows[index.row()]) if index.isValid() else None

    @property
    def has_selection(self) -> bool:
        return self.table.selectionModel().hasSelection()

    def show_grid(self, grid: Grid, *, same_rows: bool = False) -> None:
        """Show a grid. With `same_rows` only the cells are new, and the sorting, search and selection stay."""
        before = [field.heading for field in self.grid.fields]
        same_columns = before == [field.heading for field in grid.fields]
        same_rows = same_rows and same_columns and len(grid) == len(self.grid) and grid.size == self.grid.size
        if not same_columns:
            self.headings.sort, self._is_hand_sized, self._needs = None, False, []
        if not self.scope.isHidden():
            self.scope.offer([(None, _("All columns")), *enumerate(field.heading for field in grid.fields)])
        self.model.show(grid, self.model.rows if same_rows and self.query else grid.rows())
        self.title.setText(grid.title)
        self._place_title()
        self.table.setAccessibleName(grid.title)
        self.note.say(grid.note)
        if not same_rows and not self._is_hand_sized:
            self._measure()
        self._ask_arranging()

    def show_rows(self, rows: Ints) -> None:
        current, field = self.current_row, self.table.currentIndex().column()
        self.model.show(self.grid, rows)
        if self.model.editable and current is not None and self.current_row is None and current in rows:
            self.select(current, field, scroll=False)  # the cell being worked on stays current through a sort
        found = _("{found:,} of {rows:,}").format(found=len(rows), rows=len(self.grid))
        self.matches.say(found if self.query.search else "")
        self.headings.viewport().update()
        if self._row_to_select is not None:
            self.select(self._row_to_select)

    def select(self, grid_row: int, field: int = 0, *, scroll: bool = True) -> None:
        places = np.flatnonzero(self.model.rows == grid_row)
        self._row_to_select = None
        if len(places):
            index = self.model.index(int(places[0]), field)
            self.table.setAutoScroll(scroll)
            self.table.setCurrentIndex(index)
            self.table.setAutoScroll(True)
        elif self.search.text():
            self._row_to_select = grid_row
            self.search.clear()

    def selection(self) -> tuple[Ints, list[int]]:
        """The selected rows and fields, in the order on screen."""
        rows, fields = np.zeros(len(self.model.rows), bool), set[int]()
        selection = self.table.selectionModel().selection()
        for part in (selection.at(place) for place in range(selection.count())):
            rows[part.top() : part.bottom() + 1] = True
            fields.update(range(part.left(), part.right() + 1))
        return self.model.rows[rows], sorted(fields)

    def allow_typing(self) -> None:
        """Let typing begin an edit of the current cell, in the fields that the model marks as editable."""
        self._sort_action.setShortcut(QKeySequence("Alt+S"))
        self.table.setEditTriggers(self.table.editTriggers() | QAbstractItemView.EditTrigger.AnyKeyPressed)
        self.table.itemDelegate().closeEditor.connect(self._move_down_after_enter)

    def edit_current_cell(self) -> None:
        index = self.table.currentIndex()
        if index.isValid() and self.model.flags(index) & Qt.ItemFlag.ItemIsEditable:
            self.table.setFocus()
            self.table.edit(index, QAbstractItemView.EditTrigger.AllEditTriggers, QEvent(QEvent.Type.None_))

    def set_compact(self, compact: bool) -> None:
        """Use small type and little padding, so that a large matrix can be seen whole."""
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * (0.85 if compact else 1))
        self.table.setFont(font)
        self.headings.setFont(font)
        self._paddings = (2,) if compact else (PADDING, _TIGHT_PADDING)
        self._row_height = round(font.pointSizeF() * self.logicalDpiY() / 72 * (1.4 if compact else 2.2))
        self._set_row_lines(1)

    def fit_rows(self, most: int, *, grows: bool = False) -> None:
        """Keep the table as high as its rows, up to `most` rows of one line. One that `grows` takes spare room too."""
        self._most_rows, self._grows = most, grows
        self._fit_height()

    def want_rows(self, rows: int | None) -> None:
        """Ask the layout for the height of that many rows, or for the usual height."""
        self.table.wanted_height = _USUAL_HEIGHT if rows is None else self.height_for(rows)
        self.table.updateGeometry()

    def height_for(self, rows: int) -> int:
        """Return the height of the table alone, with that many rows."""
        return (
            self.headings.sizeHint().height() * (not self.headings.isHidden())
            + rows * self.table.verticalHeader().defaultSectionSize()
            + 2
        )

    def wanted_height(self) -> int:
        """Return the height that shows every row, with the title and the note."""
        chrome = self.height() - self.table.height() if self.isVisible() else 4 * self.fontMetrics().height()
        return chrome + self.height_for(len(self.grid)) + self.table.horizontalScrollBar().sizeHint().height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_title()

    def _place_title(self) -> None:
        """Put the title above the tools if they would squeeze it into a narrow column."""
        room = self.width() - self._tools.sizeHint().width()
        is_squeezed = room < min(self.title.fontMetrics().horizontalAdvance(self.title.text()) / 2, _ROOMY_TITLE)
        self._top.setDirection(QBoxLayout.Direction.TopToBottom if is_squeezed else QBoxLayout.Direction.LeftToRight)
        self._top.setAlignment(self._tools, Qt.AlignmentFlag.AlignRight if is_squeezed else Qt.AlignmentFlag(0))

    def _set_up_table(self, whole_rows: bool) -> None:
        table = self.table
        table.setModel(self.model)
        table.setItemDelegate(self._cells)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setMinimumHeight(24)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.verticalHeader().setSelectionModel(QItemSelectionModel(self.model, table))
        table.verticalHeader().setMinimumSectionSize(1)
        if whole_rows:
            self._cells.marks_cells = False
            table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._show_menu)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        self.copy_action, self.export_action = QAction(_("Copy"), self), QAction(_("Export as CSV or Excel…"), self)
        self.word_copy_action = QAction(_("Copy for Word"), self)
        self._sort_action = sort = QAction(_("Sort by the current column"), self)
        self.copy_action.triggered.connect(lambda: self.copy_requested.emit(self))
        self.word_copy_action.triggered.connect(lambda: self.word_copy_requested.emit(self))
        self.export_action.triggered.connect(lambda: self.export_requested.emit(self))
        sort.triggered.connect(lambda: self._sort_by(max(self.table.currentIndex().column(), 0)))
        self.copy_action.setShortcut(QKeySequence.StandardKey.Copy)
        self.word_copy_action.setShortcut(QKeySequence("Ctrl+Shift+C"))
        sort.setShortcuts([QKeySequence("Alt+S"), QKeySequence("S")])
        for action in (self.copy_action, self.word_copy_action, sort):
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.table.addAction(action)
        menu.addActions([self.copy_action, self.word_copy_action, self.export_action, sort])
        return menu

    def _move_down_after_enter(self, _editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        current = self.table.currentIndex()
        below = current.siblingAtRow(current.row() + 1)
        if hint is QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.table.setCurrentIndex(below)

    def _show_menu(self, at: QPoint) -> None:
        self.menu.popup(self.table.viewport().mapToGlobal(at))

    def _sort_by(self, field: int) -> None:
        """Figures sort from the largest and text from A; a third click restores the first order."""
        if not self.grid.fields:
            return
        first = (field, self.grid.fields[field].is_figure)
        cycle = {first: (field, not first[1]), (field, not first[1]): None}
        self.headings.sort = cycle.get(self.headings.sort or (-1, False), first)
        self._ask_arranging()

    def _ask_arranging(self) -> None:
        self.arrange_requested.emit(self)

    def _emit_current(self) -> None:
        if (grid_row := self.current_row) is not None:
            self.cell_chosen.emit(grid_row, self.table.currentIndex().column())

    def _measure(self) -> None:
        rows = self.model.rows
        sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), _MEASURED_ROWS)).astype(np.intp)].tolist()
        plain, strong = Wrapper(self.table.font()), Wrapper(self.headings.strong_font)
        self._needs = [ColumnNeeds(field, sample, plain, strong) for field in self.grid.fields[:_MEASURED_COLUMNS]]
        self.table.updateGeometries()
        self._fit()

    def _fit(self) -> None:
        """Fit the columns to the width, and the rows and headings to the lines that their names then take."""
        if self._is_hand_sized or self._is_fitting or not self._needs:
            return
        width = self.table.viewport().width()
        padding, layout = self._layout_in(width)
        self._cells.padding = self.headings.padding = padding
        self._is_fitting = True
        for place, inner_width in enumerate(layout.widths):
            self.headings.resizeSection(place, inner_width + 2 * padding)
        self.headings.set_lines(layout.heading_lines)
        self._set_row_lines(layout.row_lines)
        self._fit_height()
        self._is_fitting = False
        if self.table.viewport().width() < width:  # taller rows have brought a scroll bar
            self._fit()

    def _layout_in(self, width: int) -> tuple[int, GridLayout]:
        """Choose the padding and the layout. The padding is tight if that saves scrolling sideways, or most of it."""
        tried = []
        for padding in self._paddings:
            room = width - 2 * padding * len(self._needs)
            layout = laid_out(self._needs, room)
            if sum(layout.widths) <= room:
                return padding, layout
            tried.append((padding, layout))
        return tried[-1] if len(self._needs) <= _FEW_COLUMNS else tried[0]

    def _set_row_lines(self, lines: int) -> None:
        self._cells.lines = lines
        height = self._row_height + (lines - 1) * self.table.fontMetrics().height()
        if height != self.table.verticalHeader().defaultSectionSize():
            self.table.verticalHeader().setDefaultSectionSize(height)

    def _fit_height(self) -> None:
        if self._most_rows is None:
            return
        most = round(self._most_rows * self._row_height / self.table.verticalHeader().defaultSectionSize())
        scrolls = self.headings.length() > self.table.viewport().width()
        bar = self.table.horizontalScrollBar().sizeHint().height() * scrolls
        least = self.height_for(min(len(self.grid), max(most, 2))) + bar
        self.table.setMinimumHeight(least)
        self.table.setMaximumHeight(self.height_for(len(self.grid)) + bar if self._grows else least)

    def _note_resizing(self) -> None:
        self._is_hand_sized = self._is_hand_sized or (not self._is_fitting and self.headings.underMouse())
