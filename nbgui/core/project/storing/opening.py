"""Opens data or a project file together with the work that the store holds on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as replace_field
from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.io.combining.parts import Held
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.open import SourceDataset
from nbgui.core.model.model import Model
from nbgui.core.project.document.fingerprints import fingerprint_of
from nbgui.core.project.document.holdouts import usable_validation
from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.document.project import Project
from nbgui.core.project.storing.carried_history import carry_history
from nbgui.core.project.storing.project_file import load_project
from nbgui.core.project.storing.release_1 import remembered_choices
from nbgui.core.project.storing.resuming import EarlierWork, WorkFinder
from nbgui.core.project.storing.session import Session
from nbgui.core.project.storing.sources import LoadedProject, locate, read_project_data, rebuild
from nbgui.core.project.storing.table_parts import parts_without_files, with_sources_merged
from nbgui.core.project.storing.work_info import ProjectFile, WorkInfo
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model


@dataclass(frozen=True)
class OpenedWork:
    session: Session
    project: Project
    dataset: SourceDataset | None
    model: Model | None
    """The project's current model."""
    notice: Notice | None = None
    """What was resumed or could be."""
    problem: Notice | None = None
    """Why a part of the work could not be opened."""


@abandonable
def open_data(
    finder: WorkFinder,
    source: Source,
    fresh: Project,
    progress: Progress,
    *,
    resume: bool = True,
    edits_only: bool = False,
    release_1: Mapping[str, str] | None = None,
) -> OpenedWork:
    """Open a source with the earlier work on the same content or at the same path, or else as the `fresh` project.

    With `edits_only`, earlier work is resumed only if it has edits to the table.
    """
    stamp, fingerprint = version_of(source.path), fingerprint_of(source, progress)
    info = finder.find_for_data(fingerprint, source.path) if resume else None
    earlier = finder.take_for(info, source.path) if info is not None and (info.has_edits or not edits_only) else None
    remembered = None
    if earlier is None and resume and source.path is not None:
        remembered = remembered_choices(release_1 or {}, source.path)
    if earlier is None and remembered is not None:
        earlier = EarlierWork(WorkInfo(), replace(fresh, choices=remembered))
    notice = None
    if earlier is not None:
        project = earlier.project
        if fresh.choices.reading != ReadOptions():  # the user has just chosen these, to get past a refusal
            reading = with_sources_merged(project.choices.reading, fresh.choices.reading)
            project = replace(project, choices=replace(project.choices, reading=reading))
        try:
            loaded, remark = _read_own_data(finder, project, source, fingerprint, earlier.parts, progress)
        except Refusal as refusal:
            earlier.release(finder)
            notice = Notice("work_does_not_fit", {"cause": refusal.notice}, warning=True)
            if refusal.notice.code == "unrelated_data":
                has_work = earlier.project.choices.has_edits or earlier.project.model is not None
                notice = Notice("other_data_opened", {"work": earlier.info.id}) if has_work else None
        else:
            opened = _resumed(finder, earlier, loaded, progress)
            opened.session.source_stamp = stamp
            return replace_field(opened, notice=remark or opened.notice)
    loaded = read_project_data(fresh, source, fingerprint, progress)
    info = WorkInfo(replaces=None if resume else finder.own_id)
    session = Session(finder.store, _following(info, loaded), untouched=loaded.project if resume else None)
    notice = notice if resume else Notice("work_started_afresh")
    session.source_stamp = stamp
    if notice is None and resume and not edits_only and (similar := finder.find_similar(loaded.dataset.raw.names)):
        notice = Notice("similar_work", {"file": Path(similar.path or "").name, "work": similar.id})
    return OpenedWork(session, loaded.project, loaded.dataset, None, notice)


