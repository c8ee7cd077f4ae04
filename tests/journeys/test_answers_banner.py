"""Answering rows is the usual round, so it brings a reminder to train and no warning."""

import pytest
from msgspec.structs import replace

from nbgui.core.contract.settings import Variant
from nbgui.models.state import Page
from tests.building import csv_file
from tests.journeys.test_answering import APRIL, CLASS, march, open_many_rows
from tests.journeys.test_kept_files import restarted


@pytest.fixture
def answered(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "march.csv", march()))
    driver.command("train")
    tab = open_many_rows(driver, csv_file(tmp_path / "april.csv", {"amount": ["1.50"] * 10, "payee": APRIL}))
    driver.type_in_cell(tab.results, 0, CLASS, "Tools west")
    return driver.pages.classify.outdated


def test_an_answer_brings_a_calm_reminder_whose_button_learns_it(driver, answered):
    assert answered.isVisible() and not answered.banner.is_warning
    assert answered.banner.text.text().startswith("Your answers are kept.")
    driver.click(answered.banner.buttons[0])
    assert driver.state.classifier.statistics.rows == 501 and driver.state.model_is_current
    assert answered.isHidden()


def test_after_a_restart_the_reminder_is_in_front(driver, answered, start_window):
    driver = restarted(driver, start_window)
    driver.go(Page.CLASSIFY)
    assert driver.pages.classify.outdated.banner.isVisible() and not driver.studio.window.offer.isVisible()


def test_answers_do_not_make_a_report_out_of_date(driver, answered, tmp_path):
    driver.command("report", report := tmp_path / "report.html")
    html = report.read_text(encoding="utf-8")
    assert "april" in html and "Out of date" not in html


@pytest.mark.parametrize("change", ["variant", "cell", "exclusion"])
def test_any_other_change_still_warns(driver, answered, change):
    choices, revise = driver.state.dataset.choices, driver.studio.services.data.revise
    if change == "variant":
        driver.go(Page.MODEL)
        driver.choose(driver.pages.model.settings.variant, Variant.STANDARD)
    elif change == "cell":
        revise(replace(choices, edited_cells=choices.edited_cells | {"amount": {0: "7"}}))
    else:
        revise(replace(choices, excluded_rows=frozenset([0])))
    driver.go(Page.CLASSIFY)
    assert answered.isVisible() and answered.banner.is_warning
