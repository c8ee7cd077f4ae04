"""Each way in which a user's work could be lost, and handing it to someone else."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication

from nbgui.core.contract.choices import Kind, Source
from nbgui.core.contract.settings import Method, Variant
from nbgui.core.storage.model_file import load_model
from nbgui.core.workflows import train as training
from nbgui.launch import main
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells

HEADER = "customer id,age,town,label"
LINES = [f"C{n:03},{20 + n * 7 % 43}.5,{['York', 'Hull', 'Bath'][n % 3]},{['no', 'yes'][n % 2]}" for n in range(120)]
CORRECTED = {f"C{n:03}": "maybe" for n in range(0, 100, 2)}
RELEASE_1 = Path(__file__).parents[1] / "core" / "project" / "saved" / "release-1"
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
os._exit(9)
"""


def table(lines=LINES, header=HEADER):
    return " / ".join([header, *lines])


def label(driver, labels):
    driver.studio.services.data.label(labels)
    driver.settle()


def corrections(driver):
    """The rows of the class "maybe", by their ID."""
    columns = driver.state.dataset.table
    pairs = zip(columns["customer id"].cleaned.to_pylist(), columns["label"].cleaned.to_pylist(), strict=True)
    return {customer: name for customer, name in pairs if name == "maybe"}


@pytest.fixture
def data(write):
    return write(table())


@pytest.fixture
def corrected(driver, data):
    """A window with fifty corrections."""
    driver.command("open", data)
    label(driver, dict.fromkeys(range(0, 100, 2), "maybe"))
    return driver


@pytest.fixture
def killed(data, tmp_path):
    command = [sys.executable, "-c", KILLED_SESSION, tmp_path / "settings", data]
    assert subprocess.run(command, timeout=120).returncode == 9


def test_labels_stay_with_their_column_when_another_is_predicted(corrected):
    for target in ("town", "label"):
        corrected.choose(corrected.pages.data.target, target)
    assert corrections(corrected) == CORRECTED


def test_a_renamed_or_touched_file_resumes_everything(corrected, data, start_window):
    corrected.command("train")
    corrected.choose(corrected.pages.model.settings.variant, Variant.BINNED)
    corrected.command("train")
    before = corrected.state
    corrected.command("quit")
    assert corrected.studio.is_closed and not corrected.times_asked_to_save
    os.utime(renamed := data.rename(data.with_name("final.csv")), (1, 1))

    driver = start_window()
    assert driver.studio.window.offer is None
    driver.command("open", renamed)
    state = driver.state
    assert corrections(driver) == CORRECTED and state.runs == before.runs and len(state.runs) == 2
    assert state.model_is_current and (state.model.id, state.settings) == (before.model.id, before.settings)


def test_only_looking_at_a_file_stores_nothing_and_the_store_holds_no_copy(driver, data, tmp_path):
    driver.command("open", data)
    assert not list(tmp_path.rglob("work.sqlite"))
    label(driver, {0: "maybe"})
    driver.close()
    (stored,) = tmp_path.rglob("work.sqlite")
    assert b"maybe" in stored.read_bytes() and b"C077" not in stored.read_bytes()


def test_edits_follow_their_rows_and_those_without_one_are_kept(corrected, data, write):
    changed = [LINES[2].replace("Bath", "Ayr"), *LINES[3:], "C900,30.5,York,no"]
    random.Random(0).shuffle(changed)
    write(table(changed))
    corrected.wait_until(lambda: corrected.state.offer is not None)
    corrected.settle()
    corrected.click(corrected.studio.window.offer.buttons[0])
    assert corrections(corrected).keys() == CORRECTED.keys() - {"C000"}
    page = corrected.pages.data
    corrected.show_tab(page.tabs, page.unplaced)
    assert shown_cells(page.unplaced.edits) == [["1", "label = maybe", "The row was not found", "C000, 20.5, York, no"]]

    write(table())
    corrected.command("refresh")
    assert corrections(corrected) == CORRECTED and not corrected.state.dataset.choices.unplaced


