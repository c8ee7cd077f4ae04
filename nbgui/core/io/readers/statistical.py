"""SPSS, Stata and SAS files, with their value labels and missing codes."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace as replace_option

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.names import column_names
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.encodings import UTF8, choose_encoding, known_encoding
from nbgui.core.io.readers.isolation import in_own_process
from nbgui.core.io.readers.source_file import SourceFile, encoding_notices, refusing_damage
from nbgui.core.io.readers.statistical_times import TimeFormat, time_format
from nbgui.core.io.readers.typed import cell_text, typed_source
from nbgui.core.runtime.arrow_start import start_arrow_without_pandas
from nbgui.core.runtime.progress import Progress

_MOST_NUMBERED_CATEGORIES = 30
_UNDECODED = "latin1"
"""Gives each byte as the character of the same number."""
_UNICODE_STATA = re.compile(rb"<stata_dta><header><release>(?!117)")


@dataclass(frozen=True)
class _Variable:
    name: str
    cells: pa.Array
    kind: Kind | None
    labels: tuple[str, ...]
    """How its labelled codes are written, in their order."""


@dataclass(frozen=True)
class _Contents:
    variables: list[_Variable]
    encoding: str | None
    is_encoding_guessed: bool


def read_statistical(
    program: str, function: str, file: SourceFile, options: ReadOptions, _: Expectation | None, progress: Progress
) -> RowSource:
    """`function` names pyreadstat's reader for the format. It blanks the values that the file declares missing."""
    file.refuse_past(limits.MAX_UNPACKED_BYTES)
    chosen = options.encoding and known_encoding(options.encoding)
    with refusing_damage(file, program):
        contents = in_own_process(partial(_read, program, function, file, chosen, limits.MAX_SHEET_CELLS), progress)
    if contents is None:
        raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
    variables = contents.variables
    headings, kinds = [one.name for one in variables], [one.kind for one in variables]
    source = typed_source(file, headings, kinds, [one.cells for one in variables], options)
    notices = encoding_notices(contents.encoding or UTF8, options) if contents.is_encoding_guessed else ()
    if labelled := tuple(one.name for one in variables if one.labels):
        notices += (Notice("value_labels_used", {"columns": labelled}),)
    orders = {
        name: one.labels for name, one in zip(column_names(headings), variables, strict=True) if len(one.labels) > 2
    }
    layout = replace_option(source.layout, encoding=contents.encoding)
    return replace(source, layout=layout, notices=notices, declared=replace(source.declared, orders=orders))


def _read(program: str, function: str, file: SourceFile, chosen: str | None, most_cells: int) -> _Contents | None:
    """Read every variable as text. None if the file has too many cells."""
    import pyreadstat

    # The library converts only some date formats, and wraps durations at 24 hours.
    read_stream = partial(getattr(pyreadstat, function), output_format="dict", disable_datetime_conversion=True)

    def read(**options: object) -> Any:
        with file.open() as stream:
            return read_stream(stream, **options)

    start_arrow_without_pandas()
    is_portable = function == "read_por"  # it has a character table in place of an encoding
    undecoded = {} if is_portable else {"encoding": _UNDECODED}
    about = read(metadataonly=True, **undecoded)[1]
    if (about.number_rows or 0) * about.number_columns > most_cells:
        return None
    stated = chosen or (UTF8 if _UNICODE_STATA.match(file.start(40)) else None)
    with suppress(pyreadstat.ReadstatError, Refusal):  # the file may state a wrong encoding, or an unknown one
        stated = stated or known_encoding(read(metadataonly=True)[1].file_encoding or "")
    values, about = read(**undecoded)
    encoding = None if is_portable else stated or _guess_encoding(values, about.variable_value_labels)

    def decoded(text: str) -> str:
        return text if encoding is None else text.encode(_UNDECODED).decode(encoding, "replace")

    variables = []
    for name in list(values):
        labels = {code: decoded(label) for code, label in about.variable_value_labels.get(name, {}).items()}
        timing = time_format(program, about.original_variable_types.get(name))
        write = partial(_text, decoded, timing, about.readstat_variable_types.get(name) == "float")
        cells, kind, order = _column(values.pop(name), write, labels, about.variable_measure.get(name), timing)
        variables.append(_Variable(decoded(name or ""), cells, kind, order if labels else ()))
    return _Contents(variables, encoding, is_encoding_guessed=stated is None)


def _guess_encoding(values: Mapping[str, Sequence[Any]], labels: Mapping[str, Mapping[Any, str]]) -> str:
    label_texts = (label for of_variable in labels.values() for label in of_variable.values())
    cells = (cell for column in values.values() if column and isinstance(column[0], str) for cell in column)
    texts = dict.fromkeys(filter(None, chain(values, label_texts, cells)))
    return choose_encoding(["\n".join(texts).encode(_UNDECODED)])


def _text(decoded: Callable[[str], str], timing: TimeFormat | None, is_single_precision: bool, value: Any) -> str:
    if isinstance(value, str):
        return decoded(value)
    if value is None or math.isnan(value):
        return ""
    if timing is not None:
        return timing.text(value)
    if is_single_precision and not value.is_integer():
        value = float(str(np.float32(value)))  # the fewest digits that were stored as this
    return cell_text(value)


def _column(
    values: Sequence[Any],
    write: Callable[[Any], str],
    labels: Mapping[Any, str],
    measure: str | None,
    timing: TimeFormat | None,
) -> tuple[pa.Array, Kind | None, tuple[str, ...]]:
    """Write the values, as their labels if they are categories. Also gives the declared kind, and the labels' order."""
    texts = {value: write(value) for value in set(values)}
    filled = [value for value, text in texts.items() if text]
    are_numbers = bool(filled) and not isinstance(filled[0], str)
    unlabelled = sum(not labels.get(value) for value in filled)
    kind = None
    order: tuple[str, ...] = ()
    # A measurement may have labels for a few values only, such as "90 or older".
    if unlabelled < len(filled) and (not are_numbers or 2 * unlabelled <= len(filled)):
        kind = Kind.CATEGORY
        texts |= _distinct_labels(labels, write)
        order = tuple(texts[value].strip() for value in sorted(filled))
    elif timing is not None:
        kind = Kind.DATE if timing.is_date and filled else None
    elif are_numbers and measure == "scale" and len(filled) > 2:
        kind = Kind.NUMBER
    elif (
        are_numbers
        and measure in ("nominal", "ordinal")
        and len(filled) <= min(_MOST_NUMBERED_CATEGORIES, len(values) / 2)
    ):
        kind = Kind.CATEGORY
    return strings_of([texts.get(value, "") for value in values]), kind, order


def _distinct_labels(labels: Mapping[Any, str], write: Callable[[Any], str]) -> dict[Any, str]:
    """Keep codes apart that share a label, as the middle steps of a scale do: by "label (code)", or the code alone."""
    uses = Counter(label.strip().casefold() for label in labels.values())
    distinct = {}
    for code, label in labels.items():
        if label.strip() and uses[label.strip().casefold()] == 1:
            distinct[code] = label
        elif re.search(r"\w", label):
            distinct[code] = f"{label} ({write(code)})"
    return distinct
