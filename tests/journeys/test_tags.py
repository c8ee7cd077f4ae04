import pytest
from msgspec.structs import replace

from nbgui.core.data.tag_lists import NO_TAG, split_tags
from nbgui.core.storage.model_file import load_model
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file
from tests.core.labelling.texts import TAG_WORDS, tagged_texts
from tests.journeys.test_label_page import ENTER, labels_of, press, rows_in

TEXTS, LISTS = tagged_texts(200)


@pytest.fixture
def source(tmp_path):
    return csv_file(tmp_path / "orders.csv", {"text": TEXTS, "label": LISTS})


@pytest.fixture
def picker(driver, source):
    driver.command("open", source)
    driver.command("train")
    return driver.pages.tag_picker


def test_the_picker_shows_each_tag_on_every_page_without_training_again(driver, picker):
    model_id = driver.state.model.id
    assert set(picker.tag.values) == set(TAG_WORDS)
    for tag in TAG_WORDS:
        driver.choose(picker.tag, tag)
        state = driver.state
        assert state.model_is_current and state.model.id == model_id and not driver.problem
        assert state.classifier.classes == state.evaluation.results.classes == (f"{tag}: no", f"{tag}: yes")
        assert state.classifier.statistics.class_weights[1] == sum(tag in cell for cell in LISTS)
    for page in (Page.EXPLORE, Page.EVALUATE, Page.CLASSIFY, Page.LABEL, Page.DATA):
        driver.go(page)
        assert picker.isVisible() == (page not in (Page.LABEL, Page.DATA)) and not driver.problem


def test_the_summary_has_every_tag_and_picks_one(driver, picker):
    driver.click(picker.all)
    table = driver.pages.tags.window.table
    cells = shown_cells(table)
    assert {row[0]: (int(row[1]), row[4]) for row in cells} == {
        tag: (sum(tag in cell for cell in LISTS), "100%") for tag in TAG_WORDS
    }
    table.table.clicked.emit(table.model.index(2, 0))
    driver.settle()
    assert driver.state.classifier.settings.tag == picker.tag.value == cells[2][0]


def test_one_file_saves_every_tag_with_the_same_smoothing(driver, picker, tmp_path):
    driver.studio.workspace.change_settings(replace(driver.state.settings, smoothing=3.0))
    driver.settle()
    driver.command("export_model", tmp_path / "tags.nbmodel")
    saved = load_model(tmp_path / "tags.nbmodel")
    assert [(one.settings.smoothing, one.is_stale) for one in saved.classifiers] == [(3.0, False)] * 3

    driver.command("open", tmp_path / "tags.nbmodel")
    driver.choose(picker.tag, saved.classes[1])
    assert driver.state.classifier.settings.tag == saved.classes[1] and not driver.state.has_unsaved_model


def test_the_tags_and_the_picked_one_are_there_after_a_restart(driver, picker, start_window, source):
    driver.choose(picker.tag, picker.tag.values[2])
    picked = picker.tag.value
    driver.close()
    again = start_window()
    again.command("open", source)
    assert again.state.model_is_current and again.state.classifier.settings.tag == picked
    assert set(again.state.model.whole.tags) == set(TAG_WORDS)


def test_many_rows_shows_and_exports_all_the_tags(driver, picker, tmp_path):
    driver.go(Page.CLASSIFY)
    tab = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, tab)
    driver.click(tab.open, csv_file(tmp_path / "new.csv", {"text": ["it was salty and late", "it was cheap"]}))
    assert [set(split_tags(row[1])) for row in shown_cells(tab.results)] == [{"taste", "speed"}, {"price"}]
    driver.click(tab.probabilities)
    driver.click(tab.export, tmp_path / "out.csv")
    first = rows_in(tmp_path / "out.csv")[0]
    assert set(split_tags(first["predicted"])) == {"taste", "speed"}
    assert float(first["P(taste)"]) > 0.5 > float(first["P(price)"])


def test_correcting_one_tag_keeps_the_others_of_the_row(driver, picker):
    row = LISTS.index("taste, speed")
    driver.choose(picker.tag, "taste")
    driver.studio.services.data.correct({row: "taste: no"})
    driver.settle()
    assert labels_of(driver)[row] == "speed"


def test_the_label_page_gives_several_tags_or_none(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "plain.csv", {"text": TEXTS}))
    driver.go(Page.LABEL)
    driver.click(driver.pages.label.start)
    work = driver.pages.label.work
    for name in TAG_WORDS:
        work.classes.new.insert(name)
        press(driver, ENTER)
    press(driver, ENTER)
    driver.click(work.tags)
    given = {}
    for keys, cell in (("", NO_TAG), ("31", "taste, price"), ("2", "speed")):
        given[work.card.card.position] = cell
        suggested = [str(list(TAG_WORDS).index(tag) + 1) for tag in work.card.card.suggested or ()]
        for key in (*suggested, *keys, ENTER):
            press(driver, key)
    assert labels_of(driver) == given
    assert [row[1] for row in shown_cells(work.classes.list)] == ["1", "1", "1"]