def test_edits_can_be_brought_to_a_later_version_under_another_name(corrected, write):
    corrected.command("open", write(table([*reversed(LINES), "C900,30.5,York,no"]), "week 2.csv"))
    assert not corrections(corrected)
    corrected.click(corrected.studio.window.offer.buttons[0])
    assert corrections(corrected) == CORRECTED


def test_edits_survive_reading_the_file_in_another_way(corrected):
    for header_row in (0, None):
        corrected.pages.data.reading.choices["header_row"].chosen.emit(header_row)
        corrected.settle()
    assert corrections(corrected) == CORRECTED


@pytest.mark.parametrize("first_to_close", [0, 1])
def test_two_windows_keep_each_others_work(corrected, data, start_window, first_to_close):
    second = start_window()
    second.command("open", data)
    assert corrections(second) == CORRECTED and "another window" in second.studio.window.offer.text.text()
    for driver, row, town in ((corrected, 101, "Ayr"), (second, 103, "Ely")):
        label(driver, {row: "maybe"})
        driver.studio.services.data.edit_cells({"town": {0: town}})
        driver.studio.services.data.add_rows({"customer id": [town], "label": ["maybe"]})
        driver.settle()
        driver.command("train")
    for driver in (corrected, second)[:: 1 if first_to_close == 0 else -1]:
        driver.close()

    for _start in range(2):
        driver = start_window()
        driver.command("open", data)
        choices = driver.state.dataset.choices
        assert corrections(driver).keys() == {*CORRECTED, "C101", "C103", "Ayr", "Ely"} and len(driver.state.runs) == 2
        assert (choices.edited_cells["town"], choices.unplaced[0].cells) == ({0: "Ely"}, {"town": "Ayr"})
        driver.close()


def test_a_full_disk_is_said_at_once_and_closing_asks(corrected, data, start_window, monkeypatch, tmp_path):
    connection = corrected.state.session.work.database.connection
    connection.execute("PRAGMA max_page_count = 1")  # no page more than it has
    corrected.studio.services.data.edit_cells({"town": {1: "long " * 9000}})
    corrected.settle()
    assert "the disk is full" in corrected.studio.window.store_failure.text.text()
    corrected.saves_when_asked = None
    corrected.command("quit")
    assert corrected.times_asked_to_save == 1 and not corrected.studio.is_closed

    connection.execute("PRAGMA max_page_count = 100000")
    corrected.click(corrected.studio.window.store_failure.buttons[1])
    assert corrected.studio.window.store_failure is None
    corrected.command("quit")
    driver = start_window()
    driver.command("open", data)
    assert corrections(driver) == CORRECTED and 1 in driver.state.dataset.choices.edited_cells["town"]


def test_work_that_cannot_be_stored_can_be_saved_on_closing(corrected, start_window, monkeypatch, tmp_path):
    def fail(*_arguments):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(corrected.state.session.work.database, "write", fail)
    label(corrected, {101: "maybe"})
    corrected.saves_when_asked = True
    corrected.command("quit", tmp_path / "no such folder" / "rescued.nbproject")
    assert not corrected.studio.is_closed and "cannot be written" in corrected.problem
    corrected.command("quit", project := tmp_path / "rescued.nbproject")
    assert corrected.studio.is_closed
    driver = start_window()
    driver.command("open", project)
    assert len(corrections(driver)) == 51


def test_after_a_kill_the_work_is_offered_back(killed, data, start_window):
    start_window().close()  # an offer that is ignored is made again
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    state = driver.state
    assert (state.data_path, state.dataset.choices.excluded_rows, state.page) == (str(data), {5}, Page.MODEL)
    assert state.model_is_current and state.classifier.settings.smoothing == 0.5
    driver.close()
    assert start_window().studio.window.offer is None


def test_the_model_is_restored_even_if_its_data_has_gone(killed, data, start_window):
    away = data.rename(data.with_name("away.csv"))
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    assert driver.state.classifier.statistics.rows == 119 and data.name in driver.problem
    driver.command("open", away)
    assert driver.state.dataset.choices.excluded_rows == {5}


def test_a_running_window_is_not_taken_for_a_crashed_one(corrected, start_window):
    assert start_window().studio.window.offer is None


