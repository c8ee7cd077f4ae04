"""Draws a `Figure`."""

from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtSvg import QSvgGenerator

from nbgui.presentation.figures import Axis, Boxes, Figure, Labels, Line, Mark, Points
from nbgui.presentation.formats import shortened
from nbgui.presentation.palette import Theme
from nbgui.views import theme
from nbgui.views.charts.items import LabelsItem, Legend, PlainAxis, shape_of

_CLICK_REACH = 12  # pixels
_FRAME_HEIGHT = 56  # the bottom axis and the margins


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    point_chosen = Signal(int)
    """The key of the point that was clicked."""

    def __init__(self, colours: Theme | None = None, pixels: float | None = None) -> None:
        """`pixels` is the device pixel ratio; by default the screen's."""
        super().__init__()
        self._pixels = pixels or self.devicePixelRatioF()
        self.figure: Figure | None = None
        self._colours = colours or theme.current()
        self._font = QFont(self.font())
        self._font.setPointSizeF(self._font.pointSizeF() * 0.92)
        self.setBackground(self._colours.surface)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ci.setContentsMargins(0, 0, 8, 3)
        self.ci.setSpacing(2)
        self._legend = Legend(self._font, self._colours)
        self._legend.show_entries((), 0)
        self.addItem(self._legend, row=0, col=0)
        self._axes = {side: self._axis(side) for side in ("bottom", "left")}
        self._plot = self.addPlot(row=1, col=0, axisItems=self._axes, enableMenu=False)
        self._plot.hideButtons()
        self._plot.setMouseEnabled(False, False)
        self._plot.layout.setContentsMargins(0, 6, 8, 0)
        self.scene().sigMouseClicked.connect(self._click)

    def draw(self, figure: Figure) -> None:
        self.figure = figure
        self.setAccessibleName(figure.title)
        box = self._plot.getViewBox()
        box.disableAutoRange()
        box.clear()
        for layer, mark in enumerate(figure.marks):
            item = self._item(mark)
            item.setZValue(layer)
            box.addItem(item, ignoreBounds=True)
        self._legend.show_entries(figure.legend, self.width() - 8)
        spans = [self._lay_out(side, axis, figure) for side, axis in (("bottom", figure.x), ("left", figure.y))]
        box.invertY(spans[1][0] > spans[1][1])
        box.setRange(xRange=spans[0], yRange=sorted(spans[1]), padding=0)
        self.setMinimumHeight(max(figure.least_height, 70) + _FRAME_HEIGHT + int(self._legend.maximumHeight()))

    def as_png(self) -> bytes:
        image = QImage(self.size() * self._pixels, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self._pixels)
        self._paint_on(image)
        buffer = QBuffer()
        image.save(buffer, "PNG", 80)  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def as_svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setSize(self.size())
        generator.setResolution(self.logicalDpiX())
        generator.setViewBox(QRect(0, 0, self.width(), self.height()))
        self._paint_on(generator)
        return bytes(buffer.data().data())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if "_legend" in vars(self):
            self._legend.fit(self.width() - 8)
        super().resizeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the page

    def _paint_on(self, device: Any) -> None:
        whole = QRectF(self.rect())
        self.ci.layout.activate()
        self._plot.layout.activate()
        self.scene().prepareForPaint()
        exporting = [item for item in self.scene().items() if hasattr(item, "setExportMode")]
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, self._colours.surface)
            for item in exporting:
                item.setExportMode(True, {"antialias": True})
            self.scene().render(painter, whole, whole)
            for item in exporting:
                item.setExportMode(False)

    def _axis(self, side: str) -> PlainAxis:
        axis = PlainAxis(side, pen=self._colours.faint, textPen=self._colours.muted, tickPen=self._colours.border)
        axis.setStyle(tickFont=self._font, tickLength=0, tickTextOffset=5, maxTickLevel=0, tickAlpha=255)
        axis.setStyle(hideOverlappingLabels=False)
        axis.setTickDensity(1.3)
        axis.enableAutoSIPrefix(False)
        axis.label.setFont(self._font)
        return axis

    def _lay_out(self, side: str, axis: Axis, figure: Figure) -> tuple[float, float]:
        item, metrics = self._axes[side], QFontMetrics(self._font)
        span = axis.span or _extent(figure, across=side == "bottom")
        item.is_percent = axis.is_percent
        item.setLabel(escape(shortened(axis.title, 70)), color=self._colours.muted)
        item.setTicks(None if axis.ticks is None else [list(axis.ticks)])
        item.setGrid(255 if axis.has_grid else False)
        item.setZValue(-1000)
        if side == "left":
            step = 10 ** np.floor(np.log10(abs(span[1] - span[0]) / 5))
            texts = item.tickStrings(span, 1, step) if axis.ticks is None else [text for _at, text in axis.ticks]
            texts = ["100%"] if axis.is_percent and axis.ticks is None else texts
            item.setWidth(max(map(metrics.horizontalAdvance, texts), default=0) + metrics.height() + 22)
        else:
            lines = 3 if any("\n" in text for _at, text in axis.ticks or ()) else 2
            item.setHeight(lines * metrics.height() + 10)
        return span

    def _item(self, mark: Mark) -> Any:
        if isinstance(mark, Labels):
            return LabelsItem(mark, self._font, self._colours)
        if isinstance(mark, Line):
            style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
            pen = pg.mkPen(self._colour(mark), width=(1 if mark.dashed else 2) * self._pixels, style=style)
            fill = {"fillLevel": 0, "brush": self._colour(mark, 0.13)} if mark.filled else {}
            connect = "pairs" if mark.in_pairs else "finite"
            curve = pg.PlotCurveItem(mark.x, mark.y, pen=pen, antialias=True, connect=connect, **fill)
            # Qt takes ten times as long over one thick smooth path as over its segments.
            curve.setSegmentedLineMode("off" if mark.dashed else "on")
            return curve
        brush = pg.mkBrush(self._colour(mark, mark.opacity))
        if isinstance(mark, Boxes):
            return pg.BarGraphItem(
                x0=mark.left, x1=mark.right, y0=mark.bottom, y1=mark.top, brush=brush, pen=pg.mkPen(None)
            )
        symbol = mark.symbol or shape_of(mark.colour)
        return pg.ScatterPlotItem(
            mark.x, mark.y, symbol=symbol, size=mark.size, brush=brush, pen=pg.mkPen(None), antialias=True
        )

    def _colour(self, mark: Mark, opacity: float = 1.0) -> Any:
        return theme.colour(mark.colour, opacity, self._colours)

    def _click(self, event: Any) -> None:
        box = self._plot.getViewBox()
        marks = [mark for mark in (self.figure.marks if self.figure else ()) if isinstance(mark, Points)]
        keyed = [(mark.x, mark.y, mark.keys) for mark in marks if mark.keys is not None and len(mark.keys)]
        if event.button() is not Qt.MouseButton.LeftButton or not keyed:
            return
        at, (across, down) = box.mapSceneToView(event.scenePos()), box.viewPixelSize()
        x, y, keys = map(np.concatenate, zip(*keyed, strict=True))
        distances = np.hypot((x - at.x()) / across, (y - at.y()) / down)
        if distances.min() <= _CLICK_REACH:
            self.point_chosen.emit(int(keys[distances.argmin()]))


def _extent(figure: Figure, *, across: bool) -> tuple[float, float]:
    """Find the span of the marks along one axis. Bars and filled curves start at zero; the rest get a margin."""
    parts = [
        part
        for mark in figure.marks
        for part in (
            ((mark.left, mark.right) if across else (mark.bottom, mark.top))
            if isinstance(mark, Boxes)
            else (mark.x if across else mark.y,)
        )
    ]
    values = np.concatenate([np.zeros(0), *parts])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = 0.04 * (high - low) or abs(high) / 2 or 1.0
    stands = low == 0 and not any(isinstance(mark, Points) for mark in figure.marks)
    return low if stands else low - margin, high + margin
