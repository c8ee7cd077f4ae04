import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"


@pytest.fixture(scope="session")
def application(qapp):
    from nbgui.workers.collector import GuiThreadCollector

    GuiThreadCollector(qapp)
    return qapp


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
