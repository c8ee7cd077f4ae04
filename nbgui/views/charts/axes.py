"""A chart's axis. It paints its own title and named ticks, as plain text that is wrapped to the room there is."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter

from nbgui.presentation.figures import Axis
from nbgui.presentation.formats import ungrouped_if_short
from nbgui.presentation.palette import Theme
from nbgui.views.wrapping import Wrapper

_GAP = 5  # pixels
_MOST_LINES, _MOST_TITLE_LINES = 3, 2
_LEFT_SHARE = 0.36  # of the chart's width, for the names of rows
_USUAL_NAME = 185  # pixels, which a narrow chart gives its names too
_SLANT = 55  # degrees
_LONGEST_SLANTED = 130  # pixels


class PlainAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, font: QFont, colours: Theme) -> None:
        self._axis, self._span = Axis(""), (0.0, 1.0)
        self._wrapper, self._colour = Wrapper(font), colours.muted
        self._metrics = self._wrapper.metrics
        self._title: list[str] = []
        self._names: list[tuple[float, list[str]]] = []
        self._is_slanted = False
        super().__init__(side, pen=colours.faint, textPen=colours.muted, tickPen=colours.border)
        self.setStyle(tickFont=font, tickLength=0, tickTextOffset=_GAP, maxTickLevel=0, tickAlpha=255)
        self.setStyle(hideOverlappingLabels=False)
        self.setTickDensity(1.3)
        self.enableAutoSIPrefix(False)

    def show_axis(self, axis: Axis, span: tuple[float, float]) -> None:
        self._axis, self._span = axis, span
        self.setTicks(None if axis.ticks is None else [[(at, "") for at, _name in axis.ticks]])
        self.setGrid(255 if axis.has_grid else False)
        self.setZValue(-1000)

    def fit(self, length: float, chart_width: float) -> int:
        """Wrap the texts for an axis `length` pixels long, and return the thickness that it then has."""
        self._title = self._wrapper.wrapped(self._axis.title, length, _MOST_TITLE_LINES)
        is_left = self.orientation == "left"
        labels = self._fit_left(length, chart_width) if is_left else self._fit_bottom(length)
        thickness = math.ceil(labels + len(self._title) * self._metrics.height() + (3 if is_left else 2) * _GAP)
        (self.setWidth if is_left else self.setHeight)(thickness)
        self.update()
        return thickness

    def boundingRect(self) -> QRectF:
        """Leave room for the labels at the ends, which pyqtgraph would otherwise drop."""
        return QRectF(super().boundingRect()).adjusted(-_LONGEST_SLANTED, -8, 40, 8)

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self._axis.is_percent:
            return [f"{value * 100:.6g}%" for value in values]
        labels = [f"{round(at / spacing) * spacing + 0.0:,.10g}".replace("-", "−", int(at < 0)) for at in values]
        ungrouped = list(map(ungrouped_if_short, labels))
        return labels if any("," in label for label in ungrouped) else ungrouped

    def paint(self, painter: QPainter, *options: Any) -> None:
        super().paint(painter, *options)
        painter.setFont(self._wrapper.font)
        painter.setPen(self._colour)
        width, height = self.size().width(), self.size().height()
        half_title, align = len(self._title) * self._metrics.height() / 2, Qt.AlignmentFlag
        is_left, (start, end) = self.orientation == "left", self._span
        if is_left:
            self._write(painter, self._title, half_title, height / 2, align.AlignHCenter, 90)
        else:
            self._write(painter, self._title, width / 2, height - half_title, align.AlignHCenter)
        for at, lines in self._names:
            along = (at - start) / (end - start)
            if is_left:
                self._write(painter, lines, width - _GAP, height * (1 - along), align.AlignRight)
            elif self._is_slanted:
                self._write(painter, lines, width * along, 2 * _GAP, align.AlignRight, _SLANT)
            else:
                middle = _GAP + len(lines) * self._metrics.height() / 2
                self._write(painter, lines, width * along, middle, align.AlignHCenter)

    def _write(
        self, painter: QPainter, lines: list[str], x: float, y: float, align: Qt.AlignmentFlag, turn: float = 0
    ) -> None:
        """Draw lines that are centred on `y`, and end at or are centred on `x`, turned anticlockwise about there."""
        painter.save()
        painter.translate(x, y)
        painter.rotate(-turn)
        height = self._metrics.height()
        for index, line in enumerate(lines):
            width = self._metrics.horizontalAdvance(line)
            left = -width if align is Qt.AlignmentFlag.AlignRight else -width / 2
            box = QRectF(left, (index - len(lines) / 2) * height, width, height)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)
        painter.restore()

    def _fit_left(self, length: float, chart_width: float) -> float:
        """Lay out the labels beside a vertical axis, and return their width."""
        most_lines = int(np.clip(self._pitch(length) // self._metrics.height(), 1, _MOST_LINES))
        room = max(chart_width * _LEFT_SHARE, min(chart_width / 2, _USUAL_NAME))
        self._names = [(at, self._wrapper.wrapped(name, room, most_lines)) for at, name in self._ticks()]
        if self._axis.ticks is not None:
            return self._widest([line for _at, lines in self._names for line in lines])
        step = 10 ** np.floor(np.log10(abs(self._span[1] - self._span[0]) / 5))
        return self._widest(["100%"] if self._axis.is_percent else self.tickStrings(self._span, 1, step)) + _GAP

    def _fit_bottom(self, length: float) -> float:
        """Lay out the labels under a horizontal axis, slanted if they do not fit wrapped, and return their height."""
        room, line_height = self._pitch(length) - _GAP, self._metrics.height()
        wrapped = [(at, self._wrapper.lines(name, room, whole_words=True)) for at, name in self._ticks()]
        self._is_slanted = any(len(lines) > _MOST_LINES or self._widest(lines) > room for _at, lines in wrapped)
        if not self._is_slanted:
            self._names = wrapped
            return line_height * max((len(lines) for _at, lines in wrapped), default=1)
        sine = math.sin(math.radians(_SLANT))
        most_lines = int(np.clip(room * sine // line_height, 1, 2))
        self._names = [(at, self._wrapper.wrapped(name, _LONGEST_SLANTED, most_lines)) for at, name in self._ticks()]
        return self._widest([line for _at, lines in self._names for line in lines]) * sine + line_height

    def _ticks(self) -> list[tuple[float, str]]:
        low, high = sorted(self._span)
        return [(at, name) for at, name in self._axis.ticks or () if low <= at <= high]

    def _pitch(self, length: float) -> float:
        """Return the pixels between the two closest named ticks."""
        whole = abs(self._span[1] - self._span[0])
        return float(np.diff(np.unique([at for at, _name in self._ticks()])).min(initial=whole)) / whole * length

    def _widest(self, lines: Sequence[str]) -> float:
        return max(map(self._metrics.horizontalAdvance, lines), default=0)
