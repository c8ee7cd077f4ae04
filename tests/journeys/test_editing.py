"""Editing the table on the Data page."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.edits import AddedColumn, Derivation, Operation
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from nbgui.views.edit_forms import DerivationForm, NamedValue, ValuesForm
from nbgui.views.pages.data.page import AT_TYPED_POINTS

SHOP = "price,cost,town,label / " + " / ".join(
    f"{10 + n}.5,{3 + n % 13}.25,{['York', 'Hull', 'Bath'][n % 3]},{int(n > 14)}" for n in range(30)
)


@pytest.fixture
def page(driver, write):
    driver.command("open", write(SHOP))
    return driver.pages.data


def paste(driver, text):
    QGuiApplication.clipboard().setText(text)
    driver.command("paste")


def test_a_typed_cell_shows_at_once_is_undone_and_never_reaches_the_file(driver, page, tmp_path, qtbot):
    driver.select(page.rows, 1, 3)
    qtbot.keyClicks(page.rows.table, "s")
    editor = page.rows.table.indexWidget(page.rows.table.currentIndex())
    qtbot.keyClicks(editor, "tow")
    page.rows.table.commitData(editor)
    assert shown_cells(page.rows)[1][3] == "stow" and not driver.state.dataset.choices.edited_cells
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    driver.settle()
    assert driver.state.dataset.table["town"].cleaned[1].as_py() == "stow" and page.rows.current_row == 2
    assert "stow" not in (tmp_path / "data.csv").read_text()
    driver.command("undo")
    assert shown_cells(page.rows)[1][3] == "Hull"


def test_a_paste_fills_cells_down_the_rows_on_screen_and_adds_rows_beyond(driver, page):
    driver.enter(page.rows.search, "Bath")
    driver.select(page.rows, 26, 3)
    paste(driver, "Ayr\t1\nEly\t0\nWem\t1\n")
    assert driver.state.dataset.choices.edited_cells["town"] == {26: "Ayr", 29: "Ely", 30: "Wem"}
    driver.command("undo")
    assert driver.state.dataset.row_count == 30 and not driver.state.dataset.choices.edited_cells


def test_pasted_rows_with_headings_are_added_by_name(driver, page):
    paste(driver, "Label\ttown\tprice\n1\tAyr\t99")
    assert shown_cells(page.rows)[-1] == ["31", "99", "", "Ayr", "1"]


def test_an_added_row_shows_and_can_be_typed_in_before_its_columns_are_read(driver, page):
    page.edit_menu.add_row.trigger()
    assert (page.rows.current_row, driver.state.dataset.row_count) == (30, 30)
    driver.type_in_cell(page.rows, 30, 3, "Ayr")
    assert driver.state.dataset.choices.edited_cells == {"town": {30: "Ayr"}} and shown_cells(page.rows)[30][3] == "Ayr"


def test_a_pasted_block_and_its_undoing_show_before_they_are_applied(driver, page):
    data, before = driver.studio.services.data, shown_cells(page.rows)
    data.edit_cells({"town": {29: "Ayr", 30: "Ely"}, "label": {0: "1"}}, added_rows=1)
    pending = shown_cells(page.rows)
    assert driver.state.dataset.row_count == 30 and pending[0][4] == "1"
    assert pending[29:] == [["30", "39.5", "6.25", "Ayr", "1"], ["31", "", "", "Ely", ""]]
    assert page.rows.grid.fields[3].arrow()[28:].to_pylist() == ["Hull", "Ayr", "Ely"]  # what Copy takes
    driver.settle()
    assert shown_cells(page.rows) == pending
    data.undo()
    assert driver.state.dataset.row_count == 31 and shown_cells(page.rows) == before
    driver.settle()
    data.exclude([2])
    assert page.rows.grid.struck == {2} and not driver.state.dataset.choices.excluded_rows


@pytest.mark.parametrize("search", ["", "Bath"])
def test_a_row_added_to_a_sorted_table_shows_at_once_and_stays(driver, page, search):
    driver.enter(page.rows.search, search)
    page.rows.headings.sectionClicked.emit(3)
    driver.settle()
    page.edit_menu.add_row.trigger()
    assert (page.rows.current_row, driver.state.dataset.row_count) == (30, 30)
    driver.settle()
    towns = [row[3] for row in shown_cells(page.rows)]
    assert towns == ["Bath"] * 10 + ["Hull"] * 10 + ["York"] * 10 + [""]


def test_a_typed_case_gives_the_operands_of_a_calculated_column(driver, page):
    driver.trigger(
        page.edit_menu.derive_column, AddedColumn("gain", Derivation(Operation.DIFFERENCE, ("price", "cost")))
    )
    driver.studio.services.data.revise_columns(["price", "cost", "town"], used=False)
    driver.settle()
    driver.command("train")
    driver.go(Page.CLASSIFY)
    tab = driver.pages.classify.case
    assert driver.state.classifier.columns == ("gain",) and list(tab.form.editors) == ["price", "cost"]
    for cost, answer in (("1", "1"), ("35", "0")):
        driver.studio.workspace.set_case({"price": "40", "cost": cost})
        driver.settle()
        assert tab.verdict.answer.text().startswith(answer)


def test_a_paste_that_is_too_wide_changes_nothing(driver, page):
    driver.select(page.rows, 0, 4)
    paste(driver, "1\t2")
    assert "room for 1" in driver.problem and not driver.state.undo


def test_a_new_table_can_be_typed_in_and_trained_on(driver):
    driver.click(driver.studio.welcome.new_table)
    page = driver.pages.data
    driver.select(page.rows, 0, 1)
    driver.trigger(page.edit_menu.rename_column, "colour")
    for row, cells in enumerate([("red", "A"), ("red", "A"), ("blue", "B")]):
        driver.type_in_cell(page.rows, row, 1, cells[0])
        driver.type_in_cell(page.rows, row, 3, cells[1])
    driver.command("train")
    assert (driver.state.classifier.columns, driver.state.classifier.classes) == (("colour",), ("A", "B"))


def test_a_table_pasted_sideways_can_be_turned(driver):
    paste(driver, "X1\t1\t1\t2\t3\nX2\tS\tM\tM\tL\nY\t-1\t-1\t1\t1")
    driver.trigger(driver.pages.data.edit_menu.transpose)
    assert list(driver.state.dataset.table.columns) == ["X1", "X2", "Y"]
    assert shown_cells(driver.pages.data.rows)[3] == ["4", "3", "L", "1"]


def test_every_step_is_in_the_saved_model_and_applies_to_a_plain_file(driver, page, write, tmp_path):
    driver.select(page.columns, 3)
    driver.click(page.values, {"0": "差评", "1": "好评"})
    driver.select(page.columns, 2)
    driver.click(page.values, {"York": "north", "Hull": "north", "Bath": "south"})
    driver.click(page.rename, "region")
    driver.trigger(
        page.edit_menu.derive_column, AddedColumn("margin", Derivation(Operation.DIFFERENCE, ("price", "cost")))
    )
    driver.select(page.columns, 0)
    driver.answers = ["20，30"]
    driver.choose(page.ranges, AT_TYPED_POINTS)
    assert shown_cells(page.rows)[0] == ["1", "10.5", "3.25", "north", "差评", "7.25"]
    driver.command("train")
    driver.command("export_model", model := tmp_path / "m.nbmodel")

    driver.command("open", model)
    driver.go(Page.CLASSIFY)
    batch = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, batch)
    driver.click(batch.open, write("town,cost,price / Hull,4,39 / Bath,9,11", "new.csv"))
    table = driver.state.batch.dataset.table
    cleaned = {name: table[name].cleaned.to_pylist() for name in ("region", "price", "margin")}
    assert cleaned == {"region": ["north", "south"], "price": ["≥ 30", "< 20"], "margin": ["35", "2"]}
    answers = driver.state.batch.classified.answers
    assert answers.classes == ("差评", "好评") and answers.chosen.tolist() == [1, 0]


def test_a_name_that_is_taken_is_refused(driver, page):
    driver.trigger(page.edit_menu.add_column, "Town")
    assert "already a column" in driver.problem and not driver.state.undo


def test_excluding_junk_rows_mends_a_column(driver, write):
    driver.command("open", write("size,label / 1.5,A / ask Bo,A / 2.5,B / see note,B / tbc,A / 3.5,B / 4.5,A"))
    assert driver.state.dataset.table["size"].reading.kind is not Kind.NUMBER
    for row in (1, 3, 4):
        driver.select(driver.pages.data.rows, row)
        driver.click(driver.pages.data.exclude)
    assert driver.state.dataset.table["size"].reading.kind is Kind.NUMBER
    assert not [notice for notice in driver.state.notices if notice.code == "not_numbers"]


def test_a_button_of_an_older_notice_keeps_the_edits_made_since(driver, write):
    driver.command("open", write(SHOP.replace("Hull", "hull", 1)))
    (fix,) = next(notice for notice in driver.state.notices if notice.code == "spellings_joined").fixes
    data = driver.studio.services.data
    data.label({3: "1"})
    data.apply_fix(fix.choices)
    driver.settle()
    assert data.choices.corrected_labels == {3: "1"} and driver.state.dataset.table["town"].distinct == 4


def test_the_forms_give_what_is_on_screen(application):
    values = ValuesForm([NamedValue("0", "0", 5), NamedValue("1", "good", 7)])
    values.table.item(0, 2).setText("bad")
    values.down.click()
    assert list(values.names().items()) == [("1", "good"), ("0", "bad")]
    derivation = DerivationForm({Operation.RATIO: ["a", "b"]})
    assert derivation.column() == AddedColumn("a ÷ b", Derivation(Operation.RATIO, ("a", "b")))


def test_an_edit_of_a_row_or_column_that_is_being_undone_is_dropped(driver, page):
    undo = driver.studio.window.commands.undo
    driver.trigger(page.edit_menu.add_row)
    driver.trigger(page.edit_menu.add_column, "note")
    undo.trigger()
    undo.trigger()
    page.rows.table.selectAll()
    page.exclude.click()
    page.rows.model.cell_edited.emit(0, 5, "late")
    driver.settle()
    choices = driver.state.dataset.choices
    assert (choices.excluded_rows, choices.edited_cells) == (frozenset(range(30)), {})
    driver.state.session.current().check()


def test_a_case_cannot_be_filled_from_a_table_without_rows(driver):
    driver.command("new_table")
    data = driver.studio.services.data
    data.edit_cells({"Column 1": dict(enumerate("abab")), "Class": dict(enumerate("ABAB"))})
    driver.settle()
    driver.command("train")
    driver.go(Page.CLASSIFY)
    assert driver.pages.classify.case.fill.isEnabled()
    data.edit(lambda choices: replace(choices, added_rows=0, edited_cells={}))
    driver.settle()
    assert not len(driver.state.dataset.table) and not driver.pages.classify.case.fill.isEnabled()
