"""The parts of a chart that show users' text. They paint it plainly, where pyqtgraph's own would read it as HTML."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QTransform

from nbgui.presentation.figures import Colour, Labels
from nbgui.presentation.formats import shortened
from nbgui.presentation.palette import Theme
from nbgui.views import theme

_SHAPES = ("o", "s", "t1", "d", "t", "p", "star")
_GAP = 8.0
_LONGEST_ENTRY, _MARKER_ROOM = 80, 30  # characters; pixels
_MOST_UNEVEN = 1.6  # entries whose widths differ by less are set in columns
_OFFSETS = {"centre": (0, 0), "left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}


def shape_of(colour: Colour) -> str:
    """Choose a class's marker. Seven shapes against thirteen colours tell 91 classes apart."""
    return _SHAPES[colour % len(_SHAPES)] if isinstance(colour, int) else "o"


class LabelsItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, labels: Labels, font: QFont, colours: Theme) -> None:
        super().__init__()
        self._labels, self._font, self._colour = labels, font, theme.colour(labels.colour, theme=colours)
        self._backing = theme.colour("surface", 0.9 if labels.is_backed else 0, colours)

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        to_scene, metrics, labels = self.sceneTransform(), QFontMetricsF(self._font), self._labels
        frame = to_scene.mapRect(self.boundingRect())
        painter.setTransform(to_scene.inverted()[0], combine=True)
        visible = painter.transform().inverted()[0].mapRect(QRectF(painter.viewport())).adjusted(0, -60, 0, 60)
        painter.setFont(self._font)
        painter.setPen(self._colour)
        taken: list[QRectF] = []
        room = to_scene.mapRect(QRectF(0, 0, labels.room, 1)).width() if labels.room else frame.width()
        if labels.room and max(map(metrics.horizontalAdvance, labels.texts), default=0) > room:
            return
        for x, y, text in zip(labels.x.tolist(), labels.y.tolist(), labels.texts, strict=True):
            point = to_scene.map(QPointF(x, y))
            if not visible.top() <= point.y() <= visible.bottom():
                continue
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
            for side in ("above", "below") if labels.side == "around" else (labels.side,):
                across, down = _OFFSETS[side]
                box.moveCenter(point + QPointF(across * (box.width() + _GAP) / 2, down * (box.height() + _GAP) / 2))
                box.moveLeft(min(max(box.left(), frame.left()), frame.right() - box.width()))
                if labels.is_backed:
                    box.moveTop(max(box.top(), frame.top()))
                if not any(map(box.adjusted(0, 2, 0, -2).intersects, taken[-40:])):
                    painter.fillRect(box, self._backing)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                    taken.append(QRectF(box))
                    break


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    """A legend whose entries flow from left to right, and wrap."""

    def __init__(self, font: QFont, colours: Theme) -> None:
        super().__init__()
        self._font, self._colours, self._metrics = font, colours, QFontMetricsF(font)
        self._entries: Sequence[tuple[str, Colour]] = ()

    def show_entries(self, entries: Sequence[tuple[str, Colour]], width: float) -> None:
        self._entries = [(shortened(name, _LONGEST_ENTRY), colour) for name, colour in entries]
        self.fit(width)

    def fit(self, width: float) -> None:
        self.setFixedHeight(max((box.bottom() + 2 for box in self._boxes(width)), default=0))
        self._width = width
        self.update()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        for (name, colour), box in zip(self._entries, self._boxes(self._width), strict=True):
            shape: QPainterPath = Symbols[shape_of(colour)]
            placed = QTransform().translate(box.left() + 6, box.center().y()).scale(10, 10).map(shape)
            painter.fillPath(placed, theme.colour(colour, theme=self._colours))
            painter.setPen(theme.colour("text", theme=self._colours))
            shown = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, box.width() - 18)
            painter.drawText(box.adjusted(16, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, shown)

    def _boxes(self, width: float) -> Iterator[QRectF]:
        x = y = 0.0
        sizes = [min(self._metrics.horizontalAdvance(name) + _MARKER_ROOM, width) for name, _colour in self._entries]
        if sizes and sum(sizes) > width and max(sizes) < _MOST_UNEVEN * min(sizes):
            sizes = [max(sizes)] * len(sizes)
        for size in sizes:
            if x and x + size > width:
                x, y = 0.0, y + self._metrics.height() + 2
            yield QRectF(x, y, size, self._metrics.height() + 2)
            x += size
