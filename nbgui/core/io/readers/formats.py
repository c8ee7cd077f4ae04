"""The table of formats. A file is known by how it starts, since exports often have the wrong ending."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from nbgui.core.choices import ReadOptions
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource
from nbgui.core.io.readers.bundles import Reader, read_bundle
from nbgui.core.io.readers.delimited import read_delimited
from nbgui.core.io.readers.encodings import Undecodable, is_binary
from nbgui.core.io.readers.fasttext import is_fasttext, read_fasttext
from nbgui.core.io.readers.json_tables import read_json
from nbgui.core.io.readers.members import guarded, tar_members, unpack, zip_members
from nbgui.core.io.readers.parquet import read_parquet
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.statistical import read_statistical
from nbgui.core.io.readers.web_tables import SPREADSHEET_XML, read_spreadsheet_xml, read_web_page
from nbgui.core.io.readers.weka import read_arff
from nbgui.core.messages import Refusal
from nbgui.core.runtime.progress import Progress

Test = Callable[[bytes], object]

_START_BYTES = 2**12
_TEXT_START_BYTES = 2**15
_MOST_WRAPPINGS = 3
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml", "content.xml"}


def read_file(
    file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress, wrappings: int = 0
) -> RowSource:
    """Read a file of any format. `wrappings` counts the archives that it came out of."""
    start = file.start(_START_BYTES)
    read: Reader | None = _first_match(_BINARY_FORMATS, start)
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
    read: Reader | None = read_json if is_json else _first_match(_TEXT_FORMATS, start)
    return read(file, options, expected, progress) if read else read_delimited(file, options, expected)


def _first_match(table: tuple[tuple[Test, Any], ...], start: bytes) -> Any:
    return next((reader for matches, reader in table if matches(start)), None)


def _starts(pattern: bytes) -> Test:
    return re.compile(pattern, re.DOTALL).match


def _refuse(code: str, file: SourceFile, *_: object) -> RowSource:
    raise Refusal(code, file=file.name)


def _read_workbook(
    file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    from nbgui.core.io.readers.workbook import read_workbook

    return read_workbook(file, options, expected, progress)


def _read_zip(
    read: Reader, file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    """Read a zip file, as a workbook if it is one and otherwise as an archive."""
    with file.open() as stream:
        if file.suffix != ".zip" and not zipfile.is_zipfile(stream):
            return _read_workbook(file, options, expected, progress)
        with refusing_damage(file, "ZIP"):
            archive = zipfile.ZipFile(stream)
            is_workbook = bool(_WORKBOOK_MEMBERS.intersection(archive.namelist()))
            members = [] if is_workbook else zip_members(archive, file.name)
        if is_workbook:
            return _read_workbook(file, options, expected, progress)
        return read_bundle(file.name, guarded(members, file, "ZIP"), read, options, expected, progress, is_archive=True)


def _read_tar(
    read: Reader, file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    with file.open() as stream:
        with refusing_damage(file, "tar"):
            members = tar_members(tarfile.TarFile(fileobj=stream), file.name)
        return read_bundle(file.name, guarded(members, file, "tar"), read, options, expected, progress, is_archive=True)


def _read_compressed(
    format_name: str,
    decompress: Callable[[Any], Any],
    read: Reader,
    file: SourceFile,
    options: ReadOptions,
    expected: Expectation | None,
    progress: Progress,
) -> RowSource:
    with refusing_damage(file, format_name), file.open() as stream:
        content = unpack(decompress(stream), file.name, progress)
    name = str(PurePosixPath(file.name).with_suffix("")) if file.suffix in (".gz", ".bz2", ".xz") else file.name
    return read(SourceFile(content, name, len(content)), options, expected, progress)


_ARCHIVES = (
    (_starts(rb"PK(\x03\x04|\x05\x06)"), _read_zip),
    (_starts(rb"\x1f\x8b"), partial(_read_compressed, "gzip", gzip.open)),
    (_starts(rb"BZh\d1AY&SY"), partial(_read_compressed, "bzip2", bz2.open)),
    (_starts(rb"\xfd7zXZ\0"), partial(_read_compressed, "xz", lzma.open)),
    (_starts(rb".{257}ustar[\0 ][0 ][0\0]"), _read_tar),
)
_BINARY_FORMATS = (
    (_starts(rb"\xd0\xcf\x11\xe0"), _read_workbook),
    (_starts(rb"PAR1[\0-\x08\x15]"), read_parquet),
    (_starts(rb"\$FL[23]"), partial(read_statistical, "SPSS", "read_sav")),
    (_starts(rb".{40}ASCII SPSS PORT FILE"), partial(read_statistical, "SPSS", "read_por")),
    (_starts(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"), partial(read_statistical, "Stata", "read_dta")),
    (_starts(rb"\0{12}\xc2\xea\x81\x60"), partial(read_statistical, "SAS", "read_sas7bdat")),
    (_starts(rb"HEADER RECORD\*{7}LIB"), partial(read_statistical, "SAS", "read_xport")),
    (_starts(rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8|Rar!|7z\xbc\xaf|SQLite f|PK\x03\x04"), partial(_refuse, "not_text")),
)
_TEXT_FORMATS = (
    (_starts(rb"\s*(<\?.{0,500})?<(\w+:)?Workbook[^>]*" + SPREADSHEET_XML.encode()), read_spreadsheet_xml),
    (_starts(rb"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table)"), read_web_page),
    (_starts(rb"(?i)\s*<(!--|meta|head|style|body|div|script|link|title|h\d).*<table"), read_web_page),
    (
        _starts(rb"(?i)\s*(<\?xml|<!doctype|\{\\rtf|MIME-Version:.{0,500}multipart/related)"),
        partial(_refuse, "other_format"),
    ),
    (_starts(rb'\s*(\[\s*\{|\{\s*"[^"\n]*"\s*:)'), read_json),
    (_starts(rb"(?i)(\s|%[^\r\n]*+)*+@relation\s"), read_arff),
    (is_fasttext, read_fasttext),
)
