"""Weka's ARFF files, dense or sparse."""

import re
from dataclasses import replace
from datetime import datetime

import arff

from nbgui.core.contract.choices import Kind, ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.io.layout.names import column_names, may_name_the_class
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.typed import text_column, typed_source
from nbgui.core.runtime.progress import Progress

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute\s+("[^"\n]*"|'[^'\n]*'|[^\s{]+)[ \t]*"""
_KINDS = {"NUMERIC": Kind.NUMBER, "REAL": Kind.NUMBER, "STRING": Kind.TEXT}
_QUOTED = r"""(?<![^\s,{])(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
# The sign in a bare 50% starts no comment, although Weka would want it quoted.
_QUOTED_OR_COMMENT = re.compile(rf"""({_QUOTED})|(?<![^\s'"}}])%.*""")
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_DATA_MARK = re.compile(r"(?im)^[ \t]*@data\b")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]*\{\s*([\d.eE+-]+)\s*\}$")
_WEIGHT_HEADING = "weight"
_JAVA_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*")
_DATE_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A", "y": "%Y", "M": "%m", "d": "%d", "D": "%j"}
_DATE_FIELDS |= {"E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z"}


def read_arff(file: SourceFile, options: ReadOptions, _: Expectation | None, progress: Progress) -> RowSource:
    text = file.whole_text().decode().replace("\r\n", "\n").replace("\r", "\n")
    lines = (_QUOTED_OR_COMMENT.sub(r"\1", line) if "%" in line else line for line in progress.each(text.split("\n")))
    header, *body = _DATA_MARK.split("\n".join(lines), maxsplit=1)
    date_formats = {name.strip("'\""): form for name, form in re.findall(_ATTRIBUTE + r"date\b(.*)", header)}
    width = len(re.findall(_ATTRIBUTE, header))
    records, weights = _records("".join(body).split("\n"), width, progress)
    strict = _strict_header(header) + "@data\n" + "\n".join(records[1:])
    rows: list[list[object]] = []
    with refusing_damage(file, "ARFF"):
        try:
            content = arff.loads(strict, return_type=arff.DENSE_GEN)
            headings, types = zip(*content["attributes"], strict=True)
            for row in content["data"]:
                progress.check()
                rows.append(row)
                if len(rows) * width > limits.MAX_SHEET_CELLS:
                    raise Refusal("too_many_cells", file=file.name, limit=limits.MAX_SHEET_CELLS)
        except arff.ArffException as error:
            numbers = [number for number, record in enumerate(records, header.count("\n") + 1) if record] or [1]
            line = error.line if error.line > 0 else numbers[min(len(rows), len(numbers) - 1)]
            raise Refusal("arff_damaged", file=file.name, line=line) from None
    if not rows:
        raise Refusal("no_rows", file=file.name)
    kinds: list[Kind | None] = [Kind.CATEGORY if isinstance(one, list) else _KINDS[one] for one in types]
    columns = [text_column(cells) for cells in progress.each(list(zip(*rows, strict=True)))]
    for index, name in enumerate(headings):
        if name in date_formats:
            form = _python_date_format(date_formats[name])
            is_time_only = bool(form) and not re.search("%[Yy]", form)
            kinds[index] = None if is_time_only else Kind.DATE
            if form and not is_time_only:
                columns[index] = text_column([_date(cell, form) for cell in columns[index].to_pylist()])
    # By Weka's custom the class comes last, unless its name says otherwise.
    is_class_last = kinds[-1] is Kind.CATEGORY and not any(map(may_name_the_class, headings[:-1]))
    if has_weights := set(weights) != {"1"}:
        headings += (_WEIGHT_HEADING,)
        kinds.append(Kind.NUMBER)
        columns.append(text_column(weights))
    source = typed_source(file, headings, kinds, columns, options, is_text=True)
    names = column_names(headings)
    target = names[width - 1] if is_class_last else None
    weight = names[-1] if has_weights else None
    return replace(source, declared=replace(source.declared, target=target, weight=weight))


def _strict_header(header: str) -> str:
    """Rewrite a header for the library, which lacks dates, truncates an "integer", and is strict about spaces."""

    def nominal(found: re.Match[str]) -> str:
        return f"@attribute {found[1]} {{{','.join(_VALUE.findall(found[2]))}}}"

    header = re.sub(_ATTRIBUTE + r"date\b.*", r"@attribute \1 string", header)
    header = re.sub(_ATTRIBUTE + r"(?:integer|real|numeric)\b.*", r"@attribute \1 numeric", header)
    header = re.sub(_ATTRIBUTE + r"\{(.*)\}.*", nominal, header)
    header = re.sub(_ATTRIBUTE, r"@attribute \1 ", header)
    return re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation data", header, count=1)


def _records(lines: list[str], width: int, progress: Progress) -> tuple[list[str], list[str]]:
    """Return each line with one comma between its values, and the weight that each filled line ended with."""
    records, weights = [], []
    for line in progress.each(lines):
        record = line.strip()
        if record:
            weight = _WEIGHT.search(record) if record.endswith("}") else None
            weights.append(weight[1] if weight else "1")
            record = record[: weight.start()] if weight else record
        # To Weka, any run of commas, tabs and spaces is one separator.
        if record.count(",") != width - 1 and not record.startswith("{"):
            values = _VALUE.findall(record)
            record = ",".join(values) if len(values) == width else record
        records.append(record)
    return records, weights


def _python_date_format(java_format: str) -> str:
    def field(found: re.Match[str]) -> str:
        return _DATE_FIELDS.get(found[0]) or _DATE_FIELDS.get(found[2]) or found[1] or found[0]

    return _JAVA_FIELD.sub(field, re.sub(r"""^(["'])(.*)\1$""", r"\2", java_format.strip()).replace("\\'", "'"))


def _date(cell: str, form: str) -> datetime | str:
    try:
        return datetime.strptime(cell, form).replace(tzinfo=None)
    except (ValueError, re.error):
        return cell
