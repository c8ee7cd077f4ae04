"""Reads the choices and corrections that release 1.0 kept for each file in its preferences."""

import json
import os
from collections.abc import Mapping
from hashlib import sha256

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.edits import UnplacedEdit
from nbgui.core.project.storing.class_files import with_class_files_listed
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.json_text import from_json


def remembered_choices(entries: Mapping[str, str], path: str) -> DataChoices | None:
    """Find the choices for a file by its path or, if it has been renamed, by its size and time.

    `entries` are the JSON texts of the preferences' "choices" group. Those edits name rows by number only, so if the
    file has been saved again since, they come back unplaced.
    """
    if not entries:
        return None
    version = version_of(path)
    named = entries.get(sha256(os.fsencode(path)).hexdigest()[:24])
    renamed = [text for text in entries.values() if version and version in text]
    for text in [*([named] if named else []), *renamed]:
        try:
            choices, is_same_file = _upgrade(text, version)
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
        if choices != DataChoices():
            return choices if is_same_file else _with_edits_unplaced(choices)
    return None


def _upgrade(text: str, version: str) -> tuple[DataChoices, bool]:
    entry = json.loads(with_class_files_listed(text))
    fields = entry["choices"]
    if labels := fields.pop("corrected_labels", None):
        fields["edited_cells"] = {fields["target"]: labels}
    return from_json(json.dumps(fields), DataChoices), entry["version"] == version


def _with_edits_unplaced(choices: DataChoices) -> DataChoices:
    labels, target = choices.corrected_labels, choices.target or ""
    unplaced = (
        UnplacedEdit(row, None, {target: labels[row]} if row in labels else {}, row in choices.excluded_rows)
        for row in sorted(choices.touched_rows)
    )
    return replace(choices.without_row_edits(), unplaced=tuple(unplaced))
