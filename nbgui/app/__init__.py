"""Builds the workspace, runner, views and controllers, and wires them."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication

from nbgui import __version__
from nbgui.app.studio import FileOpener, Studio
from nbgui.workers.collector import GuiThreadCollector


def start_application() -> QApplication:
    _reach_fcitx_as_ibus()
    application = QApplication(sys.argv[:1])
    application.setApplicationName("nbgui")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("nbgui")
    GuiThreadCollector(application)
    # The GUI thread waits this long for a worker that is running Python, each time that it needs to.
    sys.setswitchinterval(0.001)
    return application


def _reach_fcitx_as_ibus() -> None:
    """Let Chinese be typed under Fcitx 5, for which PySide has no plugin. Fcitx also answers at IBus's portal."""
    if os.environ.get("QT_IM_MODULE", "").startswith("fcitx"):
        os.environ.update(QT_IM_MODULE="ibus", IBUS_USE_PORTAL="1")


def run_window(path: Path | None) -> int:
    application = start_application()
    studio = Studio(
        application, Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppConfigLocation))
    )
    sys.excepthook = lambda _kind, error, _traceback: studio.report_error(error)
    if sys.platform == "darwin":
        FileOpener(application, studio)
    studio.files.open(path)
    try:
        return application.exec()
    finally:
        studio.runner.close()
