"""The user chooses the columns of the summary by class, and the choice lasts."""

import json

from PySide6.QtCore import Qt

from nbgui.launch import main
from nbgui.self_test.driver import shown_cells
from nbgui.views.pages.explore.overview import SummaryKind
from tests.building import csv_file
from tests.journeys.test_explore import explore
from tests.journeys.test_renaming import rename_column
from tests.presentation.test_by_class import QUESTION, survey


def summarised(driver):
    tab = explore(driver, "overview")
    driver.choose(tab.summary, SummaryKind.BY_CLASS)
    return [cells[0] for cells in shown_cells(tab.table)[1:] if cells[0]]


def test_the_choice_follows_a_new_name_and_is_saved_with_the_project(driver, tmp_path, capsys):
    driver.command("open", csv_file(tmp_path / "survey.csv", survey().to_dict("list")))
    usual, tab = summarised(driver), driver.pages.explore.overview
    driver.click(tab.choose)
    assert len(tab.ticks.ticked) == len(usual) == 7
    driver.click(tab.ticks.none)
    assert summarised(driver) == []
    tab.ticks.list.item(0).setCheckState(Qt.CheckState.Checked)
    driver.enter(tab.ticks.search, "tick all that")
    driver.click(tab.ticks.all)
    assert summarised(driver) == ["town", "Q7 Ways of getting to work"]

    rename_column(driver, QUESTION, "Commute")
    assert summarised(driver) == ["town", "Commute"]
    driver.choose(tab.summary, SummaryKind.KEY)
    assert shown_cells(tab.table) == [["Commute", QUESTION]]
    driver.command("save_project", tmp_path / "survey.nbproject")
    driver.command("undo")
    assert driver.state.summary_columns == ("town", QUESTION)
    assert summarised(driver) != usual
    driver.click(tab.ticks.usual)
    assert summarised(driver) == usual

    capsys.readouterr()
    assert main(["describe", str(tmp_path / "survey.nbproject"), "--target", "class", "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)["by_class"]["columns"]) == ["town", "Commute"]
    assert main(["describe", str(tmp_path / "survey.csv"), "--target", "class", "--summarise", "twon"]) != 0
    assert "“twon” cannot go in the summary" in capsys.readouterr().err
