"""Opens zip, tar and compressed files, and hands what they hold to `read`, which knows every format."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.bundles import Reader, read_bundle
from nbgui.core.io.readers.members import guarded, tar_members, unpack, zip_members
from nbgui.core.io.readers.source_file import SourceFile, refusing_damage
from nbgui.core.io.readers.workbook import read_workbook
from nbgui.core.runtime.progress import Progress

_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml", "content.xml"}
_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}


def read_zip(
    read: Reader, file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    """Read a zip file, as a workbook if it is one and otherwise as an archive."""
    with file.open() as stream:
        if file.suffix != ".zip" and not zipfile.is_zipfile(stream):
            return read_workbook(file, options, expected, progress)
        with refusing_damage(file, "ZIP"):
            archive = zipfile.ZipFile(stream)
            is_workbook = bool(_WORKBOOK_MEMBERS.intersection(archive.namelist()))
            members = [] if is_workbook else zip_members(archive, file.name)
        if is_workbook:
            return read_workbook(file, options, expected, progress)
        return read_bundle(file.name, guarded(members, file, "ZIP"), read, options, expected, progress, is_archive=True)


def read_tar(
    read: Reader, file: SourceFile, options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    with file.open() as stream:
        with refusing_damage(file, "tar"):
            members = tar_members(tarfile.TarFile(fileobj=stream), file.name)
        return read_bundle(file.name, guarded(members, file, "tar"), read, options, expected, progress, is_archive=True)


def read_compressed(
    format_name: str,
    read: Reader,
    file: SourceFile,
    options: ReadOptions,
    expected: Expectation | None,
    progress: Progress,
) -> RowSource:
    with refusing_damage(file, format_name), file.open() as stream:
        content = unpack(_DECOMPRESSORS[format_name](stream), file.name, progress)
    name = str(PurePosixPath(file.name).with_suffix("")) if file.suffix in (".gz", ".bz2", ".xz") else file.name
    return read(SourceFile(content, name, len(content)), options, expected, progress)
