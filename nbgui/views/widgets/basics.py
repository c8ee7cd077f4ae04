"""Text, buttons and layout. Users' text is never read as markup or as a shortcut."""

from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from nbgui.presentation.formats import as_tooltip, shortened
from nbgui.views import theme
from nbgui.views.theme import GAP, WIDE_GAP

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, optionally with its stretch. None is a spring."""

STRETCH = None
_LONGEST_TITLE = 140  # characters


class Text(QLabel):
    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:  # or one long word of the user's would widen the window
            self.setMinimumWidth(40)

    def say(self, text: str) -> None:
        """Show a text, or hide the label if it is empty."""
        self.setText(text)
        self.setHidden(not text)


class Title(Text):
    """A heading that may hold users' names. It wraps, and only a very long one is shortened."""

    def __init__(self, role: str = "heading") -> None:
        super().__init__(role=role, wrap=True)

    def setText(self, text: str) -> None:
        super().setText(shortened(text, _LONGEST_TITLE))


class OneLine(Text):
    """A label that is elided when it does not fit, with the whole text in its tooltip."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text().replace("\n", " "), Qt.TextElideMode.ElideRight, self.width())
        self.setToolTip(as_tooltip(self.text() if shown != self.text() else ""))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Button(QPushButton):
    def __init__(self, text: str = "", icon: str = "", role: str = "", *, tip: str = "") -> None:
        super().__init__(literal(f" {text}" if icon and text else text))
        self._tip = tip
        self.setProperty("role", role)
        self.setAccessibleName(text or tip)
        self.setToolTip(as_tooltip(tip))
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        if icon:
            self.setIcon(theme.icon(icon, {"primary": "on_accent", "link": "accent_text"}.get(role, "muted")))

    def allow(self, why_not: str) -> None:
        allow(self, why_not, self._tip)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Icon(QLabel):
    def __init__(self, name: str, tint: str, size: int = 18) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.setPixmap(theme.icon(name, tint).pixmap(QSize(size, size), self.devicePixelRatioF()))


class Card(QFrame):
    def __init__(self, *parts: Part, margin: int = WIDE_GAP) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setLayout(column(*parts, margin=margin))


class Tabs(QTabWidget):
    def __init__(self, *pages: tuple[str, QWidget]) -> None:
        super().__init__()
        for title, page in pages:
            self.addTab(page, title)

    def offer(self, page: QWidget, offered: bool) -> None:
        self.setTabVisible(self.indexOf(page), offered)


def row(*parts: Part, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolled(content: QWidget) -> QScrollArea:
    """Put a widget in an area that scrolls vertically."""
    area = QScrollArea()
    content.setObjectName("scrolled")
    area.viewport().setObjectName("scrolled")
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def split(name: str, *parts: tuple[QWidget, int], across: bool = True) -> QSplitter:
    """Make a splitter of widgets with their shares. The user's own shares are saved under `name`."""
    splitter = QSplitter(Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical)
    splitter.setObjectName(name)
    splitter.setHandleWidth(WIDE_GAP)
    splitter.setChildrenCollapsible(False)
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([share * 1000 for _, share in parts])
    return splitter


def allow(widget: QWidget, why_not: str, tip: str = "") -> None:
    """Enable a control, or disable it with `why_not` as its tooltip."""
    widget.setEnabled(not why_not)
    widget.setToolTip(as_tooltip(why_not or tip))


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def literal(text: str) -> str:
    """Escape & for a button, menu or tab, where it would mark a shortcut."""
    return text.replace("&", "&&")


def _filled(box: Box, parts: Iterable[Part], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box
