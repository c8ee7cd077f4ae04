"""The few dialogs: choosing files, typing a list, and whatever would lose work."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QMessageBox, QPlainTextEdit, QWidget

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.edits import AddedColumn, Operation
from nbgui.presentation import names
from nbgui.presentation.language import N_, _
from nbgui.views.theme import MARGIN
from nbgui.views.widgets.basics import Button, Part, Text, column, panel
from nbgui.views.widgets.fields import Choice, Form, check_box
from nbgui.views.widgets.reading_form import ReadingForm

if TYPE_CHECKING:
    from nbgui.views.edit_forms import NamedValue

FileType = tuple[str, str]
"""A name, and its endings with spaces between them."""

_DATA_ENDINGS = (
    "csv tsv txt data dat tab xlsx xlsm xls ods sav zsav por dta sas7bdat xpt parquet json jsonl ndjson arff "
    "html htm zip gz"
)
ANY_INPUT = (N_("Tables, projects and models"), f"{_DATA_ENDINGS} nbproject nbmodel")
PROJECT = (N_("Projects"), "nbproject")
TABLES = (N_("Data files"), _DATA_ENDINGS)
MODEL = (N_("Models"), "nbmodel")
CSV = (N_("CSV table"), "csv")
EXCEL = (N_("Excel workbook"), "xlsx")
PNG = (N_("PNG picture"), "png")
SVG = (N_("SVG drawing"), "svg")
HTML = (N_("Web page"), "html")
WORD = (N_("Word document"), "docx")
PDF = (N_("PDF document"), "pdf")

_Choice = QMessageBox.StandardButton


class Dialogs:
    """Each method returns None if the user backs out."""

    def __init__(self, parent: QWidget, folder: Path) -> None:
        self.parent, self.folder = parent, folder

    def file_to_open(self, title: str, kind: FileType) -> Path | None:
        return self._chosen_path(self._open_dialog(title, kind, QFileDialog.FileMode.ExistingFile))

    def files_to_open(self, title: str, kind: FileType) -> list[Path] | None:
        dialog = self._open_dialog(title, kind, QFileDialog.FileMode.ExistingFiles)
        return list(map(Path, dialog.selectedFiles())) if self._chosen_path(dialog) else None

    def _open_dialog(self, title: str, kind: FileType, mode: QFileDialog.FileMode) -> QFileDialog:
        dialog = self._file_dialog(title)
        dialog.setFileMode(mode)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)  # two dozen endings would hide the name
        dialog.setNameFilters([_filter(kind), _("All files") + " (*)"])
        return dialog

    def folder_to_open(self, title: str) -> Path | None:
        dialog = self._file_dialog(title)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        return self._chosen_path(dialog)

    def file_to_save(self, title: str, stem: str, kinds: Sequence[FileType]) -> Path | None:
        """Ask where to save. A name without one of the endings gets the chosen type's."""
        endings = {_filter(kind): f".{kind[1]}" for kind in kinds}
        dialog = self._file_dialog(title)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(endings))
        dialog.selectFile(re.sub(r'[\\/:*?"<>|\s]+', " ", stem)[:80].strip() + f".{kinds[0][1]}")
        path = self._chosen_path(dialog)
        if path is None or path.suffix.lower() in endings.values():
            return path
        path = path.with_name(path.name + endings.get(dialog.selectedNameFilter(), f".{kinds[0][1]}"))
        question = _("Replace “{file}”?").format(file=path.name)
        return path if not path.exists() or self.confirm(question, _("A file of that name exists already.")) else None

    def save_first(self) -> bool | None:
        """Ask whether to export the model before it is closed."""
        return self._ask_to_save(_("Export the model first?"), _("No model file holds it as it is now."))

    def save_project_first(self) -> bool | None:
        consequence = _("Your latest changes could not be stored on this computer, and will be lost otherwise.")
        return self._ask_to_save(_("Save the work as a project first?"), consequence)

    def _ask_to_save(self, question: str, consequence: str) -> bool | None:
        box = self._message(question, consequence)
        box.setStandardButtons(_Choice.Save | _Choice.Discard | _Choice.Cancel)
        box.button(_Choice.Discard).setText(_("&Don't save"))
        box.setDefaultButton(_Choice.Save)
        return {_Choice.Save: True, _Choice.Discard: False}.get(_Choice(_run(box)))

    def confirm(self, question: str, consequence: str) -> bool:
        box = self._message(question, consequence)
        box.setStandardButtons(_Choice.Yes | _Choice.No)
        box.setDefaultButton(_Choice.No)
        return _run(box) == _Choice.Yes

    def typed_lines(self, title: str, advice: str, text: str = "") -> str | None:
        editor = QPlainTextEdit(text)
        editor.setAccessibleName(title)
        editor.setTabChangesFocus(True)
        dialog = self._form(title, Text(advice, "muted", wrap=True), (editor, 1))
        dialog.resize(520, 440)
        return editor.toPlainText() if _run(dialog) else None

    def typed_line(self, title: str, advice: str, text: str = "") -> str | None:
        editor = QLineEdit(text)
        editor.setAccessibleName(title)
        editor.selectAll()
        dialog = self._form(title, Text(advice, "muted", wrap=True), editor)
        dialog.setMinimumWidth(400)
        return editor.text() if _run(dialog) else None

    def ticked(
        self, title: str, advice: str, options: Mapping[str, str], chosen: frozenset[str]
    ) -> frozenset[str] | None:
        """Ask which of the `options`, which are labels by key, are wanted."""
        boxes = {key: check_box(label) for key, label in options.items()}
        for key, box in boxes.items():
            box.setChecked(key in chosen)
        if not _run(self._form(title, Text(advice, "muted", wrap=True), *boxes.values())):
            return None
        return frozenset(key for key, box in boxes.items() if box.isChecked())

    def value_names(self, column_name: str, values: "Sequence[NamedValue]") -> dict[str, str] | None:
        """Ask for the name of each of a category's values, and for their order."""
        from nbgui.views.edit_forms import ValuesForm

        form = ValuesForm(values)
        dialog = self._form(_("Values of “{column}”").format(column=column_name), (form, 1))
        dialog.resize(520, 440)
        return form.names() if _run(dialog) else None

    def derived_column(self, operands: Mapping[Operation, Sequence[str]]) -> AddedColumn | None:
        """Ask how to calculate a new column, given the columns that each operation can take."""
        from nbgui.views.edit_forms import DerivationForm

        form = DerivationForm(operands)
        dialog = self._form(_("Add a calculated column"), form)
        dialog.setMinimumWidth(420)
        return form.column() if _run(dialog) else None

    def column_pair(self, names: Sequence[str]) -> tuple[str, str] | None:
        """Ask for a column's name in some of the stacked files, and its name in the others."""
        theirs, ours = Choice(_("The column")), Choice(_("is the same as"))
        for choice, name in ((theirs, names[-1]), (ours, names[0])):
            choice.offer_names(names)
            choice.show_value(name)
        form = panel(Form(*((choice.accessibleName(), choice) for choice in (theirs, ours))))
        dialog = self._form(_("Pair columns"), Text(_("Only some of the files have these columns."), "muted"), form)
        return (theirs.value, ours.value) if _run(dialog) else None

    def reading(self, options: ReadOptions, found: ReadOptions, sheets: Sequence[str]) -> ReadOptions | None:
        form = ReadingForm()
        form.show_options(options, found, sheets)
        return form.options if _run(self._form(_("How to read the file"), form)) else None

    def unexpected_error(self, details: str) -> None:
        advice = _(
            "Your work is still open. If this happens again, copy the details for whoever looks after the program."
        )
        text = QPlainTextEdit(details, readOnly=True)
        text.setAccessibleName(_("Details"))
        copy = Button(_("Copy the details"), "copy")
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        heading = Text(_("Something went wrong"), "title")
        dialog = self._form(_(names.APPLICATION), heading, Text(advice, wrap=True), (text, 1), copy, cancel=False)
        dialog.resize(600, 400)
        _run(dialog)

    def about(self, text: str) -> None:
        _run(self._message(_(names.APPLICATION), text))

    def _file_dialog(self, title: str) -> QFileDialog:
        dialog = QFileDialog(self.parent, title, str(self.folder))
        # Qt's own Chinese lacks these two.
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
        return dialog

    def _chosen_path(self, dialog: QFileDialog) -> Path | None:
        if not _run(dialog):
            return None
        path = Path(dialog.selectedFiles()[0])
        self.folder = path.parent
        return path

    def _message(self, text: str, detail: str) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, _(names.APPLICATION), text, parent=self.parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(detail)
        box.setIconPixmap(self.parent.windowIcon().pixmap(48, 48))
        return box

    def _form(self, title: str, *parts: Part, cancel: bool = True) -> QDialog:
        dialog, choice = QDialog(self.parent), QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(choice.Ok | choice.Cancel if cancel else choice.Close)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        dialog.setWindowTitle(title)
        dialog.setLayout(column(*parts, buttons, margin=MARGIN))
        return dialog


def _run(dialog: QDialog) -> int:
    result = dialog.exec()
    dialog.deleteLater()
    return result


def _filter(kind: FileType) -> str:
    return f"{_(kind[0])} ({' '.join(f'*.{ending}' for ending in kind[1].split())})"
