"""The files that options stack under DATA or join to it."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.choices import OPENED, Join, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Refusal

_BEFORE_SHEET = "::"


def other_files(options: Namespace) -> list[str]:
    """List every file besides DATA that the table is read from."""
    return [_file_and_sheet(name)[0] for name in (*options.add, *options.join, options.class_file) if name]


def with_other_files(reading: ReadOptions, options: Namespace) -> ReadOptions:
    """Add the files of `--add`, `--join` and `--class-file` to the sources that `reading` has."""
    added = [_listed(name, options.data) for name in options.add]
    joined = _joined(options.join, options.class_file, options.on, options.data)
    paired = (*reading.paired_columns, *map(_paired, options.pair))
    reading = replace(reading, paired_columns=paired)
    if added and getattr(options, "target", None) not in (None, "class"):
        reading = replace(reading, files_are_classes=False)
    return reading.with_sources([*reading.listed, *added, *joined]) if added or joined else reading


def with_test_files(reading: ReadOptions, options: Namespace) -> ReadOptions:
    """Join the files of `--test-join` and `--test-class-file` to the test file."""
    on = options.on if len(options.on) == 1 and options.test_join else ()
    joined = _joined(options.test_join, options.test_class_file, on, options.test)
    return reading.with_sources([*reading.listed, *joined]) if joined else reading


def _joined(files: Sequence[str], class_file: str | None, ids: Sequence[str], data: str) -> list[TableSource]:
    """Pair each file with its `--on`: one serves for all, and several go in order, with the class file last."""
    joins = [(name, False) for name in files] + ([(class_file, True)] if class_file else [])
    if ids and (not joins or len(ids) not in (1, len(joins))):
        raise Refusal("ids_do_not_fit_joins", count=len(ids), joins=len(joins))
    sources = []
    for index, (name, gives_class) in enumerate(joins):
        ours, _, theirs = ids[index % len(ids)].partition("=") if ids else ("", "", "")
        join = Join(ours.strip() or None, theirs.strip() or ours.strip() or None, gives_class)
        sources.append(replace(_listed(name, data), join=join))
    return sources


def _listed(name: str, data: str) -> TableSource:
    file, sheet = _file_and_sheet(name)
    path = Path(file).absolute()
    return TableSource(OPENED if path == Path(data).absolute() else Source(str(path)), ReadOptions(sheet=sheet))


def _file_and_sheet(name: str) -> tuple[str, str | None]:
    file, _, sheet = name.partition(_BEFORE_SHEET)
    return file, sheet or None


def _paired(entry: str) -> tuple[str, str]:
    ours, _, theirs = map(str.strip, entry.partition("="))
    if not (ours and theirs):
        raise Refusal("setting_unreadable", setting="--pair", value=entry, expected="OURS=THEIRS")
    return theirs, ours