def test_a_pasted_table_is_found_again_on_the_welcome_page(driver, start_window):
    QGuiApplication.clipboard().setText(table().replace(" / ", "\n").replace(",", "\t"))
    driver.command("paste")
    label(driver, {7: "maybe"})
    driver.command("quit")
    driver = start_window()
    driver.click(driver.studio.welcome.recent[0])
    assert corrections(driver) == {"C007": "maybe"}


def test_training_again_keeps_a_taught_case(corrected):
    corrected.command("train")
    corrected.studio.services.teaching.teach({"age": "33", "town": "Ely"}, "no")
    corrected.settle()
    assert corrected.state.model_is_current and corrected.state.classifier.statistics.rows == 121
    corrected.command("train")
    assert corrected.state.classifier.statistics.rows == 121 and not corrected.times_asked_to_save
    assert corrected.state.dataset.table["town"].cleaned[120].as_py() == "Ely"


def test_undo_takes_a_taught_case_out_of_the_data(corrected):
    corrected.command("train")
    corrected.studio.services.teaching.teach({"age": "33"}, "no")
    corrected.settle()
    corrected.command("undo")
    state = corrected.state
    assert state.dataset.row_count == 120 and not state.model_is_current


def test_exporting_a_model_does_not_overwrite_the_model_of_another_column(corrected, tmp_path):
    corrected.command("train")
    corrected.command("export_model", first := tmp_path / "label.nbmodel")
    corrected.choose(corrected.pages.model.settings.target, "town")
    corrected.command("train")
    corrected.command("export_model", second := tmp_path / "town.nbmodel")
    assert [load_model(path).classifier.schema.target for path in (first, second)] == ["label", "town"]


def test_history_restores_a_named_run_without_training(corrected, data, start_window, monkeypatch):
    corrected.command("train")
    first = corrected.state.model
    corrected.choose(corrected.pages.model.settings.target, "town")
    corrected.command("train")
    corrected.go(Page.EVALUATE)
    page = corrected.pages.evaluate
    corrected.show_tab(page.tabs, page.history)
    corrected.select(page.history.runs, 1)
    corrected.click(page.history.rename, "first try")
    corrected.close()

    driver = start_window()
    driver.command("open", data)
    driver.go(Page.EVALUATE)
    page = driver.pages.evaluate
    driver.show_tab(page.tabs, page.history)
    assert [field.heading for field in page.history.comparison.grid.fields[1:]] == ["Run 2", "first try"]
    monkeypatch.delattr(training, "train")
    driver.select(page.history.runs, 1)
    driver.click(page.history.restore)
    state = driver.state
    assert (state.model.id, state.schema.target) == (first.id, "label") and state.model_is_current
    assert state.classifier.record == first.classifier.record and corrections(driver) == CORRECTED


def test_a_project_opens_whole_elsewhere_with_its_source_deleted(corrected, data, application, tmp_path):
    from nbgui.self_test.driver import Driver

    corrected.command("find_best")
    corrected.command("save_project", project := tmp_path / "work.nbproject")
    before = corrected.state
    assert "includes your data" in before.message
    corrected.close()
    data.unlink()

    driver = Driver(application, tmp_path / "another computer")
    try:
        driver.command("open", project.rename(tmp_path / "received.nbproject"))
        assert corrections(driver) == CORRECTED and driver.state.model_is_current
        assert driver.state.classifier.record == before.classifier.record
        assert driver.state.model.notices == before.model.notices
        assert driver.state.model.leaderboard == before.model.leaderboard is not None
        for page in Page:
            driver.go(page)
            assert not driver.problem
        driver.click(driver.pages.classify.case.fill)
        assert driver.pages.classify.case.verdict.verdict and driver.state.evaluation_is_current
        driver.command("train")
        assert driver.state.classifier.statistics.rows == 120
    finally:
        driver.close()


