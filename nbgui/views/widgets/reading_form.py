"""How a file is cut into cells: each guess is shown, and can be overridden."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbgui.core.contract.choices import ENCODINGS, LINES, SPACES, ReadOptions, UnevenRows
from nbgui.presentation.language import _
from nbgui.views.widgets.basics import allow
from nbgui.views.widgets.fields import Choice, Form, check_box

_HEADER_ROWS_OFFERED = 50


class ReadingForm(QWidget):
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.options = ReadOptions()
        titles = {
            "sheet": _("Sheet"),
            "encoding": _("Encoding"),
            "separator": _("Separator"),
            "header_row": _("Header"),
            "quotes": _("Quotes"),
            "uneven_rows": _("Uneven lines"),
        }
        self.choices = {option: Choice(title) for option, title in titles.items()}
        self.keep_all = check_box(_("Keep units and totals rows"), _("Read every row under the header as data."))
        self._form = Form(*((titles[option], choice) for option, choice in self.choices.items()), self.keep_all)
        self.setLayout(self._form)
        for option, choice in self.choices.items():
            choice.chosen.connect(partial(self._change, option))
        self.keep_all.clicked.connect(lambda: self._change("keep_all_rows", self.keep_all.isChecked()))

    def show_options(self, options: ReadOptions, found: ReadOptions, sheets: Sequence[str]) -> None:
        """`found` is how the file was in fact read."""
        self.options = options
        rows = {row: _("Row {row}").format(row=row) for row in range(1, _HEADER_ROWS_OFFERED + 1)}
        offers: dict[str, Mapping[Any, str]] = {
            "sheet": {sheet: sheet for sheet in sheets},
            "encoding": ENCODINGS,
            "separator": _separators(),
            "header_row": {0: _("None"), **rows},
            "quotes": {True: _("Wrap cells"), False: _("Ordinary text")},
            "uneven_rows": {UnevenRows.SKIP: _("Skip them"), UnevenRows.KEEP: _("Keep them")},
        }
        for option, labels in offers.items():
            chosen, guessed = getattr(options, option), getattr(found, option)
            automatic = _("Automatic")
            if chosen is None and guessed is not None:
                automatic = _("{value} (guessed)").format(value=labels.get(guessed, guessed))
            extra = [] if chosen is None or chosen in labels else [(chosen, str(chosen))]
            first = _("Stop and ask") if option == "uneven_rows" else automatic
            self.choices[option].offer([(None, first), *labels.items(), *extra])
            self.choices[option].show_value(chosen)
            applies = {"sheet": True, "encoding": found.encoding, "header_row": found.header_row is not None}
            is_moot = found != ReadOptions() and not applies.get(option, found.separator)
            allow(self.choices[option], _("This kind of file has its cells ready.") if is_moot else "")
        self._form.setRowVisible(self.choices["sheet"], bool(sheets))
        self.keep_all.setChecked(options.keep_all_rows)

    def _change(self, option: str, value: object) -> None:
        changes = {option: value} | ({"header_row": None, "last_row": None} if option == "sheet" else {})
        self.options = replace(self.options, **changes)
        self.changed.emit(self.options)


def _separators() -> dict[str, str]:
    return {
        ",": _("Comma"),
        ";": _("Semicolon"),
        "\t": _("Tab"),
        "|": _("Bar"),
        "，": _("Chinese comma"),
        SPACES: _("Spaces"),
        LINES: _("One text a line"),
    }
