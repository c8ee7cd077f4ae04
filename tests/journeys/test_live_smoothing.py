"""Once λ has moved and the refit has ended, the model and its accuracy are those of training with that λ."""

import openpyxl
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Method, Settings, Stage, Validation, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Lane, Page
from tests.building import csv_file, mixed_table
from tests.core.labelling.texts import tagged_texts, topic_texts

TEXTS, TOPICS = topic_texts(300, vocabulary=60)
TABLES = {
    "mixed": mixed_table(150),
    "texts": {"text": TEXTS[:150], "class": TOPICS[:150]},
    "few labels": {"text": TEXTS, "class": TOPICS[:24] + [""] * 276},
    "tags": dict(zip(("text", "class"), tagged_texts(120), strict=True)),
}
TEXTBOOK = [variant for variant in Variant if not Settings(variant).is_tuned]


@pytest.fixture
def start(driver, tmp_path):
    def started(table, settings, command="train"):
        driver.command("open", csv_file(tmp_path / "data.csv", TABLES[table]))
        driver.studio.workspace.change_validation(Validation(folds=2))
        driver.studio.workspace.change_settings(settings)
        driver.command(command)
        assert driver.state.model_is_current

    return started


def move(driver, smoothing):
    driver.studio.workspace.change_settings(replace(driver.state.settings, smoothing=smoothing))
    driver.go(Page.EVALUATE)
    assert driver.state.model_is_current and driver.state.evaluation_is_current and not driver.problem


def probabilities(state):
    return [one.probabilities(Cases(state.dataset.table), Progress()) for one in state.model.whole.classifiers]


def assert_training_changes_nothing(driver):
    moved = driver.state
    driver.command("train")
    trained = driver.state
    assert trained.model.id != moved.model.id and trained.evaluation_is_current
    assert_allclose(probabilities(moved), probabilities(trained), atol=1e-12)
    assert moved.classifier.record == trained.classifier.record
    assert moved.evaluation.metrics == trained.evaluation.metrics
    assert moved.model.notices == trained.model.notices


@pytest.mark.parametrize("table", TABLES)
def test_auto_chooses_again(driver, start, table):
    start(table, Settings(smoothing=0))
    for smoothing in (1.0, 20.0, 0.0):
        move(driver, smoothing)
        assert_training_changes_nothing(driver)


@pytest.mark.parametrize(
    "settings", [*map(Settings, TEXTBOOK), Settings(Variant.TAN, learn_weights=True), Settings(calibrate=True)]
)
def test_every_variant_follows(driver, start, settings):
    start("mixed", settings)
    move(driver, 7.0)
    assert_training_changes_nothing(driver)


def test_a_searched_model_follows_and_keeps_its_leaderboard(driver, start):
    start("texts", Settings(), "find_best")
    leaderboard = driver.state.model.leaderboard
    auto = next(entry for entry in leaderboard.entries if entry.settings.variant is Variant.AUTO)
    driver.studio.services.model.use_entry(auto)
    driver.settle()
    move(driver, 0.0)
    assert driver.state.model.leaderboard == leaderboard and driver.state.model.was_searched
    assert_training_changes_nothing(driver)


def test_tables_of_points_are_learned_again(driver, start):
    start("mixed", Settings(Variant.ADDITIVE, stage=Stage.COLUMNS))
    move(driver, 7.0)
    assert_training_changes_nothing(driver)


def test_the_history_has_no_test_of_the_model_before_its_refit(driver, start, tmp_path):
    start("texts", Settings(smoothing=0))
    test_file = csv_file(tmp_path / "test.csv", {"text": TEXTS[150:], "class": TOPICS[150:]})
    driver.studio.workspace.choose_test_file(Validation(Method.TEST_FILE, test_file=str(test_file)))
    move(driver, 1.0)
    assert_training_changes_nothing(driver)
    assert [run.metrics for run in driver.state.runs if run.model.settings.smoothing] == [
        driver.state.evaluation.metrics
    ]


def test_a_variant_that_needs_smoothing_still_refuses_zero(driver, start):
    start("texts", Settings(Variant.COMPLEMENT))
    driver.studio.workspace.change_settings(replace(driver.state.settings, smoothing=0))
    driver.settle()
    assert driver.state.problem.notice.code == "complement_needs_smoothing"
    assert driver.state.classifier.settings.smoothing == 1


def test_the_page_says_that_it_is_updating_and_exports_wait(driver, start, tmp_path):
    def points_in(path):
        return [list(sheet.values) for sheet in openpyxl.load_workbook(path)]

    start("mixed", Settings())
    page = driver.pages.model
    page.settings.slider.setValue(page.settings.slider.maximum())
    assert page.headline.sentence.text() == "Updating for λ = 100…" and "Updating" in driver.studio.window.job.text()
    driver.command("export_tables", meanwhile := tmp_path / "meanwhile.xlsx")
    assert page.headline.sentence.text().startswith("Right")
    driver.command("export_tables", afterwards := tmp_path / "afterwards.xlsx")
    assert points_in(meanwhile) == points_in(afterwards)


def test_a_cancelled_update_leaves_the_model_out_of_date(driver, start):
    start("mixed", Settings())
    page = driver.pages.model
    page.settings.slider.setValue(page.settings.slider.maximum())
    driver.studio.runner.cancel(Lane.REFITTING)
    driver.settle()
    assert page.headline.sentence.text() == "Out of date"
    driver.click(page.headline.action)
    assert not driver.state.needs_refit and page.headline.sentence.text().startswith("Right")
