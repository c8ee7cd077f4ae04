"""One table from several files: stacking, joining, changing a source, and handing the project over."""

import csv
import json
import random
import shutil

import pytest

from nbgui.core.contract.choices import ReadOptions
from nbgui.launch import main
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.core.io.opening import book_of, cleaned

HEADER = ["policy", "amount", "town"]
_chance = random.Random(0)
CLAIMS = [
    [f"P{n * 37 % 1009:04}", f"{_chance.random() * 900:.2f}", _chance.choice(["York", "Hull"])] for n in range(320)
]
FRAUD = {policy: "yes" if float(amount) > 600 else "no" for policy, amount, _ in CLAIMS}


def save(path, rows, header=HEADER):
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


@pytest.fixture
def months(tmp_path):
    """Three months. The last is a workbook whose second sheet has the outcomes of all but ten claims, shuffled."""
    (folder := tmp_path / "months").mkdir()
    outcomes = [[policy.lower(), FRAUD[policy]] for policy, *_ in sorted(CLAIMS[10:240])]
    book_of(claims=[HEADER, *CLAIMS[160:240]], outcomes=[["number", "fraud"], *outcomes]).save(folder / "March.xlsx")
    return [
        save(folder / "January.csv", CLAIMS[:80]),
        save(folder / "February.csv", CLAIMS[80:160]),
        folder / "March.xlsx",
    ]


def classes(driver):
    dataset = driver.state.dataset
    return dict(zip(cleaned(dataset, "policy"), cleaned(dataset, "fraud"), strict=True))


def labelled(driver):
    return {policy for policy, name in classes(driver).items() if name == "unsure"}


def listed(driver):
    driver.go(Page.DATA)
    driver.show_tab(driver.pages.data.tabs, driver.pages.data.sources)
    return shown_cells(driver.pages.data.sources.sources)


def remove(driver, index):
    listed(driver)
    driver.select(driver.pages.data.sources.sources, index)
    driver.click(driver.pages.data.sources.remove)


def join_outcomes(driver):
    listed(driver)
    driver.trigger(driver.pages.data.sources.add.join.menu().actions()[0])
    driver.click(driver.pages.join.join)


def label(driver, rows):
    driver.studio.services.data.label(dict.fromkeys(rows, "unsure"))
    driver.settle()
    return {CLAIMS[row][0] for row in rows}


def test_one_file_shows_no_list(driver, months):
    driver.command("open", months[0])
    tabs = driver.pages.data.tabs
    assert not tabs.isTabVisible(tabs.indexOf(driver.pages.data.sources))
    driver.command("stack_files", [months[1]])
    assert listed(driver) == [["January.csv", "80", "Its rows"], ["February.csv", "80", "Its rows"]]
    driver.command("stack_files", [months[1]])
    assert "in the table already" in driver.problem and driver.state.dataset.row_count == 160
    driver.command("undo")
    assert list(driver.state.dataset.table.columns) == HEADER
    assert not tabs.isTabVisible(tabs.indexOf(driver.pages.data.sources))


def test_a_join_is_shown_before_it_applies(driver, months):
    driver.command("open", months[::-1])
    driver.command("join_file", months[2])
    dialog = driver.pages.join
    assert (dialog.sheet.value, dialog.ours.value, dialog.theirs.value) == ("outcomes", "policy", "number")
    assert dialog.outcome.text().startswith("230 of the table's 240 rows match")
    assert [row[1] for row in shown_cells(dialog.our_unmatched)] == [policy for policy, *_ in CLAIMS[:10]]
    assert "fraud" not in driver.state.dataset.table.columns
    driver.choose(dialog.ours, "town")
    assert not dialog.join.isEnabled() and "town" in dialog.problem.text()
    driver.choose(dialog.ours, "policy")
    driver.click(dialog.join)
    assert classes(driver) == {row[0]: FRAUD[row[0]] if at >= 10 else "" for at, row in enumerate(CLAIMS[:240])}
    assert driver.state.dataset.schema.target == "fraud"


@pytest.mark.parametrize("opens_folder", [False, True])
def test_from_the_first_months_to_a_colleague(start_window, months, tmp_path, opens_folder):
    driver = start_window()
    driver.command("open", months[0].parent if opens_folder else months)
    join_outcomes(driver)
    labels = label(driver, [3, 85, 150, 200])

    save(months[1], [CLAIMS[300], *CLAIMS[82:160][::-1]])
    driver.studio.window.activated.emit()
    driver.settle()
    assert "February.csv" in driver.studio.window.offer.text.text()
    listed(driver)
    driver.click(driver.pages.data.sources.refresh)
    assert driver.state.dataset.row_count == 239 and labelled(driver) == labels

    remove(driver, 0)
    assert labelled(driver) == labels - {CLAIMS[3][0]} and len(driver.state.dataset.choices.unplaced) == 1
    driver.command("undo")
    driver.command("train")
    before = classes(driver)
    driver.close()
    driver = start_window()
    driver.command("open", months[0].parent if opens_folder else months[0])
    assert classes(driver) == before and driver.state.model.data == driver.state.data

    driver.command("save_project_as", project := tmp_path / "claims.nbproject")
    driver.close()
    shutil.rmtree(months[0].parent)
    shutil.rmtree(tmp_path / "settings")
    driver = start_window()
    driver.command("open", project)
    assert classes(driver) == before and len(listed(driver)) == 4 and driver.state.model.data == driver.state.data
    driver.command("refresh")
    assert "kept copy of “January.csv”" in driver.studio.window.offer.text.text() and classes(driver) == before
    driver.command("stack_files", [save(tmp_path / "April.csv", CLAIMS[240:300])])
    remove(driver, 1)
    driver.command("undo")
    assert driver.state.dataset.row_count == 299 and labelled(driver) == labels and not driver.problem
    driver.close()
    driver = start_window()
    driver.command("open", project)
    assert driver.state.dataset.row_count == 299 and labelled(driver) == labels


