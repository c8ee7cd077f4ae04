"""SPSS, Stata and SAS files, with their value labels and missing codes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from nbgui.core.choices import Kind, ReadOptions
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.encodings import known_encoding
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import cell_text, typed_source
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.progress import Progress

_MOST_NUMBERED_CATEGORIES = 30


def read_statistical(
    format_name: str, function: str, file: SourceFile, options: ReadOptions, _: Expectation | None, progress: Progress
) -> RowSource:
    """`function` names pyreadstat's reader for the format. It blanks the values that the file declares missing."""
    import pyreadstat

    file.refuse_past(limits.MAX_UNPACKED_BYTES)
    read = getattr(pyreadstat, function)
    settings = {"output_format": "dict"}
    if options.encoding is not None and function != "read_por":
        settings["encoding"] = known_encoding(options.encoding)
    with refusing_damage(file, format_name):
        with file.open() as stream:
            _empty, about = read(stream, metadataonly=True, **settings)
        if (about.number_rows or 0) * about.number_columns > limits.MAX_SHEET_CELLS:
            raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
        with file.open() as stream:
            values, about = read(stream, **settings)
        headings = [name or "" for name in values]
        columns, kinds = [], []
        for name in progress.each(list(values)):
            labels = about.variable_value_labels.get(name, {})
            column, kind = _column(values.pop(name), labels, about.variable_measure.get(name))
            columns.append(column)
            kinds.append(kind)
    source = typed_source(file, headings, kinds, columns, options)
    labelled = tuple(
        name
        for name, kind in zip(headings, kinds, strict=True)
        if kind is Kind.CATEGORY and name in about.variable_value_labels
    )
    return replace(source, notices=(Notice("value_labels_used", {"columns": labelled}),) if labelled else ())


def _column(values: Sequence[Any], labels: Mapping[Any, str], measure: str | None) -> tuple[pa.Array, Kind | None]:
    """Write the values, as their labels if they are categories, and give the kind that the file declares."""
    texts = {value: cell_text(value) for value in set(values)}
    filled = [value for value, text in texts.items() if text]
    are_numbers = bool(filled) and all(isinstance(value, int | float) for value in filled)
    unlabelled = sum(not labels.get(value) for value in filled)
    kind = None
    # A measurement may have labels for a few values only, such as "90 or older".
    if unlabelled < len(filled) and (not are_numbers or 2 * unlabelled <= len(filled)):
        kind = Kind.CATEGORY
        texts = {value: labels.get(value) or text for value, text in texts.items()}
    elif are_numbers and measure == "scale" and len(filled) > 2:
        kind = Kind.NUMBER
    elif (
        are_numbers
        and measure in ("nominal", "ordinal")
        and len(filled) <= min(_MOST_NUMBERED_CATEGORIES, len(values) / 2)
    ):
        kind = Kind.CATEGORY
    return strings_of([texts.get(value, "") for value in values]), kind
