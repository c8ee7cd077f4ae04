"""The controller of exporting the scoring workbook."""

from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.presentation.language import _
from nbgui.views.dialogs import EXCEL
from nbgui.views.pages.classify.page import ClassifyPage


class ScorerController(QObject):
    def __init__(self, page: ClassifyPage, services: Services) -> None:
        super().__init__(page)
        self._services = services
        page.scorer.clicked.connect(lambda: services.model.when_refitted(self._export))

    def _export(self) -> None:
        from nbgui.presentation.scorer.workbook import export_scorer, why_no_scorer  # XlsxWriter is slow to import

        workspace, exports = self._services.workspace, self._services.exports
        classifier = workspace.state.classifier
        if classifier is None:
            return
        if notice := why_no_scorer(classifier):
            workspace.report(notice)
            return
        path = exports.ask_path(_("Export a scoring workbook"), _("scorer"), [EXCEL])
        exports.write(path, partial(export_scorer, classifier))
