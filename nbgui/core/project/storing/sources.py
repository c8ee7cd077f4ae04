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
from nbgui.core.project.document.project import Project
from nbgui.core.project.editing.refresh import carry_over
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
    was_changed: bool = False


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

    With `must_be_related`, other content that lacks most of the project's columns is refused. `parts` stand in for
    those of the sources that have gone.
    """
    old, choices, keys = project.source, project.choices, project.row_keys
    held = Held(parts_without_files(parts, source), choices.reading.sources if old else ())
    raw = read_source(source, choices, progress.part(0, 0.6), held)
    if old is not None and not fingerprint and held.parts:
        fingerprint = old.fingerprint
    new, raw, choices = record_reading(source, fingerprint, raw, choices, progress)
    was_changed = old is not None and replace(old, source=source, stacked=new.stacked) != new
    if old is not None and was_changed:
        shared = set(old.columns) & set(new.columns)
        if must_be_related and old.fingerprint != fingerprint and 2 * len(shared) <= len(old.columns):
            raise Refusal("unrelated_data")
        rows_stay = bool(fingerprint) and (old.fingerprint, old.row_count) == (fingerprint, new.row_count)
        rows_stay = rows_stay and len(new.stacked) == 1 and new.stacked[0].fingerprint == fingerprint
        moves, carrying = unchanged_rows(old, new), progress.part(0.6, 0.7)
        choices, keys = carry_over(choices, keys, old, raw, carrying, rows_stay=rows_stay, moves=moves)
    loaded = rebuild(replace(project, source=new, choices=choices, row_keys=keys), raw, progress.part(0.7, 1))
    return replace_field(loaded, was_changed=was_changed)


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
        rows_stay = (
            old.row_count == new.row_count
            and not (before.sources or now.sources)
            and before.sheet == now.sheet
            and bool(before.transposed) == bool(now.transposed)
        )
        moves, carrying = unchanged_rows(old, new), progress.part(0.6, 0.7)
        choices, keys = carry_over(choices, project.row_keys, old, raw, carrying, rows_stay=rows_stay, moves=moves)
    return rebuild(replace(project, source=new, choices=choices, row_keys=keys), raw, progress.part(0.7, 1))


def locate(source: Source, folder: Path | None) -> Source:
    """Find a file that a project refers to: where it was or, on another computer, beside the project."""
    if source.path is None or folder is None or Path(source.path).exists():
        return source
    beside = folder / PureWindowsPath(source.path).name  # which splits at either kind of slash
    return Source(str(beside)) if beside.exists() else source
