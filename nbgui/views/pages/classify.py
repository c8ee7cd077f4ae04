"""The Classify page: one case answered live, or many rows."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.case_form import CaseForm
from nbgui.views.pages.verdict_view import VerdictView
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Tabs, Text, column, panel, row, split
from nbgui.views.widgets.fields import Choice, NumberField
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.notices import Banner, EmptyState, NoticeList, OrEmpty


class ClassifyPage(WorkPage):
    def __init__(self) -> None:
        super().__init__("classify")
        self.outdated = Banner(
            _("Out of date: the data or settings have changed, and these answers come from the earlier model."),
            [(_("Train again"), self.train_requested.emit)],
            warning=True,
        )
        self.case, self.batch = CaseTab(), BatchTab()
        self.tabs = Tabs((_("One case"), self.case), (_("Many rows"), self.batch))
        self.set_content(column(self.outdated, (self.tabs, 1), gap=4))


class CaseTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.form, self.verdict = CaseForm(), VerdictView("")
        self.row = NumberField(_("Row to fill from"), 1, 10**10, whole=True, width=64)
        self.fill, self.clear = Button(_("Fill from row")), Button(_("Clear"), role="link")
        self.unreadable, self.truth = Text(role="warning", wrap=True), Text(role="small", wrap=True)
        self.label = Choice(_("The right class"))
        self.label.setPlaceholderText(_("The right class"))
        self.teach = Button(_("Teach the model"), "plus", tip=_("Adds this case to the model with the class beside."))
        self.unteach = Button(icon="undo", role="quiet", tip=_("Take back the rows that were last added"))
        inputs = Card(
            row(self.fill, self.row, STRETCH, self.clear),
            self.truth,
            (self.form, 1),
            self.unreadable,
            row((self.label, 1), self.teach, self.unteach),
        )
        self.setLayout(column(split("case", (inputs, 2), (Card(self.verdict), 3))))


class BatchTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.open, self.paste = Button(_("Open a file…"), "open"), Button(_("Paste rows"), "paste")
        self.type, self.reading = Button(_("Type lines…"), "text"), Button(_("Reading options…"), role="link")
        self.export = Button(_("Export results…"), "export", "primary")
        self.summary, self.notices = OneLine(role="muted"), NoticeList(most_height=72)
        self.results = GridView(search=True, whole_rows=True)
        self.verdict = VerdictView(_("Select a row to see why it got its answer."))
        advice = _("Open a file, drop one here, paste rows or type lines. Columns are matched by name, in any order.")
        empty = Card(EmptyState("table", _("Classify many rows at once"), advice))
        filled = split("batch", (Card(self.results), 4), (Card(self.verdict), 3))
        self.body = OrEmpty(panel(column(self.notices, (filled, 1))), empty)
        self.setLayout(
            column(row(self.open, self.paste, self.type, (self.summary, 1), self.reading, self.export), (self.body, 1))
        )
