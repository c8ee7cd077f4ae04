"""A chart with its title, and saving."""

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QImage, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from nbgui.presentation.figures import Figure
from nbgui.presentation.language import _
from nbgui.presentation.palette import LIGHT
from nbgui.views.charts.canvas import Canvas
from nbgui.views.theme import SMALL_GAP
from nbgui.views.widgets.basics import Button, Text, Title, column, panel, row, scrolled
from nbgui.views.widgets.notices import OrEmpty

_COPIED_WIDTH, _COPIED_HEIGHT = 720, 400  # at least
_LEAST_HEIGHT = 70


class ChartView(QWidget):
    save_requested = Signal(object)
    point_chosen = Signal(int)

    def __init__(self, *tools: QWidget) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.title, self.excuse = Title(), Text(role="muted", wrap=True)
        self.excuse.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.save = Button(
            icon="image", role="quiet", tip=_("Save this chart as PNG or SVG. Right-click the chart to copy it.")
        )
        self.save.clicked.connect(lambda: self.save_requested.emit(self))
        self._holder = column()
        self._canvas: Canvas | None = None
        self.area = area = scrolled(panel(self._holder))
        self.band = QLabel(area.viewport())
        """A picture of the figure's fixed top band, which lies over the chart once that has scrolled."""
        self.band.hide()
        area.verticalScrollBar().valueChanged.connect(self._show_band)
        area.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)  # it takes the height that is left
        area.setMinimumHeight(_LEAST_HEIGHT)
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        area.setAccessibleName(_("Chart"))
        self.copy_action = QAction(_("Copy the chart"), self)
        self.copy_action.setShortcut(QKeySequence.StandardKey.Copy)
        self.copy_action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.copy_action.triggered.connect(self._copy)
        area.addAction(self.copy_action)
        area.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._body = OrEmpty(area, self.excuse)
        self.setLayout(column(row((self.title, 1), *tools, self.save), (self._body, 1), gap=SMALL_GAP))

    @property
    def canvas(self) -> Canvas:
        """The drawing surface. It is made when first needed, so that a page of hidden charts opens quickly."""
        if self._canvas is None:
            self._canvas = Canvas()
            self._canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the menu is the area's
            self._canvas.point_chosen.connect(self.point_chosen)
            self._holder.addWidget(self._canvas)
        return self._canvas

    def show_figure(self, figure: Figure | None, excuse: str = "") -> None:
        """Show a figure, or else the `excuse` that says why there is none."""
        self.figure = figure
        self.title.setText(figure.title if figure else "")
        self.excuse.setText(excuse)
        self.save.setHidden(figure is None)
        self._body.show_content(figure is not None)
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._show_band)

    def _copy(self) -> None:
        if self.figure is not None:
            png = picture(self.figure, max(self.width(), _COPIED_WIDTH), max(self.height(), _COPIED_HEIGHT))
            QGuiApplication.clipboard().setImage(QImage.fromData(png))

    def _draw(self) -> None:
        if self.figure is not None and self.isVisible() and self.canvas.figure is not self.figure:
            self.canvas.draw(self.figure)
            QTimer.singleShot(0, self, self._show_band)  # once the new figure is laid out

    def _show_band(self) -> None:
        limit = self.figure.fixed_above if self.figure else None
        if limit is None or not self.area.verticalScrollBar().value():
            self.band.hide()
            return
        strip = QRect(0, 0, self.canvas.width(), self.canvas.pixel_at(0, limit).y())
        self.band.setPixmap(self.canvas.grab(strip))
        self.band.setGeometry(strip)
        self.band.show()


def picture(figure: Figure, width: int, height: int, *, svg: bool = False) -> bytes:
    """Render a figure as PNG or SVG, on white whatever the theme. Call it on the GUI thread."""
    canvas = Canvas(LIGHT, 1 if svg else 2)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.resize(width, height)
    canvas.draw(figure)
    canvas.show()
    content = canvas.as_svg() if svg else canvas.as_png()
    canvas.hide()
    canvas.deleteLater()
    return content
