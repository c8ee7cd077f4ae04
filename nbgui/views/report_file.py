"""Writes a report as Word, PDF or a web page. Charts and the PDF need Qt, but no window."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from nbgui.core.runtime.files import write_bytes
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.figures import Figure
from nbgui.presentation.report.layout import ENDINGS, Report
from nbgui.presentation.report.web_page import as_html, html_pieces
from nbgui.views.charts.chart_view import picture
from nbgui.views.pdf import as_pdf
from nbgui.views.theme import load_chinese_font

_CHART_ZOOM = 1.15  # drawn larger than they are shown, so that their text is no larger than the tables'

Draw: TypeAlias = Callable[[Figure, int, int], bytes]
"""Makes a PNG of a figure, at a width and a height."""


def write_report(report: Report, path: Path, draw: Draw, font: QFont, progress: Progress) -> None:
    """Write the format that the path's ending names. Only `draw` needs the GUI thread."""
    pictures = {
        id(figure): draw(figure, round(charts.width * _CHART_ZOOM), round(charts.height * _CHART_ZOOM))
        for charts in progress.part(0, 0.5).each(report.charts)
        for figure in charts.figures
    }

    def png_of(figure: Figure) -> bytes:
        return pictures[id(figure)]

    match path.suffix.lower():
        case ".docx":
            from nbgui.presentation.report.word import as_word  # its library is slow to import

            content = as_word(report, png_of, progress.part(0.5, 1))
        case ".pdf":
            content = as_pdf(report.title, html_pieces(report, png_of), font, progress.part(0.5, 1))
        case _:
            content = as_html(report, png_of).encode()
    progress.check()
    write_bytes(path, content, ENDINGS)


def write_report_without_window(report: Report, path: Path, progress: Progress) -> None:
    # Windows and macOS always have a display, and only their own platforms find the system's fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    _application = QApplication.instance() or QApplication(["nbgui", *platform])
    load_chinese_font()
    write_report(report, path, picture, QApplication.font(), progress)
