"""Decides what a folder or an archive holds: documents, or a table among other files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec.structs import replace as replace_option

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers import folder
from nbgui.core.io.readers.members import Member
from nbgui.core.io.readers.sheets import guess_notices
from nbgui.core.io.readers.source_file import SourceFile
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
        has_class_folders = _are_class_folders([one for one in documents if len(one.path.parts) > 1])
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


def _are_class_folders(documents: Sequence[Member]) -> bool:
    """Whether there are several folders, and they are not only a table in one and its scripts or lists in others."""
    if len({one.path.parts[0] for one in documents}) < 2:
        return False
    largest = max(documents, key=lambda one: one.size)
    return 2 * largest.size < sum(one.size for one in documents) or folder.shape_of(largest)[0] != folder.TABLE


def _rank(member: Member, expected: Expectation | None) -> tuple[bool, bool, int]:
    """Rank a table above other files, then the one named for the job at hand, then the largest."""
    is_table = member.path.suffix.lower() in (*folder.TABLE_ENDINGS, ".json", ".data")
    is_table = is_table or folder.shape_of(member)[0] == folder.TABLE
    return (
        is_table,
        bool(re.search("(?i)train|训练" if expected is None else "(?i)test|测试", member.path.name)),
        member.size,
    )
