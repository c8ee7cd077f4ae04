"""Reads each source of a table on its own. A folder, an archive or a workbook may give several parts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from dataclasses import replace as replace_field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.choices import LINES, OPENED, SPACES, DataChoices, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Fix, Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.io.combining.messages import about_source, without_source
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.layout.row_source import Expectation, streamed_size
from nbgui.core.io.readers.sources import read_raw
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_EMPTY = ("empty_file", "no_rows")
_TEXT_ENDINGS = (".csv", ".tsv", ".txt")  # the size of any other file does not bound its memory
_FILES_AT_A_TIME = 2


@dataclass(frozen=True)
class Held:
    """What is known of a table's sources from before."""

    parts: Sequence[TablePart] = ()
    """These stand in for their sources, which are then not read."""
    optional: Collection[TableSource] = ()
    """If one of these has gone, the table is made without it, and a notice says so."""

    def parts_for(self, listed: TableSource) -> list[TablePart]:
        """Find what a listed source gave, unless any of that is only a sample."""
        found = [part for part in self.parts if part.origin == listed]
        if not found:
            same = (part for part in self.parts if listed in (part.entry, _as_opened(part.entry)))
            found = [replace_field(part, origin=listed) for part in same][:1]
        return [] if any(part.raw.stream for part in found) else found


NOTHING_HELD = Held()


def _as_opened(entry: TableSource) -> TableSource:
    """Drop the fingerprint of what was opened, since a list of only that is not written out."""
    return replace(entry, fingerprint="") if entry.source == OPENED else entry


