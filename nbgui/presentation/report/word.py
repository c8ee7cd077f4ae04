"""A report as a Word document, with real headings, three-line tables, and charts as pictures."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from io import BytesIO
from itertools import zip_longest

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu, Pt
from docx.table import _Cell, _Row
from docx.text.paragraph import Paragraph as WordParagraph

from nbgui.core.runtime.progress import Progress
from nbgui.presentation.figures import Figure
from nbgui.presentation.report.layout import Box, Bullets, Cell, Charts, Paragraph, Part, Report, TableBlock, Tiles
from nbgui.presentation.report.word_styles import LEAD, NOTE, TEXT_WIDTH, element, styled_document
from nbgui.presentation.report.word_widths import CELL_MARGIN, fitted

_STYLES = {
    "h1": "Title",
    "eyebrow": "Subtitle",
    "topic": "Heading 1",
    "h2": "Heading 1",
    "title": "Heading 2",
    "body": "Normal",
    "note": NOTE,
}
_ALIGNMENTS = {"left": WD_ALIGN_PARAGRAPH.LEFT, "center": WD_ALIGN_PARAGRAPH.CENTER, "right": WD_ALIGN_PARAGRAPH.RIGHT}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_THICK, _THIN = "12", "6"  # eighths of a point
_MOST_ROWS_KEPT_TOGETHER = 16


def as_word(report: Report, png_of: Callable[[Figure], bytes], progress: Progress) -> bytes:
    document = styled_document()
    about = document.core_properties
    about.title, about.author, about.comments, about.last_modified_by = _inert(report.title), "", "", ""
    about.created = about.modified = datetime.now(UTC)
    writer = _Writer(document, png_of, progress)
    for block in progress.each(report.blocks):
        writer.starts_page |= not block
        for part, following in zip_longest(block, block[1:]):
            writer.add(part, has_note=isinstance(following, Paragraph) and following.role == "note")
    document.save(content := BytesIO())
    return content.getvalue()


class _Writer:
    def __init__(self, document: Document, png_of: Callable[[Figure], bytes], progress: Progress) -> None:
        self._document, self._png_of, self._progress = document, png_of, progress
        # Looked up once, since finding a style by its name takes longer than writing a cell.
        self._style_ids = {style.name: style.style_id for style in document.styles}
        self.starts_page = False

    def add(self, part: Part, *, has_note: bool) -> None:
        """Write one part. A table or a chart stays on one page with its note."""
        match part:
            case Paragraph():
                self._paragraph(part.text, _STYLES[part.role])
            case Bullets():
                for point in part.points:
                    self._paragraph(point, "List Bullet")
            case Box():
                if part.lead:
                    self._paragraph(part.lead, LEAD)
                self._paragraph(part.text, "Normal")
            case Tiles():
                names, *lines = ([Cell(text, "center") for text in line] for line in zip(*part.figures, strict=True))
                self._table(TableBlock("", names, lines, is_compact=False), has_note)
            case Charts():
                self._charts(part).paragraph_format.keep_with_next = has_note
            case TableBlock():
                self._table(part, has_note)

    def _paragraph(self, text: str, style: str) -> WordParagraph:
        paragraph = self._document.add_paragraph(_inert(text))
        paragraph._p.style = self._style_ids[style]
        if self.starts_page:
            paragraph.paragraph_format.page_break_before, self.starts_page = True, False
        return paragraph

    def _charts(self, charts: Charts) -> WordParagraph:
        """Add the pictures in one line, and return their caption."""
        line = self._paragraph("", "Normal")
        line.alignment, line.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        width = Emu(int(0.98 * TEXT_WIDTH / len(charts.figures)))
        for figure in charts.figures:
            picture = line.add_run().add_picture(BytesIO(self._png_of(figure)), width)
            picture._inline.attrib.update({"distL": "0", "distR": "0"})
            picture._inline.docPr.set("descr", _inert(figure.title))
        return self._paragraph("    ".join(figure.title for figure in charts.figures), "Caption")

    def _table(self, block: TableBlock, has_note: bool) -> None:
        if block.title:
            self._paragraph(block.title, "Caption").paragraph_format.keep_with_next = True
        table = self._document.add_table(0, len(block.headings))
        table.autofit = False
        style, widths = fitted(block)
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width)
        margins = element("tblCellMar")
        margins.extend(element(side, w=str(Pt(CELL_MARGIN).twips), type="dxa") for side in ("left", "right"))
        table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
        lines = [block.headings, *block.rows]
        kept_together = len(block.rows) if len(block.rows) <= _MOST_ROWS_KEPT_TOGETHER else 1
        for index, cells in enumerate(lines):
            self._progress.check()
            row = table.add_row()
            rules = {"bottom": _THICK} if index == len(block.rows) else {}
            if not index:
                rules = {"top": _THICK, "bottom": _THIN}
            _keep_whole(row, is_heading=not index)
            for place, cell in zip(row.cells, cells, strict=True):
                _rule(place, rules)
                paragraph = place.paragraphs[0]
                paragraph._p.style = self._style_ids[style]
                paragraph.alignment = _ALIGNMENTS[cell.align]
                if index < kept_together or (has_note and index == len(block.rows)):
                    paragraph.paragraph_format.keep_with_next = True
                paragraph.add_run(_inert(cell.text))


def _keep_whole(row: _Row, *, is_heading: bool) -> None:
    """Keep a row on one page, and repeat the headings on each."""
    properties = row._tr.get_or_add_trPr()
    properties.append(element("cantSplit"))
    if is_heading:
        properties.append(element("tblHeader"))


def _rule(cell: _Cell, rules: dict[str, str]) -> None:
    if rules:
        borders = element("tcBorders")
        borders.extend(element(side, val="single", sz=size, color="000000") for side, size in rules.items())
        cell._tc.get_or_add_tcPr().append(borders)


def _inert(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
