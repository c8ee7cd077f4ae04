import openpyxl
from PySide6.QtCore import QItemSelectionModel
from PySide6.QtGui import QGuiApplication

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from nbgui.views.pages.data.page import Role

PEOPLE = "id,age,town,label / " + " / ".join(
    f"{row + 1},{(row * 7) % 30 + 20},{('Leeds', 'York', 'Hull')[row % 3]},{('yes', 'no')[row % 2]}"
    for row in range(30)
)


def column(view, field):
    return [row[field] for row in shown_cells(view)]


def test_sort_search_and_filter(driver, write):
    driver.command("open", write(PEOPLE))
    rows = driver.pages.data.rows
    rows.headings.sectionClicked.emit(1)
    rows.headings.sectionClicked.emit(1)
    driver.settle()
    assert column(rows, 1)[:3] == ["30", "29", "28"]
    driver.enter(rows.search, "york")
    assert set(column(rows, 3)) == {"York"} and rows.matches.text() == "10 of 30"
    driver.choose(rows.scope, 2)
    driver.enter(rows.search, ">= 47")
    assert sorted(column(rows, 2)) == ["47", "48", "49"]


def test_exclude_correct_undo_and_export_leave_the_file_alone(driver, write, tmp_path):
    path = write(PEOPLE)
    before, page = path.read_bytes(), driver.pages.data
    driver.command("open", path)
    driver.select(page.rows, 0)
    driver.click(page.exclude)
    driver.select(page.rows, 1)
    driver.choose(page.relabel, "yes")
    assert page.rows.grid.struck == {0} and column(page.rows, 4)[1] == "yes"
    driver.click(page.export, cleaned := tmp_path / "cleaned.csv")
    assert cleaned.read_text("utf-8-sig").replace('"', "").splitlines()[1] == "2,27,York,yes"
    driver.click(page.export, path)
    assert "never overwritten" in driver.problem and path.read_bytes() == before

    driver.command("train")
    assert driver.state.classifier.statistics.class_weights.tolist() == [14, 15]
    driver.command("undo")
    assert not driver.state.model_is_current
    driver.command("redo")
    assert driver.state.model_is_current


def test_kinds_and_roles_change_for_several_columns_at_once(driver, write):
    driver.command("open", write(PEOPLE))
    page = driver.pages.data
    assert shown_cells(page.columns)[0][:3] == ["id", "ID", "Left out"]
    assert "“id”" in page.notices.banners[0].text.text()
    driver.select(page.columns, 0)
    flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
    page.columns.table.selectionModel().select(page.columns.model.index(1, 0), flags)
    driver.choose(page.kind, Kind.CATEGORY)
    assert [row[1:3] for row in shown_cells(page.columns)[:2]] == [["Category", "Used"]] * 2
    driver.choose(page.role, Role.LEFT_OUT)
    driver.command("train")
    assert driver.state.classifier.columns == ("town",)


def test_a_reading_choice_shows_at_once_and_is_remembered(start_window, write):
    driver, path = start_window(), write(PEOPLE)
    driver.command("open", path)
    page = driver.pages.data
    page.reading.choices["header_row"].chosen.emit(0)
    driver.settle()
    assert shown_cells(page.rows)[0][1:] == ["id", "age", "town", "label"]
    driver.close()

    driver = start_window()
    driver.command("open", path)
    assert driver.state.dataset.row_count == 31
    driver.click(driver.studio.window.offer.buttons[0])
    assert driver.state.dataset.row_count == 30


def test_a_bad_file_leaves_the_open_work_and_offers_its_fix(driver, write, tmp_path):
    driver.open_sample("tennis.csv")
    driver.command("train")
    model = driver.state.classifier.statistics
    (tmp_path / "broken.nbmodel").write_bytes(b"PK nothing")
    for name in ("gone.csv", "broken.nbmodel", write("", "empty.csv").name):
        driver.command("open", tmp_path / name)
        assert (
            name in driver.problem and driver.state.classifier.statistics is model and driver.state.page is Page.MODEL
        )

    driver.command("open", write(PEOPLE.replace("Hull,yes", "Hull,East,yes", 1)))
    assert "data.csv" in driver.problem and "4" in driver.problem and driver.state.classifier.statistics is model
    driver.click(driver.studio.window.problem.buttons[0])
    assert driver.state.dataset.schema.target == "label" and not driver.problem


def test_reading_options_get_past_a_refusal(driver, write):
    driver.command("open", write(PEOPLE.replace("Hull,yes", "Hull,East,yes", 1)))
    options = next(button for button in driver.studio.window.problem.buttons if button.text() == "Reading options…")
    driver.click(options, ReadOptions(separator="\n"))
    assert len(driver.state.dataset.table.columns) == 1


def test_paste_and_copy_go_to_and_from_a_spreadsheet(driver):
    QGuiApplication.clipboard().setText("word\tlabel\n=1+1\tA\nb\tB\nb\tB\n=1+1\tA\n")
    driver.click(driver.studio.welcome.paste)
    rows = driver.pages.data.rows
    driver.select(rows, 0)
    rows.copy_action.trigger()
    driver.settle()
    assert QGuiApplication.clipboard().text() == "Row\tword\tlabel\n1\t'=1+1\tA"


def test_a_workbook_offers_its_sheets(driver, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, 4), (book.create_sheet("更多"), 6)):
        for row in (("x", "label"), *((f"v{row % 2}", "AB"[row % 2]) for row in range(rows))):
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    driver.command("open", path)
    sheets = driver.pages.data.reading.choices["sheet"]
    assert sheets.values == [None, "Sheet", "更多"]
    for name, count in (("更多", 6), ("Sheet", 4)):
        sheets.chosen.emit(name)
        driver.settle()
        assert len(driver.pages.data.rows.grid) == count


def test_a_folder_of_texts_opens(driver, tmp_path):
    for name, text in (("good/1.txt", "fine and quick"), ("good/2.txt", "very fine"), ("bad/1.txt", "slow and rude")):
        (path := tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    driver.command("open_folder", tmp_path / "texts")
    driver.command("train")
    assert driver.state.classifier.classes == ("bad", "good")


def test_group_is_shown_and_changed_and_a_code_is_blanked(driver, write):
    visits = (
        f"P{row // 4},{'pqrstu'[row % 6]},{999 if row == 5 else 20 + row % 41},{'ab'[row % 2]}" for row in range(80)
    )
    driver.command("open", write(" / ".join(["patient_id,ward,age,label", *visits])))
    page = driver.pages.data
    assert column(page.columns, 2) == ["Group", "Used", "Used", "To predict"]
    driver.select(page.columns, 1)
    driver.choose(page.role, Role.GROUP)
    assert column(page.columns, 2)[:2] == ["Used", "Group"]
    driver.choose(page.role, Role.USED)
    assert driver.state.dataset.schema.group is None
    driver.click(next(banner for banner in page.notices.banners if "999" in banner.text.text()).buttons[0])
    driver.select(page.columns, 2)
    assert column(page.columns, 3)[2] == "1" and page.missing_codes.text() == "999"
