"""An empty Word document with the report's page, fonts and styles."""

from docx import Document as new_document
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor

from nbgui.presentation.language import current_language

TEXT_WIDTH = Mm(170)
LEAD, NOTE = "Lead", "Note"
CELL_SIZES = {"Table Text": 9.0, "Table Text Small": 8.0, "Table Text Smaller": 7.0, "Table Text Smallest": 6.0}

_LATIN, _CHINESE, _CHINESE_HEADINGS = "Times New Roman", "宋体", "黑体"
_MARGIN = Mm(20)
# By style: the size, and the space before and after, in points.
_HEADINGS = {"Title": (18, 0, 2), "Heading 1": (13, 9, 3), "Heading 2": (12, 10, 3), LEAD: (11.5, 0, 3)}
_TEXTS = {
    "Normal": (10.5, 0, 4),
    "Subtitle": (9, 0, 4),
    "List Bullet": (10.5, 0, 2),
    "Caption": (9.5, 6, 3),
    "Footer": (9, 0, 0),
    NOTE: (8.5, 2, 5),
    **{name: (size, 1.5, 1.5) for name, size in CELL_SIZES.items()},
}


def styled_document() -> Document:
    document = new_document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    for name in (LEAD, NOTE, *CELL_SIZES):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
    for name, sizes in (_HEADINGS | _TEXTS).items():
        _restyle(document, name, *sizes)
    for name in ("Caption", "Footer"):
        document.styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    page.footer.paragraphs[0]._p.append(element("fldSimple", instr="PAGE"))
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")  # or Word opens it in compatibility mode
    return document


def element(name: str, **attributes: str) -> BaseOxmlElement:
    """Make an element of Word's markup for which python-docx has no property."""
    made: BaseOxmlElement = OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    return made


def _restyle(document: Document, name: str, size: float, before: float, after: float) -> None:
    """Replace the look of the library's template, whose theme fonts would win over named ones."""
    style, is_heading = document.styles[name], name in _HEADINGS
    for old in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        old.getparent().remove(old)
    font, spacing = style.font, style.paragraph_format
    font.name, font.size, font.color.rgb = _LATIN, Pt(size), RGBColor(0, 0, 0)
    font.bold = is_heading or name == "Caption"
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _CHINESE_HEADINGS if is_heading else _CHINESE)
    style.element.rPr.append(element("lang", eastAsia="zh-CN"))
    if current_language() == "zh_CN":  # quotation marks belong to both scripts
        style.element.rPr.rFonts.set(qn("w:hint"), "eastAsia")
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.0
