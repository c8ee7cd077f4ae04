import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtWidgets import QLabel

from nbgui.core.settings import Variant
from nbgui.models.state import Lane, Page
from nbgui.self_test.driver import shown_cells

TABLE = "colour,size,class / red,small,A / red,small,A / blue,small,A / blue,big,B / blue,big,B / red,big,B"
KILLED_SESSION = """
import os, sys
from pathlib import Path
from nbgui.app import start_application
from nbgui.self_test.driver import Driver

folder, data = map(Path, sys.argv[1:])
driver = Driver(start_application(), folder)
driver.command("open", data)
driver.select(driver.pages.data.rows, 5)
driver.click(driver.pages.data.exclude)
driver.command("train")
driver.enter(driver.pages.model.settings.smoothing, "0.5")
driver.wait_until(lambda: any('"smoothing": 0.5' in path.read_text() for path in folder.rglob("snapshot.json")))
os._exit(9)
"""


@pytest.fixture
def killed_session(write, tmp_path):
    data = write(TABLE)
    command = [sys.executable, "-c", KILLED_SESSION, tmp_path / "settings", data]
    assert subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, timeout=120).returncode == 9
    return data


def test_after_a_kill_the_work_is_offered_back(killed_session, start_window):
    start_window().close()  # an offer that is ignored is made again
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    state = driver.state
    assert (state.data_path, state.dataset.choices.excluded_rows) == (str(killed_session), {5})
    assert state.model_is_current and state.has_unsaved_model and state.classifier.settings.smoothing == 0.5
    driver.close()
    assert start_window().studio.window.offer is None


def test_the_model_is_restored_even_if_its_data_has_gone(killed_session, start_window):
    killed_session.unlink()
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    assert driver.state.classifier.statistics.rows == 5 and driver.state.has_unsaved_model
    assert killed_session.name in driver.problem


def test_a_running_window_is_not_taken_for_a_crashed_one(start_window, tmp_path):
    first = start_window()
    first.open_sample("tennis.csv")
    first.wait_until(lambda: list(tmp_path.rglob("snapshot.json")))
    assert start_window().studio.window.offer is None


def test_preferences_persist_and_a_new_theme_keeps_the_work(start_window, write):
    driver = start_window()
    driver.command("open", write(TABLE))
    driver.command("train")
    priors = shown_cells(driver.pages.model.priors)
    driver.prefer("themes", "dark")
    assert shown_cells(driver.pages.model.priors) == priors and driver.state.model_is_current
    driver.close()
    driver = start_window()
    assert driver.studio.window.palette().window().color().lightness() < 64
    assert [button.accessibleName() for button in driver.studio.welcome.recent] == ["data.csv"]


def test_an_unexpected_error_is_logged_without_the_data_and_leaves_the_work(driver, write):
    driver.command("open", write(TABLE))

    def fail(_progress):
        raise KeyError("a customer's name")

    driver.studio.runner.start("failing", fail, print)
    with pytest.raises(KeyError):
        driver.settle()
    log = driver.studio.errors.log.read_text()
    assert "KeyError" in driver.errors[0] and "in fail" in log and "customer" not in log
    driver.command("train")
    assert driver.state.model_is_current


def test_cancel_leaves_the_last_good_model(driver):
    driver.open_sample("penguins.csv")
    driver.command("train")
    before, window = driver.state.classifier.statistics, driver.studio.window
    window.commands.find_best.trigger()
    assert window.cancel.isVisible() and not window.train.isEnabled()
    driver.click(window.cancel)
    assert (
        driver.state.classifier.statistics is before and driver.state.model_is_current and not window.cancel.isVisible()
    )


def test_settings_changed_in_mid_job_outdate_its_result(driver):
    driver.open_sample("penguins.csv")
    driver.studio.window.commands.train.trigger()
    assert Lane.TRAINING in driver.state.busy
    driver.choose(driver.pages.model.settings.variant, Variant.BINNED)
    assert driver.state.classifier.settings.variant is Variant.AUTO and not driver.state.model_is_current


def test_closing_in_mid_job_stops_the_worker(driver, qtbot):
    driver.open_sample("penguins.csv")
    driver.studio.window.commands.find_best.trigger()
    driver.command("quit")
    assert driver.studio.is_closed
    qtbot.waitUntil(lambda: threading.active_count() == 1)


def test_users_text_is_never_markup(driver, write):
    marked = "a<b and c>d &amp;"
    driver.command("open", write(TABLE.replace("A", marked).replace("colour", "<i>colour"), "x & y.csv"))
    driver.command("train")
    for page in Page:
        driver.go(page)
        for label in driver.studio.window.findChildren(QLabel):
            assert "<" not in label.text() or label.textFormat().name == "PlainText"
            assert "<i>" not in label.toolTip()
    assert marked in [row[0] for row in shown_cells(driver.pages.model.priors)]
    driver.go(Page.WELCOME)
    assert driver.studio.welcome.recent[0].text().strip() == "x && y.csv"
