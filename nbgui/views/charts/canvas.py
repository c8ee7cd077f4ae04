"""Draws a `Figure`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QImage, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QToolTip

from nbgui.presentation.figures import Boxes, Dots, Figure, Labels, Line, Mark
from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.palette import Theme
from nbgui.views import theme
from nbgui.views.charts.axes import PlainAxis
from nbgui.views.charts.items import LabelsItem, Legend, shape_of

_CLICK_REACH = 12  # pixels
_MARGINS, _USUAL_AXIS_HEIGHT, _LEAST_HEIGHT = 16, 40, 70
_TALLEST_LEGEND_ABOVE, _HEIGHT_OVER_LEGEND = 64, 120


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    point_chosen = Signal(int)
    """The key of the point or box that was clicked."""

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
        self._legend_row = 0
        self.addItem(self._legend, row=self._legend_row, col=0)
        self._axes = {side: PlainAxis(side, self._font, self._colours) for side in ("bottom", "left")}
        self._plot = self.addPlot(row=1, col=0, axisItems=self._axes, enableMenu=False)
        self._plot.hideButtons()
        self._plot.setMouseEnabled(False, False)
        self._plot.layout.setContentsMargins(0, 6, 8, 0)
        self.scene().sigMouseClicked.connect(self._click)
        self.scene().sigMouseMoved.connect(self._hover)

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
        across = figure.x.span or _extent(figure, across=True)
        up = figure.y.span or _extent(figure, across=False)
        self._axes["bottom"].show_axis(figure.x, across)
        self._axes["left"].show_axis(figure.y, up)
        box.invertY(up[0] > up[1])
        box.setRange(xRange=across, yRange=sorted(up), padding=0)
        self._fit()

    def pixel_at(self, x: float, y: float) -> QPoint:
        """Find where a point of the figure is drawn."""
        return QPoint(self.mapFromScene(self._plot.getViewBox().mapViewToScene(QPointF(x, y))))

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
        if "_plot" in vars(self):
            self._fit()
        super().resizeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self._show_tip(event)
            return True
        return bool(super().viewportEvent(event))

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

    def _fit(self) -> None:
        """Wrap the legend and the axes' texts to the present size."""
        self._legend.fit(self.width() - 8)
        if self.figure is None:
            return
        left, bottom = self._axes["left"], self._axes["bottom"]
        is_legend_below = self._legend.maximumHeight() > _TALLEST_LEGEND_ABOVE and self.figure.fixed_above is None
        self._place_legend(2 if is_legend_below else 0)
        above = int(self._legend.maximumHeight()) + _MARGINS
        below = _USUAL_AXIS_HEIGHT
        for _round in range(2):  # each axis takes its thickness from the length of the other
            beside = left.fit(max(self.height() - above - below, self.figure.least_height), self.width())
            below = bottom.fit(self.width() - beside - _MARGINS, self.width())
        least_height = _HEIGHT_OVER_LEGEND if is_legend_below else _LEAST_HEIGHT
        self.setMinimumHeight(max(self.figure.least_height, least_height) + above + below)

    def _place_legend(self, row: int) -> None:
        """Put the legend above the plot, or below it, where a long one cannot push the plot out of sight."""
        if row != self._legend_row:
            self._legend_row = row
            self.ci.layout.removeItem(self._legend)
            self.ci.layout.addItem(self._legend, row, 0)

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
        if isinstance(mark, Boxes):
            brushes = [pg.mkBrush(self._colour(mark, opacity)) for opacity in np.ravel(mark.opacity).tolist()]
            fill = {"brushes": brushes} if np.ndim(mark.opacity) else {"brush": brushes[0]}
            return pg.BarGraphItem(x0=mark.left, x1=mark.right, y0=mark.bottom, y1=mark.top, pen=pg.mkPen(None), **fill)
        brush = pg.mkBrush(self._colour(mark, mark.opacity))
        symbol = mark.symbol or shape_of(mark.colour)
        return pg.ScatterPlotItem(
            mark.x, mark.y, symbol=symbol, size=mark.size, brush=brush, pen=pg.mkPen(None), antialias=True
        )

    def _colour(self, mark: Mark, opacity: float = 1.0) -> Any:
        return theme.colour(mark.colour, opacity, self._colours)

    def _click(self, event: Any) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (key := self._key_at(event.scenePos())) is not None:
            self.point_chosen.emit(key)

    def _key_at(self, position: QPointF) -> int | None:
        """Find the key of the point nearest to a position in the scene, or else of the box under it."""
        view = self._plot.getViewBox()
        marks = [mark for mark in (self.figure.marks if self.figure else ()) if isinstance(mark, Dots)]
        if keyed := [(mark.x, mark.y, mark.keys) for mark in marks if mark.keys is not None and len(mark.keys)]:
            at, (across, down) = view.mapSceneToView(position), view.viewPixelSize()
            x, y, keys = map(np.concatenate, zip(*keyed, strict=True))
            distances = np.hypot((x - at.x()) / across, (y - at.y()) / down)
            if distances.min() <= _CLICK_REACH:
                return int(keys[distances.argmin()])
        return next(
            (int(boxes.keys[index]) for boxes, index in self._boxes_at(position) if boxes.keys is not None), None
        )

    def _boxes_at(self, position: QPointF) -> Iterator[tuple[Boxes, int]]:
        """Yield the boxes under a position in the scene, the topmost first."""
        at = self._plot.getViewBox().mapSceneToView(position)
        for mark in reversed(self.figure.marks if self.figure else ()):
            if isinstance(mark, Boxes):
                inside = (mark.left <= at.x()) & (at.x() <= mark.right) & (mark.bottom <= at.y()) & (at.y() <= mark.top)
                yield from ((mark, index) for index in np.flatnonzero(inside).tolist())

    def _hover(self, position: QPointF) -> None:
        is_link = self._key_at(position) is not None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def _show_tip(self, event: QHelpEvent) -> None:
        under = self._boxes_at(self.mapToScene(event.pos()))
        tip = next((boxes.tips[index] for boxes, index in under if boxes.tips), "")
        QToolTip.showText(event.globalPos(), as_tooltip(tip), self)


def _extent(figure: Figure, *, across: bool) -> tuple[float, float]:
    """Find the span of the marks along one axis. Bars and filled curves start at zero; the rest get a margin."""
    parts = []
    for mark in figure.marks:
        if isinstance(mark, Boxes):
            parts += [mark.left, mark.right] if across else [mark.bottom, mark.top]
        else:
            parts.append(mark.x if across else mark.y)
    values = np.concatenate([np.zeros(0), *parts])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = 0.04 * (high - low) or abs(high) / 2 or 1.0
    stands = low == 0 and not any(isinstance(mark, Dots) for mark in figure.marks)
    return low if stands else low - margin, high + margin
