"""Edits stay on their rows, or are set aside with a word, whatever happens to the source."""

import json
import random

import openpyxl
import pytest

from nbgui.launch import main
from nbgui.self_test.driver import shown_cells

WORDS = ["soup", "cold", "late", "driver", "great", "tasty", "box", "again", "really", "warm", "wrong", "order"]


def comments(seed):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=8)) for _row in range(200)]


COMMENTS = comments(0)
LABELS = {comment: f"class {row % 3}" for row, comment in enumerate(COMMENTS[:100])}


def table(texts=COMMENTS, number=lambda row: row + 2, classes=None):
    lines = (f"{number(row)},{text},{(classes or {}).get(row, '')}" for row, text in enumerate(texts))
    return " / ".join(["No,comment,class", *lines])


def labels(driver):
    columns = driver.state.dataset.table
    pairs = zip(columns["comment"].cleaned.to_pylist(), columns["class"].cleaned.to_pylist(), strict=True)
    return {comment: name for comment, name in pairs if name}


def edit(driver, cells):
    driver.studio.services.data.edit_cells(cells)
    driver.settle()


def label(driver, path):
    driver.command("open", path)
    edit(driver, {"class": dict(enumerate(LABELS.values()))})


def offer(driver):
    return driver.studio.window.offer.text.text()


@pytest.mark.parametrize("number", [lambda row: row + 2, lambda row: row + 1001, lambda row: f"Q{row + 1:03}"])
def test_serial_numbers_that_close_up(driver, write, number):
    label(driver, write(table(number=number)))
    write(table(COMMENTS[:61] + COMMENTS[62:], number))
    driver.command("refresh")
    assert labels(driver) == {comment: name for comment, name in LABELS.items() if comment != COMMENTS[61]}
    assert "found again: 99" in offer(driver) and "Set aside: 1" in offer(driver)


@pytest.mark.parametrize("is_refreshed", [False, True])
def test_next_months_export_is_other_work_and_the_old_stays_whole(driver, write, start_window, is_refreshed):
    label(driver, path := write(table()))
    first = driver.state.session.info.id
    write(table(comments(1)))
    driver.command("refresh") if is_refreshed else driver.command("open", path)
    assert not labels(driver) and "other rows" in offer(driver) and driver.state.session.info.id != first
    edit(driver, {"class": {0: "new"}})
    driver.close()

    driver = start_window()
    driver.command("open", write(table()))
    assert labels(driver) == LABELS and not driver.state.dataset.choices.unplaced
    driver.command("open", write(table(comments(1))))
    assert labels(driver) == {comments(1)[0]: "new"}


def test_a_deleted_column_sets_nothing_aside(driver, write, start_window):
    lines = table().split(" / ")
    label(driver, write(" / ".join(f"{line},{row * 37 % 101 if row else 'price'}" for row, line in enumerate(lines))))
    driver.close()
    driver = start_window()
    driver.command("open", write(table()))
    assert labels(driver) == LABELS and "found again: 100" in offer(driver)


def test_each_sheet_keeps_its_own_edits(driver, tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "January"
    for seed, sheet in enumerate((book.active, book.create_sheet("February"))):
        for cells in (("No", "comment", "class"), *((row, text, None) for row, text in enumerate(comments(seed), 1))):
            sheet.append(cells)
    book.save(path := tmp_path / "months.xlsx")

    def show(sheet):
        driver.pages.data.reading.choices["sheet"].chosen.emit(sheet)
        driver.settle()

    label(driver, path)
    driver.studio.services.data.add_rows({"comment": ["typed in"], "class": ["class 0"]})
    driver.settle()
    show("February")
    assert not labels(driver) and driver.state.dataset.row_count == 200
    edit(driver, {"class": {5: "february"}})
    show("January")
    assert labels(driver) == LABELS | {"typed in": "class 0"}
    show("February")
    assert labels(driver) == {comments(1)[5]: "february"}


def test_a_newer_correction_in_the_source_is_shown_until_the_user_chooses(driver, write):
    label(driver, write(table(classes={0: "old", 1: "old", 2: "old"})))
    for rows in (COMMENTS, [*COMMENTS, "one more"]):
        write(table(rows, classes={0: "newer", 1: "newer", 2: "class 2"}))
        driver.command("refresh")
        assert labels(driver) == LABELS | dict.fromkeys(COMMENTS[:2], "newer") and "changed: 2" in offer(driver)
    page = driver.pages.data
    driver.show_tab(page.tabs, page.unplaced)
    assert shown_cells(page.unplaced.edits)[0][:3] == ["1", "class = class 0", "The file now has class = newer"]
    driver.select(page.unplaced.edits, 1)
    driver.click(page.unplaced.use_edits)
    driver.click(page.unplaced.use_source)
    write(table(classes={0: "newer", 1: "newer"} | {2: "class 2"}))
    driver.command("refresh")
    assert labels(driver) == LABELS | {COMMENTS[0]: "newer"} and not driver.state.dataset.choices.unplaced


def test_the_command_line_replaces_a_projects_data(driver, write, tmp_path, capsys):
    label(driver, write(table()))
    driver.command("save_project", project := tmp_path / "work.nbproject")
    newer = write(table(COMMENTS[1:]), "newer.csv")
    assert main(["inspect", str(project), "--replace-data", str(newer), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [row[2] for row in found["preview"][:3]] == ["class 1", "class 2", "class 0"]
    assert "found again: 99" in found["notices"][0]
    assert main(["inspect", str(newer), "--replace-data", str(newer)]) != 0
