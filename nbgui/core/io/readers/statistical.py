"""SPSS, Stata and SAS files, with their value labels and missing codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.encodings import known_encoding
from nbgui.core.io.readers.isolation import in_own_process
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import cell_text, typed_source
from nbgui.core.runtime.arrow_start import start_arrow_without_pandas
from nbgui.core.runtime.progress import Progress

_MOST_NUMBERED_CATEGORIES = 30


@dataclass(frozen=True)
class _Variable:
    name: str
    cells: pa.Array
    kind: Kind | None
    is_labelled: bool


def read_statistical(
    format_name: str, function: str, file: SourceFile, options: ReadOptions, _: Expectation | None, progress: Progress
) -> RowSource:
    """`function` names pyreadstat's reader for the format. It blanks the values that the file declares missing."""
    file.refuse_past(limits.MAX_UNPACKED_BYTES)
    encoding = options.encoding and known_encoding(options.encoding)
    with refusing_damage(file, format_name):
        variables = in_own_process(partial(_read_variables, function, file, encoding, limits.MAX_SHEET_CELLS), progress)
    if variables is None:
        raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
    headings, kinds = [one.name for one in variables], [one.kind for one in variables]
    source = typed_source(file, headings, kinds, [one.cells for one in variables], options)
    labelled = tuple(one.name for one in variables if one.is_labelled)
    return replace(source, notices=(Notice("value_labels_used", {"columns": labelled}),) if labelled else ())


def _read_variables(function: str, file: SourceFile, encoding: str | None, most_cells: int) -> list[_Variable] | None:
    """Read every variable as text. None if the file has too many cells."""
    import pyreadstat

    start_arrow_without_pandas()
    read = partial(getattr(pyreadstat, function), output_format="dict")
    if encoding and function != "read_por":
        read = partial(read, encoding=encoding)
    with file.open() as stream:
        _empty, about = read(stream, metadataonly=True)
    if (about.number_rows or 0) * about.number_columns > most_cells:
        return None
    with file.open() as stream:
        values, about = read(stream)
    variables = []
    for name in list(values):
        labels = about.variable_value_labels.get(name, {})
        cells, kind = _column(values.pop(name), labels, about.variable_measure.get(name))
        variables.append(_Variable(name or "", cells, kind, bool(labels) and kind is Kind.CATEGORY))
    return variables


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
