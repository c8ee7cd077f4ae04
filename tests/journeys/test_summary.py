"""The model's answers as data: the summary by class, and Explore on the final classes."""

import openpyxl
import pandas as pd
import pytest

from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file
from tests.spending import SHOPS, bills, tagged_reviews


def summary_tab(driver):
    driver.go(Page.CLASSIFY)
    page = driver.pages.classify
    driver.show_tab(page.tabs, page.summary)
    return page.summary


def explored(driver):
    driver.go(Page.EXPLORE)
    page = driver.pages.explore
    driver.show_tab(page.tabs, page.columns)
    return page


def classify(driver, path):
    driver.go(Page.CLASSIFY)
    page = driver.pages.classify
    driver.show_tab(page.tabs, page.batch)
    driver.click(page.batch.open, path)


def column_of(view, heading):
    place = [field.heading for field in view.grid.fields].index(heading)
    return {line[0]: line[place] for line in shown_cells(view)}


def click_line(driver, view, line):
    view.table.clicked.emit(view.model.index(line, 0))
    driver.settle()


def sizes(table):
    return {name: f"{count:,}" for name, count in pd.Series(table["account"]).value_counts().items()}


def totals(table):
    sums = pd.to_numeric(pd.Series(table["amount"])).groupby(table["account"]).sum()
    return {name: f"{total:,.2f}" for name, total in sums.items()}


def without_class(table):
    return {name: cells for name, cells in table.items() if name != "account"}


@pytest.fixture
def partly_labelled(driver, tmp_path):
    """4,000 bills that are mostly for food. The 120 that have a class are mostly for post."""
    first, rest = bills(120, 0, (0.2, 0.2, 0.6)), bills(3880, 1)
    table = {name: first[name] + rest[name] for name in ("shop", "amount", "account")}
    driver.command("open", csv_file(tmp_path / "bills.csv", table | {"account": first["account"] + [""] * 3880}))
    driver.choose(driver.pages.data.target, "account")
    driver.command("train")
    return table


def test_a_new_month_has_its_totals_its_change_and_its_rows(driver, tmp_path):
    january, february = bills(400, 0), bills(300, 1, (0.25, 0.65, 0.1))
    driver.command("open", csv_file(tmp_path / "january.csv", january))
    driver.command("train")
    classify(driver, csv_file(tmp_path / "february.csv", without_class(february)))
    tab = summary_tab(driver)
    assert list(column_of(tab.table, "Rows answered").items()) == list(sizes(february).items())
    assert column_of(tab.table, "Total of amount") == totals(february)
    assert (column_of(tab.table, "Rows before"), column_of(tab.table, "Total before")) == (
        sizes(january),
        totals(january),
    )
    assert "The model answered all 300 rows. The largest class is “Travel”" in tab.findings.text()
    assert "Since “january.csv”" in tab.findings.text() and "has changed most" in tab.findings.text()

    click_line(driver, tab.table, 2)
    listed = shown_cells(tab.rows, 300)
    assert len(listed) == february["account"].count("Post") and {line[2] for line in listed} == set(SHOPS["Post"])
    tab.chart.point_chosen.emit(0)
    driver.settle()
    assert tab.rows.grid.title.startswith(f"Food · {sizes(february)['Food']} rows")

    driver.choose(tab.split_by, "card")
    click_line(driver, tab.table, 3)
    frame = pd.DataFrame(february)
    assert len(tab.rows.grid) == ((frame.card == "red") & (frame.account == "Travel")).sum()
    driver.choose(tab.split_by, None)
    driver.choose(tab.file, "january.csv")
    assert column_of(tab.table, "Rows") == sizes(january)
    driver.prefer("languages", "zh_CN")
    assert summary_tab(driver).file.value == "january.csv"


def test_a_few_labels_do_not_name_the_wrong_largest_class(driver, partly_labelled, tmp_path):
    tab = summary_tab(driver)
    assert column_of(tab.table, "Rows") == sizes(partly_labelled)
    assert "gave the class of 120 and the model answered 3,880. The largest class is “Food”" in tab.findings.text()

    page = explored(driver)
    assert column_of(page.columns.balance, "Rows") == sizes(partly_labelled)
    assert "3,880" in page.answers_text.text() and page.with_answers.isChecked()
    driver.click(page.with_answers)
    assert column_of(page.columns.balance, "Rows") == sizes({"account": partly_labelled["account"][:120]})
    driver.click(page.with_answers)
    driver.command("train")
    assert driver.state.classifier.statistics.rows == 120
    driver.command("report", frozenset(), tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "“Post” is the largest" not in report and "“Food” is the commonest" in report


def test_explore_follows_a_label_that_overrules_the_model(driver, partly_labelled):
    page = explored(driver)
    driver.studio.services.data.label({500: "Gifts"})
    driver.settle()
    partly_labelled["account"][500] = "Gifts"
    assert column_of(page.columns.balance, "Rows") == sizes(partly_labelled)
    assert column_of(summary_tab(driver).table, "Rows") == sizes(partly_labelled)


def test_tags_are_summarised_together(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "known.csv", tagged_reviews(300, 0)))
    driver.command("train")
    new = tagged_reviews(200, 1)
    classify(driver, csv_file(tmp_path / "new.csv", {"review": new["review"]}))
    tab = summary_tab(driver)
    truth = pd.Series(new["tags"]).str.split(", ").explode().replace("∅", "no tag").value_counts()
    assert column_of(tab.table, "Rows answered") == truth.astype(str).to_dict()
    click_line(driver, tab.table, 0)
    assert len(tab.rows.grid) == truth.max()


def test_rounds_count_the_checked_rows_and_corrections_reach_the_totals(driver, tmp_path):
    months = {"february": bills(200, 1), "march": bills(150, 2)}
    driver.command("open", csv_file(tmp_path / "january.csv", bills(400, 0)))
    for (name, month), corrected in zip(months.items(), (3, 1), strict=True):
        driver.command("train")
        classify(driver, csv_file(tmp_path / f"{name}.csv", without_class(month)))
        batch = driver.pages.classify.batch
        for row in range(corrected):
            month["account"][row] = "Gifts"
            driver.type_in_cell(batch.results, row, 1, "Gifts")
        for row in range(corrected, 4):
            driver.select(batch.results, row)
            driver.click(batch.answer.confirm)
        tab = summary_tab(driver)
        assert column_of(tab.table, "Total of amount").items() >= totals(month).items()
        assert f"had {4 - corrected} right of the 4 rows that a person checked" in tab.findings.text()
    assert shown_cells(tab.rounds) == [["february", "200", "4", "1", "25.0%"], ["march", "150", "4", "3", "75.0%"]]
    assert column_of(tab.table, "Total before") == totals(months["february"])

    driver.show_tab(driver.pages.classify.tabs, batch)
    driver.click(batch.export, tmp_path / "finished.xlsx")
    headings, *lines = openpyxl.load_workbook(tmp_path / "finished.xlsx")["Summary"].values
    for heading, month in (("Total of amount", "march"), ("Total before", "february")):
        place = headings.index(heading)
        assert {line[0]: f"{line[place]:,.2f}" for line in lines[:4]} == totals(months[month])
    driver.command("undo")
    assert shown_cells(summary_tab(driver).rounds)[1] == ["march", "150", "3", "2", "66.7%"]