@dataclass
class PartReader:
    opened: Source
    reading: ReadOptions
    expected: Expectation | None = None
    held: Held = NOTHING_HELD
    on_first_rows: Callable[[RawTable], None] | None = None
    parts: list[TablePart] = field(default_factory=list, init=False)
    notices: list[Notice] = field(default_factory=list, init=False)
    streamed_bytes: int = field(default=0, init=False)
    """About how large the stacked sources are together, if that is too large to hold."""
    _bytes: int = field(default=0, init=False)
    _rows: int = field(default=0, init=False)

    def read_all(self, progress: Progress) -> None:
        """Fill `parts` and `notices`. Raises a `Refusal` whose buttons change the source that it is about."""
        listed = self.reading.listed
        self._plan([one for one in listed if one.join is None])
        for index, subprogress in progress.shared(range(len(listed))):
            try:
                self.parts += self._parts_of(listed[index], subprogress)
            except Refusal as refusal:
                may_have_rows = self.parts or any(one.join is None for one in listed[index + 1 :])
                if refusal.notice.code == "source_missing" and listed[index] in self.held.optional and may_have_rows:
                    fix = without_source(self.reading, listed, index)
                    self.notices.append(Notice("source_left_out", {"file": self._name(listed[index])}, True, (fix,)))
                    continue
                if isinstance(refusal, _MemberRefusal):
                    listed = (*listed[:index], *refusal.members, *listed[index + 1 :])
                    index += refusal.index
                refusal.notice = self._about(refusal.notice, listed, index)
                raise
        if self.reading.sources and self.opened.path is not None and Path(self.opened.path).is_dir():
            self._offer_unlisted_files(Path(self.opened.path), progress.part(1, 1))

    def read_beside(self, parts: Sequence[TablePart], entry: TableSource, progress: Progress) -> TablePart:
        """Read one more source for a table that has these parts."""
        self.parts = list(parts)
        return self._parts_of(entry, progress)[0]

    def _offer_unlisted_files(self, folder: Path, progress: Progress) -> None:
        from nbgui.core.io.combining.finding import tables_in_folder

        listed, read = self.reading.sources, {part.source for part in self.parts}
        members = [TableSource(Source(name)) for name in tables_in_folder(folder, progress)]
        if unlisted := [one for one in members if one.located(self.opened) not in read]:
            fix = Fix("add_them", DataChoices(self.reading.with_sources([*listed, *unlisted])))
            self.notices.append(Notice("folder_has_more", {"files": tuple(map(self._name, unlisted))}, fixes=(fix,)))

    def _about(self, notice: Notice, listed: Sequence[TableSource], index: int) -> Notice:
        notice = about_source(notice, self._name(listed[index]), self.reading, listed, index)
        if listed[index].join is None and sum(one.join is None for one in listed) == 1:
            return notice
        return replace_field(notice, fixes=(*notice.fixes, without_source(self.reading, listed, index)))

    def _parts_of(self, listed: TableSource, progress: Progress) -> list[TablePart]:
        source, held = listed.located(self.opened), self.held.parts_for(listed)
        is_there = source.path is not None and Path(source.path).exists()
        # Whether the first of some lines is a heading depends on there being a class file.
        may_change = self.reading.has_class_file and listed.join is None and is_there
        if held and not (may_change and len(held[0].raw.names) == 1):
            return [self._counted(part) for part in held]
        if listed.join is not None:
            return [self._read_to_join(self._with_unused_sheet(listed), listed, progress)]
        if source.path is not None and Path(source.path).is_dir():
            return self._read_folder(listed, Path(source.path), progress)
        first = self._read(self._with_unused_sheet(listed), listed, progress)
        return self._with_like_sheets(first, progress.part(1, 1)) if first.raw.sheets else [first]

    def _read_folder(self, listed: TableSource, path: Path, progress: Progress) -> list[TablePart]:
        from nbgui.core.io.combining import finding

        members = [listed.member(name) for name in finding.tables_in_folder(path, progress)]
        if not members:
            return [self._read(listed, listed, progress)]
        self._plan(members)
        parts = list(self._read_members(members, listed, progress))
        if not parts:
            raise Refusal("no_rows", file=path.name)
        usual = finding.most_usual([part.raw for part in parts])
        alike = []
        for part in parts:
            if part.raw is usual or finding.are_alike(usual, part.raw):
                alike.append(part)
            else:
                self.notices.append(Notice("unlike_table_left_out", {"file": part.name}, warning=True))
        return self._without_copies(alike)

    def _with_like_sheets(self, first: TablePart, progress: Progress) -> list[TablePart]:
        from nbgui.core.io.combining import file_names, finding

        names, listed = finding.sheets_to_try(first.raw), first.origin
        members = [replace(listed, reading=replace(listed.reading, sheet=name)) for name in names]
        if len(members) < 2:
            return [first]
        if file_names.are_periods(names):
            read = self._read_members(members, listed, progress, first)
            parts = [part for part in read if part is first or finding.are_alike(first.raw, part.raw)]
        else:
            parts = []
            for member in progress.each(members):
                with suppress(Refusal):  # it is no table, then
                    part = first if member == first.entry else self._read(member, listed, progress.quiet())
                    if part is first or finding.continues(first.raw, part.raw):
                        parts.append(part)
        stacked = {part.entry.reading.sheet for part in parts}
        if len(parts) > 1 and not self.reading.sources:
            alone = Fix("use_sheet", DataChoices(first.entry.reading), {"sheet": first.entry.reading.sheet})
            others = tuple(name for name in first.raw.sheets if name not in stacked)
            code = "some_sheets_stacked" if others else "sheets_stacked"
            self.notices.append(Notice(code, {"file": self._name(listed), "others": others}, fixes=(alone,)))
        return self._without_copies(parts)

    def _read_members(
        self, members: Sequence[TableSource], origin: TableSource, progress: Progress, known: TablePart | None = None
    ) -> Iterator[TablePart]:
        ahead = in_parallel(partial(self._read_ahead, origin=origin, progress=progress), members, _FILES_AT_A_TIME)
        for (index, subprogress), early in zip(progress.shared(range(len(members))), ahead, strict=True):
            try:
                if known is not None and known.entry == members[index]:
                    yield known
                elif early is not None and not self.streamed_bytes:
                    yield self._counted(early)
                else:
                    yield self._read(members[index], origin, subprogress)
            except Refusal as refusal:
                if refusal.notice.code not in _EMPTY:
                    raise _MemberRefusal(refusal.notice, members, index) from None
                self.notices.append(Notice("empty_table_left_out", {"file": self._name(members[index])}))

    def _read_ahead(self, entry: TableSource, origin: TableSource, progress: Progress) -> TablePart | None:
        """Read a long text file beside the one before it, as one alone leaves cores idle. None if it must wait."""
        path = Path(entry.located(self.opened).path or "")
        if path.suffix.lower() not in _TEXT_ENDINGS or self.streamed_bytes or self.on_first_rows is not None:
            return None
        with suppress(Refusal, OSError):  # reading it in its turn will say what is wrong
            if path.stat().st_size > limits.BLOCK_BYTES:
                return self._read_uncounted(entry, origin, progress.quiet())
        return None

    def _without_copies(self, parts: list[TablePart]) -> list[TablePart]:
        kept: list[TablePart] = []
        for part in parts:
            if original := copied_part(part, kept):
                self.notices.append(Notice("copy_left_out", {"file": part.name, "original": original.name}, True))
            else:
                kept.append(part)
        return kept

    def _read(self, entry: TableSource, origin: TableSource, progress: Progress) -> TablePart:
        return self._counted(self._read_uncounted(entry, origin, progress))

    def _read_uncounted(self, entry: TableSource, origin: TableSource, progress: Progress) -> TablePart:
        is_stacked, options = entry.join is None, entry.reading
        if is_stacked and self.reading.has_class_file:
            options = replace(options, sources=self.reading.sources)
        show, self.on_first_rows = self.on_first_rows, None
        expected, size = (self.expected, self.streamed_bytes) if is_stacked else (None, 0)
        raw = read_raw(entry.located(self.opened), options, progress, expected, show, streamed_bytes=size)
        raw = replace_field(raw, layout=replace(raw.layout, sources=()))
        entry = replace(entry, fingerprint="")  # the file may have changed
        if len(raw.sheets) > 1:
            entry = replace(entry, reading=replace(entry.reading, sheet=raw.layout.sheet))
        return TablePart(entry, origin, entry.located(self.opened), raw)

    def _read_to_join(self, entry: TableSource, origin: TableSource, progress: Progress) -> TablePart:
        """Read a file to join. A lone column keeps its first row, which may prove to be a heading."""
        assert entry.join is not None
        if not entry.join.gives_class or entry.reading.header_row is not None:
            part = self._read(entry, origin, progress)
            if len(part.raw.names) > 1 or entry.reading.header_row is not None:
                return part
        options = replace(entry.reading, header_row=0)
        part = self._read(replace(entry, reading=options), origin, progress)
        raw = part.raw
        are_phrases = 2 * len(raw.columns[0].distinct.values) <= len(raw.positions) + 1
        if raw.layout.separator == SPACES and entry.reading.separator is None and are_phrases:
            raw = self._read(replace(entry, reading=replace(options, separator=LINES)), origin, progress).raw
        if len(raw.names) > 1:
            return self._read(entry, origin, progress)
        entry = replace(part.entry, reading=replace(entry.reading, sheet=part.entry.reading.sheet))
        return TablePart(entry, origin, part.source, replace_field(raw, notices=()))

    def _with_unused_sheet(self, listed: TableSource) -> TableSource:
        """For a workbook or archive that is in the table already, choose the first of its sheets that is not."""
        earlier = [part.raw for part in self.parts if part.source == listed.located(self.opened)]
        if not earlier or listed.reading.sheet is not None:
            return listed
        used = {raw.layout.sheet for raw in earlier}
        sheet = next((name for name in earlier[0].sheets if name not in used), None)
        return replace(listed, reading=replace(listed.reading, sheet=sheet))

    def _plan(self, stacked: Sequence[TableSource]) -> None:
        """Decide beforehand to stream, if the sizes of the files say so."""
        paths = {Path(path) for one in stacked if (path := one.located(self.opened).path)}
        if len(paths) > 1:
            with suppress(OSError):  # reading the file will say what is wrong
                size = sum(path.stat().st_size for path in paths)
                self.streamed_bytes = max(self.streamed_bytes, streamed_size(size, 0))

    def _counted(self, part: TablePart) -> TablePart:
        """Return the part. Start to stream once the rows read so far are too many, as short or packed ones can be."""
        if part.entry.join is None and not self.streamed_bytes:
            texts = [cells.strings for cells in part.raw.columns if not cells.is_parsed]
            self._rows += part.raw.row_count
            self._bytes += sum(strings.get_total_buffer_size() for strings in texts) // 2
            self.streamed_bytes = 2 * streamed_size(self._bytes, self._rows)
        return part

    def _name(self, entry: TableSource) -> str:
        return entry.name(self.opened)


class _MemberRefusal(Refusal):
    """One of the tables that were found in a folder, archive or workbook cannot be read."""

    def __init__(self, notice: Notice, members: Sequence[TableSource], index: int) -> None:
        super().__init__(notice.code, fixes=notice.fixes, **notice.parameters)
        self.members, self.index = members, index


def copied_part(part: TablePart, others: Sequence[TablePart]) -> TablePart | None:
    """Find the one among `others` that has the very same cells."""

    def is_same(first: RawTable, second: RawTable) -> bool:
        if (first.names, first.row_count) != (second.names, second.row_count):
            return False
        pairs = list(zip(first.columns, second.columns, strict=True))
        if any(ours.strings[0].as_py() != theirs.strings[0].as_py() for ours, theirs in pairs):
            return False
        return all(ours.strings.cast("string").equals(theirs.strings.cast("string")) for ours, theirs in pairs)

    return next((other for other in others if is_same(part.raw, other.raw)), None)
