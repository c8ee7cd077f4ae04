"""Find best model beside the user's own model, in the real window."""

from msgspec.structs import replace

from nbgui.core.contract.settings import Method, Variant
from nbgui.models.state import Page
from tests.building import csv_file
from tests.core.evaluation.test_splits import noise
from tests.presentation.test_answers_file import customers


def test_a_search_that_finds_nothing_better_leaves_the_model_its_test_and_its_figure(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "known.csv", customers(600, 0)))
    driver.command("train")
    page = driver.pages.model
    before = (driver.state.settings, driver.state.validation, page.headline.sentence.text())
    driver.command("find_best")
    assert (driver.state.settings, driver.state.validation, page.headline.sentence.text()) == before
    assert "(Auto)" in page.outcome.text() and not driver.state.model.was_searched


def test_a_better_model_is_said_to_be_so_on_the_same_rows(driver, tmp_path):
    table = noise(600, 2)
    table["class"] = [
        "yes" if (one < "v5") == (other < "v5") else "no" for one, other in zip(table["q0"], table["q1"], strict=True)
    ]
    driver.command("open", csv_file(tmp_path / "pairs.csv", table))
    driver.studio.workspace.change_settings(replace(driver.state.settings, variant=Variant.CATEGORICAL))
    driver.command("train")
    driver.command("find_best")
    assert "On the same rows, your model (Categorical)" in driver.pages.model.outcome.text()
    searched = driver.state.classifier.record
    driver.go(Page.EVALUATE)
    assert driver.state.validation.method is Method.SET_ASIDE and driver.state.evaluation.record == searched
    assert searched.accuracy > 0.9
