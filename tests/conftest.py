import os
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.journeys.laws", "tests.journeys.released")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
if sys.platform == "win32":
    # The offscreen platform looks for fonts only where it is told.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))


def pytest_configure(config):
    # Windows has 16 precise timers, and each new combo box briefly takes one. Qt makes do with a coarse one.
    config.addinivalue_line("qt_log_ignore", "Failed to create a precise timer")
    # The offscreen platform's default font does not exist on macOS.
    config.addinivalue_line("qt_log_ignore", "Populating font family aliases")


@pytest.fixture(scope="session")
def application(qapp):
    from nbgui.workers.collector import GuiThreadCollector

    GuiThreadCollector(qapp)
    if sys.platform == "win32":
        use_windows_fonts(qapp)
    return qapp


def use_windows_fonts(application):
    """The offscreen platform passes over font collections, which the Chinese fonts are, and has no default font."""
    from PySide6.QtGui import QFont, QFontDatabase

    for collection in Path(os.environ["QT_QPA_FONTDIR"]).glob("*.ttc"):
        QFontDatabase.addApplicationFont(str(collection))
    application.setFont(QFont(["Segoe UI", "Liberation Sans"], 9))


@pytest.fixture
def runner(application):
    from nbgui.workers.runner import JobRunner

    runner = JobRunner()
    yield runner
    runner.close()


@pytest.fixture
def start_window(application, qtbot, tmp_path):
    """Starts the real window, worker and engine. Every start in one test shares its settings folder."""
    from nbgui.presentation.language import use_language
    from nbgui.self_test.driver import Driver

    drivers = []

    def start():
        drivers.append(Driver(application, tmp_path / "settings"))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
    use_language("en")


@pytest.fixture
def driver(start_window):
    return start_window()


@pytest.fixture
def write(tmp_path):
    """Makes a file from text in which " / " separates the lines."""

    def written(text, name="data.csv", encoding="utf-8") -> Path:
        (tmp_path / name).write_bytes((text.replace(" / ", "\n") + "\n").encode(encoding))
        return tmp_path / name

    return written
