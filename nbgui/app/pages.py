"""Builds each work page with its controllers. Importing this brings in the engine and the charts."""

from collections.abc import Iterator
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from nbgui.controllers.classify.batch import BatchController
from nbgui.controllers.classify.case import CaseController
from nbgui.controllers.classify.scorer import ScorerController
from nbgui.controllers.data.page import DataController
from nbgui.controllers.data.sources import SourcesController
from nbgui.controllers.evaluate.costs import CostsController
from nbgui.controllers.evaluate.history import HistoryController
from nbgui.controllers.evaluate.mistakes import MistakesController
from nbgui.controllers.evaluate.page import EvaluateController
from nbgui.controllers.evaluate.validation import ValidationController
from nbgui.controllers.explore.page import ExploreController
from nbgui.controllers.joining import JoinController
from nbgui.controllers.label.offer import OfferController
from nbgui.controllers.label.page import LabelController
from nbgui.controllers.label.tags import TagsController
from nbgui.controllers.model.page import ModelController
from nbgui.controllers.model.settings import SettingsController
from nbgui.controllers.services import Services
from nbgui.controllers.shell.files import FilesController
from nbgui.controllers.shell.report import ReportController
from nbgui.controllers.tables import TablesController
from nbgui.models.state import Page
from nbgui.views.join_dialog import JoinDialog
from nbgui.views.pages.base import WorkPage
from nbgui.views.pages.classify.page import ClassifyPage
from nbgui.views.pages.data.page import DataPage
from nbgui.views.pages.evaluate.page import EvaluatePage
from nbgui.views.pages.evaluate.tabs import WhyWindow
from nbgui.views.pages.explore.page import ExplorePage
from nbgui.views.pages.label.page import LabelPage
from nbgui.views.pages.label.tags import TagPicker
from nbgui.views.pages.model.page import ModelPage
from nbgui.views.window import MainWindow

SomePage = TypeVar("SomePage", bound=WorkPage)


class Pages:
    def __init__(self, window: MainWindow, files: FilesController, services: Services) -> None:
        self._window, self._files, self._services = window, files, services

    def build(self) -> Iterator[QWidget]:
        """Yields each page as it is done."""
        services, commands = self._services, self._window.commands

        self.data = self._added(Page.DATA, DataPage())
        data = DataController(self.data, services)
        commands.export_data.triggered.connect(data.export)
        self._files.paste_into_table = data.editing.paste
        self.join = JoinDialog(self._window)
        TablesController(self.join, services)
        joining = JoinController(self.join, services)
        sources = SourcesController(self.data, services, joining)
        commands.stack_files.triggered.connect(sources.stack_files)
        commands.join_file.triggered.connect(sources.join_file)
        yield self.data

        self.label = self._added(Page.LABEL, LabelPage())
        OfferController(self.data.label_offer, services, LabelController(self.label, services).start)
        self.tag_picker = TagPicker()
        self._window.tools.addWidget(self.tag_picker)
        self.tags = TagsController(self.tag_picker, services)
        yield self.label

        self.explore = self._added(Page.EXPLORE, ExplorePage())
        ExploreController(self.explore, services)
        yield self.explore

        self.model = self._added(Page.MODEL, ModelPage())
        SettingsController(self.model.settings, services)
        export_tables = ModelController(self.model, services).export_tables
        save_report = ReportController(self._window, services).save
        commands.export_tables.triggered.connect(lambda: services.model.when_refitted(export_tables))
        commands.report.triggered.connect(lambda: services.model.when_refitted(save_report))
        yield self.model

        self.evaluate = EvaluatePage()
        self.why = WhyWindow(self.evaluate)
        self._added(Page.EVALUATE, self.evaluate)
        EvaluateController(self.evaluate, services, ValidationController(self._window, services).run)
        MistakesController(self.evaluate, self.why, services)
        CostsController(self.evaluate.decision, services)
        HistoryController(self.evaluate.history, services)
        yield self.evaluate

        self.classify = self._added(Page.CLASSIFY, ClassifyPage())
        self.classify.batch.paste.clicked.connect(commands.paste.trigger)
        CaseController(self.classify, services)
        ScorerController(self.classify, services)
        commands.export_scorer.triggered.connect(self.classify.scorer.click)
        batch = BatchController(self.classify, services, joining)
        self._files.brought_to_classify.connect(batch.classify)
        self.label.work.fill.clicked.connect(batch.fill_in)
        yield self.classify

    def _added(self, page: Page, view: SomePage) -> SomePage:
        self._window.add_page(page, view)
        view.open_requested.connect(self._window.commands.open.trigger)
        view.train_requested.connect(self._window.commands.train.trigger)
        TablesController(view, self._services)
        return view
