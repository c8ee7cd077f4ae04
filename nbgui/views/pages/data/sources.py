"""The Data page's list of sources, and the buttons that add one."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.widgets.basics import STRETCH, Button, column, row
from nbgui.views.widgets.grid_view import GridView


class AddButtons(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.stack = Button(_("Add rows…"), "plus", tip=_("Put the rows of another file or sheet under these."))
        self.join = Button(_("Join columns…"), "file", tip=_("Bring in another file's or sheet's columns by an ID."))
        self.setLayout(row((self.stack, 1), (self.join, 1)))


class SourcesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sources = GridView(titled=False, whole_rows=True)
        self.add = AddButtons()
        self.reading = Button(_("Options…"), role="link", tip=_("How this file is read, or joined."))
        self.replace = Button(_("Replace…"), role="link", tip=_("Use another file in its place."))
        self.remove = Button(_("Remove"), role="link", tip=_("Take it out of the table. The file is not deleted."))
        self.refresh = Button(_("Refresh"), role="link", tip=_("Read the files again. Your edits follow their rows."))
        self.pair = Button(_("Pair columns…"), role="link", tip=_("Say that two names mean one column."))
        selected = row(self.reading, self.replace, self.remove, STRETCH, self.refresh)
        self.setLayout(column((self.sources, 1), selected, row(self.pair, STRETCH), self.add))
