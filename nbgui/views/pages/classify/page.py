"""The Classify page: one case answered live, or many rows."""

from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.classify.case_form import CaseForm
from nbgui.views.pages.classify.file_tabs import BatchTab, DifferencesTab
from nbgui.views.pages.classify.summary_tab import SummaryTab
from nbgui.views.pages.classify.verdict_view import VerdictView
from nbgui.views.widgets.banners import BannerSource
from nbgui.views.widgets.basics import STRETCH, Button, Card, Tabs, Text, column, row, split
from nbgui.views.widgets.fields import Choice, NumberField


class ClassifyPage(WorkPage):
    def __init__(self) -> None:
        super().__init__("classify")
        self.outdated = BannerSource()
        self.case, self.batch = CaseTab(), BatchTab()
        self.summary = SummaryTab()
        self.differences = DifferencesTab()
        self.tabs = Tabs(
            (_("One case"), self.case),
            (_("Many rows"), self.batch),
            (_("Summary"), self.summary),
            (_("Differences from training"), self.differences),
        )
        self.scorer = Button(
            _("Scoring workbook…"),
            role="link",
            tip=_("An Excel file that gives this model's answers by formulas, for people without this program."),
        )
        self.tabs.setCornerWidget(self.scorer)
        self.offer(self.summary, False)
        self.offer(self.differences, False)
        self.set_content(column(self.outdated, (self.tabs, 1), gap=0))

    def show_outdated(self, is_outdated: bool, *, by_answers: bool) -> None:
        """Say that the model is behind the table. A person's answers are the usual round, so they bring no warning."""
        if by_answers:
            text, action = (
                _("Your answers are kept. Train when you are ready, and the model learns from them."),
                _("Train"),
            )
        else:
            text = _("Out of date: the data or settings have changed, and these answers come from the earlier model.")
            action = _("Train again")
        if self.outdated.banner is None or self.outdated.banner.text.text() != text:
            self.outdated.say(text, [(action, self.train_requested.emit)], warning=not by_answers)
        self.outdated.setVisible(is_outdated)

    def offer(self, tab: QWidget, is_offered: bool) -> None:
        """Show a tab about a whole file only while it has something to say."""
        if not is_offered and self.tabs.currentWidget() is tab:
            self.tabs.setCurrentWidget(self.batch)
        self.tabs.offer(tab, is_offered)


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
