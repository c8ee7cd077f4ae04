"""The controller of the form on the Data page that sets the kind, role and reading of the selected columns."""

from collections.abc import Callable, Hashable, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import NO_GROUP, ColumnChoice, Kind
from nbgui.core.contract.messages import Notice
from nbgui.core.data.cells.numbers import LARGEST
from nbgui.core.data.column_types import COLUMN_TYPES
from nbgui.core.data.table import ColumnReading
from nbgui.core.io.open import SourceDataset
from nbgui.presentation.formats import read_number
from nbgui.presentation.language import _, ngettext
from nbgui.views.pages.data.page import AT_TYPED_POINTS, DataPage, Role
from nbgui.views.widgets.basics import allow


class ColumnFormController(QObject):
    def __init__(self, page: DataPage, services: Services, shown: Callable[[], SourceDataset | None]) -> None:
        """`shown` gives the dataset that is on screen, which may be an edit behind the workspace's."""
        super().__init__(page)
        self._page, self._services, self._on_screen = page, services, shown
        page.kind.chosen.connect(self._change_kind)
        page.role.chosen.connect(self._change_role)
        page.ranges.chosen.connect(self._cut)
        page.decimal_mark.chosen.connect(lambda mark: self._change_columns(decimal_mark=mark))
        page.day_first.chosen.connect(lambda first: self._change_columns(day_first=first))
        page.reads_ticks.chosen.connect(lambda reads: self._change_columns(reads_ticks=reads))
        page.splits_options.chosen.connect(lambda splits: self._change_columns(splits_options=splits, kind=None))
        page.missing_codes.editingFinished.connect(self._change_missing_codes)
        page.columns.selection_changed.connect(self.show)

    @property
    def _shown(self) -> SourceDataset | None:
        return self._on_screen()

    def _selected_columns(self) -> list[ColumnReading]:
        rows = self._page.columns.selection()[0].tolist()
        columns = self._shown.schema.columns if self._shown else ()
        return [columns[row] for row in rows if row < len(columns)]

    def show(self) -> None:
        """Show what the selected columns have in common, with only the controls that apply to them all."""
        page, columns = self._page, self._selected_columns()
        if self._shown is None:
            return
        schema, choices = self._shown.schema, self._shown.choices
        counted = ngettext("{count:,} column selected", "{count:,} columns selected", len(columns))
        page.selected.setText(
            counted.format(count=len(columns)) if columns else _("Select columns above to change them.")
        )
        why_not = "" if columns else _("Select columns above to change them.")
        if any(column.name == schema.target for column in columns):
            why_not = _("The column to predict is always a category.")
        numeric = bool(columns) and all(column.is_numeric or column.range_edges for column in columns)
        special = {schema.weight: Role.WEIGHT, schema.group: Role.GROUP}
        roles = [special.get(column.name, Role.USED if column.used else Role.LEFT_OUT) for column in columns]
        chosen = [choices.columns.get(column.name, ColumnChoice()) for column in columns]
        pairs = list(zip(columns, chosen, strict=True))
        ticked = bool(columns) and all(column.ticks or not one.reads_ticks for column, one in pairs)
        listed = bool(columns) and all(column.option_separator or not one.splits_options for column, one in pairs)
        dated = bool(columns) and all(column.type.is_time for column in columns)
        for choice, values, shown in (
            (page.kind, [column.kind for column in columns], True),
            (page.role, [] if why_not else roles, True),
            (page.ranges, [AT_TYPED_POINTS if one.cut_points else one.ranges for one in chosen], numeric),
            (page.reads_ticks, [one.reads_ticks for one in chosen], ticked),
            (page.splits_options, [one.splits_options for one in chosen], listed),
            (page.decimal_mark, [column.number_format.decimal_mark for column in columns], numeric),
            (page.day_first, [column.day_first for column in columns], dated),
        ):
            choice.show_value(_common(values))
            page.column_form.setRowVisible(choice, shown)
        codes = {one.missing_codes for one in chosen}
        page.column_form.setRowVisible(page.missing_codes, numeric or any(codes))
        page.missing_codes.setText(", ".join(codes.pop()) if len(codes) == 1 else "")
        allow(page.kind, why_not)
        allow(page.role, why_not)

    def _change_columns(self, **changes: object) -> None:
        self._services.data.revise_columns([column.name for column in self._selected_columns()], **changes)

    def _change_kind(self, kind: Kind) -> None:
        self._change_columns(kind=kind, used=COLUMN_TYPES[kind].is_evidence, ranges=None, cut_points=())

    def _cut(self, count: int | str | None) -> None:
        columns, data = self._selected_columns(), self._services.data
        names = [column.name for column in columns]
        if not isinstance(count, str):
            data.cut_columns(names, count)
            return
        present = ", ".join(f"{edge:.12g}" for column in columns[:1] for edge in column.range_edges)
        advice = _("Where each new range begins, with commas between, such as 18, 40, 65.")
        typed = listed_cells(self._services.dialogs.typed_line(_("Cut into ranges"), advice, present) or "")
        points = {text: read_number(text) for text in typed}
        if wrong := [text for text, point in points.items() if point is None or not abs(point) <= LARGEST]:
            self._services.workspace.report(Notice("cut_points_unreadable", {"value": wrong[0]}))
        elif points:
            data.cut_columns(names, None, [point for point in points.values() if point is not None])
        self.show()

    def _change_role(self, role: Role) -> None:
        data, names = self._services.data, [column.name for column in self._selected_columns()]
        if not names or self._shown is None:
            return
        choices = data.choices
        if choices.weight in names:
            choices = replace(choices, weight=None)
        # A group is no predictor already, and leaving it out must not make the accuracy untrue.
        if self._shown.schema.group in names and role is not Role.LEFT_OUT:
            choices = replace(choices, group=NO_GROUP)
        if role is Role.WEIGHT:
            data.revise(replace(choices, weight=names[0]))
        elif role is Role.GROUP:
            data.revise(replace(choices, group=names[0]))
        else:
            data.revise(choices.with_columns(names, used=role is Role.USED))

    def _change_missing_codes(self) -> None:
        if self._page.missing_codes.isModified():
            self._page.missing_codes.setModified(False)
            self._change_columns(missing_codes=listed_cells(self._page.missing_codes.text()))


def listed_cells(typed: str) -> tuple[str, ...]:
    """Split a typed list at its commas, Chinese ones too."""
    return tuple(filter(None, map(str.strip, typed.replace("，", ",").split(","))))


def _common(values: Sequence[Hashable]) -> object:
    """Return the value that all share, or else one that no control offers."""
    return values[0] if len(set(values)) == 1 else ...
