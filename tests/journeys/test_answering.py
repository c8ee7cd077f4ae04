"""A person's answers to a classified file: stored at once, never overruled, learned from, and in every export."""

import csv
from random import Random

import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbgui.core.data.tagging import notes_of
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from nbgui.views import theme
from tests.building import csv_file

ACCOUNTS = [
    f"{kind} {place}" for kind in ("Food", "Travel", "Postage", "Tools") for place in ("north", "south", "west")
]
PAYEES = {
    f"{a}{b} trading company": account
    for (a, b), account in zip(zip("bcdfghjklmnp", ["olo", "ira", "una"] * 4, strict=True), ACCOUNTS, strict=True)
}
KNOWN = list(PAYEES)
APRIL = [*KNOWN[:6], "zebra hire 1001", "quartz mill", "zebra hire 2002", "ZEBRA HIRE 3003"]
CLASS, GIVEN_BY = 1, 3


def march():
    choose = Random(0)
    payees = [choose.choice(KNOWN) for _ in range(360)]
    rare = [
        f"{''.join(choose.choices('aeioxywv', k=7))} {''.join(choose.choices('aeioxywv', k=5))}" for _ in range(140)
    ]
    accounts = [PAYEES[payee] for payee in payees] + [choose.choice(ACCOUNTS) for _ in rare]
    return {"payee": payees + rare, "amount": [f"{choose.uniform(1, 99):.2f}" for _ in accounts], "account": accounts}


def open_many_rows(driver, path=None):
    driver.go(Page.CLASSIFY)
    page = driver.pages.classify
    driver.show_tab(page.tabs, page.batch)
    if path is not None:
        driver.click(page.batch.open, path)
    return page.batch


@pytest.fixture
def april(tmp_path):
    return csv_file(tmp_path / "april.csv", {"Amount": [f"{row}.50" for row in range(10)], "Payee": APRIL})


@pytest.fixture
def tab(driver, tmp_path, april):
    driver.command("open", csv_file(tmp_path / "march.csv", march()))
    driver.command("train")
    return open_many_rows(driver, april)


def classes(tab):
    return [(row[CLASS], row[GIVEN_BY]) for row in shown_cells(tab.results)]


def by_person(tab):
    return {row: name for row, (name, giver) in enumerate(classes(tab)) if giver == "person"}


