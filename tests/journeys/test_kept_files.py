"""A file that a person has answered in stays with the work, whatever happens to the original."""

import csv
import errno

import pytest

from nbgui.core.project.storing.kept_files import KeptFiles
from nbgui.core.project.storing.standalone import SavedProject
from nbgui.core.runtime.progress import Progress
from nbgui.launch import main
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file
from tests.journeys.test_answering import APRIL, CLASS, KNOWN, by_person, exported, march, open_many_rows

MAY = {"Amount": ["5.10", "6.20", "7.30"], "Payee": ["quartz mill", KNOWN[7], KNOWN[8]]}


@pytest.fixture
def first(tmp_path):
    return csv_file(tmp_path / "march.csv", march())


@pytest.fixture
def trained(driver, first):
    driver.command("open", first)
    driver.command("train")
    return driver


def write_april(path, kind="plain"):
    amounts = [f"{row},50" if kind == "decimal commas" else f"{row}.50" for row in range(10)]
    if kind == "no headings":
        path.write_text("".join(f"{payee},{amount}\n" for payee, amount in zip(APRIL, amounts, strict=True)))
        return path
    return csv_file(path, {"Amount": amounts, "Payee": APRIL})


def answer(driver, path, row, name):
    tab = open_many_rows(driver, path)
    driver.type_in_cell(tab.results, row, CLASS, name)
    assert by_person(tab) == {row: name} and not driver.problem
    return tab


def restarted(driver, start_window):
    driver.close()
    driver = start_window()
    driver.click(driver.studio.welcome.recent[0])
    return driver


def listed_files(driver):
    driver.go(Page.DATA)
    return [tuple(row[:2]) for row in shown_cells(driver.pages.data.sources.sources)]


def classes_from(dataset, start):
    return {row: name for row, name in enumerate(dataset.table["account"].cleaned[start:].to_pylist()) if name}


def kept_names(driver):
    return sorted(path.name for path in driver.studio.services.opening.automatic_store().kept.folder.glob("*/*"))


@pytest.mark.parametrize("kind", ["plain", "no headings", "decimal commas"])
def test_an_answered_file_outlasts_its_original_which_still_shows_the_answers(trained, tmp_path, start_window, kind):
    april = write_april(tmp_path / "april.csv", kind)
    answer(trained, april, 7, "Tools west")
    april.unlink()
    driver = restarted(trained, start_window)
    assert listed_files(driver) == [("march.csv", "500"), ("april.csv", "10")]
    assert by_person(open_many_rows(driver)) == {7: "Tools west"} and not driver.state.dataset.choices.unplaced

    tab = open_many_rows(driver, write_april(april, kind))
    driver.type_in_cell(tab.results, 6, CLASS, "Food west")
    assert by_person(tab) == {6: "Food west", 7: "Tools west"} and driver.state.dataset.row_count == 510


def test_the_original_is_not_added_beside_its_copy(trained, tmp_path):
    answer(trained, april := write_april(tmp_path / "april.csv"), 7, "Tools west")
    trained.command("stack_files", [april])
    assert "“april.csv” is in the table already." in trained.problem and trained.state.dataset.row_count == 510


def test_two_months_under_one_name_keep_their_own_answers_everywhere(trained, tmp_path, start_window):
    answer(trained, export := write_april(tmp_path / "export.csv"), 7, "Tools west")
    trained.close()
    csv_file(export, MAY)
    driver = restarted(trained, start_window)
    assert driver.state.offer.code == "work_resumed"
    answer(driver, export, 0, "Food west")
    export.unlink()
    driver = restarted(driver, start_window)
    assert listed_files(driver) == [("march.csv", "500"), ("export.csv", "10"), ("export (2).csv", "3")]
    assert classes_from(driver.state.dataset, 500) == {7: "Tools west", 10: "Food west"}
    open_many_rows(driver)
    assert list(exported(driver, tmp_path / "out.csv")[0].values())[:4] == [
        "5.10",
        "quartz mill",
        "Food west",
        "person",
    ]

    driver.command("train")
    driver.command("save_project", project := tmp_path / "books.nbproject")
    dataset, classifier = driver.state.dataset, driver.state.classifier
    driver.command("close")
    driver.command("forget", True)
    assert not kept_names(driver)
    again = tmp_path / "again.nbproject"
    assert main(["train", str(project), "-o", str(again)]) == 0
    saved = SavedProject.load(again)
    assert classes_from(saved.dataset(Progress()), 0) == classes_from(dataset, 0)
    assert saved.model(Progress()).classifier.statistics.rows == classifier.statistics.rows == 502
    driver.command("open", project)
    assert by_person(open_many_rows(driver)) == {0: "Food west"}


def test_the_summary_follows_an_earlier_month_that_is_opened_again(trained, tmp_path):
    answer(trained, april := write_april(tmp_path / "april.csv"), 7, "Tools west")
    answer(trained, csv_file(tmp_path / "may.csv", MAY), 0, "Food west")
    open_many_rows(trained, april)
    page = trained.pages.classify
    trained.show_tab(page.tabs, page.summary)
    assert page.summary.file.value == "april"


@pytest.mark.parametrize("fate", ["deleted", "april", "may"])
def test_the_first_file_is_kept_too_once_there_are_answers(trained, first, tmp_path, start_window, fate):
    answer(trained, write_april(tmp_path / "april.csv"), 7, "Tools west")
    trained.command("train")
    before = classes_from(trained.state.dataset, 0)
    trained.close()
    {"deleted": first.unlink, "april": lambda: write_april(first), "may": lambda: csv_file(first, MAY)}[fate]()
    driver = restarted(trained, start_window)
    assert driver.state.offer.code == "kept_copy_used" and driver.state.model_is_current
    assert classes_from(driver.state.dataset, 0) == before
    assert listed_files(driver) == [("march.csv", "500"), ("april.csv", "10")]
    if fate == "may":
        answer(driver, first, 0, "Food west")
        driver = restarted(driver, start_window)
        assert classes_from(driver.state.dataset, 0) == before | {510: "Food west"}


def test_a_correction_to_the_first_file_is_still_taken_in(trained, first, tmp_path, start_window):
    answer(trained, write_april(tmp_path / "april.csv"), 7, "Tools west")
    trained.close()
    with first.open("a", newline="") as stream:
        csv.writer(stream).writerow([KNOWN[0], "1.00", "Food north"])
    driver = restarted(trained, start_window)
    assert classes_from(driver.state.dataset, 500) == {0: "Food north", 8: "Tools west"}


def test_forgetting_spares_the_files_that_the_open_work_can_still_need(trained, tmp_path):
    assert not kept_names(trained)
    answer(trained, april := write_april(tmp_path / "april.csv"), 7, "Tools west")
    trained.command("undo")
    april.unlink()
    trained.command("forget", True)
    trained.command("redo")
    assert classes_from(trained.state.dataset, 500) == {7: "Tools west"}
    assert kept_names(trained) == ["april.csv", "march.csv"]


def test_on_a_full_disk_the_answer_is_taken_and_the_file_is_kept_later(trained, tmp_path, monkeypatch):
    def refuse(*_arguments):
        raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as patch:
        patch.setattr(KeptFiles, "_write", refuse)
        tab = answer(trained, write_april(tmp_path / "april.csv"), 7, "Tools west")
        assert trained.state.store_failure is not None
    trained.type_in_cell(tab.results, 6, CLASS, "Food west")
    assert trained.state.store_failure is None and kept_names(trained) == ["april.csv", "march.csv"]
