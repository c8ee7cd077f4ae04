"""Random labelling, class edits and tags never crash the window, and lose no label. NBGUI_ACTIONS sets the length."""

import os
import random

from nbgui.core.data.tag_lists import split_tags
from nbgui.models.state import Page
from tests.building import csv_file
from tests.core.labelling.texts import TAG_WORDS, tagged_texts
from tests.journeys.test_label_page import labels_of

ACTIONS, SEED = int(os.environ.get("NBGUI_ACTIONS", "50")), int(os.environ.get("NBGUI_SEED", "0"))
NAMES = ("taste", "Taste", "speed", "口味", "1", "2.50", "a, b", "=1+1", "<b>&", "NA", "-", "yes")
KEYWORDS = (*(word for words in TAG_WORDS.values() for word in words), "order", "nowhere", "(", '"was late"', "")


def test_random_labelling(driver, tmp_path):
    choose = random.Random(SEED)
    texts = tagged_texts(110)[0]
    driver.command("open", csv_file(tmp_path / "data.csv", {"text": texts}))
    driver.click(driver.pages.data.label_offer.banner.buttons[0])
    work, services = driver.pages.label.work, driver.studio.services

    def click(button, *answers):
        if button.isVisible() and button.isEnabled():
            driver.click(button, *answers)

    def enter(field, text):
        if field.isVisible():
            driver.enter(field, text)

    def answer():
        card, before = work.card.card, labels_of(driver) if work.isVisible() else {}
        if card is not None and work.card.buttons and work.isVisible():
            name = choose.choice(list(work.card.buttons))
            click(work.card.buttons[name])
            if work.tags.isChecked():
                click(work.card.accept)
            after = labels_of(driver)
            assert card.position in after and before.keys() <= after.keys()
            assert work.tags.isChecked() or after[card.position] == name

    def add_class():
        work.classes.new.setText(choose.choice(NAMES))
        work.classes.new.returnPressed.emit()

    def select_class():
        if len(work.classes.list.grid) and work.isVisible():
            driver.select(work.classes.list, choose.randrange(len(work.classes.list.grid)))

    def merge():
        if work.classes.merge.values and work.classes.merge.isVisible():
            driver.choose(work.classes.merge, choose.choice(work.classes.merge.values))

    def fill():
        click(work.fill)
        click(driver.pages.classify.batch.export, tmp_path / choose.choice(["out.csv", "out.xlsx"]))
        driver.go(Page.LABEL)

    def train_and_look():
        driver.command("train")
        for other in (Page.EXPLORE, Page.MODEL, Page.EVALUATE, Page.CLASSIFY):
            driver.go(other)
            if driver.pages.tag_picker.isVisible():
                driver.choose(driver.pages.tag_picker.tag, choose.choice(driver.pages.tag_picker.tag.values))
        click(driver.pages.tag_picker.all)
        driver.pages.tags.window.reject()
        driver.command("report", tmp_path / "report.html")
        driver.go(Page.LABEL)

    actions = {
        answer: 30,
        add_class: 5,
        select_class: 5,
        merge: 1,
        fill: 2,
        train_and_look: 2,
        lambda: click(work.card.accept): 5,
        lambda: click(work.card.skip): 3,
        lambda: click(work.card.undo if len(driver.state.undo) > 1 else work.unskip): 4,
        lambda: services.data.redo(): 1,
        lambda: click(work.tags): 1,
        lambda: click(work.only_random): 1,
        lambda: click(work.classes.delete): 1,
        lambda: enter(work.classes.name, choose.choice(NAMES)): 2,
        lambda: enter(work.classes.keywords, choose.choice(KEYWORDS)): 4,
        lambda: services.data.exclude([choose.randrange(len(texts))]): 1,
        lambda: services.data.edit_cells({"text": {choose.randrange(len(texts)): choose.choice(KEYWORDS)}}): 1,
    }
    for action in choose.choices(list(actions), list(actions.values()), k=ACTIONS):
        action()
        driver.settle()
        excluded = driver.state.dataset.choices.excluded_rows
        cells = [cell for row, cell in labels_of(driver).items() if row not in excluded]
        given = {name for cell in cells for name in (split_tags(cell) if work.tags.isChecked() else [cell])}
        assert {name.casefold() for name in given} <= {name.casefold() for name in work.card.buttons}
    assert not driver.errors
