"""The table of formats. A file is known by how it starts, since exports often have the wrong ending."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource
from nbgui.core.io.readers.delimited import read_delimited
from nbgui.core.io.readers.encodings import Undecodable, is_binary
from nbgui.core.io.readers.fasttext import is_fasttext, read_fasttext
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.runtime.progress import Progress

Test = Callable[[bytes], object]
Read = Callable[..., RowSource]

_START_BYTES = 2**12
_TEXT_START_BYTES = 2**15
_MOST_WRAPPINGS = 3


def read_file(
    file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress, wrappings: int = 0
) -> RowSource:
    """Read a file of any format. `wrappings` counts the archives that it came out of."""
    start = file.start(_START_BYTES)
    read = _first_match(_BINARY_FORMATS, start)
    if (unwrap := _first_match(_ARCHIVES, start)) and wrappings < _MOST_WRAPPINGS:
        read = partial(unwrap, partial(read_file, wrappings=wrappings + 1))
    if read is not None:
        return read(file, options, expected, progress)
    file = file.with_encoding(options, progress)
    try:
        source = _read_text(file, options, expected, progress)
    except Undecodable as error:
        raise file.refusal(error, options) from None

    def batches(progress: Progress) -> Iterator[RowBatch]:
        try:
            yield from source.batches(progress)
        except Undecodable as error:
            raise file.refusal(error, options) from None

    return replace(source, batches=batches)


def _read_text(file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress) -> RowSource:
    start = next(replace(file, replace_bad_bytes=True).pieces(_TEXT_START_BYTES))[0]
    if is_binary(start):
        raise Refusal("not_text", file=file.name)
    # Choosing a separator says that the file is delimited, whatever it looks like.
    if options.separator is not None:
        return read_delimited(file, options, expected)
    is_json = file.suffix in (".json", ".jsonl", ".ndjson") and start.lstrip().startswith((b"[", b"{"))
    read = _read_json if is_json else _first_match(_TEXT_FORMATS, start)
    return read(file, options, expected, progress) if read else read_delimited(file, options, expected)


def _first_match(table: tuple[tuple[Test, Read], ...], start: bytes) -> Read | None:
    return next((reader for matches, reader in table if matches(start)), None)


def _starts(pattern: bytes) -> Test:
    return re.compile(pattern, re.DOTALL).match


def _refuse(code: str, file: SourceFile, *_: object) -> RowSource:
    raise Refusal(code, file=file.name)


def _imported(name: str, *first: object) -> Read:
    """Name a reader as module:function, to be imported when a file needs it. `first` are its first arguments."""
    return lambda *rest: resolve_name(f"{__package__}.{name}")(*first, *rest)


_read_json = _imported("json_tables:read_json")
_ARCHIVES = (
    (_starts(rb"PK(\x03\x04|\x05\x06)"), _imported("archives:read_zip")),
    (_starts(rb"\x1f\x8b"), _imported("archives:read_compressed", "gzip")),
    (_starts(rb"BZh\d1AY&SY"), _imported("archives:read_compressed", "bzip2")),
    (_starts(rb"\xfd7zXZ\0"), _imported("archives:read_compressed", "xz")),
    (_starts(rb".{257}ustar[\0 ][0 ][0\0]"), _imported("archives:read_tar")),
)
_BINARY_FORMATS = (
    (_starts(rb"\xd0\xcf\x11\xe0"), _imported("workbook:read_workbook")),
    (_starts(rb"PAR1[\0-\x08\x15]"), _imported("parquet:read_parquet")),
    (_starts(rb"\$FL[23]"), _imported("statistical:read_statistical", "SPSS", "read_sav")),
    (_starts(rb"\x1c\0{7}ENCRYPTED"), partial(_refuse, "workbook_has_password")),
    (_starts(rb".{40}ASCII SPSS PORT FILE"), _imported("statistical:read_statistical", "SPSS", "read_por")),
    (
        _starts(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"),
        _imported("statistical:read_statistical", "Stata", "read_dta"),
    ),
    (_starts(rb"\0{12}\xc2\xea\x81\x60"), _imported("statistical:read_statistical", "SAS", "read_sas7bdat")),
    (_starts(rb"HEADER RECORD\*{7}LIB"), _imported("statistical:read_statistical", "SAS", "read_xport")),
    (_starts(rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8|Rar!|7z\xbc\xaf|SQLite f|PK\x03\x04"), partial(_refuse, "not_text")),
)
_TEXT_FORMATS = (
    (
        _starts(rb"\s*(<\?.{0,500})?<(\w+:)?Workbook[^>]*urn:schemas-microsoft-com:office:spreadsheet"),
        _imported("web_tables:read_spreadsheet_xml"),
    ),
    (_starts(rb"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table)"), _imported("web_tables:read_web_page")),
    (
        _starts(rb"(?i)\s*<(!--|meta|head|style|body|div|script|link|title|h\d).*<table"),
        _imported("web_tables:read_web_page"),
    ),
    (
        _starts(rb"(?i)\s*(<\?xml|<!doctype|\{\\rtf|MIME-Version:.{0,500}multipart/related)"),
        partial(_refuse, "other_format"),
    ),
    (_starts(rb'\s*(\[\s*\{|\{\s*"[^"\n]*"\s*:)'), _read_json),
    (_starts(rb"(?i)(\s|%[^\r\n]*+)*+@relation\s"), _imported("weka:read_arff")),
    (is_fasttext, read_fasttext),
)
