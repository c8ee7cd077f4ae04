import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.models.state import Page
from nbgui.presentation.formats import percent
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file, rows_in
from tests.core.labelling.texts import TOPICS, topic_texts, word

TEXTS, LABELS = topic_texts(400, vocabulary=25)
CLASSES = TOPICS[:3]
ENTER, SPACE, BACKSPACE = Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Backspace


@pytest.fixture
def source(tmp_path):
    return csv_file(tmp_path / "comments.csv", {"comment": TEXTS})


@pytest.fixture
def work(driver, source):
    """The Label page, with three classes and no label."""
    driver.command("open", source)
    driver.click(driver.pages.data.label_offer.banner.buttons[0])
    work = driver.pages.label.work
    for name in CLASSES:
        work.classes.new.insert(name)
        press(driver, ENTER)
    press(driver, ENTER)
    return work


def press(driver, key, *, wait=True):
    QTest.keyClick(driver.studio.window.focusWidget(), key)
    if wait:
        driver.settle()


def label_rows(driver, count):
    """By keyboard, quicker than the model learns."""
    card = driver.pages.label.work.card
    for _ in range(count):
        driver.wait_until(lambda: card.card is not None)
        press(driver, str(CLASSES.index(LABELS[card.card.position]) + 1), wait=False)
    driver.settle()


def labels_of(driver):
    dataset = driver.state.dataset
    return {row: label for row, label in enumerate(dataset.table[dataset.schema.target].cleaned.to_pylist()) if label}


def test_from_no_class_to_an_export_that_tells_labels_from_answers(driver, work, tmp_path):
    assert not work.fill.isEnabled() and shown_cells(work.topics)
    label_rows(driver, 32)
    given = labels_of(driver)
    assert len(given) == 32 and all(LABELS[row] == label for row, label in given.items())
    assert work.status.text() in {f"32 of 400 labelled · about {share}% right on 8 checked rows" for share in (88, 100)}
    claimed = work.status.text().split()[6]
    assert work.chart.figure is not None

    driver.click(work.fill)
    tab = driver.pages.classify.batch
    assert [row[3] == "person" for row in shown_cells(tab.results, 400)] == [row in given for row in range(400)]
    driver.click(tab.export, tmp_path / "out.csv")
    rows = rows_in(tmp_path / "out.csv")
    assert [row["Class"] for row in rows] == [given.get(row, "") for row in range(400)]
    assert [row["answered by"] for row in rows] == ["person" if row in given else "model" for row in range(400)]
    assert sum(row["answer"] == label for row, label in zip(rows, LABELS, strict=True)) > 360

    assert driver.state.model_is_current and driver.state.classifier.statistics.rows == 32
    record = driver.state.classifier.record
    assert (record.rows, percent(record.accuracy, 0)) == (8, claimed)


def test_a_checked_row_shows_no_suggestion_and_the_others_do(driver, work):
    label_rows(driver, 12)
    seen = []
    for _ in range(8):
        card = work.card.card
        seen.append((card.is_check, card.suggested is not None, any(stretch.favours for stretch in card.stretches)))
        label_rows(driver, 1)
    assert sorted(seen) == [(False, True, True)] * 6 + [(True, False, False)] * 2


def test_accept_skip_undo_and_change(driver, work):
    label_rows(driver, 12)
    first = work.card.card
    press(driver, ENTER)
    assert labels_of(driver)[first.position] == first.suggested[0]
    second = work.card.card.position
    press(driver, SPACE)
    assert work.card.card.position != second and second not in labels_of(driver) and work.unskip.isVisible()
    press(driver, BACKSPACE)
    assert work.card.card.position == second
    driver.command("undo")
    assert work.card.card.position == first.position and len(labels_of(driver)) == 12

    latest = int(shown_cells(work.recent)[0][0]) - 1
    work.recent.table.clicked.emit(work.recent.model.index(0, 0))
    other = (CLASSES.index(LABELS[latest]) + 1) % 3
    press(driver, str(other + 1))
    assert labels_of(driver)[latest] == CLASSES[other] and len(labels_of(driver)) == 12


@pytest.mark.parametrize(("names", "labels", "typed"), [("ab", ["b", "a"], ""), ("a", [], "21"), ("54", [], "21")])
def test_numbers_label_rows_straight_after_naming_unless_they_may_be_a_name(driver, source, names, labels, typed):
    driver.command("open", source)
    driver.click(driver.pages.data.label_offer.banner.buttons[0])
    for name in names:
        press(driver, name)
        press(driver, ENTER)
    given = []
    for key in "21":
        row = driver.pages.label.work.card.card.position
        press(driver, key)
        given += filter(None, [labels_of(driver).get(row)])
    assert (given, driver.pages.label.work.classes.new.text()) == (labels, typed)


def test_typing_a_name_labels_nothing(driver, work):
    work.classes.new.setFocus()
    for key in ("1", "2", SPACE, "a", ENTER):
        press(driver, key)
    assert not labels_of(driver) and list(work.card.buttons) == [*CLASSES, "12 a"]


