import threading

import pytest
from PySide6.QtWidgets import QLabel

from nbgui.core.contract.settings import Variant
from nbgui.models.state import Lane, Page
from nbgui.self_test.driver import shown_cells

TABLE = "colour,size,class / red,small,A / red,small,A / blue,small,A / blue,big,B / blue,big,B / red,big,B"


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
    seen = []
    for page in Page:
        driver.go(page)
        labels = driver.studio.window.findChildren(QLabel)
        seen += [label.text() for label in labels]
        for label in labels:
            assert "<" not in label.text() or label.textFormat().name == "PlainText"
            assert "<i>" not in label.toolTip()
    assert any(marked in text for text in seen)
    assert marked in [row[0] for row in shown_cells(driver.pages.model.priors)]
    driver.go(Page.WELCOME)
    assert driver.studio.welcome.recent[0].text().strip() == "x && y.csv"
