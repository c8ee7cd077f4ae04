"""The automatic store that release 2.0 wrote opens whole. `shown.json` holds what that release showed of it.

It has edits of every sort with three runs, labels from two windows that are not yet joined, tags, and a pasted table.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from nbgui.core.contract.choices import Source
from nbgui.launch import main
from nbgui.models.state import Page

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


def assert_answers(driver, folder, expected):
    driver.command("save_project", project := folder / "saved.nbproject")
    driver.command("export_data", cases := folder / "cases.csv")
    assert main(["predict", str(project), str(cases), "-o", str(folder / "answers.csv")]) == 0
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))[:12]
    assert " ".join(row["predicted"] for row in rows) == expected["predicted"]
    for heading in expected.keys() - {"predicted"}:
        assert [float(row[heading]) for row in rows] == pytest.approx(list(map(float, expected[heading].split())))


@pytest.mark.parametrize("name", SHOWN)
def test_it_opens_whole_and_again_once_this_release_has_written_it(start_window, tmp_path, name):
    shown = SHOWN[name]
    for _start in range(2):
        driver = start_window()
        state = resume(driver, name)
        choices, columns = state.dataset.choices, state.dataset.table.columns
        cells = {heading: column.cleaned.fill_null("").to_pylist() for heading, column in columns.items()}
        keywords = {column: notes.keywords for column, notes in choices.label_notes.items() if notes.keywords}
        runs = [[run.name, run.metrics.accuracy] for run in state.runs]
        assert {heading: "|".join(column) for heading, column in cells.items()} == shown["cells"]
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
