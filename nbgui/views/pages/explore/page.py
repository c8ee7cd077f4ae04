"""The Explore page: what the data says before, and beside, any model."""

from PySide6.QtCore import Qt

from nbgui.presentation.language import _
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.explore.columns import ColumnsTab
from nbgui.views.pages.explore.overview import OverviewTab
from nbgui.views.pages.explore.relationships import RelationshipsTab
from nbgui.views.pages.explore.scatter import ScatterTab
from nbgui.views.pages.explore.text_tabs import TextTab
from nbgui.views.theme import GAP
from nbgui.views.widgets.basics import Button, Card, OneLine, Tabs, Text, column, row, split
from nbgui.views.widgets.fields import Choice, check_box, labelled
from nbgui.views.widgets.grid_view import GridView

_WIDEST_SPLIT_BY = 250  # pixels; the tabs need the rest


class ExplorePage(WorkPage):
    def __init__(self) -> None:
        super().__init__("explore")
        self.overview, self.columns, self.relationships = OverviewTab(), ColumnsTab(), RelationshipsTab()
        self.scatter, self.text = ScatterTab(), TextTab()
        self.tabs = Tabs(
            (_("Overview"), self.overview),
            (_("Each column"), self.columns),
            (_("Relationships"), self.relationships),
            (_("Scatter"), self.scatter),
            (_("Words"), self.text),
        )
        self.split_by = Choice(_("Split by"), characters=14)
        self.split_by.setMaximumWidth(_WIDEST_SPLIT_BY)
        self.tabs.setCornerWidget(labelled(self.split_by), Qt.Corner.TopRightCorner)

        self.resume = Button(_("Continue"), "play")
        stopped = Text(_("This was stopped before it had finished."), "muted")
        self.stopped = Card(row((stopped, 1), self.resume), margin=6)
        self.filter_text, self.clear_filter = OneLine(), Button(_("Clear the filter"), role="link")
        self.filtering = Card(row((self.filter_text, 1), self.clear_filter), margin=6)
        self.filtering.setObjectName("notice")
        self.counts = check_box(
            _("Weights are counts"), _("Tick this if each weight is a whole number of identical cases.")
        )
        survey = Text(_("Unless they are counts, weights are taken as survey weights."), "muted")
        self.weighting = Card(row((survey, 1), self.counts), margin=6)

        self.with_answers = check_box(
            _("Use the model's answers"), _("They stand in for the missing classes here. Train never learns from them.")
        )
        self.answers_text = OneLine()
        self.answering = Card(row((self.answers_text, 1), self.with_answers), margin=6)

        self.close_rows = Button(icon="close", role="quiet", tip=_("Hide these rows"))
        self.to_row = Button(_("Show on the Data page"), role="link")
        self.rows = GridView(self.to_row, self.close_rows, whole_rows=True)
        self.rows_card = Card(self.rows, margin=GAP)
        for card in (self.stopped, self.filtering, self.weighting, self.answering, self.rows_card):
            card.hide()
        body = split("explored rows", (self.tabs, 2), (self.rows_card, 1), across=False)
        self.set_content(column(self.stopped, self.filtering, self.weighting, self.answering, (body, 1), gap=6))