def exported(driver, path):
    driver.click(driver.pages.classify.batch.export, path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def press(driver, *keys, wait=True):
    for key in keys:
        target = QApplication.activePopupWidget() or driver.studio.window.focusWidget()
        QTest.keyClick(target, key)
        driver.paint()
    if wait:
        driver.settle()


def test_classifying_a_file_changes_nothing_and_says_what_is_left_to_check(driver, tab):
    assert driver.state.model_is_current and not driver.state.undo and driver.state.dataset.row_count == 500
    assert tab.progress.text() == "6 answered surely · 4 to check"
    assert classes(tab)[:6] == [(account, "model") for account in ACCOUNTS[:6]]


def test_an_answer_is_one_step_that_adds_the_file_and_is_exported(driver, tab, tmp_path):
    said = classes(tab)[0][0]
    driver.type_in_cell(tab.results, 0, CLASS, "tools WEST")
    assert by_person(tab) == {0: "Tools west"} and len(driver.state.undo) == 1
    assert driver.state.dataset.row_count == 510 and notes_of(driver.state.dataset).model_said == {500: said}
    rows = exported(driver, tmp_path / "out.csv")
    assert list(rows[0]) == ["Amount", "Payee", "answer", "answered by", "predicted", "note"]
    assert [(row["answer"], row["answered by"]) for row in rows[:2]] == [
        ("Tools west", "person"),
        (ACCOUNTS[1], "model"),
    ]
    assert ["To check" in row["note"] for row in rows] == [False] * 6 + [True] * 4

    driver.command("undo")
    assert not by_person(tab) and driver.state.model_is_current and driver.state.dataset.row_count == 500
    driver.command("redo")
    assert by_person(tab) == {0: "Tools west"}
    assert list(exported(driver, tmp_path / "out.csv")[0])[:3] == ["Amount", "Payee", "answer"]


def test_training_learns_only_from_a_person_and_never_overrules_them(driver, tab, tmp_path):
    driver.type_in_cell(tab.results, 0, CLASS, "Tools west")
    driver.command("train")
    assert driver.state.classifier.statistics.rows == 501
    assert driver.state.batch.answers.cells[0].as_py() == ACCOUNTS[0] and by_person(tab) == {0: "Tools west"}
    assert exported(driver, tmp_path / "out.csv")[0]["answer"] == "Tools west"


def test_a_selection_is_answered_by_typing_and_the_same_rows_are_offered(driver, tab):
    driver.select(tab.results, 6)
    tab.results.table.setFocus()
    press(driver, *"trav so", Qt.Key.Key_Return)
    assert by_person(tab) == {6: "Travel south"}
    driver.select(tab.results, 6)
    assert tab.answer.same.text() == "2 more rows are the same"
    driver.click(tab.answer.give_same)
    assert by_person(tab) == dict.fromkeys([6, 8, 9], "Travel south")

    driver.select(tab.results, 0)
    flags = QItemSelectionModel.SelectionFlag
    tab.results.table.selectionModel().select(tab.results.model.index(1, 0), flags.Select | flags.Rows)
    driver.click(tab.answer.confirm)
    assert [by_person(tab)[row] for row in (0, 1)] == ACCOUNTS[:2]
    press(driver, Qt.Key.Key_Delete)
    assert list(by_person(tab)) == [6, 8, 9]


def check_all(driver, tab, wait=True):
    """Answer by the likeliest few, or else by typing. Returns the rows that were asked about."""
    asked = []
    driver.click(tab.check)
    while (card := tab.checking.card.card) is not None:
        assert card.position not in asked
        asked.append(card.position)
        assert len(tab.checking.card.buttons) == 9
        keys = ["2"] if card.position == 7 else [*"tools w", Qt.Key.Key_Return]
        press(driver, *keys, wait=wait)
    driver.settle()
    return asked


@pytest.mark.parametrize("wait", [True, False])
def test_check_asks_about_the_same_rows_once_and_survives_a_kill(driver, tab, start_window, wait):
    assert len(check_all(driver, tab, wait)) == 2
    given = by_person(tab)
    assert sorted(given) == [6, 7, 8, 9] and given[6] == given[8] == given[9] == "Tools west"
    driver.state.session.close()
    driver.close()
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    tab = open_many_rows(driver)
    assert by_person(tab) == given and tab.progress.text() == "6 answered surely · 0 to check · 4 given by a person"


def test_one_answer_does_not_go_to_all_rows_of_a_payee_that_has_had_several_classes(driver, tmp_path):
    rows = march()
    rows["payee"][-48:], rows["account"][-48:] = ["everything store"] * 48, ACCOUNTS * 4
    driver.command("open", csv_file(tmp_path / "march.csv", rows))
    driver.command("train")
    tab = open_many_rows(
        driver, csv_file(tmp_path / "april.csv", {"payee": ["everything store"] * 3, "amount": ["5"] * 3})
    )
    driver.click(tab.check)
    assert tab.checking.with_same.isVisible() and not tab.checking.with_same.isChecked()
    press(driver, "1")
    assert len(by_person(tab)) == 1


def test_backspace_takes_back_an_answer_or_a_skip(driver, tab):
    driver.click(tab.check)
    first = tab.checking.card.card.position
    for key in ("1", Qt.Key.Key_Space):
        press(driver, key)
        assert tab.checking.card.card.position != first
        press(driver, Qt.Key.Key_Backspace)
        assert tab.checking.card.card.position == first and not by_person(tab)


def test_opening_an_answered_file_again_shows_its_answers(driver, tab, april, tmp_path):
    driver.type_in_cell(tab.results, 7, CLASS, "A new account")
    driver.click(tab.open, csv_file(tmp_path / "may.csv", {"payee": KNOWN, "amount": ["1"] * 12}))
    assert not by_person(tab)
    driver.click(tab.open, april)
    assert by_person(tab) == {7: "A new account"}


@pytest.mark.parametrize("how", ["pasted", "deleted", "overwritten"])
def test_rows_that_cannot_be_read_again_are_kept_as_a_copy(driver, tab, april, how):
    if how == "pasted":
        driver.click(tab.type, "payee,amount\nquartz mill,5\nzebra hire,6")
    elif how == "deleted":
        april.unlink()
    else:
        driver.type_in_cell(tab.results, 0, CLASS, "Tools west")
        driver.click(tab.open, csv_file(april, {"Amount": ["5", "6"], "Payee": ["quartz mill", "other"]}))
    row = 7 if how == "deleted" else 0
    driver.type_in_cell(tab.results, row, CLASS, "Food west")
    table = driver.state.dataset.table
    rows = list(zip(table["payee"].texts[500:].to_pylist(), table["account"].cleaned[500:].to_pylist(), strict=True))
    assert ("quartz mill", "Food west") in rows and by_person(tab) == {row: "Food west"} and not driver.problem


def test_the_share_decides_how_much_is_left_and_is_kept(driver, tab):
    driver.choose(tab.right_at_least, 0.8)
    record = driver.state.classifier.record
    assert f"{max(dict(record.sure_levels)[0.8], 0.5):.1%}" in tab.rule.text() and "8 times in 10" in tab.rule.text()
    assert driver.state.model_is_current and driver.state.session.current().right_at_least == 0.8


def test_added_data_becomes_a_source_that_training_keeps(driver, tab, tmp_path):
    more = {"payee": ["quartz mill"] * 3, "amount": ["1", "2", "3"], "account": ["Stone"] * 3}
    driver.command("add_data", csv_file(tmp_path / "more.csv", more))
    assert driver.state.model_is_current and driver.state.classifier.statistics.rows == 503
    driver.command("train")
    assert "Stone" in driver.state.classifier.classes and not driver.times_asked_to_save


@pytest.mark.parametrize(("language", "answer"), [("en", "answer"), ("zh_CN", "最终类别")])
@pytest.mark.parametrize("is_in_table", [True, False])
def test_an_export_that_was_corrected_elsewhere_is_read_back(driver, tab, tmp_path, language, answer, is_in_table):
    if is_in_table:
        driver.type_in_cell(tab.results, 0, CLASS, "Tools west")
    driver.prefer("languages", language)
    open_many_rows(driver)
    rows = exported(driver, tmp_path / "out.csv")
    rows[1][answer] = "Food west"
    driver.command("add_data", csv_file(tmp_path / "back.csv", {name: [row[name] for row in rows] for name in rows[0]}))
    table = driver.state.dataset.table
    assert table["account"].cleaned[500:].to_pylist() == ["Tools west" * is_in_table, "Food west", *[""] * 8]
    assert len(table.columns) == 4 and driver.state.classifier.statistics.rows == 501 + is_in_table


def test_answers_follow_renamed_columns_and_classes(driver, tab, tmp_path):
    driver.type_in_cell(tab.results, 7, CLASS, ACCOUNTS[0])
    data = driver.studio.services.data
    data.rename_column("payee", "who")
    data.rename_column("account", "code")
    driver.settle()
    data.name_values("code", {name: name.replace("Food north", "Meals") for name in ACCOUNTS})
    driver.settle()
    assert [classes(tab)[row] for row in (0, 7)] == [("Meals", "model"), ("Meals", "person")]
    assert [row["answer"] for row in exported(driver, tmp_path / "out.csv")][::7] == ["Meals"] * 2


def test_a_model_without_its_data_keeps_answers_and_takes_them_as_rows(driver, tab, april, tmp_path, start_window):
    driver.command("export_model", model := tmp_path / "accounts.nbmodel")
    driver.command("open", model)
    open_many_rows(driver, april)
    check_all(driver, tab)
    driver.state.session.close()
    driver.close()
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    tab = open_many_rows(driver, april)
    assert driver.state.dataset is None and sorted(by_person(tab)) == [6, 7, 8, 9]
    driver.click(tab.learn)
    assert driver.state.classifier.statistics.rows == 504 and not tab.learn.isVisible()
    assert [row["answered by"] for row in exported(driver, tmp_path / "out.csv")] == ["model"] * 6 + ["person"] * 4


def test_with_only_a_model_answers_are_undone_until_they_are_learned(driver, tab, april, tmp_path, start_window):
    driver.command("export_model", model := tmp_path / "accounts.nbmodel")
    driver.command("open", model)
    open_many_rows(driver, april)
    for row, name in ((7, "Tools west"), (7, "Food west"), (6, "Food north")):
        driver.type_in_cell(tab.results, row, CLASS, name)
    driver.command("undo")
    assert by_person(tab) == {7: "Food west"}
    driver.state.session.close()
    driver.close()
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    tab = open_many_rows(driver, april)
    for command, given in (("undo", {7: "Tools west"}), ("undo", {}), ("redo", {7: "Tools west"})):
        driver.command(command)
        assert by_person(tab) == given == {one.position: one.label for one in driver.state.held_answers}
    driver.click(tab.learn)
    assert driver.state.classifier.statistics.rows == 501 and not driver.state.undo and not driver.state.redo


def test_tags_are_typed_checked_exported_and_taught(driver, tmp_path):
    texts, tags = (
        ["soup was tasty", "tasty and quick", "quick van", "cheap and quick"],
        ["taste", "taste, speed", "speed", "price"],
    )
    driver.command(
        "open",
        csv_file(
            tmp_path / "old.csv", {"comment": [f"{text} {n}" for n in range(20) for text in texts], "topic": tags * 20}
        ),
    )
    driver.command("train")
    tab = open_many_rows(
        driver, csv_file(tmp_path / "new.csv", {"comment": ["tasty and quick 3", "nothing known", "soup was tasty 1"]})
    )
    driver.type_in_cell(tab.results, 2, CLASS, "Price; taste")
    driver.click(tab.check)
    assert tab.checking.card.card.position == 1
    for name, button in tab.checking.card.buttons.items():
        if ("✓" in button.text()) != (name == "price"):
            driver.click(button)
    driver.click(tab.checking.card.accept)
    rows = exported(driver, tmp_path / "out.csv")
    assert [(row["answer"], row["answered by"]) for row in rows[1:]] == [
        ("price", "person"),
        ("price, taste", "person"),
    ]
    assert set(rows[0]["answer"].split(", ")) == {"taste", "speed"}
    driver.studio.services.teaching.teach({"comment": "dear"}, "price")
    driver.settle()
    assert driver.state.model_is_current and driver.state.classifier.statistics.rows == 83


def test_checked_rows_are_tested_only_once_their_whole_file_is_answered(driver, tab):
    driver.type_in_cell(tab.results, 7, CLASS, "Tools west")
    driver.command("train")
    assert driver.state.classifier.statistics.rows == 501 and driver.state.evaluation.positions.max() < 500
    tab.results.table.selectAll()
    driver.click(tab.answer.confirm)
    driver.command("train")
    assert driver.state.evaluation.positions.max() == 509


def test_a_new_class_leaves_the_others_their_colours(driver, tab):
    driver.type_in_cell(tab.results, 7, CLASS, "Accommodation")
    driver.click(tab.check)
    learned = driver.state.classifier.classes
    swatch = tab.results.grid.fields[CLASS].swatch
    assert (swatch(0), swatch(7)) == (learned.index(PAYEES[APRIL[0]]), len(learned))
    for name, button in tab.checking.card.buttons.items():
        colour = theme.colour((*learned, "Accommodation").index(name))
        assert button.icon().pixmap(4, 4).toImage().pixelColor(1, 1).name() == colour.name()


def test_a_new_month_gives_no_row_a_note(driver, tmp_path):
    months = [1, 2] * 60
    past = {"date": [f"2024-0{month}-{row % 28 + 1:02}" for row, month in enumerate(months)]}
    past |= {"shop": ["a", "b"] * 60, "class": ["Food", "Tools"] * 60}
    driver.command("open", csv_file(tmp_path / "past.csv", past))
    driver.command("train")
    assert "date" in driver.state.classifier.columns
    open_many_rows(driver, csv_file(tmp_path / "new.csv", {"date": ["2024-03-04", "2024-03-05"], "shop": ["a", "c"]}))
    notes = [row["note"] for row in exported(driver, tmp_path / "out.csv")]
    assert "date" not in "".join(notes) and "shop: “c” was never seen" in notes[1]


@pytest.mark.parametrize("names", [("Fake", "True"), ("2024-01", "2024-02")])
def test_where_files_are_the_classes_a_new_file_is_no_class(driver, tmp_path, write, names):
    files = [
        csv_file(tmp_path / f"{name}.csv", {"title": [f"{words} {row}" for row in range(30)]})
        for name, words in zip(names, ("shocking secret they hide", "the minister said on Monday"), strict=True)
    ]
    driver.command("open", files)
    driver.choose(driver.pages.data.target, target := driver.state.dataset.schema.file_column)
    driver.command("train")
    tab = open_many_rows(driver, write("title / a shocking secret / the minister said so / they hide it", "new.csv"))
    tab.results.class_typed.emit(0, names[1])
    driver.settle()
    assert by_person(tab) == {0: names[1]}
    driver.command("add_data", write(f"title,{target} / secret plans,{names[0]} / on Monday,{names[1]}", "more.csv"))
    cells = driver.state.dataset.table[target].cleaned.fill_null("").to_pylist()
    assert cells[60:] == [names[1], "", "", *names] and driver.state.classifier.classes == names


def test_another_file_ends_the_checking_of_this_one(driver, tab, write):
    driver.click(tab.check)
    driver.click(tab.open, write("payee,amount / quartz mill,3.50", "may.csv"))
    assert tab.results.isVisible() and len(classes(tab)) == 1


def test_answers_are_kept_when_the_model_reads_only_a_column_that_was_added(start_window, write):
    driver = start_window()
    driver.command("open", write("shop,label / " + " / ".join(["north,A", "north,B"] * 6)))
    data = driver.studio.services.data
    data.add_column("size")
    driver.settle()
    data.edit_cells({"size": {row: ("small", "large")[row % 2] for row in range(12)}})
    driver.settle()
    driver.command("train")
    tab = open_many_rows(driver, write("size,order / small,u1 / large,u2 / small,u3", "new.csv"))
    tab.results.class_typed.emit(1, "A")
    driver.settle()
    assert not driver.problem
    driver.state.session.close()
    driver.close()
    driver = start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    assert by_person(open_many_rows(driver)) == {1: "A"}
    assert driver.state.dataset.table["size"].cleaned.to_pylist()[12:] == ["small", "large", "small"]
