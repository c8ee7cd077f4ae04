"""Builds a project's dataset, from its stored cells or from a source that may have changed since the edits."""

from dataclasses import dataclass
from dataclasses import replace as replace_field
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.contract.edits import RowKey
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.open import SourceDataset, build_dataset, check_dataset, read_source
from nbgui.core.project.document.fingerprints import fingerprint_of
from nbgui.core.project.document.project import Project, SourceRecord
from nbgui.core.project.editing.refresh import carry_over
from nbgui.core.runtime.progress import Progress


@dataclass(frozen=True)
class LoadedProject:
    project: Project
    """With its edits at the positions that their rows have in `dataset`."""
    dataset: SourceDataset
    was_changed: bool = False


def read_project_data(
    project: Project, source: Source, fingerprint: str, progress: Progress, *, must_be_related: bool = False
) -> LoadedProject:
    """Read a source as the project says. If it is not what the edits were made on, carry them over.

    With `must_be_related`, other content that lacks most of the project's columns is refused.
    """
    raw = read_source(source, project.choices, progress.part(0, 0.6))
    old, new = project.source, describe_source(source, raw, project.choices.reading, fingerprint, progress)
    choices, keys = project.choices, project.row_keys
    was_changed = old is not None and replace(old, source=source) != new
    if old is not None and was_changed:
        shared = set(old.columns) & set(new.columns)
        if must_be_related and old.fingerprint != fingerprint and 2 * len(shared) <= len(old.columns):
            raise Refusal("unrelated_data")
        rows_stay = bool(fingerprint) and (old.fingerprint, old.row_count) == (fingerprint, new.row_count)
        choices, keys = carry_over(choices, keys, old, raw, progress.part(0.6, 0.7), rows_stay=rows_stay)
    loaded = rebuild(replace(project, source=new, choices=choices, row_keys=keys), raw, progress.part(0.7, 1))
    return replace_field(loaded, was_changed=was_changed)


def rebuild(project: Project, raw: RawTable, progress: Progress) -> LoadedProject:
    """Build and check the dataset of a project whose cells are at hand."""
    assert project.source is not None
    dataset = build_dataset(project.source.source, raw, project.choices, progress.part(0, 0.7), project.source.version)
    dataset = replace_field(dataset, notices=check_dataset(dataset, progress.part(0.7, 1)))
    return LoadedProject(replace(project, choices=dataset.choices), dataset)


def read_again(project: Project, choices: DataChoices, progress: Progress, *, carry: bool) -> LoadedProject:
    """Read the unchanged source with other reading options.

    With `carry`, the edits in `choices` were made on the rows as the project has them, and follow those rows.
    """
    old = project.source
    assert old is not None
    if fingerprint_of(old.source, progress) != old.fingerprint:
        path = Path(old.source.path or "")
        raise Refusal("source_changed" if path.exists() else "source_needed", file=path.name)
    raw = read_source(old.source, choices, progress.part(0, 0.6))
    new = describe_source(old.source, raw, choices.reading, old.fingerprint, progress)
    keys: dict[int, RowKey] = {}
    if carry:
        before, now = project.choices.reading, choices.reading
        rows_stay = (
            old.row_count == new.row_count
            and before.sheet == now.sheet
            and bool(before.transposed) == bool(now.transposed)
        )
        choices, keys = carry_over(choices, project.row_keys, old, raw, progress.part(0.6, 0.7), rows_stay=rows_stay)
    return rebuild(replace(project, source=new, choices=choices, row_keys=keys), raw, progress.part(0.7, 1))


def describe_source(
    source: Source, raw: RawTable, reading: ReadOptions, fingerprint: str, progress: Progress
) -> SourceRecord:
    classes = "" if reading.class_file is None else fingerprint_of(Source(reading.class_file), progress)
    return SourceRecord(source, fingerprint, raw.names, raw.row_count, classes)


def locate(source: Source, folder: Path | None) -> Source:
    """Find a file that a project refers to: where it was or, on another computer, beside the project."""
    if source.path is None or folder is None or Path(source.path).exists():
        return source
    beside = folder / PureWindowsPath(source.path).name  # which splits at either kind of slash
    return Source(str(beside)) if beside.exists() else source
