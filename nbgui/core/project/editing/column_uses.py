"""Keeps a renamed column in the use that it had, although the guesses about a column go partly by its name."""

from msgspec.structs import replace

from nbgui.core.contract.choices import NO_GROUP, DataChoices
from nbgui.core.data.table import ColumnReading
from nbgui.core.io.open import SourceDataset, revise_dataset
from nbgui.core.project.editing.renaming import renamed_columns
from nbgui.core.runtime.progress import Progress


def revise_keeping_uses(old: SourceDataset, choices: DataChoices, progress: Progress) -> SourceDataset:
    """Apply new choices. Where a new name alone would change a guess, the earlier guess becomes the user's choice."""
    new = revise_dataset(old, choices, progress)
    names = renamed_columns(old.choices, choices)
    if not names:
        return new
    kept, group = choices, names.get(old.schema.group or "", old.schema.group)
    if choices.group is None and new.schema.group != group:
        kept = replace(kept, group=group or NO_GROUP)
        new = revise_dataset(new, kept, progress.quiet())
    for before, now in names.items():
        if before in old.table.columns and old.choices.columns.get(before) == choices.columns.get(now):
            kept = _read_as_before(kept, old.table[before].reading, new.table[now].reading)
    return new if kept == new.choices else revise_dataset(new, kept, progress.quiet())


def _read_as_before(choices: DataChoices, old: ColumnReading, new: ColumnReading) -> DataChoices:
    if (old.kind, old.used) != (new.kind, new.used):
        return choices.with_columns([new.name], kind=old.kind, used=old.used)
    if old.ticks and new.ticks and old.spellings != new.spellings:  # no and yes are in the language of the name
        pairs = zip(new.spellings, old.rename(old.spellings), strict=True)
        return choices.with_columns([new.name], renamed_values=tuple(pair for pair in pairs if pair[0] != pair[1]))
    return choices