@abandonable
def open_project(finder: WorkFinder, path: Path, progress: Progress, *, resume: bool = True) -> OpenedWork:
    """Open a project file, with whatever was done since it was saved unless `resume` is off."""
    content, fingerprint = load_project(path)
    saved, file = content.project, ProjectFile(str(path), fingerprint)
    info = finder.find_for_project(fingerprint) if resume else None
    earlier = finder.take(info) if info is not None else None
    notice, parts = None, content.parts
    if earlier is None:
        info = WorkInfo(came_as_project=True, replaces=None if resume else finder.own_id)
        earlier = EarlierWork(info, saved, untouched=resume, remark=None if resume else Notice("project_as_saved"))
    elif not _same_table(earlier.project, saved) and saved.source and not _is_at_hand(earlier.project, parts):
        # The work has moved on to data that is gone, so only the saved project can be shown.
        earlier.release(finder)
        earlier = EarlierWork(WorkInfo(came_as_project=True), saved, untouched=True)
    elif replace(earlier.project, row_keys={}) != replace(saved, row_keys={}):
        notice = Notice("project_resumed")
    earlier = replace_field(
        earlier,
        info=replace(earlier.info, project_file=file),
        models={**content.models, **earlier.models},
        holdouts=content.holdouts,
        parts=parts,
    )
    project = earlier.project
    holds_the_cells = _same_table(project, saved)
    opened = _reopen(finder, earlier, content.raw if holds_the_cells else None, path.parent, progress)
    return opened if opened.notice and opened.notice.code != "work_resumed" else replace_field(opened, notice=notice)


@abandonable
def open_work(finder: WorkFinder, work_id: str, progress: Progress, source: Source | None = None) -> OpenedWork:
    """Open a piece of work from the store, with its own data or, as a refresh, with `source`."""
    earlier = finder.take_by_id(work_id)
    if earlier is None:
        raise Refusal("work_missing")
    if source is not None:
        parts = earlier.parts if len(earlier.parts) > 1 else ()  # a lone source that has gone is reported
        try:
            loaded = read_project_data(earlier.project, source, fingerprint_of(source, progress), progress, parts=parts)
        except Refusal:
            earlier.release(finder)
            raise
        if loaded.carried is not None and not loaded.carried.is_same_data and earlier.project.choices.has_edits:
            earlier = _as_other_work(finder, earlier)
        if gone := tuple(dict.fromkeys(part.name for part in parts_without_files(parts, source))):
            earlier = replace_field(earlier, remark=Notice("kept_copy_used", {"files": gone}))
        return _resumed(finder, earlier, loaded, progress)
    raw, file = None, earlier.info.project_file
    if file is not None and fingerprint_of(Source(file.path), progress) == file.fingerprint:
        content = load_project(Path(file.path))[0]
        earlier = replace_field(earlier, holdouts=content.holdouts, parts=content.parts)
        raw = content.raw if _same_table(earlier.project, content.project) else None
    return _reopen(finder, earlier, raw, None, progress)


def open_model(finder: WorkFinder, path: Path, progress: Progress) -> OpenedWork:
    """Open a model file without data."""
    model = load_model(path, progress)
    classifier = model.classifier
    record = ModelRecord.of(model)
    project = Project(settings=classifier.settings, validation=Validation(Method.TEST_FILE), model=record)
    return OpenedWork(Session(finder.store, WorkInfo(path=str(path)), untouched=project), project, None, model)


def load_recorded_model(session: Session, record: ModelRecord, progress: Progress) -> Model:
    """Load a model of the project as it was at the time of `record`, without training."""
    file = session.info.project_file
    model = session.model(record.id, Path(file.path if file else session.info.path or "").name, progress)
    if model is None:
        raise Refusal("model_not_stored")
    return record.applied_to(model)


def _reopen(
    finder: WorkFinder, earlier: EarlierWork, raw: RawTable | None, folder: Path | None, progress: Progress
) -> OpenedWork:
    """Open work with the cells in `raw`, or else with its source. If that has gone, open its model alone."""
    project = earlier.project
    if project.source is None:
        return _resumed(finder, earlier, None, progress)
    try:
        if raw is not None:
            loaded, remark = rebuild(project, raw, progress), None
        else:
            source = locate(project.source.source, folder)
            fingerprint = fingerprint_of(source, progress)
            loaded, remark = _read_own_data(finder, project, source, fingerprint, earlier.parts, progress)
    except Refusal as refusal:
        if project.model is None:
            earlier.release(finder)
            raise
        # As new work, so that the edits stay in the store for when the data is back.
        alone = Project(settings=project.model.settings, validation=Validation(Method.TEST_FILE), model=project.model)
        models = earlier.all_models()
        earlier.release(finder)
        opened = _resumed(
            finder, EarlierWork(WorkInfo(path=earlier.info.path), alone, models, untouched=True), None, progress
        )
        return replace_field(opened, notice=None, problem=refusal.notice.without_fixes())
    opened = _resumed(finder, earlier, loaded, progress)
    return replace_field(opened, notice=remark or opened.notice)


