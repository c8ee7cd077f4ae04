"""Builds the workspace, runner, views and controllers, and wires them."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication

from nbgui import __version__
from nbgui.app.studio import FileOpener, Studio
from nbgui.workers.collector import GuiThreadCollector


def start_application() -> QApplication:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("nbgui")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("nbgui")
    GuiThreadCollector(application)
    # The GUI thread waits this long for a worker that is running Python, each time that it needs to.
    sys.setswitchinterval(0.001)
    return application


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
