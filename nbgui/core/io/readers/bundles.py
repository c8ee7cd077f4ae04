"""Decides what a folder or an archive holds: documents, one table for each class, or a table among other files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import pyarrow as pa
from msgspec.structs import replace as replace_option

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.io.layout.declared import CLASS, Declared
from nbgui.core.io.layout.header import Header
from nbgui.core.io.layout.names import column_names, names_the_class
from nbgui.core.io.layout.raw import collect
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers import folder
from nbgui.core.io.readers.members import Member
from nbgui.core.io.readers.sheets import guess_notices
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.io.readers.typed import one_batch, plain_layout
from nbgui.core.runtime.progress import Progress

Reader = Callable[[SourceFile, ReadOptions, Expectation | None, Progress], RowSource]


def read_bundle(
    name: str,
    members: Sequence[Member],
    read_file: Reader,
    options: ReadOptions,
    expected: Expectation | None,
    progress: Progress,
    *,
    is_archive: bool,
) -> RowSource:
    """`read_file` reads one member, whatever its format."""
    usable = [one for one in members if one.path.suffix.lower() not in folder.NOT_DATA_ENDINGS]
    files = {str(one.path): one for one in usable if not folder.is_description(one)} or {
        str(one.path): one for one in members
    }
    if not is_archive or options.sheet not in files:
        tables = [one for one in files.values() if one.path.suffix.lower() in folder.TABLE_ENDINGS]
        documents = folder.documents_among(list(files.values()))
        in_subfolders = sum(len(one.path.parts) > 1 for one in documents)
        class_tables = {} if in_subfolders else folder.classes_of_files(tables, expected)
        if class_tables and (joined := _join_tables(class_tables, read_file, options, expected, progress)):
            return joined
        has_class_folders = len({one.path.parts[0] for one in documents if len(one.path.parts) > 1}) > 1
        are_loose = folder.classes_of_files(documents, expected) or (
            expected and expected.wants_documents and len(documents) > 3
        )
        if not is_archive or (has_class_folders and in_subfolders > len(tables)) or (are_loose and not tables):
            return folder.read_documents(name, members, options, expected, progress)
    if not files:
        raise Refusal("empty_file", file=name)
    chosen = options.sheet if options.sheet in files else max(files, key=lambda path: _rank(files[path], expected))
    source = read_file(files[chosen].as_file(), options, expected, progress)
    if len(files) == 1:
        return source
    guessed = () if options.sheet in files else guess_notices("member_guessed", chosen, list(files))
    layout = replace_option(source.layout, sheet=chosen)
    return replace(source, layout=layout, sheets=tuple(files), notices=(*guessed, *source.notices))


def _rank(member: Member, expected: Expectation | None) -> tuple[bool, bool, int]:
    """Rank a table above other files, then the one named for the job at hand, then the largest."""
    is_table = member.path.suffix.lower() in (*folder.TABLE_ENDINGS, ".json", ".data")
    return (
        is_table,
        bool(re.search("(?i)train|训练" if expected is None else "(?i)test|测试", member.path.name)),
        member.size,
    )


def _join_tables(
    files: dict[str, Member], read_file: Reader, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource | None:
    """Stack tables that have the same columns and no class, adding the class that each file is named after."""
    if sum(member.size for member in files.values()) > limits.LARGEST_HELD_BYTES:
        return None
    tables = []
    for member, part in progress.shared(list(files.values())):
        try:
            source = read_file(member.as_file(), options, expected, part)
            tables.append(table := collect(source, options, part.quiet(), None))
        except Refusal:
            return None
        if table.names != tables[0].names or table.stream is not None or any(map(names_the_class, table.names)):
            return None
    first = tables[0]
    parts = zip(*(table.columns for table in tables), strict=True)
    columns = [
        pa.concat_arrays([chunk.cast(pa.string()) for cells in part for chunk in cells.strings.chunks])
        for part in parts
    ]
    columns.append(
        pa.concat_arrays([pa.repeat(label, table.row_count) for label, table in zip(files, tables, strict=True)])
    )
    headings = (*first.names, CLASS)
    declared = Declared(
        first.declared.kinds, first.declared.unused, column_names(headings)[-1], first.declared.has_typed_numbers
    )
    notices = (Notice("rows_by_class_file", {"classes": tuple(files)}), *first.notices)
    layout = plain_layout(first.layout.encoding, options)
    return RowSource(layout, Header(0, 1, headings), len(headings), one_batch(columns), notices, declared=declared)
