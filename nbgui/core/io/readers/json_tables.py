"""JSON and JSON Lines: a list of records, or any of the shapes in which pandas saves a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import cell_text, typed_source
from nbgui.core.runtime.progress import Progress

Record = dict[str, Any]

_SPACE = re.compile(r"[\s,]*")


def read_json(file: SourceFile, options: ReadOptions, _: Expectation | None, progress: Progress) -> RowSource:
    with refusing_damage(file, "JSON"):
        values = list(_values(file, progress.part(0, 0.6)))
        records = _records(values[0] if len(values) == 1 else values)
        if not records:
            raise Refusal("no_table", file=file.name)
        rows = [dict(_flattened(record)) for record in progress.part(0.6, 0.8).each(records)]
    headings = list(dict.fromkeys(name for row in rows for name in row))
    if len(headings) * len(rows) > limits.MAX_SHEET_CELLS:
        raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
    columns = [
        strings_of(_encodable(cell_text(row.get(name))) for row in rows)
        for name in progress.part(0.8, 1).each(headings)
    ]
    return typed_source(file, list(map(_encodable, headings)), [None] * len(headings), columns, options, is_text=True)


def _values(file: SourceFile, progress: Progress) -> Iterator[Any]:
    """Yield the one value of a JSON file, or each of JSON Lines. Numbers stay as they are written."""

    def check(record: Record) -> Record:
        progress.check()
        return record

    text, end = file.whole_text().decode(), 0
    decoder = json.JSONDecoder(object_hook=check, parse_float=str, parse_int=str, strict=False)
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise Refusal("json_damaged", file=file.name, line=error.lineno) from None
        yield value


def _records(value: Any) -> list[Record]:
    """Find the table in a JSON value, as one record a row. Empty if it has none."""
    if isinstance(value, list):
        if all(isinstance(item, dict) for item in value):
            return value
        if all(isinstance(item, list) for item in value):
            return [{f"Column {number}": cell for number, cell in enumerate(item, 1)} for item in value]
        return [{"text": item} for item in value] if all(isinstance(item, str) for item in value) else []
    if not isinstance(value, dict) or not value:
        return []
    names, rows = value.get("columns"), value.get("data", value.get("rows"))
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(cell_text, names), row, strict=True)) for row in rows]
    if wrapped := max(_record_lists(value), key=len, default=None):
        return rows if "schema" in value and isinstance(rows, list) else wrapped
    parts = list(value.values())
    if all(isinstance(part, list) for part in parts):
        is_even = len(set(map(len, parts))) == 1
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)] if is_even else []
    if all(isinstance(part, dict) for part in parts):
        is_by_column = all(map(str.isdigit, parts[0])) or (
            len(parts[0]) > len(parts) and not all(map(str.isdigit, value))
        )
        if is_by_column:
            return [{name: column.get(key) for name, column in value.items()} for key in parts[0]]
        return parts
    return [value]


def _record_lists(value: Record) -> Iterator[list[Record]]:
    """Yield the lists of records that a web service wraps in its reply."""
    for part in value.values():
        if isinstance(part, dict):
            yield from _record_lists(part)
        elif isinstance(part, list) and part and all(isinstance(item, dict) for item in part):
            yield part


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _encodable(text: str) -> str:
    """JSON can spell half of an emoji, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
