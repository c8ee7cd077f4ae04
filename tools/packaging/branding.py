"""The icon, version and file types, in the forms that Windows and macOS ask for."""

from typing import Any

from layout import APP_ICON, MACOS, PRODUCT, WORK
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nbgui import __version__

BUNDLE_IDENTIFIER = "app.nbgui.studio"


def render_icon() -> str:
    path, size = (WORK / "nbgui.icns", 1024) if MACOS else (WORK / "nbgui.ico", 256)
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(APP_ICON)).render(painter)
    if not image.save(str(path)):
        raise SystemExit(f"Could not write {path}.")
    return str(path)


def windows_version(program: str) -> Any:
    # Importable on Windows only.
    from PyInstaller.utils.win32 import versioninfo as resource

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    fields = {
        "FileDescription": PRODUCT,
        "FileVersion": __version__,
        "OriginalFilename": f"{program}.exe",
        "ProductName": PRODUCT,
        "ProductVersion": __version__,
    }
    english, unicode = 0x0409, 0x04B0
    strings = [resource.StringStruct(name, value) for name, value in fields.items()]
    return resource.VSVersionInfo(
        ffi=resource.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            resource.StringFileInfo([resource.StringTable(f"{english:04X}{unicode:04X}", strings)]),
            resource.VarFileInfo([resource.VarStruct("Translation", [english, unicode])]),
        ],
    )


def macos_properties() -> dict[str, object]:
    return {
        "CFBundleShortVersionString": __version__,
        "CFBundleVersion": __version__,
        "CFBundleLocalizations": ["en", "zh-Hans"],
        "LSMinimumSystemVersion": "14.0",  # Qt's
        "NSPrincipalClass": "NSApplication",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "Naive Bayes project",
                "CFBundleTypeExtensions": ["nbproject"],
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
            },
            {
                "CFBundleTypeName": "Naive Bayes model",
                "CFBundleTypeExtensions": ["nbmodel"],
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
            },
            {
                "CFBundleTypeName": "Data table",
                "CFBundleTypeExtensions": ["csv", "tsv", "xlsx", "xls", "ods"],
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
            },
        ],
    }