def test_equal_rows_keep_their_own_labels_when_a_file_comes_or_goes(driver, write):
    first, second = (write("item,fraud" + " / tea,no" * count + " / cake,yes", f"{count}.csv") for count in (3, 4))
    driver.command("open", second)
    driver.studio.services.data.label({2: "unsure"})
    driver.settle()
    driver.command("stack_files", [first])
    assert driver.state.dataset.choices.corrected_labels == {2: "unsure"}
    driver.studio.services.data.label({6: "maybe"})
    driver.settle()
    remove(driver, 0)
    assert driver.state.dataset.choices.corrected_labels == {1: "maybe"}


def test_undo_does_not_put_labels_on_a_file_that_has_changed(driver, months):
    driver.command("open", months)
    join_outcomes(driver)
    label(driver, [85])
    remove(driver, 1)
    save(months[1], CLAIMS[80:160][::-1])
    driver.command("undo")
    assert "February.csv" in driver.problem and not labelled(driver)
    driver.command("stack_files", [months[1]])
    assert labelled(driver) == {CLAIMS[85][0]}


def test_work_opens_without_a_file_that_has_gone_and_its_labels_come_back(start_window, months):
    driver = start_window()
    driver.command("open", months)
    join_outcomes(driver)
    labels = label(driver, [3, 85])
    driver.close()
    moved = months[1].rename(months[1].with_suffix(".away"))
    driver = start_window()
    driver.command("open", months[0])
    assert labelled(driver) == {CLAIMS[3][0]} and listed(driver)[1][2] == "Not found"
    moved.rename(months[1])
    driver.command("refresh")
    assert labelled(driver) == labels


def test_each_source_has_its_own_options_and_columns_can_be_paired(driver, write):
    first = write("unit,n,class / Parks,1,a / Roads,2,b", "1.csv")
    second = write("team,n,class / x,0,a / Roads,3,b", "2.csv")
    driver.command("open", [first, second])
    tab = driver.pages.data.sources
    listed(driver)
    driver.click(tab.pair, ("team", "unit"))
    driver.select(tab.sources, 1)
    driver.click(tab.reading, ReadOptions(last_row=1))
    assert cleaned(driver.state.dataset, "unit") == ["Parks", "Roads", "x"]


def test_a_file_to_classify_is_joined_as_the_training_data_was(driver, tmp_path, capsys):
    amounts = save(tmp_path / "amounts.csv", [row[:2] for row in sorted(CLAIMS)], HEADER[:2])
    past = save(
        tmp_path / "past.csv", [[one, town, FRAUD[one]] for one, _, town in CLAIMS[:240]], ["policy", "town", "class"]
    )
    new = save(tmp_path / "new.csv", [row[::2] for row in CLAIMS[240:]], HEADER[::2])
    driver.command("open", past)
    driver.command("join_file", amounts)
    driver.click(driver.pages.join.join)
    driver.command("train")
    driver.go(Page.CLASSIFY)
    tab = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, tab)
    assert "“amount”" in tab.summary.text()
    driver.click(tab.open, new)
    assert "join_needed" in [notice.code for notice in driver.state.batch.dataset.notices]
    driver.click(tab.join, amounts)
    driver.click(driver.pages.join.join)
    answers = [row[1] for row in shown_cells(tab.results, 80)]
    assert sum(answer == FRAUD[row[0]] for answer, row in zip(answers, CLAIMS[240:], strict=True)) >= 74

    driver.command("export_model", model := tmp_path / "model.nbmodel")
    assert main(["predict", str(model), str(new), "--join", str(amounts), "-o", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        assert [row["predicted"] for row in csv.DictReader(stream)] == answers


def test_the_command_line_keeps_sources_in_a_project_and_tests_file_by_file(months, tmp_path, capsys):
    project, joined = str(tmp_path / "a.nbproject"), ["--join", f"{months[2]}::outcomes", "--on", "policy=number"]
    assert main(["train", str(months[0].parent), *joined, "-o", project]) == 0
    shutil.rmtree(months[0].parent)
    april = save(tmp_path / "April.csv", CLAIMS[240:])
    capsys.readouterr()
    assert main(["inspect", project, "--add", str(april), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 320
    assert main(["evaluate", project, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["method"] == "time-order"


@pytest.mark.parametrize("name", ["a outcomes.csv", "outcomes.csv"])
def test_two_files_that_share_only_an_id_are_joined_when_opened_together(driver, tmp_path, name):
    files = [
        save(tmp_path / "claims.csv", CLAIMS),
        save(tmp_path / name, sorted(FRAUD.items()), ["policy", "fraud"]),
    ]
    driver.command("open", files)
    assert classes(driver) == FRAUD and driver.state.dataset.schema.target == "fraud"
    driver.command("undo")
    assert driver.state.dataset.raw.row_count == 2 * len(CLAIMS)
    driver.command("redo")
    driver.command("train")
    driver.command("close")
    driver.command("open", files)
    assert classes(driver) == FRAUD and driver.state.model_is_current and not driver.problem


@pytest.mark.parametrize("first_number", [1, 500])
def test_files_that_share_only_their_numbering_stay_stacked(driver, tmp_path, first_number):
    earlier = save(tmp_path / "1.csv", [[row, "York"] for row in range(1, 41)], ["id", "town"])
    later = save(tmp_path / "2.csv", [[first_number + row, "Hull"] for row in range(30)], ["id", "city"])
    driver.command("open", [earlier, later])
    assert driver.state.dataset.raw.row_count == 70
