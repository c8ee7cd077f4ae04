"""Work does not vanish without a word: not between two windows or two files, nor on a bad disk, nor by one click."""

import errno
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication, QKeySequence

from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.settings import Variant
from nbgui.core.project.storing import recovery, work_files
from nbgui.core.project.storing.project_file import load_project
from nbgui.core.project.storing.store import Store
from nbgui.models.state import Page
from tests.journeys import test_project
from tests.journeys.test_project import CORRECTED, LINES, corrections, label, table

FIFTY = dict.fromkeys(range(0, 100, 2), "maybe")
data, corrected = test_project.data, test_project.corrected


@pytest.fixture
def restart(start_window, data):
    def restarted(*drivers, file=data):
        for driver in drivers:
            driver.close()
        driver = start_window()
        driver.command("open", file)
        return driver

    return restarted


def offer_of(driver):
    banner = driver.studio.window.offer
    return "" if banner is None else banner.text.text()


def answer_offer(driver):
    driver.click(driver.studio.window.offer.buttons[0])


def recent_actions(driver):
    menu = driver.studio.window.commands.recent
    menu.aboutToShow.emit()
    return menu.actions()[:-2]


def stored_file(tmp_path):
    (file,) = (tmp_path / "settings" / "work").glob("*/work.sqlite")
    return file


@pytest.mark.parametrize("fifty_first", [True, False])
def test_two_windows_opened_before_any_edit_are_joined(restart, fifty_first):
    windows = restart(), restart()
    for driver, labels in zip(windows, (FIFTY, {101: "maybe"})[:: 1 if fifty_first else -1], strict=True):
        label(driver, labels)
    driver = restart(*windows)
    assert corrections(driver).keys() == {*CORRECTED, "C101"}
    assert len(corrections(restart(driver))) == 51


@pytest.mark.parametrize("staying", [0, 1])
def test_a_window_that_stays_open_gets_the_others_work_by_reopening(restart, data, staying):
    windows = restart(), restart()
    label(windows[0], FIFTY)
    label(windows[1], {101: "maybe"})
    driver = windows[staying]
    driver.command("open", data)
    assert "another window" in offer_of(driver)
    windows[1 - staying].close()
    driver.command("open", data)
    assert len(corrections(driver)) == 51
    label(driver, {103: "maybe"})
    driver = restart(driver)
    assert len(corrections(driver)) == 52 and len(recent_actions(driver)) == 1


def test_a_project_opened_in_two_windows_keeps_the_work_of_both(corrected, restart, tmp_path):
    corrected.command("save_project", project := tmp_path / "work.nbproject")
    corrected.close()
    shutil.rmtree(tmp_path / "settings" / "work")
    windows = restart(file=project), restart(file=project)
    label(windows[0], {101: "maybe"})
    label(windows[1], {0: "no"})
    assert corrections(restart(*windows, file=project)).keys() == CORRECTED.keys() - {"C000"} | {"C101"}


def test_work_that_cannot_be_joined_is_pointed_to(restart):
    windows = restart(), restart()
    label(windows[0], FIFTY)
    windows[1].pages.data.reading.choices["header_row"].chosen.emit(0)
    windows[1].settle()
    driver = restart(*windows)
    assert "other work" in offer_of(driver)
    answer_offer(driver)
    assert corrections(driver) == CORRECTED


@pytest.mark.parametrize("share_left", [0, 0.5])
def test_a_cut_off_store_is_recovered_and_kept(corrected, restart, tmp_path, share_left):
    corrected.command("train")
    corrected.close()
    file = stored_file(tmp_path)
    file.write_bytes(damaged := file.read_bytes()[: int(file.stat().st_size * share_left)])
    driver = restart()
    assert corrections(driver) == CORRECTED and driver.state.model_is_current
    (kept,) = tmp_path.glob("settings/work/damaged/*/work.sqlite")
    assert "recovered" in driver.problem and str(kept.parent) in driver.problem and not offer_of(driver)
    label(driver, {101: "maybe"})
    driver = restart(driver)
    assert len(corrections(driver)) == 51 and not driver.problem and kept.read_bytes() == damaged


