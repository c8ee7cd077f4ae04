"""The Data page's menu of edits, and its list of the edits that are set aside."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.language import _
from nbgui.views.widgets.basics import STRETCH, Button, Text, column, row
from nbgui.views.widgets.grid_view import GridView


class EditMenu(QMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(_("Edit table"), parent)
        self.setToolTipsVisible(True)
        self.edit_cell = self.addAction(_("Edit the cell"))
        self.add_row = self.addAction(_("Add a row"))
        self.paste_rows = self.addAction(_("Paste as new rows"))
        self.addSeparator()
        self.add_column = self.addAction(_("Add a column…"))
        self.derive_column = self.addAction(_("Add a calculated column…"))
        self.rename_column = self.addAction(_("Rename the column…"))
        self.name_values = self.addAction(_("Rename, merge or order its values…"))
        self.remove_column = self.addAction(_("Remove the added column"))
        self.addSeparator()
        self.transpose = self.addAction(_("Swap rows and columns"))


def allow_action(action: QAction, why_not: str) -> None:
    """Disable an action that does not apply, and say why."""
    action.setEnabled(not why_not)
    action.setToolTip(as_tooltip(why_not))


class UnplacedTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.edits = GridView(whole_rows=True)
        self.place = Button(_("Apply by row number"), tip=_("Right only if the rows are still in the same order."))
        self.discard = Button(_("Discard…"))
        tip = _("For the selected rows or, with none selected, wherever the file and an edit disagree.")
        self.use_edits, self.use_source = Button(_("Use my edit"), tip=tip), Button(_("Keep the file's"), tip=tip)
        advice = _("These edits are not applied. They are kept, and tried again whenever the data is refreshed.")
        self.setLayout(
            column(
                Text(advice, "small", wrap=True),
                (self.edits, 1),
                row(self.use_edits, self.use_source, STRETCH),
                row(self.place, self.discard, STRETCH),
            )
        )

    def offer_choice(self, has_disputes: bool) -> None:
        for button in (self.use_edits, self.use_source):
            button.setVisible(has_disputes)
