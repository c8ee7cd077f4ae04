"""Paints a grid's cells and headings. One Python call a cell keeps scrolling smooth, and text is never markup."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from nbgui.presentation.grid import Field
from nbgui.views import theme
from nbgui.views.table_models.grid_model import GridTableModel, Index
from nbgui.views.wrapping import Wrapper

PADDING = 8
SWATCH_WIDTH = 16
BAR_WIDTH, _SHORTEST_BAR, _BAR_GAP = 48, 12, 4
WIDEST_SHARE = ">99.9%"
SPARKLINE_WIDTH, _WIDEST_SPARK = 84, 14
_LONGEST_PAINTED, _LONGEST_NAME = 400, 80
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CellPainter(QStyledItemDelegate):
    def __init__(self, model: GridTableModel) -> None:
        super().__init__(model)
        self._model = model
        self.padding, self.marks_cells = PADDING, True
        self.lines = 1
        """The lines of text that a row has room for."""
        self.make_editor: Callable[[QWidget], QWidget] | None = None
        """Gives the cells an editor of the view's own, in place of a plain field."""
        self._colours = {name: theme.colour(name) for name in ("text", "muted", "faint", "accent_soft", "accent")}
        self._rule = theme.colour("border", 0.55)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return super().createEditor(parent, option, index) if self.make_editor is None else self.make_editor(parent)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, row, box, state = self._model.grid, int(self._model.rows[index.row()]), option.rect, option.state
        field, colours = grid.fields[index.column()], self._colours
        painter.setFont(option.font)
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colours["accent_soft"])
        painter.fillRect(box.x(), box.bottom(), box.width(), 1, self._rule)
        inner = box.adjusted(self.padding, 0, -self.padding, 0)
        if field.sparkline:
            _draw_sparkline(painter, field.sparkline(row).tolist(), QRectF(inner.adjusted(0, 4, 0, -5)))
            return
        if field.tint or field.swatch:
            self._decorate(painter, field, row, box, inner)
        if self.lines > 1 and not field.is_figure:
            text = "\n".join(Wrapper(option.font).wrapped(field.text(row), inner.width(), self.lines))
        else:
            text = _fitted(option.fontMetrics, field.text(row), inner.width(), field.is_prose)
        struck = row in grid.struck
        painter.setPen(colours["faint" if struck else _ink(field)])
        painter.drawText(inner, _alignment(field), text)
        if struck:
            painter.fillRect(box.x(), box.center().y(), box.width(), 1, colours["faint"])
        # A tint hides the selection's own colour.
        is_hidden = state & QStyle.StateFlag.State_Selected and field.tint and not field.bar and self.marks_cells
        if state & QStyle.StateFlag.State_HasFocus or is_hidden:
            painter.setPen(colours["accent"])
            painter.drawRect(box.adjusted(0, 0, -1, -1))

    def _decorate(self, painter: QPainter, field: Field, row: int, box: QRect, inner: QRect) -> None:
        """Narrows `inner` to what is left for the text."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        middle = box.y() + box.height() / 2
        if field.swatch and (place := field.swatch(row)) is not None:
            painter.setBrush(theme.colour(place))
            painter.drawRoundedRect(QRectF(inner.x(), middle - 5, 10, 10), 3, 3)
            inner.adjust(SWATCH_WIDTH, 0, 0, 0)
        if field.tint and (tint := field.tint(row)) is not None:
            name, strength = "accent" if tint[0] is None else tint[0], min(max(float(tint[1]), 0), 1)
            if field.bar:
                room = max(inner.width() - painter.fontMetrics().horizontalAdvance(WIDEST_SHARE) - _BAR_GAP, 0)
                for share, fill in ((1.0, self._rule), (strength, theme.colour(name))) if room > _SHORTEST_BAR else ():
                    painter.setBrush(fill)
                    painter.drawRoundedRect(QRectF(inner.x(), middle - 4, room * share, 8), 3, 3)
            else:
                painter.setBrush(theme.colour(name, 0.5 * strength))
                painter.drawRoundedRect(QRectF(box).adjusted(1, 1, -1, -2), 4, 4)
        painter.restore()


class Headings(QHeaderView):
    def __init__(self, table: QTableView, model: GridTableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._model = model
        self.padding = PADDING
        self.lines = 1
        """The lines that a heading may take, without its caption."""
        self.sort: tuple[int, bool] | None = None
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(16)
        table.setHorizontalHeader(self)
        # Sharing the table's selection, a header asks about each selected row of a million.
        self.setSelectionModel(QItemSelectionModel(model, self))
        self.sectionPressed.disconnect()
        self.sectionEntered.disconnect()

    @property
    def strong_font(self) -> QFont:
        strong = QFont(self.font())
        strong.setWeight(QFont.Weight.DemiBold)
        return strong

    def set_lines(self, lines: int) -> None:
        if lines != self.lines:
            self.lines = lines
            self.geometriesChanged.emit()

    def sizeHint(self) -> QSize:
        has_captions = any(field.caption for field in self._model.grid.fields)
        return QSize(0, self.fontMetrics().height() * (self.lines + has_captions) + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)  # from Python, so that the GIL is taken once and not for every section

    def paintSection(self, painter: QPainter, box: QRect, place: int) -> None:
        field, inner = self._model.grid.fields[place], box.adjusted(self.padding, 4, -self.padding, -5)
        painter.fillRect(box.x(), box.bottom(), box.width(), 1, theme.colour("faint", 0.7))
        is_sorted = self.sort is not None and self.sort[0] == place
        painter.save()
        if self.sort is not None and is_sorted:
            _draw_arrow(painter, box, is_down=self.sort[1], is_left=_alignment(field) == _LEFT)
        alignment = (_alignment(field) & ~Qt.AlignmentFlag.AlignVCenter) | Qt.AlignmentFlag.AlignBottom
        if field.caption:
            painter.setFont(self.font())
            painter.setPen(theme.colour("muted"))
            painter.drawText(inner, alignment, _fitted(self.fontMetrics(), field.caption, inner.width()))
            inner.adjust(0, 0, 0, -self.fontMetrics().height())
        painter.setFont(self.strong_font)
        painter.setPen(theme.colour("accent_text" if is_sorted else _ink(field)))
        lines = Wrapper(self.strong_font).wrapped(field.heading, inner.width(), self.lines)
        painter.drawText(box.intersected(inner.adjusted(0, -4, 0, 0)), alignment, "\n".join(lines))
        painter.restore()


def _draw_arrow(painter: QPainter, box: QRect, *, is_down: bool, is_left: bool) -> None:
    """Mark a sorted column in its heading's margin, where that takes no room from the name."""
    x, y = box.left() + 3.5 if is_left else box.right() - 2.5, box.bottom() - 12
    rise = 2.5 if is_down else -2.5
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("accent_text"))
    painter.drawPolygon([QPointF(x - 3.5, y - rise), QPointF(x + 3.5, y - rise), QPointF(x, y + rise)])


def _draw_sparkline(painter: QPainter, heights: list[float], box: QRectF) -> None:
    step = min(min(box.width(), SPARKLINE_WIDTH) // max(len(heights), 1), _WIDEST_SPARK)
    for index, height in enumerate(heights):
        length = max(round(height * box.height()), 1) if height else 0
        bar = QRectF(box.left() + index * step, box.bottom() - length, step - 1, length)
        painter.fillRect(bar, theme.colour("accent", 0.75))


def _ink(field: Field) -> str:
    return "muted" if field.muted else "text"


def _alignment(field: Field) -> Qt.AlignmentFlag:
    return _RIGHT if field.is_figure or field.is_numeric else _LEFT


def _fitted(metrics: QFontMetrics, text: str, width: int, is_prose: bool = False) -> str:
    """A name keeps both its ends, which tell it from others; a longer text is read from its start."""
    mode = Qt.TextElideMode.ElideMiddle if len(text) <= _LONGEST_NAME and not is_prose else Qt.TextElideMode.ElideRight
    return metrics.elidedText(" ".join(text.lstrip()[:_LONGEST_PAINTED].split()), mode, width)
