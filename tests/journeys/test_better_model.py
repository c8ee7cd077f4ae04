"""After Auto, a search runs unasked, and its model is offered if it is clearly better."""

import numpy as np

from nbgui.controllers.model.better_model import LANE
from nbgui.core.contract.settings import Variant
from nbgui.models.state import Lane, Page
from tests.building import csv_file

FIRST, SECOND, NOISE = np.random.default_rng(0).integers(3, size=(3, 600))


def train_on(driver, tmp_path, classes):
    table = {"first": [f"f{one}" for one in FIRST], "second": [f"s{one}" for one in SECOND]}
    table |= {f"other {at}": [f"v{one}" for one in np.roll(NOISE, 7 * at)] for at in range(4)}
    driver.command("open", csv_file(tmp_path / "data.csv", table | {"class": [f"c{one}" for one in classes]}))
    driver.command("train")
    return driver.pages.model


def finish_search(driver):
    assert driver.studio.runner.is_idle and not driver.state.busy
    driver.wait_until(lambda: not driver.studio.runner.is_running(LANE))
    driver.settle()


def test_the_offered_model_is_that_of_find_best_and_has_the_offered_accuracy(driver, tmp_path):
    page = train_on(driver, tmp_path, FIRST == SECOND)
    auto, place = driver.state.model.id, page.likelihoods.mapToGlobal(page.likelihoods.rect().topLeft())
    finish_search(driver)
    assert driver.state.model.id == auto and "right 100% against" in page.offer.text()
    assert page.likelihoods.mapToGlobal(page.likelihoods.rect().topLeft()) == place

    driver.click(page.use_offer)
    offered = driver.state.classifier
    assert driver.state.model_is_current and offered.record.accuracy == 1 and not page.offer.isVisible()
    assert page.headline.sentence.text().startswith("Right 100%") and not driver.studio.runner.is_running(LANE)
    driver.command("find_best")
    assert driver.state.classifier.settings == offered.settings


def test_nothing_is_offered_where_auto_is_as_good(driver, tmp_path):
    page = train_on(driver, tmp_path, np.where(np.arange(600) % 5, FIRST, SECOND[::-1]))
    finish_search(driver)
    assert not page.offer.isVisible() and driver.state.settings.variant is Variant.AUTO


def test_the_search_gives_way_and_an_offer_goes_with_its_model(driver, tmp_path):
    page = train_on(driver, tmp_path, FIRST == SECOND)
    driver.go(Page.CLASSIFY)
    assert not driver.studio.runner.is_running(LANE)
    driver.go(Page.MODEL)
    finish_search(driver)
    assert page.offer.isVisible()
    driver.choose(page.settings.variant, Variant.STANDARD)
    assert not page.offer.isVisible()
    driver.command("train")
    assert not driver.studio.runner.is_running(LANE)


def test_a_search_never_reports_to_a_window_that_was_replaced(driver, tmp_path):
    old_page = train_on(driver, tmp_path, FIRST == SECOND)
    driver.studio.runner.start(Lane.VALIDATION, lambda progress: progress.cancel.wait(), print, label="Testing…")
    driver.prefer("themes", "dark")
    assert driver.pages.model is not old_page
    finish_search(driver)
    assert "right 100% against" in driver.pages.model.offer.text() and not driver.errors