def test_work_that_is_past_recovery_is_said_once_and_kept(corrected, restart, tmp_path):
    corrected.close()
    for file in stored_file(tmp_path).parent.glob("*.sqlite"):
        file.write_bytes(b"junk")
    driver = restart()
    assert "too damaged" in driver.problem and not corrections(driver)
    assert [file.read_bytes() for file in tmp_path.glob("settings/work/damaged/*/*.sqlite")] == [b"junk"] * 2
    assert not restart(driver).problem


@pytest.mark.parametrize("failing", ["the lock", "the database"])
def test_on_a_disk_that_takes_nothing_the_work_is_shown_and_goes_on(corrected, restart, monkeypatch, failing):
    def refuse(*_arguments):
        raise OSError(errno.EROFS if failing == "the lock" else errno.ENOSPC, "")

    corrected.command("train")
    corrected.close()
    with monkeypatch.context() as disk:
        disk.setattr(*((Store, "claim") if failing == "the lock" else (work_files, "open_for_writing")), refuse)
        driver = restart()
        assert corrections(driver) == CORRECTED and driver.state.model_is_current
        assert ("read-only" if failing == "the lock" else "full") in offer_of(driver)
        label(driver, {101: "maybe"})
        assert driver.studio.window.store_failure is not None
    label(driver, {103: "maybe"})
    assert driver.studio.window.store_failure is None
    driver = restart(driver)
    assert len(corrections(driver)) == 52 and driver.state.model is not None and not driver.problem
    assert len(recent_actions(driver)) == 1


def test_work_that_cannot_be_read_for_now_is_not_taken_for_damaged(corrected, restart, monkeypatch):
    def refuse(_file):
        raise PermissionError(errno.EACCES, "")

    corrected.close()
    with monkeypatch.context() as disk:
        disk.setattr(work_files, "matches_checksum", refuse)
        driver = restart()
        assert "cannot be read at present" in driver.problem
        label(driver, {101: "maybe"})
    driver = restart(driver)
    answer_offer(driver)
    assert corrections(driver) == CORRECTED


def test_work_that_cannot_even_be_listed_is_not_passed_over_in_silence(corrected, restart, monkeypatch):
    def refuse(_file):
        raise PermissionError(errno.EACCES, "")

    corrected.close()
    with monkeypatch.context() as disk:
        disk.setattr(recovery, "reading", refuse)
        driver = restart()
        assert "permission was denied" in driver.problem
    assert corrections(restart(driver)) == CORRECTED


def test_a_copy_that_fell_behind_catches_up(corrected, restart, tmp_path):
    corrected.state.session.work._copy.connection.execute("PRAGMA query_only = ON")
    label(corrected, {101: "maybe"})
    assert corrected.studio.window.store_failure is None
    corrected.close()
    stored_file(tmp_path).unlink()
    assert len(corrections(restart())) == 51


def test_an_identical_copy_of_a_file_has_work_of_its_own(corrected, data, restart, tmp_path):
    corrected.command("save_project", project := tmp_path / "original.nbproject")
    corrected.command("open", copy := Path(shutil.copy(data, tmp_path / "copy.csv")))
    assert corrections(corrected) == CORRECTED and "copy of “data.csv”" in offer_of(corrected)
    label(corrected, dict.fromkeys(FIFTY, ""))
    corrected.command("save_project", tmp_path / "copy.nbproject")
    assert load_project(project)[0].project.choices.corrected_labels == FIFTY
    driver = restart(corrected)
    assert corrections(driver) == CORRECTED
    driver = restart(driver, file=copy)
    assert not corrections(driver)
    driver.command("undo")
    assert corrections(driver) == CORRECTED


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("way_back", ["banner", "undo", "menu"])
def test_starting_afresh_says_how_to_get_back(corrected, restart, restarts, way_back):
    driver = restart(corrected)
    answer_offer(driver)
    driver = restart(driver) if restarts else driver
    assert not corrections(driver) and "earlier work is kept" in offer_of(driver)
    if way_back == "banner":
        answer_offer(driver)
    elif way_back == "undo":
        driver.command("undo")
    else:
        driver.trigger(next(action for action in recent_actions(driver) if "50 edits" in action.text()))
    assert corrections(driver) == CORRECTED == corrections(restart(driver))


