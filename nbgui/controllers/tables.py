"""Does the work of every table and chart on a page: arranging, copying and saving, all off the GUI thread."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from nbgui.controllers.services import Services
from nbgui.core.contract.messages import Notice
from nbgui.core.io.clipboard import pasteable
from nbgui.core.io.export import export
from nbgui.core.runtime.files import write_bytes
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.report.web_page import three_line_table
from nbgui.views.charts.chart_view import ChartView, picture
from nbgui.views.dialogs import CSV, EXCEL, PNG, SVG
from nbgui.views.widgets.grid_view import GridView

MOST_COPIED_CELLS = 2_000_000
MOST_CELLS_FOR_WORD = 20_000
_LARGE_TABLE = 2_000_000  # cells; arranging one shows progress


class TablesController(QObject):
    def __init__(self, page: QWidget, services: Services) -> None:
        super().__init__(page)
        self._services = services
        for view in page.findChildren(GridView):
            view.arrange_requested.connect(self._arrange)
            view.copy_requested.connect(self._copy)
            view.word_copy_requested.connect(partial(self._copy, for_word=True))
            view.export_requested.connect(self._export)
        for chart in page.findChildren(ChartView):
            chart.save_requested.connect(self._save_chart)

    def _arrange(self, view: GridView) -> None:
        grid, query, lane = view.grid, view.query, ("arranging", id(view))
        if not query:
            self._services.runner.cancel(lane)
            view.show_rows(grid.rows())
            return
        label = _("Arranging…") if grid.size * len(grid.fields) > _LARGE_TABLE else ""
        self._services.runner.start(lane, partial(grid.arranged, query), view.show_rows, label=label)

    def _copy(self, view: GridView, *, for_word: bool = False) -> None:
        """Copy the selection or, without one, the whole table.

        A spreadsheet would prefer the formatted table to the exact figures, so only the copy for Word has both.
        """
        grid, everything = view.grid, list(range(len(view.grid.fields)))
        rows, fields = view.selection() if view.has_selection else (view.model.rows, everything)
        if for_word and len(rows) == 1:  # that is only where the cursor is
            rows, fields = view.model.rows, everything
        limit = MOST_CELLS_FOR_WORD if for_word else MOST_COPIED_CELLS
        if len(rows) * len(fields) > limit:
            self._services.workspace.report(Notice("too_much_to_copy", {"limit": limit}))
            return

        def work(progress: Progress) -> tuple[str, str]:
            html = three_line_table([grid.fields[index] for index in fields], rows.tolist()) if for_word else ""
            return pasteable(grid.sheet(progress, rows, fields)), html

        def done(forms: tuple[str, str]) -> None:
            content, (text, html) = QMimeData(), forms
            content.setText(text)
            if html:
                content.setHtml(html)
            QGuiApplication.clipboard().setMimeData(content)
            copied = ngettext("Copied {count:,} row.", "Copied {count:,} rows.", len(rows))
            self._services.workspace.announce(copied.format(count=len(rows)))

        if fields:
            self._services.runner.start("copying", work, done, label=_("Copying…"))

    def _export(self, view: GridView) -> None:
        grid, rows, exports = view.grid, view.model.rows, self._services.exports
        if grid.fields:
            path = exports.ask_path(_("Export the table"), grid.title, [CSV, EXCEL])
            exports.write(path, lambda path, progress: export(path, grid.sheet(progress, rows)))

    def _save_chart(self, chart: ChartView) -> None:
        figure, exports = chart.figure, self._services.exports
        if figure is None or (path := exports.ask_path(_("Save the chart"), figure.title, [PNG, SVG])) is None:
            return
        content = picture(figure, max(chart.width(), 720), max(chart.height(), 400), svg=path.suffix.lower() == ".svg")
        exports.write(path, partial(_write_picture, content))


def _write_picture(content: bytes, path: Path, _progress: Progress) -> None:
    write_bytes(path, content, (".png", ".svg"))
