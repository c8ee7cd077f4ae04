"""The Classify page's tabs about a whole file: its rows, and how it differs from training."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.classify.answering import AnswerGridView, AnswerPanel, CheckView
from nbgui.views.pages.classify.verdict_view import VerdictView
from nbgui.views.theme import MARGIN
from nbgui.views.widgets.basics import STRETCH, Button, Card, OneLine, Text, column, panel, row, split
from nbgui.views.widgets.fields import Choice, NumberField, check_box, labelled
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.notices import EmptyState, NoticeList, OrEmpty

_REASONS_OFFERED = 5


class BatchTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.open = Button(_("Open a file…"), "open")
        self.paste = Button(_("Paste rows"), "paste")
        self.type = Button(_("Type lines…"), "text")
        self.reading = Button(_("Reading options…"), role="link")
        self.join = Button(_("Join columns…"), role="link")
        self.export = Button(
            _("Export…"), "export", "primary", tip=_("The file as it was, with each row's final class and who gave it.")
        )
        self.files = Choice(_("Rows of the table"), characters=12)
        self.files.setPlaceholderText(_("Rows of the table"))
        self.summary = OneLine(role="muted")
        self.notices = NoticeList()

        self.progress = OneLine(role="heading")
        self.right_at_least = Choice(_("Must be right"), characters=8)
        self.learn = Button(icon="plus", tip=_("This model's table is not open, so your answers are counted into it."))
        self.check = Button(_("Check"), "label", "primary", tip=_("Go through the rows that the model is not sure of."))
        self.rule = Text(role="small", wrap=True)
        self.probabilities = check_box(_("Export probabilities"), _("Adds a column for each class to the export."))

        self.rank = Choice(_("Rank by"), characters=9)
        self.top = NumberField(_("Keep the top"), 1, 10**12, whole=True, width=76)
        self.top_box = labelled(self.top)
        self.reasons = Choice(_("Reasons"), characters=4)
        self.reasons.offer([(0, _("None")), *((count, str(count)) for count in range(1, _REASONS_OFFERED + 1))])
        self.skips_known = check_box(
            _("Skip known cases"), _("Leaves out the rows that have this class already, such as those who have left.")
        )
        self.skips_known.hide()
        options = (self.skips_known, self.probabilities)
        listing = row(labelled(self.rank), self.top_box, labelled(self.reasons), STRETCH, *options, gap=MARGIN)
        self.counts = Text(role="small", wrap=True)
        self.results = AnswerGridView()
        self.answer, self.checking = AnswerPanel(), CheckView()

        self.explained = OneLine(role="muted")
        self.verdict = VerdictView(_("Select a row to see why it got its answer."))
        advice = _("Open a file, drop one here, paste rows or type lines. Columns are matched by name, in any order.")
        empty = Card(EmptyState("table", _("Classify many rows at once"), advice))
        explanation = Card(self.answer, (column(self.explained, (self.verdict, 1), gap=0), 1))
        footer = column(self.rule, self.counts, gap=0)
        rows = split("batch", (Card(listing, (self.results, 1), footer), 5), (explanation, 3))
        sureness = row((self.progress, 1), labelled(self.right_at_least), self.learn, self.check)
        self.views = QStackedWidget()
        self.views.addWidget(panel(column(sureness, (rows, 1))))
        self.views.addWidget(self.checking)
        self.body = OrEmpty(panel(column(self.notices, (self.views, 1), gap=0)), empty)
        top = row(self.open, self.paste, self.type, self.files, (self.summary, 1), self.join, self.reading, self.export)
        self.setLayout(column(top, (self.body, 1)))


class DifferencesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.columns = GridView(whole_rows=True)
        self.chart = ChartView()
        self.setLayout(column(split("differences", (Card(self.columns), 1), (Card(self.chart), 1))))