def _read_own_data(
    finder: WorkFinder,
    project: Project,
    source: Source,
    fingerprint: str,
    parts: Sequence[TablePart],
    progress: Progress,
) -> tuple[LoadedProject, Notice | None]:
    """Read a version of the project's table. Say so if kept copies stand in for some of its files."""
    project, found, remark = finder.store.kept.standing_in(project, source, progress.quiet())
    if found != source:
        fingerprint = fingerprint_of(found, progress)
    return read_project_data(project, found, fingerprint, progress, must_be_related=True, parts=parts), remark


def _as_other_work(finder: WorkFinder, earlier: EarlierWork) -> EarlierWork:
    """Copy work that is to go on with other data, so that the work on the old data stays whole."""
    models = earlier.all_models()
    earlier.release(finder)
    return EarlierWork(WorkInfo(), earlier.project, models, holdouts=earlier.holdouts, parts=earlier.parts)


def _resumed(finder: WorkFinder, earlier: EarlierWork, loaded: LoadedProject | None, progress: Progress) -> OpenedWork:
    project = loaded.project if loaded else earlier.project
    project = replace(project, validation=usable_validation(project, earlier.holdouts))
    history = carry_history(earlier.history, earlier.project, loaded, progress) if loaded else earlier.history
    session = Session(
        finder.store,
        _following(earlier.info, loaded) if loaded else earlier.info,
        work=earlier.work,
        untouched=replace(project, row_keys={}) if earlier.untouched else None,
        fork=earlier.fork,
        models=earlier.models,
        absorbed=earlier.absorbed,
        stored_models=project.model_ids.difference(earlier.models),
        holdouts=earlier.holdouts,
        history=history,
    )
    if loaded is not None:
        session.keep_parts(earlier.parts, loaded.dataset.source)
        session.know_rows(loaded.dataset.raw, project.row_keys)
    model = problem = None
    if project.model is not None:
        try:
            model = load_recorded_model(session, project.model, progress)
        except Refusal as refusal:
            project, problem = replace(project, model=None), refusal.notice
    notice = earlier.remark
    if loaded and loaded.carried:
        notice = loaded.carried.notice
    elif notice is None and (project.choices != DataChoices() or project.model is not None or session.history.undo):
        notice = Notice("work_resumed")
    dataset = loaded.dataset if loaded else None
    return OpenedWork(session, project, dataset, model, notice, problem)


def _following(info: WorkInfo, loaded: LoadedProject) -> WorkInfo:
    """Record that the work now belongs to this version of the data, at this path."""
    record = loaded.project.source
    assert record is not None
    fingerprints = tuple(dict.fromkeys(filter(None, (record.fingerprint, *info.fingerprints))))
    return replace(info, path=record.source.path, fingerprints=fingerprints, columns=record.columns)


def _is_at_hand(project: Project, parts: Sequence[TablePart]) -> bool:
    """Tell whether the first source of a project's table is on this computer, or among `parts`."""
    if project.source is None:
        return True
    first = project.choices.reading.listed[0]
    path = first.located(project.source.source).path
    is_held = any(
        part.entry.fingerprint == (first.fingerprint or project.source.fingerprint)
        for part in Held(parts).parts_for(first)
    )
    return path is None or Path(path).exists() or is_held


def _same_table(first: Project, second: Project) -> bool:
    """Tell whether two projects read the same content in the same way."""
    if first.source is None or second.source is None:
        return False
    return (first.source.version, first.choices.reading) == (second.source.version, second.choices.reading)
