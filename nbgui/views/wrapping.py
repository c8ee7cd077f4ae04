"""Breaks plain text into lines, for the tables and charts that paint their own."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextOption

_LONGEST_TEXT = 300  # characters
_WIDTH_STEP = 6  # pixels
_Mode = QTextOption.WrapMode


class Wrapper:
    """Measures and wraps text in one font."""

    def __init__(self, font: QFont) -> None:
        self.font, self.metrics = font, QFontMetricsF(font)

    def width(self, text: str) -> float:
        return self.metrics.horizontalAdvance(_one_line(text))

    def lines(self, text: str, width: float, *, whole_words: bool = False) -> list[str]:
        """Wrap a text to `width`. With `whole_words`, a word that is wider than that sticks out."""
        text = _one_line(text)
        if self.metrics.horizontalAdvance(text) <= width:
            return [text] if text else []
        layout, option = QTextLayout(text, self.font), QTextOption()
        option.setWrapMode(_Mode.WordWrap if whole_words else _Mode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        units, lines = text.encode("utf-16-le"), []  # Qt counts in UTF-16
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(width, 1))
            lines.append(units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le").strip())
        layout.endLayout()
        return lines

    def wrapped(self, text: str, width: float, most_lines: int) -> list[str]:
        """Wrap a text to at most `most_lines`. What does not fit is cut from the last, which keeps the text's end."""
        lines = self.lines(text, width)
        if len(lines) <= most_lines:
            return lines
        rest = " ".join(text.split())
        for line in lines[: most_lines - 1]:
            rest = rest.removeprefix(line).lstrip()
        return [*lines[: most_lines - 1], self.metrics.elidedText(rest, Qt.TextElideMode.ElideMiddle, width)]

    def least_width(self, text: str, most_lines: int) -> float:
        """Find about the narrowest width at which a text takes `most_lines`, with no word broken."""
        whole = self.width(text)
        width = whole / most_lines
        while width < whole:
            lines = self.lines(text, width, whole_words=True)
            if len(lines) <= most_lines:
                return max(map(self.width, lines))
            width += _WIDTH_STEP
        return whole


def _one_line(text: str) -> str:
    return " ".join(text.lstrip()[:_LONGEST_TEXT].split())
