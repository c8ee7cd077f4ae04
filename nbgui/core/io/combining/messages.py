"""Turns what was said about one source, and its buttons, into notices about the whole table."""

from collections.abc import Sequence
from dataclasses import replace as replace_field

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions, TableSource
from nbgui.core.contract.messages import Fix, Notice


def about_source(notice: Notice, name: str, reading: ReadOptions, listed: Sequence[TableSource], index: int) -> Notice:
    """Make a notice name its source, and its buttons change the reading options of that source alone."""
    if len(listed) == 1 and not reading.sources and listed[0] == reading.listed[0]:
        return notice

    def for_table(fix: Fix) -> Fix:
        changed = replace(listed[index], reading=fix.choices.reading.of_one_source())
        return replace_field(
            fix, choices=DataChoices(reading.with_sources([*listed[:index], changed, *listed[index + 1 :]]))
        )

    fixes = tuple(map(for_table, notice.fixes))
    if "file" in notice.parameters:
        return replace_field(notice, fixes=fixes)
    return Notice("in_sources", {"files": (name,), "cause": notice.without_fixes()}, notice.warning, fixes)


def without_source(reading: ReadOptions, listed: Sequence[TableSource], index: int) -> Fix:
    return Fix("remove_source", DataChoices(reading.with_sources([*listed[:index], *listed[index + 1 :]])))


def said_once(notices: Sequence[Notice]) -> list[Notice]:
    """Merge the remarks that several sources have in common, such as a title above each month's table."""
    groups: dict[object, list[Notice]] = {}
    for index, notice in enumerate(notices):
        is_remark = notice.code == "in_sources" and not notice.warning
        groups.setdefault(repr(notice.parameters["cause"]) if is_remark else index, []).append(notice)
    return [group[0] if len(group) == 1 else _merged(group) for group in groups.values()]


def _merged(group: Sequence[Notice]) -> Notice:
    files = tuple(name for one in group if isinstance(names := one.parameters["files"], tuple) for name in names)
    return Notice("in_sources", {"files": files, "cause": group[0].parameters["cause"]})
