"""A form for one case, built from the model's columns."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from nbgui.core.data.table import ColumnReading
from nbgui.core.workflows.typed_case import LEFT_BLANK
from nbgui.presentation.formats import as_tooltip, display_width, shortened
from nbgui.presentation.kind_wording import KIND_WORDING
from nbgui.presentation.language import _
from nbgui.views.widgets.basics import Text, clear, column, panel, row, scrolled
from nbgui.views.widgets.fields import Choice, Form, SearchField

_MOST_FIELDS = 40
_MOST_CHOICES = 300
_LONGEST_BESIDE = 24  # characters; a longer name stands above its field

Editor = QPlainTextEdit | QLineEdit | Choice


class CaseForm(QWidget):
    edited = Signal(str, str)
    """A column, and its cell as typed."""

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self.blank_boxes: dict[str, QCheckBox] = {}
        """For each shown column in which a blank is evidence."""
        self._columns: Sequence[ColumnReading] = ()
        self._telling_blanks: Sequence[str] = ()
        self._cells: Mapping[str, str] = {}
        self._is_showing = False
        self.search, self._count = SearchField(_("Find a column")), Text(role="small", wrap=True)
        self.search.textChanged.connect(self._build)
        self._holder = column()
        self._holder.setContentsMargins(0, 0, 4, 0)
        self.setLayout(column(self.search, self._count, (scrolled(panel(self._holder)), 1)))

    def show_columns(self, columns: Sequence[ColumnReading], telling_blanks: Sequence[str] = ()) -> None:
        """Of very many, the first get a field, and the search finds the rest."""
        if (columns, telling_blanks) != (self._columns, self._telling_blanks):
            self._columns, self._telling_blanks = columns, telling_blanks
            self.search.setVisible(len(columns) > _MOST_FIELDS)
            self.search.clear()
            self._build()

    def show_cells(self, cells: Mapping[str, str]) -> None:
        """Touches only fields that differ, so never one that is being typed in."""
        self._cells, self._is_showing = cells, True
        for name, editor in self.editors.items():
            cell = cells.get(name, "")
            if name in self.blank_boxes:
                self.blank_boxes[name].setChecked(cell == LEFT_BLANK)
                editor.setEnabled(cell != LEFT_BLANK)
                cell = "" if cell == LEFT_BLANK else cell
            if isinstance(editor, Choice):
                if cell not in editor.values:
                    editor.offer((value, value or _("unknown")) for value in (*editor.values, cell))
                editor.show_value(cell)
            elif isinstance(editor, QLineEdit):
                if editor.text() != cell:
                    editor.setText(cell)
            elif editor.toPlainText() != cell:
                editor.setPlainText(cell)
        self._is_showing = False

    def _build(self) -> None:
        wanted = self.search.text().casefold()
        found = [reading for reading in self._columns if wanted in reading.name.casefold()]
        shown = found[:_MOST_FIELDS]
        count = _("{shown} of {count:,} columns are shown.").format(shown=len(shown), count=len(self._columns))
        self._count.say(count if len(shown) < len(self._columns) else "")
        clear(self._holder)
        self.editors = {reading.name: self._editor(reading) for reading in shown}
        self.blank_boxes = {name: self._blank_box(name) for name in self._telling_blanks if name in self.editors}
        form = Form()
        for reading in shown:
            label, editor = Text(shortened(reading.name, 200), "muted"), self.editors[reading.name]
            label.setToolTip(as_tooltip(reading.name))
            editor.setAccessibleName(reading.name)
            field: QWidget = editor
            if reading.name in self.blank_boxes:
                field = panel(row((editor, 1), self.blank_boxes[reading.name]))
            if reading.type.has_words or display_width(reading.name) > _LONGEST_BESIDE:
                label.setWordWrap(True)
                label.setMinimumWidth(1)
                form.addRow(panel(column(label, field, gap=4)))
            else:
                form.add(label, field)
        self._holder.addWidget(panel(form))
        self.show_cells(self._cells)
        before: QWidget = self.search
        for name, editor in self.editors.items():
            for widget in filter(None, (editor, self.blank_boxes.get(name))):
                QWidget.setTabOrder(before, widget)
                before = widget

    def _blank_box(self, name: str) -> QCheckBox:
        box = QCheckBox(_("Left blank"))
        box.setAccessibleName(_("{column} is blank").format(column=name))
        box.setToolTip(_("In this column a blank is evidence. An empty field here means only that you do not know."))
        box.clicked.connect(lambda is_blank: self._report(name, LEFT_BLANK if is_blank else ""))
        return box

    def _editor(self, reading: ColumnReading) -> Editor:
        report = partial(self._report, reading.name)
        placeholder = _(KIND_WORDING[reading.kind].placeholder)
        if reading.type.has_words:
            box = QPlainTextEdit(placeholderText=placeholder)
            box.setTabChangesFocus(True)
            box.textChanged.connect(lambda: report(box.toPlainText()))
            return box
        if reading.type.has_labels and 0 < len(reading.spellings) <= _MOST_CHOICES and not reading.range_edges:
            choice = Choice(reading.name)
            choice.offer((value, value or _("unknown")) for value in ("", *reading.labels))
            choice.chosen.connect(report)
            return choice
        line = QLineEdit(placeholderText=placeholder)
        line.textEdited.connect(report)
        return line

    def _report(self, name: str, cell: str) -> None:
        if not self._is_showing:
            self.edited.emit(name, cell)
