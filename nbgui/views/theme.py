"""The look: colours, spacing, fonts and icons."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from nbgui.locations import RESOURCES
from nbgui.presentation.palette import DARK, LIGHT, Theme, class_colour

SMALL_GAP, GAP, WIDE_GAP, MARGIN = 4, 8, 12, 16

_current = LIGHT


def current() -> Theme:
    return _current


def wanted(choice: str) -> Theme:
    """Return the theme for the preference "light", "dark" or "system"."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    return DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT


def apply(application: QApplication, theme: Theme) -> None:
    """Style the widgets that are made from now on."""
    global _current
    if theme is _current and application.styleSheet():
        return
    _current = theme
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(_palette(theme))
    points = application.font().pointSizeF()
    sizes = {name: f"{points * scale:.1f}pt" for name, scale in (("display", 2), ("title", 1.3), ("small", 0.92))}
    template = Template((RESOURCES / "styles" / "studio.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(template.substitute(asdict(theme) | sizes, styles=(RESOURCES / "styles").as_posix()))


def load_chinese_font() -> None:
    """Load the Chinese font that the Linux executable carries, if the system has none."""
    bundled = list((RESOURCES / "fonts").glob("*"))
    if bundled and not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        for path in bundled:
            QFontDatabase.addApplicationFont(str(path))


def colour(name: int | str, opacity: float = 1.0, theme: Theme | None = None) -> QColor:
    """Return a class's colour by its index, or a colour of the theme by its name."""
    result = QColor(getattr(theme or _current, name) if isinstance(name, str) else class_colour(name))
    result.setAlphaF(opacity)
    return result


def icon(name: str, tint: str = "muted") -> QIcon:
    return _icon(name, getattr(_current, tint), _current.faint, _current.accent_text)


@cache
def application_icon() -> QIcon:
    return QIcon(_rendered(_drawing("app", ""), 256))


@cache
def _icon(name: str, normal: str, disabled: str, checked: str) -> QIcon:
    result, drawing = QIcon(), _drawing(name, normal)
    for size in (18, 36, 96):
        result.addPixmap(_rendered(drawing, size))
    result.addPixmap(_rendered(_drawing(name, disabled), 36), QIcon.Mode.Disabled)
    result.addPixmap(_rendered(_drawing(name, checked), 36), QIcon.Mode.Normal, QIcon.State.On)
    return result


def _drawing(name: str, tint: str) -> QSvgRenderer:
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(QByteArray(source.replace(b"currentColor", tint.encode())))


def _rendered(drawing: QSvgRenderer, size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        drawing.render(painter, QRectF(0, 0, size, size))
    return pixmap


def _palette(theme: Theme) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(theme.surface), QColor(theme.window))
    for value, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.raised, (role.AlternateBase,)),
        (theme.accent, (role.Highlight, role.Accent)),
        (theme.accent_text, (role.Link,)),
        (theme.on_accent, (role.HighlightedText,)),
        (theme.faint, (role.PlaceholderText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(value))
    return palette
