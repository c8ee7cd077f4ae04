"""Where a model came from. Imports nothing heavy."""

import json
from typing import Any, Self

import msgspec
from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.saved import Saved


class TrainedOn(Saved, frozen=True):
    """The data that a model learned from. The edits to rows are only counted, since each run would repeat them."""

    digest: str = field(name="digest")
    """Equal for the same source with the same choices and edits."""
    choices: DataChoices = field(name="choices")
    """Without the edits to rows."""
    excluded_rows: int = field(name="excluded_rows")
    edited_cells: int = field(name="edited_cells")
    added_rows: int = field(name="added_rows")

    @classmethod
    def of(cls, version: str, choices: DataChoices) -> Self:
        """Describe the source with the content `version`, under these choices."""
        outline = replace(choices.without_row_edits(), label_notes={})
        notes = {name: (notes.keywords, notes.has_tags) for name, notes in choices.label_notes.items()}
        settled = json.dumps(_without_unset(msgspec.to_builtins((outline, notes))), sort_keys=True)
        cells = [(name, sorted(column.items())) for name, column in sorted(choices.edited_cells.items())]
        content = msgspec.json.encode((version, settled, cells, sorted(choices.excluded_rows), choices.added_rows))
        import hashlib  # not before the first window

        digest = hashlib.sha256(content).hexdigest()
        return cls(digest, outline, len(choices.excluded_rows), choices.edited_cell_count, choices.added_rows)


def _without_unset(value: Any) -> Any:
    """Drop empty entries, so that an option which a later release adds changes no digest."""
    if isinstance(value, dict):
        return {key: _without_unset(entry) for key, entry in value.items() if entry not in (None, (), [], {})}
    return list(map(_without_unset, value)) if isinstance(value, list | tuple) else value
