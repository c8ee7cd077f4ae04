"""The Explore page's opening tab, with the findings and one of several summaries."""

from collections.abc import Sequence
from enum import Enum, auto

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from nbgui.presentation.explore.findings import Finding, FindingKind
from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.language import N_, _
from nbgui.views.pages.explore.column_ticks import ColumnTicks
from nbgui.views.theme import SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.basics import Button, Card, Icon, Text, clear, column, panel, row
from nbgui.views.widgets.fields import Choice
from nbgui.views.widgets.grid_view import GridView


class SummaryKind(Enum):
    COLUMNS = auto()
    BY_CLASS = auto()
    SEGMENTS = auto()
    BLANKS = auto()
    KEY = auto()


SUMMARIES = {
    SummaryKind.COLUMNS: N_("Summary"),
    SummaryKind.BY_CLASS: N_("Summary by class"),
    SummaryKind.SEGMENTS: N_("Segments"),
    SummaryKind.BLANKS: N_("Blanks"),
    SummaryKind.KEY: N_("Key to the short names"),
}
_ICONS = {
    FindingKind.CLASSES: "target",
    FindingKind.COLUMN: "explore",
    FindingKind.WORDS: "text",
    FindingKind.SEGMENTS: "search",
    FindingKind.PAIR: "table",
    FindingKind.BLANKS: "info",
}


class FindingLine(QWidget):
    def __init__(self, finding: Finding) -> None:
        super().__init__()
        self.finding = finding
        self.text, self.link = Text(finding.text, wrap=True), Button(_("Show"), role="link")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setToolTip(as_tooltip("\n".join(finding.key)))
        self.link.setAccessibleDescription(finding.text)
        self.setLayout(row(Icon(_ICONS[finding.topic], "accent_text", 16), (self.text, 1), self.link))


class OverviewTab(QWidget):
    finding_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[FindingLine] = []
        self._waiting, self._list = Text(_("Looking for what stands out…"), "muted"), column(gap=SMALL_GAP)
        self.summary = Choice(_("What the table shows"), SUMMARIES, characters=16)
        self.choose, self.ticks = Button(_("Choose columns"), "table"), ColumnTicks()
        self.choose.setCheckable(True)
        self.choose.toggled.connect(self.ticks.setVisible)
        self.table = GridView(self.choose, self.summary)
        self.ticks.hide()
        findings = Card(column(self._waiting, panel(self._list), gap=0))
        self.setLayout(column(findings, (Card(row((self.table, 1), self.ticks, gap=WIDE_GAP)), 1), gap=WIDE_GAP))

    def show_findings(self, findings: Sequence[Finding] | None) -> None:
        clear(self._list)
        self._waiting.setVisible(findings is None)
        self.lines = [FindingLine(finding) for finding in findings or ()]
        for line in self.lines:
            line.link.clicked.connect(lambda _checked=False, found=line.finding: self.finding_chosen.emit(found))
            self._list.addWidget(line)

    def offer_summaries(self, *, has_classes: bool, has_short_names: bool) -> None:
        applies = {SummaryKind.BY_CLASS: has_classes, SummaryKind.KEY: has_short_names}
        self.summary.offer((kind, _(name)) for kind, name in SUMMARIES.items() if applies.get(kind, True))

    def offer_columns(self, is_offered: bool) -> None:
        self.choose.setVisible(is_offered)
        self.ticks.setVisible(is_offered and self.choose.isChecked())