def test_classes_are_renamed_merged_and_deleted_with_their_rows(driver, work):
    label_rows(driver, 12)
    before, classes = labels_of(driver), work.classes
    driver.select(classes.list, 0)
    driver.enter(classes.keywords, word("food", 1))
    driver.enter(classes.name, "<b>taste")
    assert labels_of(driver) == {row: label.replace("food", "<b>taste") for row, label in before.items()}
    assert list(work.card.buttons) == ["<b>taste", "speed", "price"]
    driver.choose(classes.merge, "price")
    assert labels_of(driver) == {row: label.replace("food", "price") for row, label in before.items()}
    assert classes.keywords.text() == word("food", 1)
    driver.click(classes.delete)
    assert labels_of(driver) == {row: label for row, label in before.items() if label == "speed"}
    for _ in range(3):
        driver.command("undo")
    assert labels_of(driver) == before and list(work.card.buttons) == list(CLASSES)


def test_a_name_that_would_be_read_as_a_blank_is_refused(driver, work):
    work.classes.new.setFocus()
    work.classes.new.insert("?")
    press(driver, ENTER)
    assert "cannot name a class" in driver.problem and list(work.card.buttons) == list(CLASSES)


def test_keywords_alone_give_suggestions_and_a_model(driver, work):
    for place, name in enumerate(CLASSES):
        driver.select(work.classes.list, place)
        driver.enter(work.classes.keywords, f"{word(name, 1)}, {word(name, 2)}")
    assert work.card.card.suggested == (LABELS[work.card.card.position],) and work.fill.isEnabled()
    accepted, rejected = list(work.classes.words)[:2]
    driver.click(work.classes.words[accepted][0])
    driver.click(work.classes.words[rejected][1])
    assert work.classes.keywords.text().split()[-1] == accepted and not {accepted, rejected} & set(work.classes.words)
    driver.command("train")
    assert driver.state.classifier.classes == tuple(sorted(CLASSES))


def test_a_group_becomes_a_class(driver, work):
    driver.select(work.topics, 0)
    words = shown_cells(work.topics)[0][1].split()
    driver.click(work.make_class)
    assert list(work.card.buttons)[-1] == words[0] and work.classes.keywords.text().split() == words[:3]


def test_labels_keys_and_checks_are_there_after_a_restart(driver, work, start_window, source):
    label_rows(driver, 24)
    given, status = labels_of(driver), work.status.text()
    driver.close()
    again = start_window()
    again.command("open", source)
    again.go(Page.LABEL)
    work = again.pages.label.work
    assert (labels_of(again), work.status.text(), tuple(work.card.buttons)) == (given, status, CLASSES)
    assert work.card.card.position not in given


def test_the_sample_opens_on_the_page(driver):
    driver.open_sample("feedback_zh.csv")
    assert driver.state.page is Page.LABEL and driver.pages.label.work.card.card is not None


def test_a_table_is_labelled_too(driver):
    driver.open_sample("penguins.csv")
    species = driver.state.dataset.table["species"].cleaned.to_pylist()
    driver.go(Page.LABEL)
    work = driver.pages.label.work
    assert not work.card.isVisible() and not work.fill.isEnabled()
    driver.click(work.new_column)
    for name in ("Gentoo", "other"):
        work.classes.new.insert(name)
        press(driver, ENTER)
    press(driver, ENTER)
    for _ in range(10):
        press(driver, "1" if species[work.card.card.position] == "Gentoo" else "2")
    card = work.card.card
    assert card.suggested == ("Gentoo" if species[card.position] == "Gentoo" else "other",)
    assert "bill_length_mm" in work.card.text.toPlainText() and not work.classes.keywords.isVisible()


def test_the_doubtful_answers_of_a_new_file_are_checked_with_the_same_keys(driver, work, tmp_path):
    label_rows(driver, 16)
    driver.command("train")
    new_texts = [*topic_texts(30, seed=5, vocabulary=25)[0], "nothing known here", "nor here either"]
    driver.go(Page.CLASSIFY)
    tab = driver.pages.classify.batch
    driver.show_tab(driver.pages.classify.tabs, tab)
    driver.click(tab.open, csv_file(tmp_path / "week.csv", {"comment": new_texts}))
    driver.click(tab.check)
    first = tab.checking.card.card.position
    press(driver, "2")
    table = driver.state.dataset.table
    assert table["comment"].texts[400:].to_pylist() == new_texts
    assert table["Class"].cleaned[400:].to_pylist() == ["speed" * (row == first) for row in range(32)]


def test_a_class_with_only_a_keyword_can_be_trained_tested_and_reported(driver, work, tmp_path):
    label_rows(driver, 24)
    work.classes.new.setText("rare")
    work.classes.new.returnPressed.emit()
    driver.settle()
    driver.enter(work.classes.keywords, TEXTS[0].split()[0])
    driver.command("train")
    assert "rare" in driver.state.classifier.classes and driver.state.evaluation_is_current
    for page in (Page.EVALUATE, Page.EXPLORE, Page.CLASSIFY):
        driver.go(page)
    driver.command("report", tmp_path / "report.html")
    assert not driver.problem and "rare" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"about {percent(driver.state.evaluation.metrics.accuracy, 0)} right" in work.status.text()


def test_explore_counts_every_row_before_any_training(driver, work):
    label_rows(driver, 30)
    driver.go(Page.EXPLORE)
    page = driver.pages.explore
    driver.show_tab(page.tabs, page.columns)
    assert driver.state.model is None and "answered the 370 rows" in page.answers_text.text()
    assert sum(int(line[1]) for line in shown_cells(page.columns.balance)) == 400
    assert len(labels_of(driver)) == 30
