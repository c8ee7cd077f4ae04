"""Builds the buttons beside notices. Each is the user's choices with one thing changed."""

from collections.abc import Iterable
from dataclasses import replace as replace_field

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions
from nbgui.core.contract.messages import Fix, Notice


def reading_fix(code: str, options: ReadOptions, shown: dict[str, object] | None = None, **changes: object) -> Fix:
    """A fix that reads the source in another way. `rebase_fixes` adds the user's other choices."""
    return Fix(code, DataChoices(reading=replace(options, **changes)), shown or {})


def column_fix(code: str, choices: DataChoices, names: Iterable[str], **changes: object) -> Fix:
    return Fix(code, choices.with_columns(names, **changes))


def rebase_fixes(notice: Notice, choices: DataChoices) -> Notice:
    """Rebase a layout notice's fixes on `choices`, keeping the choices that will still mean the same."""
    fixes = (replace_field(fix, choices=with_reading(choices, fix.choices.reading)) for fix in notice.fixes)
    return replace_field(notice, fixes=tuple(fixes))


def with_reading(choices: DataChoices, reading: ReadOptions) -> DataChoices:
    """Change the reading options, and drop the choices about rows or columns that may have moved."""
    old = choices.reading
    if reading == old:
        return choices
    if reading.sources or old.sources:
        return replace(choices.without_row_edits(), reading=reading)
    naming = ("encoding", "separator", "header_row", "sheet")
    if any(getattr(old, option) != getattr(reading, option) for option in naming):
        return DataChoices(reading=reading, missing_markers=choices.missing_markers)
    return replace(choices.without_row_edits(), reading=reading)
