"""Opens whatever the user points at, and says plainly why not if it cannot."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec.structs import replace as replace_option

from nbgui.core.contract.choices import ReadOptions, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.raw import RawBatch, RawTable, collect
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.delimited import read_delimited
from nbgui.core.io.readers.embedded_csv import embedded_csv_text
from nbgui.core.io.readers.formats import read_file
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.progress import Progress


def read_raw(
    source: Source,
    options: ReadOptions,
    progress: Progress,
    expected: Expectation | None = None,
    on_first_rows: Callable[[RawTable], None] | None = None,
    *,
    streamed_bytes: int = 0,
) -> RawTable:
    """Read a source's cells as named columns. Raises `Refusal`. `expected` is what a model knows of the columns.

    With `streamed_bytes`, it is part of a table of that size, so it is sampled and streamed however small it is.
    """
    if options.transposed:
        return _read_transposed(source, options, progress)

    def collected(rows: RowSource) -> RawTable:
        # Most formats other than delimited text have been read whole by now.
        subprogress = progress if rows.layout.separator or rows.streamed_bytes else progress.part(1, 1)
        rows = replace(rows, expected_widths=expected.widths if expected else ())
        rows = replace(rows, streamed_bytes=max(rows.streamed_bytes, streamed_bytes))
        return collect(rows, rows.layout if rows.layout.header_row is None else options, subprogress, on_first_rows)

    if source.path is None:
        content = (source.text or "").encode(errors="replace")
        raw = collected(read_delimited(SourceFile(content, "", len(content)), options, expected))
        if not raw.row_count:
            raise Refusal("text_without_rows")
        return raw
    path = Path(source.path)
    with _refusing_what_fails(path):
        raw = collected(_open_rows(path, options, expected, progress))
        if raw.stream is not None:
            raw = replace(raw, stream=partial(_stream_unchanged, path, version_of(path), raw.stream))
    if not raw.row_count:
        raise Refusal("no_rows", file=path.name)
    text = embedded_csv_text(raw, options, expected)
    return raw if text is None else _read_embedded_csv(raw, text, options, progress.part(1, 1), expected)


def _read_transposed(source: Source, reading: ReadOptions, progress: Progress) -> RawTable:
    """Read a table whose cases run across and whose headings run down."""
    as_typed = read_raw(
        source,
        replace_option(reading, transposed=None, header_row=0, keep_all_rows=True, last_row=None),
        progress.part(0, 0.5),
    )
    if as_typed.row_count > limits.MAX_COLUMNS:
        raise Refusal("too_many_columns", count=as_typed.row_count, limit=limits.MAX_COLUMNS)
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(cells.strings.to_pylist() for cells in as_typed.columns)
    options = replace_option(reading, separator="\t", quotes=True, encoding=None, sheet=None, transposed=None)
    raw = read_raw(Source(text=text.getvalue()), options, progress.part(0.5, 1))
    layout = replace_option(as_typed.layout, header_row=raw.layout.header_row)
    return replace(raw, layout=layout, sheets=as_typed.sheets)


def _read_embedded_csv(
    raw: RawTable, text: str, options: ReadOptions, progress: Progress, expected: Expectation | None
) -> RawTable:
    header_row = options.header_row and 1
    inner = read_raw(Source(text=text), replace_option(options, header_row=header_row, quotes=None), progress, expected)
    notices = [notice for notice in raw.notices if notice.code not in ("no_header", "header_in_doubt")]
    notices.append(Notice("lines_unpacked", fixes=(reading_fix("keep_one_column", options, keep_all_rows=True),)))
    layout = replace_option(raw.layout, header_row=inner.layout.header_row and (raw.layout.header_row or 1))
    return replace(inner, layout=layout, sheets=raw.sheets, notices=(*notices, *inner.notices))


def _open_rows(path: Path, options: ReadOptions, expected: Expectation | None, progress: Progress) -> RowSource:
    if path.is_dir():
        from nbgui.core.io.readers.bundles import read_bundle
        from nbgui.core.io.readers.members import folder_members

        members = folder_members(path, progress)
        return read_bundle(path.name, members, read_file, options, expected, progress, is_archive=False)
    # A pipe can be read only once.
    content = path if path.is_file() else _read_pipe(path)
    size = len(content) if isinstance(content, bytes) else path.stat().st_size
    return read_file(SourceFile(content, path.name, size), options, expected, progress)


def _read_pipe(path: Path) -> bytes:
    with path.open("rb") as stream:
        content = stream.read(limits.LARGEST_HELD_BYTES + 1)
    if len(content) > limits.LARGEST_HELD_BYTES:
        raise Refusal("pipe_too_large", megabytes=limits.LARGEST_HELD_BYTES >> 20)
    return content


def _stream_unchanged(
    path: Path, version: str, stream: Callable[[Progress], Iterator[RawBatch]], progress: Progress
) -> Iterator[RawBatch]:
    with _refusing_what_fails(path):
        if version_of(path) != version:
            raise Refusal("file_changed")
        yield from stream(progress)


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
