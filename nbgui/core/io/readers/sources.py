"""Opens whatever the user points at, and says plainly why not if it cannot."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec.structs import replace as replace_option

from nbgui.core.choices import ReadOptions, Source
from nbgui.core.data import limits
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.raw import RawBatch, RawTable, collect
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.delimited import read_delimited
from nbgui.core.io.readers.embedded_csv import embedded_csv_text
from nbgui.core.io.readers.encodings import UTF8, Undecodable, has_wide_characters, is_binary, known_encoding
from nbgui.core.io.readers.folder import read_folder
from nbgui.core.io.readers.textfile import TextFile
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.progress import Progress

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = (
    b"%PDF-",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"\x1f\x8b",
    b"Rar!",
    b"7z\xbc\xaf",
    b"PAR1",
    b"SQLite f",
)
_START_BYTES = 4096


def read_raw(
    source: Source,
    options: ReadOptions,
    progress: Progress,
    expected: Expectation | None = None,
    on_first_rows: Callable[[RawTable], None] | None = None,
) -> RawTable:
    def collected(rows: RowSource) -> RawTable:
        # A workbook's or a folder's cells are read by now.
        subprogress = progress if rows.layout.separator else progress.part(1, 1)
        rows = replace(rows, expected_widths=expected.widths if expected else ())
        return collect(rows, rows.layout if rows.layout.header_row is None else options, subprogress, on_first_rows)

    if source.path is None:
        content = (source.text or "").encode(errors="replace")
        raw = collected(read_delimited(TextFile(content, "", len(content)), options, expected))
        if not raw.row_count:
            raise Refusal("text_without_rows")
        return raw
    path = Path(source.path)
    with _refusing_what_fails(path):
        if path.is_dir():
            raw = collected(read_folder(path, options, expected, progress))
        else:
            raw = _read_file(path, options, expected, progress, collected)
        if raw.stream is not None:
            raw = replace(raw, stream=partial(_stream_unchanged, path, version_of(path), raw.stream))
    if not raw.row_count:
        raise Refusal("no_rows", file=path.name)
    text = embedded_csv_text(raw, options, expected)
    return raw if text is None else _read_embedded_csv(raw, text, options, progress.part(1, 1), expected)


def _read_embedded_csv(
    raw: RawTable, text: str, options: ReadOptions, progress: Progress, expected: Expectation | None
) -> RawTable:
    header_row = options.header_row and 1
    inner = read_raw(Source(text=text), replace_option(options, header_row=header_row, quotes=None), progress, expected)
    notices = [notice for notice in raw.notices if notice.code not in ("no_header", "header_in_doubt")]
    notices.append(Notice("lines_unpacked", fixes=(reading_fix("keep_one_column", options, keep_all_rows=True),)))
    layout = replace_option(raw.layout, header_row=inner.layout.header_row and (raw.layout.header_row or 1))
    return replace(inner, layout=layout, sheets=raw.sheets, notices=(*notices, *inner.notices))


def _read_file(
    path: Path,
    options: ReadOptions,
    expected: Expectation | None,
    progress: Progress,
    collected: Callable[[RowSource], RawTable],
) -> RawTable:
    # A pipe can be read only once.
    content = path if path.is_file() else _read_pipe(path)
    size = len(content) if isinstance(content, bytes) else path.stat().st_size
    file = TextFile(content, path.name, size, replace_bad_bytes=options.replace_bad_bytes)
    start = file.start(_START_BYTES)
    if start.startswith(_WORKBOOK_STARTS):
        from nbgui.core.io.readers.workbook import read_workbook

        return collected(read_workbook(path, options, expected, progress))
    if start.startswith(_OTHER_STARTS) or (is_binary(start) and not has_wide_characters(start)):
        raise Refusal("not_text", file=path.name)
    if options.encoding is not None:
        file = replace(file, encoding=known_encoding(options.encoding))
    if (options.encoding is None or file.encoding == "utf-16") and has_wide_characters(start):
        file = file.in_encoding_of(start)
    try:
        try:
            return collected(read_delimited(file, options, expected))
        except Undecodable as error:
            if (
                options.encoding is not None
                or file.encoding != UTF8
                or start.startswith(codecs.BOM_UTF8)
                or _is_mostly_utf8(error.chunk)
            ):
                raise
            file = file.in_encoding_of(error.chunk)
            return collected(read_delimited(file, options, expected))
    except Undecodable as error:
        raise file.refusal(error, options) from None


def _read_pipe(path: Path) -> bytes:
    with path.open("rb") as stream:
        content = stream.read(limits.LARGEST_HELD_BYTES + 1)
    if len(content) > limits.LARGEST_HELD_BYTES:
        raise Refusal("pipe_too_large", megabytes=limits.LARGEST_HELD_BYTES >> 20)
    return content


def _is_mostly_utf8(chunk: bytes) -> bool:
    """A damaged character, or a few lines from another file, must not turn all the others into garbage."""
    text = chunk[: 2**18].decode(errors="replace")
    bad = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - bad > 3 * bad


def _stream_unchanged(
    path: Path, version: str, stream: Callable[[Progress], Iterator[RawBatch]], progress: Progress
) -> Iterator[RawBatch]:
    with _refusing_what_fails(path):
        if version_of(path) != version:
            raise Refusal("file_changed")
        try:
            yield from stream(progress)
        except Undecodable:
            raise Refusal("file_changed") from None


@contextmanager
def _refusing_what_fails(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        file = str(error.filename or path)
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            raise Refusal("source_missing", file=file) from None
        if isinstance(error, PermissionError):
            raise Refusal("source_locked", file=file) from None
        raise Refusal("source_unreadable", file=file, reason=error) from None
