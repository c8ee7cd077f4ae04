"""The Model page gives its room to the tables."""

import pytest
from PySide6.QtCore import Qt

from nbgui.presentation.model.score_tables import TableAspect
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file

CLASSES = ("Failed", "Late", "Missing", "Very fast")
PROTOCOLS = {
    "protocol": [f"protocol {row % 14}" for row in range(560)],
    "class": [CLASSES[(row % 14 + (row % 5 == 0)) % 4] for row in range(560)],
}


def texts_of(classes):
    """Each class has a word of its own, in texts that are otherwise alike."""
    words = [f"{letter}{letter}word" for letter in "abcdefgh"[:classes]]
    rows = [(row % classes, row) for row in range(40 * classes)]
    texts = [f"we saw the {words[own]} again today near house {row}" for own, row in rows]
    return words, {"text": texts, "class": [f"c{own}" for own, _row in rows]}


def headings(view):
    return [field.heading for field in view.grid.fields]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_four_likelihoods_and_ten_rows_need_no_scrolling(driver, tmp_path, language):
    driver.prefer("languages", language)
    driver.studio.window.resize(1280, 720)
    driver.command("open", csv_file(tmp_path / "data.csv", PROTOCOLS))
    driver.command("train")
    page = driver.pages.model
    table = page.likelihoods.table
    assert headings(page.likelihoods)[1:] == [f"P(x | {name})" for name in CLASSES]
    assert len(page.likelihoods.grid) == 14 and driver.studio.window.size().toTuple() == (1280, 720)
    in_sight = table.viewport().visibleRegion().boundingRect()
    assert in_sight.contains(table.visualRect(table.model().index(9, 4)))
    for front in (page.settings.variant, page.settings.smoothing, page.priors):
        assert front.isVisible()
    assert not page.settings.prior.isVisible() and not page.chart.isVisible()


def test_counts_points_and_the_chart_are_one_click_away(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "data.csv", PROTOCOLS))
    driver.command("train")
    page = driver.pages.model
    switch = page.table.aspect.buttons
    assert "Offset" in page.priors.model.index(0, 2).data(Qt.ItemDataRole.ToolTipRole)
    driver.click(switch[TableAspect.COUNTS])
    assert shown_cells(page.likelihoods)[0] == ["protocol 0", "32", "8", "0", "0"]
    driver.click(switch[TableAspect.POINTS])
    driver.click(page.table.with_chart)
    driver.enter(page.settings.smoothing, "2")
    assert headings(page.likelihoods)[1:] == [f"Points: {name}" for name in CLASSES] and page.chart.isVisible()


@pytest.mark.parametrize("classes", [2, 8])
def test_a_text_opens_on_each_class_typical_words(driver, tmp_path, classes):
    words, table = texts_of(classes)
    driver.command("open", csv_file(tmp_path / "data.csv", table))
    driver.command("train")
    page = driver.pages.model
    cells = shown_cells(page.likelihoods)
    firsts = cells[0] if classes == 2 else [row[1] for row in cells]
    assert all(word in first for word, first in zip(words, firsts, strict=True))

    driver.select(page.likelihoods, 0 if classes == 2 else 1, 1)
    assert page.table.examples.isVisible() and {row[1] for row in shown_cells(page.table.examples)} == {"c1"}

    driver.enter(page.likelihoods.search, "today")
    assert "P(w | " in headings(page.likelihoods)[-1] and "today" in shown_cells(page.likelihoods)[0][0]


def test_of_many_classes_only_those_with_typical_words_are_listed(driver, tmp_path):
    names = ["apple", "bread", "cocoa", "dates", "elder", "flour", "grape"]
    texts = [f"we bought {name} on day {row}" for row in range(20) for name in names]
    table = {"text": [*texts, "we bought on day 3"], "class": [*names * 20, "a rare one"]}
    driver.command("open", csv_file(tmp_path / "shop.csv", table))
    driver.command("train")
    view = driver.pages.model.likelihoods
    assert [row[0] for row in shown_cells(view)] == names and view.grid.fields[0].swatch(0) == 1


def test_many_classes_come_commonest_first_and_take_the_spare_room(driver, tmp_path):
    sizes = {f"account {number:02}": 10 + number for number in range(20)}
    names = [name for name, size in sizes.items() for _ in range(size)]
    driver.command(
        "open", csv_file(tmp_path / "data.csv", {"shop": [name[-1] + "x" for name in names], "class": names})
    )
    driver.command("train")
    page = driver.pages.model
    assert [row[0] for row in shown_cells(page.priors)] == list(sizes)[::-1]
    for view, row in ((page.priors, 6), (page.table_list, 0)):
        in_sight = view.table.viewport().visibleRegion().boundingRect()
        assert in_sight.contains(view.table.visualRect(view.model.index(row, 0)))
