"""The Label page: one row at a time, the classes, the latest labels and the accuracy so far."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.presentation.language import _
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.label.card import RowCardView
from nbgui.views.pages.label.classes import ClassesView
from nbgui.views.theme import GAP, SMALL_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Tabs, Text, column, row, split
from nbgui.views.widgets.fields import Choice, check_box, labelled
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.notices import EmptyState, OrEmpty


class LabelPage(WorkPage):
    def __init__(self) -> None:
        super().__init__("label")
        self.start = Button(_("Label the rows"), "label", "primary")
        advice = _(
            "Make up classes and label some rows, one key each. About a hundred are often enough for the model to "
            "fill in the rest. Your file is not changed."
        )
        self.invitation = EmptyState("label", _("This data has no class yet"), advice, self.start)
        self.work = LabellingView()
        self.work.card.typing_ended.connect(self.setFocus)
        self.work.classes.new.labelling_began.connect(self.setFocus)
        self.views = QStackedWidget()
        for view in (self.invitation, self.work):
            self.views.addWidget(view)
        self.set_content(column(self.views))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.views.currentWidget() is not self.work or not self.work.card.handle_key(event):
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.take_keys_soon()

    def take_keys_soon(self) -> None:
        """Wait until the window has placed the focus, or the key in hand has been dealt with."""
        QTimer.singleShot(0, self, self.take_keys)

    def take_keys(self) -> None:
        """Put the focus where typing does most good: on the name of the first classes, or else on the row."""
        is_naming = self.views.currentWidget() is self.work and len(self.work.card.buttons) < 2
        if self.isVisible():
            (self.work.classes.new if is_naming else self).setFocus()


class LabellingView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.target = Choice(_("Class column"), characters=8)
        self.new_column = Button(_("New class column"), "plus", "link", tip=_("Sort the same rows in another way"))
        self.tags = check_box(_("Several tags a row"), _("Each tag then gets a yes-or-no classifier of its own."))
        self.fill = Button(
            _("Fill in the rest"),
            "sparkles",
            tip=_("Trains a model, and shows its answers for the rows that have no label."),
        )
        self.status, self.card = Text(role="heading", wrap=True), RowCardView()
        self.unskip = Button(role="link")
        self.classes = ClassesView()

        self.recent, self.topics = GridView(titled=False, whole_rows=True), GridView(titled=False, whole_rows=True)
        for view in (self.recent, self.topics):
            view.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or a click would take the keys from the row
        self.recent.headings.hide()
        self.make_class = Button(_("Make the group a class"), "plus", "link")
        self.lists = Tabs((_("Just labelled"), self.recent), (_("Main groups"), self.topics))
        self.lists.setCornerWidget(self.make_class)
        self.lists.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self.chart, self.advice = ChartView(), Text(role="small", wrap=True)
        self.only_random = check_box(_("Ask random rows only"), _("Each one makes the accuracy surer."))
        asking = Card(row((self.status, 1), self.unskip), (self.card, 1))
        measuring = Card((self.chart, 1), column(self.advice, self.only_random, gap=SMALL_GAP), margin=GAP + 2)
        left = split("label rows", (asking, 3), (Card(self.lists, margin=GAP + 2), 2), across=False)
        right = split("label classes", (Card(self.classes), 3), (measuring, 2), across=False)
        tools = row(labelled(self.target), self.new_column, self.tags, STRETCH, self.fill)
        advice = _("To sort the same rows in another way, add a new class column.")
        nothing_to_do = EmptyState("label", _("Every row has a class"), advice)
        self.body = OrEmpty(split("label", (left, 3), (right, 2)), nothing_to_do)
        self.setLayout(column(tools, (self.body, 1)))
