"""The dialog that shows how a file's rows would match the table's, before it is joined."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from nbgui.presentation.language import N_, _
from nbgui.views.theme import MARGIN
from nbgui.views.widgets.basics import STRETCH, Button, Text, Title, column, row
from nbgui.views.widgets.fields import Choice, Form
from nbgui.views.widgets.grid_view import GridView


class JoinDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Join columns"))
        self.file, self.sheet = Title(), Choice(_("Sheet"))
        self.ours, self.theirs = Choice(_("ID in the table")), Choice(_("ID in the file"))
        for choice in (self.ours, self.theirs):
            choice.setPlaceholderText(_("Choose a column"))
        self.brings = Choice(_("Bring in"), {False: N_("All its columns"), True: N_("Only its class, to predict")})
        choices = (self.sheet, self.ours, self.theirs, self.brings)
        self.form = Form(*((choice.accessibleName(), choice) for choice in choices))
        self.reading = Button(_("Reading options…"), role="link")
        self.outcome, self.problem = Text(wrap=True), Text(role="warning", wrap=True)
        self.our_unmatched, self.their_unmatched = GridView(whole_rows=True), GridView(whole_rows=True)
        self.join = Button(_("Join"), role="primary")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(self.join, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        unmatched = row((self.our_unmatched, 1), (self.their_unmatched, 1), gap=MARGIN)
        last = row(self.reading, STRETCH, buttons)
        self.setLayout(column(self.file, self.form, self.outcome, self.problem, (unmatched, 1), last, margin=MARGIN))
        self.resize(620, 540)