def test_what_removes_much_work_is_undone_and_redone_after_restarts(corrected, data, write, restart):
    edits = corrected.studio.services.data
    write(table(LINES[1:]))
    corrected.command("refresh")
    edits.add_column("remark")
    edits.edit_cells({"remark": {3: "call back"}})
    corrected.settle()
    states = [corrected.state.dataset.choices]
    assert states[0].unplaced
    for remove in (
        edits.discard_unplaced,
        lambda: edits.remove_column("remark"),
        lambda: edits.rename_class(LabelNotes(classes=("no", "yes", "maybe")), "yes", None),
        lambda: edits.label(dict.fromkeys(range(119), "")),
        lambda: edits.exclude(range(60)),
        edits.transpose,
    ):
        remove()
        corrected.settle()
        assert corrected.state.dataset.choices != states[-1]
        states.append(corrected.state.dataset.choices)
    driver = corrected
    for command, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        driver = restart(driver)
        for choices in expected:
            driver.command(command)
            assert driver.state.dataset.choices == choices


def test_deleted_runs_come_back_with_their_models_after_a_restart(corrected, restart):
    corrected.command("train")
    corrected.choose(corrected.pages.model.settings.variant, Variant.BINNED)
    corrected.command("train")
    runs = corrected.state.runs
    corrected.go(Page.EVALUATE)
    page = corrected.pages.evaluate
    corrected.show_tab(page.tabs, page.history)
    corrected.select(page.history.runs, 1)
    corrected.click(page.history.delete)
    assert corrected.state.runs == runs[:1] and "Undo" in corrected.state.message
    driver = restart(corrected)
    for command, expected in (("undo", runs), ("redo", runs[:1]), ("undo", runs)):
        driver.command(command)
        assert driver.state.runs == expected and corrections(driver) == CORRECTED
    driver.studio.services.model.restore(runs[1])
    driver.settle()
    assert driver.state.model.id == runs[1].model.id and not driver.problem


def test_cleared_labels_and_deleted_runs_come_back_after_the_rows_have_moved(corrected, write, restart):
    corrected.command("train")
    runs = corrected.state.runs
    label(corrected, dict.fromkeys(FIFTY, ""))
    corrected.studio.services.data.delete_runs({runs[0].id})
    corrected.close()
    write(table(LINES[::-1]))
    driver = restart(restart())
    driver.command("undo")
    assert driver.state.runs == runs and not corrections(driver)
    driver.command("undo")
    assert corrections(driver) == CORRECTED and not driver.state.undo


def test_an_edit_stores_only_its_difference(corrected, tmp_path):
    label(corrected, {101: "maybe"})
    label(corrected, {103: "maybe"})
    with closing(sqlite3.connect(stored_file(tmp_path))) as connection:
        steps = connection.execute("SELECT json FROM parts WHERE name GLOB 'step/*'").fetchall()
    assert len(steps) == 3 and not any("maybe" in text for (text,) in steps)


def test_save_saves_the_project_and_a_model_file_is_an_export(corrected, tmp_path):
    window = corrected.studio.window
    assert QKeySequence("Ctrl+S") in window.commands.save_project.shortcuts()
    corrected.click(window.save, project := tmp_path / "work.nbproject")
    corrected.command("train")
    corrected.command("export_model", model := tmp_path / "m.nbmodel")
    exported = model.read_bytes()
    label(corrected, {101: "maybe"})
    corrected.command("train")
    corrected.command("save_project")
    assert load_project(project)[0].project.choices.edited_cell_count == 51 and model.read_bytes() == exported


def test_files_and_earlier_work_are_one_list_the_latest_first(corrected, write, start_window):
    QGuiApplication.clipboard().setText(table(LINES[:9]).replace(" / ", "\n").replace(",", "\t"))
    corrected.command("close")
    corrected.command("paste")
    label(corrected, {7: "maybe"})
    corrected.command("open", write("x,y / 1,A / 2,B", "looked at.csv"))
    corrected.close()
    driver = start_window()
    names = [button.accessibleName() for button in driver.studio.welcome.recent]
    assert names == ["looked at.csv", "Pasted cells", "data.csv"]
    assert [action.text().split(" · ")[:2] for action in recent_actions(driver)][1:] == [
        ["Pasted cells", "1 edit"],
        ["data.csv", "50 edits"],
    ]
    driver.click(driver.studio.welcome.recent[2])
    assert corrections(driver) == CORRECTED
