"""Builds a project's dataset, from its stored cells or from a source that may have changed since the edits."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_field
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.edits import RowKey
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.combining.parts import Held
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.open import SourceDataset, build_dataset, check_dataset, read_source
from nbgui.core.project.document.fingerprints import fingerprint_of
from nbgui.core.project.document.project import Project, SourceRecord
from nbgui.core.project.editing.refresh import CarriedOver, carry_over
from nbgui.core.project.storing.table_parts import (
    parts_without_files,
    record_reading,
    refuse_other_versions,
    unchanged_rows,
)
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class LoadedProject:
    project: Project
    """With its edits at the positions that their rows have in `dataset`."""
    dataset: SourceDataset
    carried: CarriedOver | None = None
    """How the edits fared, if the source has changed."""


def read_project_data(
    project: Project,
    source: Source,
    fingerprint: str,
    progress: Progress,
    *,
    must_be_related: bool = False,
    parts: Sequence[TablePart] = (),
) -> LoadedProject:
    """Read a source as the project says. If it is not what the edits were made on, carry them over.

    With `must_be_related`, other data, which is no version of the project's table, is refused. `parts` stand in for
    those of the sources that have gone.
    """
    old, choices, keys = project.source, project.choices, project.row_keys
    held = Held(parts_without_files(parts, source), choices.reading.sources if old else ())
    raw = read_source(source, choices, progress.part(0, 0.6), held)
    if old is not None and not fingerprint and held.parts:
        fingerprint = old.fingerprint
    new, raw, choices = record_reading(source, fingerprint, raw, choices, progress)
    carried = None
    if old is not None and replace(old, source=source, stacked=new.stacked) != new:
        rows_stay = bool(fingerprint) and (old.fingerprint, old.row_count) == (fingerprint, new.row_count)
        rows_stay = rows_stay and len(new.stacked) == 1 and new.stacked[0].fingerprint == fingerprint
        moves, carrying = unchanged_rows(old, new), progress.part(0.6, 0.7)
        carried = carry_over(choices, keys, old, raw, carrying, rows_stay=rows_stay, moves=moves)
        if must_be_related and old.fingerprint != fingerprint and not carried.is_same_data:
            raise Refusal("unrelated_data")
        choices, keys = carried.choices, carried.keys
    loaded = rebuild(replace(project, source=new, choices=choices, row_keys=keys), raw, progress.part(0.7, 1))
    return replace_field(loaded, carried=carried)


def rebuild(project: Project, raw: RawTable, progress: Progress) -> LoadedProject:
    """Build and check the dataset of a project whose cells are at hand."""
    assert project.source is not None
    dataset = build_dataset(project.source.source, raw, project.choices, progress.part(0, 0.7), project.source.version)
    dataset = replace_field(dataset, notices=check_dataset(dataset, progress.part(0.7, 1)))
    return LoadedProject(replace(project, choices=dataset.choices), dataset)


def read_again(
    project: Project, choices: DataChoices, progress: Progress, *, carry: bool, parts: Sequence[TablePart] = ()
) -> LoadedProject:
    """Read the table with other reading options or other sources. Those that `parts` hold are not read again.

    With `carry`, the edits in `choices` were made on the rows as the project has them, and follow those rows.
    """
    old, before, now = project.source, project.choices.reading, choices.reading
    assert old is not None
    held = Held(parts, [one for one in before.sources if not any(part.entry == one for part in parts)])
    if (
        not now.sources
        and not held.parts_for(now.listed[0])
        and fingerprint_of(old.source, progress) != old.fingerprint
    ):
        path = Path(old.source.path or "")
        raise Refusal("source_changed" if path.exists() else "source_needed", file=path.name)
    raw = read_source(old.source, choices, progress.part(0, 0.6), held)
    new, raw, choices = record_reading(old.source, old.fingerprint, raw, choices, progress, is_current=not now.sources)
    refuse_other_versions(now, raw)
    keys: dict[int, RowKey] = {}
    if carry:
        sheet = _sheet_of(old, parts)
        is_one_file = not (before.sources or now.sources)
        left_sheet = sheet if is_one_file and sheet != raw.layout.sheet else None
        is_turned = bool(before.transposed) != bool(now.transposed)
        carried = carry_over(
            choices,
            project.row_keys,
            old,
            raw,
            progress.part(0.6, 0.7),
            rows_stay=is_one_file and old.row_count == new.row_count and sheet == raw.layout.sheet and not is_turned,
            moves=unchanged_rows(old, new),
            left_sheet=left_sheet,
            is_same_file=is_one_file,
        )
        choices, keys = carried.choices, carried.keys
    return rebuild(replace(project, source=new, choices=choices, row_keys=keys), raw, progress.part(0.7, 1))


def _sheet_of(record: SourceRecord, parts: Sequence[TablePart]) -> str | None:
    """Name the sheet that the table's first source was read from, whether it was chosen or guessed."""
    if record.stacked:
        return record.stacked[0].sheet
    return parts[0].raw.layout.sheet if parts else None


def locate(source: Source, folder: Path | None) -> Source:
    """Find a file that a project refers to: where it was or, on another computer, beside the project."""
    if source.path is None or folder is None or Path(source.path).exists():
        return source
    beside = folder / PureWindowsPath(source.path).name  # which splits at either kind of slash
    return Source(str(beside)) if beside.exists() else source
