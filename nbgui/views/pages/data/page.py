"""The Data page: the table, its columns' kinds and roles, how it was read, and notices."""

from enum import StrEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.kind_wording import KIND_NAMES
from nbgui.presentation.language import N_, _
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.data.editing import EditMenu, UnplacedTab
from nbgui.views.pages.data.label_offer import LabelOffer
from nbgui.views.pages.data.sources import AddButtons, SourcesTab
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Tabs, Text, column, panel, row, scrolled, split
from nbgui.views.widgets.fields import Choice, Form
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.notices import NoticeList
from nbgui.views.widgets.reading_form import ReadingForm

AT_TYPED_POINTS = "typed"
_RANGE_COUNTS = (2, 3, 4, 5, 10)


class Role(StrEnum):
    USED = "used"
    LEFT_OUT = "left out"
    WEIGHT = "weight"
    GROUP = "group"


_ROLES = {Role.USED: N_("Used"), Role.LEFT_OUT: N_("Left out"), Role.WEIGHT: N_("Row weight"), Role.GROUP: N_("Group")}


class DataPage(WorkPage):
    def __init__(self) -> None:
        super().__init__("data")
        self.label_offer = LabelOffer()
        self.notices = NoticeList()
        self.wants_last_column = False
        rows = self._rows_card()
        self.unplaced, self.sources = UnplacedTab(), SourcesTab()
        self.tabs = Tabs(
            (_("Columns"), self._columns_tab()),
            (_("Reading"), self._reading_tab()),
            (_("Set aside"), self.unplaced),
            (_("Sources"), self.sources),
        )
        self.show_sources(False)
        side = Card(self.tabs)
        self.set_content(column(self.label_offer, self.notices, (split("data", (rows, 13), (side, 7)), 1), gap=0))

    def show_as_typed_table(self, is_typed: bool) -> None:
        """Rule the cells of a table that is typed in, which has no file to be read."""
        self.rows.table.setShowGrid(is_typed)
        self.tabs.setTabVisible(1, not is_typed)

    def show_sources(self, has_several: bool) -> None:
        """List the sources of a table that has several. Each then has its own reading options."""
        self.tabs.offer(self.sources, has_several)
        self.reading.setHidden(has_several)
        self.add_source.setHidden(has_several)

    def show_last_column(self) -> None:
        """Scroll to a column that is about to be added."""
        self.wants_last_column = True

    def _rows_card(self) -> Card:
        self.undo = Button(icon="undo", role="quiet", tip=_("Undo the last change to the data"))
        self.redo = Button(icon="redo", role="quiet", tip=_("Redo it"))
        self.edit_menu, self.edit = EditMenu(self), Button(_("Edit table"), tip=_("Your file is never changed."))
        self.edit.setMenu(self.edit_menu)
        self.rows = GridView(self.undo, self.redo, search=True, whole_rows=True)
        self.rows.allow_typing()
        self.rows.menu.addSeparator()
        self.rows.menu.addActions(self.edit_menu.actions())
        self.rows.scope.show()
        advice = _(
            "Finds text anywhere. With a column chosen, >5 or <=5 compares, =yes matches exactly, and = finds blanks."
        )
        self.rows.search.setToolTip(as_tooltip(advice))
        self.exclude = Button(_("Exclude"), tip=_("Leave the selected rows out. Your file is never changed."))
        self.include = Button(_("Include"), tip=_("Take excluded rows back in."))
        self.relabel = Choice(_("Correct the class"), characters=13)
        self.relabel.setPlaceholderText(_("Correct the class"))
        self.edits, self.export = OneLine(role="small"), Button(_("Export cleaned…"), role="link")
        shortcut = QAction(self)
        shortcut.setShortcut(QKeySequence.StandardKey.Delete)
        shortcut.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.triggered.connect(self.exclude.click)
        self.rows.table.addAction(shortcut)
        return Card(
            (self.rows, 1), row(self.exclude, self.include, self.relabel, self.edit, (self.edits, 1), self.export)
        )

    def _columns_tab(self) -> QWidget:
        self.target = Choice(_("Predict"))
        self.target.setPlaceholderText(_("Choose a column"))
        self.columns = GridView(titled=False, whole_rows=True)
        self.kind, self.role = Choice(_("Kind"), KIND_NAMES), Choice(_("Role"), _ROLES)
        self.ranges, self.decimal_mark = Choice(_("Ranges")), Choice(_("Decimals"))
        counts = [(count, _("{count} ranges").format(count=count)) for count in _RANGE_COUNTS]
        self.ranges.offer([(None, _("Not cut")), *counts, (AT_TYPED_POINTS, _("At numbers that I type…"))])
        self.decimal_mark.offer([(".", "1,234.5"), (",", "1.234,5")])
        self.day_first = Choice(_("Dates"), {True: N_("Day first"), False: N_("Month first")})
        self.role.setToolTip(as_tooltip(_("Rows of one group, such as a patient's visits, are tested together.")))
        self.reads_ticks = Choice(_("A blank is"), {True: N_("No"), False: N_("Unknown")})
        self.splits_options = Choice(_("Each cell is"), {True: N_("A list of options"), False: N_("One value")})
        self.missing_codes = QLineEdit(placeholderText=_("such as 99, -999"))
        self.missing_codes.setAccessibleName(_("Read as blank"))
        fields = (self.kind, self.role, self.ranges, self.decimal_mark, self.day_first)
        fields_of_few = (self.reads_ticks, self.splits_options, self.missing_codes)
        self.column_form = Form(*((field.accessibleName(), field) for field in (*fields, *fields_of_few)))
        self.selected = Text(role="small", wrap=True)
        self.rename, self.values = (
            Button(_("Rename…"), role="link"),
            Button(_("Values…"), role="link", tip=_("Rename, merge or order its values…")),
        )
        selected = row((self.selected, 1), self.rename, self.values)
        self._column_controls = panel(self.column_form)
        self.columns.selection_changed.connect(self._unfold_column_controls)
        self._unfold_column_controls()
        return panel(column(Form((_("Predict"), self.target)), (self.columns, 1), selected, self._column_controls))

    def _unfold_column_controls(self) -> None:
        for widget in (self.rename, self.values, self._column_controls):
            widget.setVisible(self.columns.has_selection)

    def _reading_tab(self) -> QWidget:
        self.reading = ReadingForm()
        self.markers = QLineEdit()
        self.markers.setAccessibleName(_("Cells that mean blank"))
        self.add_source = AddButtons()
        advice = Text(_("The table shows each change at once, and it is remembered for this file."), "small", wrap=True)
        markers = column(Text(_("Cells that mean blank, with commas between"), "muted", wrap=True), self.markers, gap=4)
        return scrolled(panel(column(self.reading, markers, self.add_source, advice, STRETCH, gap=12)))
