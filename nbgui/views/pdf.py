"""Sets pieces of HTML on A4 pages. It uses no widget, so it may run on the worker."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument, QTextOption

from nbgui.core.runtime.progress import Progress
from nbgui.presentation import names
from nbgui.presentation.language import _
from nbgui.presentation.palette import LIGHT
from nbgui.presentation.report.layout import PAGE_WIDTH

_MARGINS = QMarginsF(18, 16, 18, 10)  # millimetres
_FOOTER_HEIGHT, _GAP = 34, 12
_PAUSE_SECONDS = 0.015  # calls into Qt hold the GIL, and one after another they would keep the window from drawing


def as_pdf(title: str, pieces: Sequence[str | None], font: QFont, progress: Progress) -> bytes:
    """Write the pieces as a PDF, none across two pages. None starts a new page.

    Laying each piece out alone keeps every call into Qt short.
    """
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(_(names.APPLICATION))
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(_MARGINS, QPageLayout.Unit.Millimeter)
    scale = writer.width() / PAGE_WIDTH
    room, top, page = writer.height() / scale - _FOOTER_HEIGHT, 0.0, 1
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        _draw_footer(painter, font, title, page, room)
        for piece in progress.each(pieces):
            if piece is None:
                top = room
                continue
            document = _laid_out(piece, font)
            size = document.size()
            shrink = min(1.0, room / size.height(), PAGE_WIDTH / size.width())
            if top and top + size.height() * shrink > room:
                writer.newPage()
                top, page = 0.0, page + 1
                _draw_footer(painter, font, title, page, room)
            painter.save()
            painter.translate(0, top)
            painter.scale(shrink, shrink)
            document.drawContents(painter)
            painter.restore()
            top += size.height() * shrink + _GAP
            progress.cancel.wait(_PAUSE_SECONDS)
    return bytes(buffer.data().data())


def _laid_out(html: str, font: QFont) -> QTextDocument:
    document, unhinted = QTextDocument(), QFont(font)
    unhinted.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.setDefaultFont(unhinted)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setIndentWidth(18)
    # By default a word that does not fit its cell is broken. Now the table widens, and is scaled to the page.
    wrapping = document.defaultTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)
    document.setDefaultTextOption(wrapping)
    document.setHtml(html)
    document.setTextWidth(PAGE_WIDTH)
    return document


def _draw_footer(painter: QPainter, font: QFont, title: str, page: int, top: float) -> None:
    small, line = QFont(font), QRectF(0, top, PAGE_WIDTH, _FOOTER_HEIGHT)
    small.setPixelSize(10)
    painter.setFont(small)
    painter.setPen(QColor(LIGHT.muted))
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom, title)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, str(page))
