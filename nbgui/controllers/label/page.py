"""The controller of the Label page: its class column and its progress. Others ask and edit classes."""

from itertools import count

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.label.asking import AskingController
from nbgui.controllers.label.classes import ClassesController
from nbgui.controllers.label.session import LabelSession
from nbgui.controllers.services import Services
from nbgui.models.state import Page, State
from nbgui.presentation.label.progress import advice, curve_figure, status
from nbgui.presentation.language import _
from nbgui.views.pages.label.page import LabelPage


class LabelController(QObject):
    def __init__(self, page: LabelPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._view, self._services = page, page.work, services
        session = self.session = LabelSession(self, services)
        AskingController(page, session, services)
        ClassesController(page, session, services)
        page.start.clicked.connect(self.start)
        self._view.new_column.clicked.connect(self.start)
        self._view.target.chosen.connect(services.data.predict)
        self._view.tags.clicked.connect(self._allow_tags)
        session.restarted.connect(self._show_curve)
        session.restarted.connect(page.take_keys_soon)
        session.measured.connect(self._show_curve)
        session.edited.connect(self._show_status)
        for signal in (session.restarted, session.learned):
            signal.connect(self._offer_filling)
        session.follow()
        services.workspace.watch(lambda state: (state.dataset, state.model is None), self._show, Page.LABEL)

    def start(self) -> None:
        """Add an empty class column, and go to the page."""
        dataset = self._services.workspace.state.dataset
        if dataset is not None:
            names = (_("Class") if number == 1 else f"{_('Class')} {number}" for number in count(1))
            self._services.data.add_class_column(next(name for name in names if name not in dataset.table.columns))
            self._services.workspace.show_page(Page.LABEL)

    def _show(self, state: State) -> None:
        page, dataset = self._page, state.dataset
        if dataset is None:
            page.ask_for_data(has_model=state.model is not None)
            return
        page.show_content()
        target = dataset.schema.target
        if target is None or page.views.currentWidget() is page.invitation:
            page.views.setCurrentWidget(page.invitation if target is None else page.work)
        choices = (column for column in dataset.schema.columns if column.type.has_labels)
        self._view.target.offer_names(column.name for column in choices)
        self._view.target.show_value(target)

    def _show_status(self) -> None:
        session, dataset = self.session, self.session.dataset
        if dataset is not None and dataset.schema.target is not None:
            labelled = len(dataset.included) - dataset.included[dataset.schema.target].missing
            rows = dataset.row_count - len(dataset.choices.excluded_rows)
            self._view.status.setText(status(labelled, rows, session.curve, has_tags=session.has_tags))
            self._view.tags.setChecked(session.has_tags)
            self._view.body.show_content(not session.came_labelled)

    def _show_curve(self) -> None:
        curve = self.session.curve
        excuse = _(
            "One row in four is drawn at random and shown without a suggestion. "
            "The accuracy is measured on those alone, and appears here after five."
        )
        self._view.chart.show_figure(curve_figure(curve) if curve and curve.points else None, excuse)
        self._view.advice.say(advice(curve))
        self._show_status()

    def _offer_filling(self) -> None:
        lesson = self.session.lesson
        if self.session.came_labelled or (lesson is not None and lesson.is_labelled.all()):
            why_not = _("Every row has a label.")
        else:
            why_not = "" if lesson and lesson.model else _("Give two classes a row or a keyword first.")
        self._view.fill.allow(why_not)

    def _allow_tags(self, is_allowed: bool) -> None:
        self.session.store(replace(self.session.notes, has_tags=is_allowed))
