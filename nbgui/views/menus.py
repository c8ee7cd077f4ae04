"""The window's commands, and the menus that hold them."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from nbgui.presentation.language import LANGUAGES, _

_Key = QKeySequence.StandardKey


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        bar = window.menuBar()
        file = bar.addMenu(_("&File"))
        self.new_table = _add(file, _("&New table"), _Key.New)
        self.open = _add(file, _("&Open data, project or model…"), _Key.Open)
        self.open_folder = _add(file, _("Open a &folder…"))
        self.recent = file.addMenu(_("Open &recent"))
        self.forget = QAction(_("Forget all files…"), window)
        self.samples = file.addMenu(_("Open a sam&ple"))
        file.addSeparator()
        self.stack_files = _add(file, _("Add ro&ws from other files…"))
        self.join_file = _add(file, _("&Join columns from another file…"))
        self.refresh = _add(file, _("Refres&h the data"), "F5")
        self.replace_data = _add(file, _("Replace the &data with a newer file…"))
        file.addSeparator()
        self.save_project = _add(file, _("&Save project"), _Key.Save)
        self.save_project.setShortcuts([*self.save_project.shortcuts(), QKeySequence("Ctrl+Alt+S")])
        self.save_project_as = _add(file, _("Save project &as…"), "Ctrl+Shift+S")
        self.report = _add(file, _("Save a repor&t…"), "Ctrl+R")
        export = file.addMenu(_("E&xport"))
        self.export_model = _add(export, _("The &model, without the data…"), "Ctrl+E")
        self.export_tables = _add(export, _("All &likelihood tables…"))
        self.export_scorer = _add(export, _("A scorin&g workbook…"))
        self.export_data = _add(export, _("The &cleaned data…"))
        file.addSeparator()
        self.close = _add(file, _("Clos&e"), "Ctrl+W")
        self.quit = _add(file, _("&Quit"), "Ctrl+Q")

        edit = bar.addMenu(_("&Edit"))
        self.undo = _add(edit, _("&Undo"), _Key.Undo)
        self.redo = _add(edit, _("&Redo"), _Key.Redo)
        edit.addSeparator()
        self.paste = _add(edit, _("&Paste from a spreadsheet"), _Key.Paste)
        self.find = _add(edit, _("&Find"), _Key.Find)

        model = bar.addMenu(_("&Model"))
        self.train = _add(model, _("&Train"), "Ctrl+T")
        self.find_best = _add(model, _("Find &best model"), "Ctrl+B")
        self.add_data = _add(model, _("&Add data to this model…"))
        self.test_model = _add(model, _("Test a &saved model on this data…"))
        self.cancel = _add(model, _("&Cancel the running job"), "Esc")

        self.view = bar.addMenu(_("&View"))
        system = {"system": _("Follow the system")}
        self.themes = _choices(self.view.addMenu(_("&Theme")), system | {"light": _("Light"), "dark": _("Dark")})
        # In both languages, so that it can be found from either.
        self.languages = _choices(self.view.addMenu("&Language / 语言"), system | LANGUAGES)
        self.view.addSeparator()

        help_menu = bar.addMenu(_("&Help"))
        self.help = _add(help_menu, _("&How it works"), "F1")
        self.about = _add(help_menu, _("&About"))


def _add(menu: QMenu, text: str, keys: QKeySequence.StandardKey | str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, _Key) else [QKeySequence(keys)])
    return action


def _choices(menu: QMenu, labels: Mapping[str, str]) -> QActionGroup:
    group = QActionGroup(menu)
    for value, label in labels.items():
        action = group.addAction(menu.addAction(label))
        action.setCheckable(True)
        action.setData(value)
    return group
