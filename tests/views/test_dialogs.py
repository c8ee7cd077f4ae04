"""Qt's own dialogs, which the journeys answer from a script."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget

from nbgui.views.dialogs import CSV, EXCEL, Dialogs


@pytest.fixture
def dialogs(application, qtbot, tmp_path):
    qtbot.addWidget(parent := QWidget())
    yield Dialogs(parent, tmp_path)


def answer(*actions):
    def act():
        if actions[1:]:
            answer(*actions[1:])
        actions[0](QApplication.activeModalWidget())

    QTimer.singleShot(30, act)


def type_name(name, kind=0):
    def act(dialog: QFileDialog):
        dialog.selectNameFilter(dialog.nameFilters()[kind])
        dialog.findChild(QLineEdit, "fileNameEdit").setText(name)
        dialog.accept()

    return act


@pytest.mark.parametrize(
    ("typed", "kind", "saved"), [("a", 0, "a.csv"), ("a v1.2", 1, "a v1.2.xlsx"), ("a.XLSX", 0, "a.XLSX")]
)
def test_a_saved_file_always_has_its_ending(dialogs, tmp_path, typed, kind, saved):
    answer(type_name(typed, kind))
    assert dialogs.file_to_save("Save", "name", [CSV, EXCEL]) == tmp_path / saved


def test_an_added_ending_does_not_overwrite_unasked(dialogs, tmp_path):
    (tmp_path / "a.csv").touch()
    answer(type_name("a"), lambda box: box.button(QMessageBox.StandardButton.No).click())
    assert dialogs.file_to_save("Save", "name", [CSV]) is None


@pytest.mark.parametrize(("button", "saves"), [("Save", True), ("Discard", False), ("Cancel", None)])
def test_the_question_about_an_unsaved_model(dialogs, button, saves):
    answer(lambda box: box.button(QMessageBox.StandardButton[button]).click())
    assert dialogs.save_first() is saves
