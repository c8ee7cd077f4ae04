"""The Evaluate page: how the model was tested, and how it did."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from nbgui.core.contract.settings import MAX_FOLDS, Method, Validation
from nbgui.presentation.evaluate.methods import METHODS
from nbgui.presentation.formats import as_tooltip, shortened
from nbgui.presentation.language import _
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.evaluate.decision import DecisionTab
from nbgui.views.pages.evaluate.history import HistoryTab
from nbgui.views.pages.evaluate.tabs import CurvesTab, MistakesTab
from nbgui.views.theme import MARGIN, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Tabs, Text, allow, column, literal, panel, row
from nbgui.views.widgets.fields import Choice, NumberField, check_box, labelled
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.headline import Headline
from nbgui.views.widgets.notices import NoticeList

_FIGURES = 5
_HEADLINE_DETAIL_LINES = 2


class EvaluatePage(WorkPage):
    def __init__(self) -> None:
        super().__init__("evaluate")
        self.method = MethodBar()
        self.headline = Headline(_HEADLINE_DETAIL_LINES)
        self.notices = NoticeList()
        self.figures = [(Text(role="title"), Text(role="small")) for _place in range(_FIGURES)]
        tiles = row(*(column(value, name, gap=0) for value, name in self.figures), gap=MARGIN + 4)
        self.mistakes = MistakesTab()
        self.decision = DecisionTab()
        self.history = HistoryTab()
        self.per_class, self.reliability = GridView(), GridView()
        self.intervals = GridView()
        below = row((Card(self.intervals), 5), (Card(self.reliability), 3), gap=WIDE_GAP)
        self.classes_tab = panel(column((Card(self.per_class), 1), (below, 1)))
        self.curves = CurvesTab()
        self.tabs = Tabs(
            (_("Confusion matrix"), self.mistakes),
            (_("Each class"), self.classes_tab),
            (_("Decision"), self.decision),
            (_("Curves"), self.curves),
            (_("History"), self.history),
        )
        summary = Card(row((self.headline, 1), tiles, gap=2 * MARGIN), margin=10)
        self.set_content(column(self.method, summary, self.notices, (self.tabs, 1), gap=6))

    def offer_results(self, has_results: bool, *, is_coming: bool) -> None:
        """Enable the tabs that have something to show. The decision is a setting, and needs no test."""
        shown = self.tabs.currentWidget() if has_results or is_coming else self.decision
        for place in range(self.tabs.count()):
            self.tabs.setTabEnabled(place, has_results or is_coming or self.tabs.widget(place) is self.decision)
        self.tabs.setCurrentWidget(shown)

    def show_figures(self, figures: Sequence[tuple[str, str, str]]) -> None:
        """Show the summary metrics, each given as (name, value, meaning)."""
        for (value, name), figure in zip(self.figures, figures or [("", "", "")] * _FIGURES, strict=True):
            name.setText(figure[0])
            value.setText(figure[1])
            for text in (name, value):
                text.setToolTip(as_tooltip(figure[2]))
                text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class MethodBar(QWidget):
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.validation = Validation()
        self.method = Choice(_("Test by"), characters=24)
        self.folds = NumberField(_("Folds"), 2, MAX_FOLDS, whole=True, width=52)
        self.share = NumberField(_("Percent to test"), 1, 99, width=52)
        self.first_rows = NumberField(_("Rows that train; the rest test"), 1, 10**12, whole=True)
        self.by = Choice(_("In the order of"), characters=12)
        self.counts = check_box(
            _("Weights are counts"),
            _("For a table of counts: the cases behind one row may then be split between training and testing."),
        )
        self.seed = NumberField(_("Seed"), 0, 2**31 - 1, whole=True, width=64)
        self.seed.setToolTip(as_tooltip(_("The same seed always gives the same split.")))
        self.test_file = Button(icon="open")
        self.test_reading = Button(icon="settings", role="quiet", tip=_("Reading options…"))
        self._likely: Mapping[str, str | None] = {}
        self._classes: Sequence[str] = ()
        self.unknown_label = Choice(_("Test label"), characters=8)
        self.known_label = Choice(_("means the class"), characters=8)
        self.known_label.setPlaceholderText(_("Choose"))
        self._mapping = panel(row(labelled(self.unknown_label), labelled(self.known_label)))
        self._shown_for = {
            labelled(self.folds): (Method.FOLDS,),
            labelled(self.share): (Method.RANDOM, Method.LATEST),
            labelled(self.by): (Method.TIME_ORDER, Method.LATEST),
            labelled(self.first_rows): (Method.FIRST_ROWS,),
            labelled(self.seed): (Method.FOLDS, Method.RANDOM),
            self.counts: (Method.FOLDS, Method.RANDOM, Method.LEAVE_ONE_OUT),
            self.test_file: (Method.TEST_FILE,),
            self.test_reading: (Method.TEST_FILE,),
        }
        self.setLayout(row(labelled(self.method), *self._shown_for, self._mapping, STRETCH, gap=MARGIN))
        self.method.chosen.connect(lambda method: self._change(method=method))
        self.folds.entered.connect(lambda count: self._change(folds=count))
        self.share.entered.connect(lambda percent: self._change(test_share=percent / 100))
        self.first_rows.entered.connect(lambda count: self._change(training_rows=count))
        self.seed.entered.connect(lambda seed: self._change(seed=seed))
        self.by.chosen.connect(lambda name: self._change(by=name))
        self.counts.clicked.connect(lambda ticked: self._change(weights_are_repeats=ticked))
        self.unknown_label.chosen.connect(self._show_mapped)
        self.known_label.chosen.connect(self._map)
        self._mapping.hide()

    def show_validation(
        self,
        validation: Validation,
        orders: Sequence[str],
        *,
        has_data: bool,
        tests_open_data: bool,
        has_weights: bool,
        was_searched: bool,
    ) -> None:
        """Show the method and its options. `orders` are the columns that can say which rows are latest."""
        self.validation = validation
        applies = dict.fromkeys((Method.TIME_ORDER, Method.LATEST), bool(orders))
        applies |= {Method.AUTO: False, Method.SET_ASIDE: was_searched, validation.method: True}
        self.method.offer((method, _(name)) for method, name in METHODS.items() if applies.get(method, True))
        self.by.offer_names(orders)
        self.by.show_value(validation.by)
        self.counts.setChecked(validation.weights_are_repeats)
        self.method.show_value(validation.method)
        allow(self.method, "" if has_data else _("Without its training data, a model can only be tested on a file."))
        self.folds.show_value(validation.folds)
        self.share.show_value(round(validation.test_share * 100, 6))
        self.first_rows.show_value(validation.training_rows)
        self.seed.show_value(validation.seed)
        without_file = _("The open data") if tests_open_data else _("Choose the test file…")
        name = Path(validation.test_file).name if validation.test_file else without_file
        self.test_file.setText(" " + literal(shortened(name, 30)))
        self.test_file.setAccessibleName(name)
        for widget, methods in self._shown_for.items():
            widget.setVisible(validation.method in methods and (has_weights or widget is not self.counts))

    def offer_mapping(self, unknown: Mapping[str, str | None], classes: Sequence[str]) -> None:
        """`unknown` labels each come with the class that they resemble, which is offered first."""
        self._likely, self._classes = unknown, classes
        labels = list(dict.fromkeys([*unknown, *self.validation.label_map]))
        self._mapping.setVisible(bool(labels) and self.validation.method is Method.TEST_FILE)
        self.unknown_label.offer_names(labels)
        if unknown:
            self.unknown_label.show_value(next(iter(unknown)))
        self._show_mapped()

    def _show_mapped(self) -> None:
        likely = self._likely.get(self.unknown_label.value)
        self.known_label.offer_names(sorted(self._classes, key=lambda name: name != likely))
        self.known_label.show_value(self.validation.label_map.get(self.unknown_label.value))

    def _map(self, name: str) -> None:
        self._change(label_map=self.validation.label_map | {self.unknown_label.value: name})

    def _change(self, **changes: object) -> None:
        self.changed.emit(replace(self.validation, **changes))
