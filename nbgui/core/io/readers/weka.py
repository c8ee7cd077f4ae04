"""Weka's ARFF files, dense or sparse."""

import re
from dataclasses import replace

import arff

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.io.layout.names import column_names, names_a_likely_class
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import text_column, typed_source
from nbgui.core.runtime.progress import Progress

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+("[^"\n]*"|'[^'\n]*'|[^\s{]+)[ \t]*"""
_KINDS = {"NUMERIC": Kind.NUMBER, "REAL": Kind.NUMBER, "STRING": Kind.TEXT}


def read_arff(file: SourceFile, options: ReadOptions, _: Expectation | None, progress: Progress) -> RowSource:
    text = file.whole_text().decode().replace("\r\n", "\n").replace("\r", "\n")
    dates = {name.strip("'\"") for name in re.findall(_ATTRIBUTE + r"date\b", text)}
    # The library lacks dates, cuts the fractions off an "integer", and is stricter about spaces than Weka is.
    text = re.sub(_ATTRIBUTE + r"date\b.*", r"@attribute \1 string", text)
    text = re.sub(_ATTRIBUTE + r"(?:integer|real|numeric)\b.*", r"@attribute \1 numeric", text)
    text = re.sub(_ATTRIBUTE, r"@attribute \1 ", text)
    text = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation data", text, count=1)
    rows: list[list[object]] = []
    with refusing_damage(file, "ARFF"):
        try:
            content = arff.loads(text, return_type=arff.DENSE_GEN)
            headings, types = zip(*content["attributes"], strict=True)
            for row in content["data"]:
                progress.check()
                rows.append(row)
                if len(rows) * len(headings) > limits.MAX_SHEET_CELLS:
                    raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
        except arff.ArffException as error:
            raise Refusal(
                "arff_damaged", file=file.name, line=error.line if error.line > 0 else _line_of(text, len(rows))
            ) from None
    if not rows:
        raise Refusal("no_rows", file=file.name)
    stated = [Kind.CATEGORY if isinstance(one, list) else _KINDS[one] for one in types]
    kinds = [Kind.DATE if name in dates else kind for name, kind in zip(headings, stated, strict=True)]
    columns = [text_column(cells) for cells in progress.each(list(zip(*rows, strict=True)))]
    source = typed_source(file, headings, kinds, columns, options, is_text=True)
    # By Weka's custom the class comes last, unless its name says otherwise.
    if kinds[-1] is Kind.CATEGORY and not any(map(names_a_likely_class, headings[:-1])):
        return replace(source, declared=replace(source.declared, target=column_names(headings)[-1]))
    return source


def _line_of(text: str, row: int) -> int:
    """Return the line number, from 1, of a data row, from 0."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    filled = [(number, line) for number, line in lines if line and not line.startswith("%")]
    start = next((index for index, (_, line) in enumerate(filled) if line.lower().startswith("@data")), 0)
    return filled[min(start + 1 + row, len(filled) - 1)][0]
