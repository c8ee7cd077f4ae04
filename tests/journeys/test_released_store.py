"""The automatic store that release 2.0 wrote opens whole. `shown.json` holds what that release showed of it.

It has edits of every sort with three runs, labels from two windows that are not yet joined, tags, and a pasted table.
"""

import json
import shutil
from pathlib import Path

import pytest

from nbgui.core.contract.choices import Source
from nbgui.models.state import Page
from tests.journeys.released import assert_answers, cells_of

FROZEN = Path(__file__).parents[1] / "core" / "project" / "saved" / "format-1" / "store"
SHOWN = json.loads((FROZEN / "shown.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def resume(driver, name):
    if name == "pasted":
        driver.click(next(one for one in driver.studio.welcome.recent if one.accessibleName() == "Pasted cells"))
    else:
        driver.studio.services.opening.open_data(Source(name))
        driver.settle()
    assert not driver.problem
    return driver.state


@pytest.mark.parametrize("name", SHOWN)
def test_it_opens_whole_and_again_once_this_release_has_written_it(start_window, tmp_path, name):
    shown = SHOWN[name]
    for _start in range(2):
        driver = start_window()
        state = resume(driver, name)
        choices = state.dataset.choices
        keywords = {column: notes.keywords for column, notes in choices.label_notes.items() if notes.keywords}
        runs = [[run.name, run.metrics.accuracy] for run in state.runs]
        assert cells_of(state.dataset) == shown["cells"]
        assert sorted(choices.excluded_rows) == shown["excluded"]
        assert json.loads(json.dumps(keywords)) == shown["keywords"]
        assert runs[-len(shown["runs"]) :] == shown["runs"]
        assert (state.case, state.model_is_current) == (shown["case"], shown["is_current"])
        driver.close()
    driver = start_window()
    resume(driver, name)
    assert_answers(driver, tmp_path, shown["answers"])


def test_each_run_can_be_restored(driver):
    runs = resume(driver, "orders.csv").runs
    driver.go(Page.EVALUATE)
    page = driver.pages.evaluate
    driver.show_tab(page.tabs, page.history)
    for run in runs:
        driver.select(page.history.runs, driver.state.runs.index(run))
        driver.click(page.history.restore)
        assert not driver.problem and driver.state.settings == run.model.settings
