"""What holds for every page: nothing is clipped, and everything has a name and can be reached by keyboard."""

from collections import Counter

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QTabWidget,
    QToolButton,
    QWidget,
)

from nbgui.models.state import Page
from nbgui.views.widgets.banners import Banner

CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView)
MANY_CLASSES = "a measurement with a rather long name,a category with a long name too,label / " + " / ".join(
    f"{row % 26 + row % 5 / 2},a value with a long name {row % 7},the class with the long name {row % 26}"
    for row in range(260)
)


def sights(driver):
    for page in Page:
        driver.go(page)
        yield page
        for tabs in [tabs for tabs in driver.studio.window.findChildren(QTabWidget) if tabs.isVisible()]:
            for place in reversed([place for place in range(tabs.count()) if tabs.isTabVisible(place)]):
                driver.show_tab(tabs, tabs.widget(place))
                yield f"{page} {tabs.tabText(place)}"


def shown(window, kinds):
    return [widget for widget in window.findChildren(QWidget) if isinstance(widget, kinds) and widget.isVisible()]


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_page_fits_and_works_by_keyboard(driver, write, language):
    driver.prefer("languages", language)
    window = driver.studio.window
    window.resize(1280, 720)
    driver.command("open", write(MANY_CLASSES))
    driver.command("train")
    driver.command("add_data", write(MANY_CLASSES, "more.csv"))
    met = Counter()
    for sight in sights(driver):
        met.update({kind: len(shown(window, kind)) for kind in (QScrollArea, Banner)})
        assert shown(window, QPushButton) and shown(window, CONTROLS), sight
        least = window.layout().totalMinimumSize()
        assert window.size() == QSize(1280, 720) and least.width() <= 1280 and least.height() <= 720, sight
        for area in shown(window, QScrollArea):
            assert area.widget().width() <= area.viewport().width(), sight
        assert len(shown(window, Banner)) <= 1, sight
        for banner in shown(window, Banner):
            assert banner.height() == banner.heightForWidth(banner.width()), sight
            assert banner.text.visibleRegion().boundingRect() == banner.text.rect(), sight
        for button in shown(window, QPushButton):
            assert not button.text() or button.width() >= button.sizeHint().width() - 1, (sight, button.text())
        for control in shown(window, CONTROLS):
            if not isinstance(control, QHeaderView | QToolButton) and not control.objectName().startswith("qt_"):
                assert control.accessibleName() or control.text(), (sight, control)
                assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, (sight, control.accessibleName())
    assert met[QScrollArea] and met[Banner]


def test_one_banner_is_in_front_of_the_others_and_nothing_moves(driver, write, tmp_path):
    def places():
        return [widget.mapTo(window, widget.rect().center()) for widget in (page.rows, page.exclude, window.train)]

    window, page = driver.studio.window, driver.pages.data
    driver.command("open", write("colour,class / red,A / blue,B / red,A / blue,B / red,B", "plain.csv"))
    before = places()
    rows = [f"{row},{999 if row % 9 == 0 else row % 7},same,{'AB'[row % 2]}" for row in range(90)]
    driver.command("open", write("id,age,constant,class / " + " / ".join(rows)))
    notices = page.notices.banners
    assert len(notices) > 1 and shown(window, Banner) == notices[:1] and places() == before

    driver.command("open", tmp_path / "missing.csv")
    assert shown(window, Banner) == [window.problem] and window.banners.more.text() == f"{len(notices)} more"
    driver.click(window.banners.more)
    assert set(shown(window, Banner)) == {window.problem, *notices} and places() == before
    driver.click(window.problem.buttons[-1])
    driver.go(Page.EXPLORE)
    assert not shown(window, Banner) and window.notices.isVisible()
    driver.click(window.notices)
    assert shown(window, Banner) == notices[:1]


def test_a_case_can_be_classified_by_keyboard_alone(driver, qtbot):
    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        qtbot.keyClick(window.focusWidget(), key, modifier)
        driver.settle()

    def tab_to(widget, most):
        for _press in range(most):
            if not widget.hasFocus():
                press(Qt.Key.Key_Tab)
        assert widget.hasFocus()

    window = driver.studio.window
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    tab_to(next(tile for tile in driver.studio.welcome.tiles if tile.sample.file == "posts_en.csv"), 12)
    press(Qt.Key.Key_Return)
    press(Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    press(Qt.Key.Key_6, Qt.KeyboardModifier.ControlModifier)
    tab_to(box := driver.pages.classify.case.form.editors["text"], 6)
    qtbot.keyClicks(box, "stupid garbage")
    driver.settle()
    assert driver.pages.classify.case.verdict.answer.text() == "abusive · 90.6%"