def test_a_project_holds_its_test_file(driver, data, write, application, tmp_path, capsys):
    from nbgui.self_test.driver import Driver

    driver.command("open", data)
    driver.command("train")
    driver.go(Page.EVALUATE)
    driver.choose(driver.pages.evaluate.method.method, Method.TEST_FILE)
    test_file = write(table(["D1,33,York,no", "D2,61,Hull,yes", "D3,25,Bath,yes"]), "test.csv")
    driver.click(driver.pages.evaluate.method.test_file, test_file)
    driver.command("save_project", project := tmp_path / "work.nbproject")
    metrics = driver.state.evaluation.metrics
    driver.close()
    data.unlink()
    test_file.unlink()

    other = Driver(application, tmp_path / "another computer")
    try:
        other.command("open", project)
        other.go(Page.EVALUATE)
        assert other.state.evaluation.metrics == metrics and other.state.evaluation.record.rows == 3
        other.command("save_project_as", passed_on := tmp_path / "passed on.nbproject")
    finally:
        other.close()
    assert main(["evaluate", str(passed_on), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["rows"], figures["accuracy"]) == (3, metrics.accuracy)


def test_changes_since_saving_are_resumed_and_the_saved_project_stays_at_hand(corrected, tmp_path, start_window):
    corrected.command("save_project", project := tmp_path / "work.nbproject")
    label(corrected, {101: "maybe"})
    corrected.close()
    driver = start_window()
    driver.command("open", project)
    assert len(corrections(driver)) == 51
    driver.click(driver.studio.window.offer.buttons[0])
    assert corrections(driver) == CORRECTED


def test_a_project_saved_from_another_window_is_not_overwritten(corrected, tmp_path, start_window):
    corrected.command("save_project", project := tmp_path / "work.nbproject")
    second = start_window()
    second.command("open", project)
    label(second, {101: "maybe"})
    second.command("save_project")
    saved = project.read_bytes()
    corrected.command("save_project")
    assert "another window" in corrected.problem and project.read_bytes() == saved


def test_a_saved_model_is_tested_on_the_open_data_with_its_edits(driver, data, write, tmp_path):
    driver.command("open", write(table(LINES[:60]), "old.csv"))
    driver.command("train")
    driver.command("export_model", model := tmp_path / "old.nbmodel")
    driver.command("open", write(table(LINES[60:]), "new.csv"))
    driver.select(driver.pages.data.rows, 0)
    driver.click(driver.pages.data.exclude)
    driver.command("test_model", model)
    assert driver.state.evaluation_is_current and driver.state.classifier.record.rows == 59
    for page in Page:
        driver.go(page)
    driver.command("train")
    assert driver.state.classifier.statistics.rows == 59 and driver.state.model.path is None


@pytest.mark.parametrize("name", ["people.csv", "renamed.csv"])
def test_what_release_1_remembered_is_carried_over(start_window, tmp_path, name):
    shutil.copytree(RELEASE_1, tmp_path / "settings")
    os.utime(data := Path(shutil.copy(RELEASE_1 / "people.csv", tmp_path / name)), (1_700_000_000,) * 2)
    driver = start_window()
    driver.command("open", data)
    dataset = driver.state.dataset
    assert (dataset.choices.excluded_rows, dataset.choices.corrected_labels) == ({2}, {4: "no"})
    assert dataset.table["floor"].reading.kind is Kind.CATEGORY


def test_release_1s_edits_to_a_file_saved_again_wait_to_be_applied(start_window, tmp_path, monkeypatch):
    shutil.copytree(RELEASE_1, tmp_path / "settings")
    monkeypatch.chdir(tmp_path / "settings")
    os.utime("people.csv")
    driver = start_window()
    driver.studio.services.opening.open_data(Source("people.csv"))
    driver.settle()
    page = driver.pages.data
    assert not driver.state.dataset.choices.has_row_edits
    driver.show_tab(page.tabs, page.unplaced)
    driver.click(page.unplaced.place)
    choices = driver.state.dataset.choices
    assert (choices.excluded_rows, choices.corrected_labels, choices.unplaced) == ({2}, {4: "no"}, ())


def test_forgetting_asks_and_then_deletes_the_stored_work(corrected, data):
    corrected.command("close")
    for answer, is_kept in ((False, True), (True, False)):
        corrected.command("forget", answer)
        assert bool(corrected.studio.services.opening.automatic_store().listing()) == is_kept
