"""Upgrades reading options from before a table had a list of sources: their class file becomes a joined source."""

import json
from pathlib import Path, PureWindowsPath
from typing import Any

from nbgui.core.contract.choices import OPENED


def with_class_files_listed(text: str) -> str:
    """Rewrite every set of reading options in some saved JSON."""
    if '"class_file"' not in text:
        return text
    try:
        return json.dumps(json.loads(text, object_hook=_upgraded))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    if "class_file" not in fields or not isinstance(fields.get("keep_all_rows"), bool):
        return fields
    path = fields.pop("class_file")
    if not isinstance(path, str):
        return fields
    path = path if PureWindowsPath(path).anchor else str(Path(path).absolute())
    sources = [
        {"source": {"path": OPENED.path}, "reading": fields},
        {"source": {"path": path}, "join": {"gives_class": True}},
    ]
    return {"decimal_mark": fields.get("decimal_mark"), "day_first": fields.get("day_first"), "sources": sources}
