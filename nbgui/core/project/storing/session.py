"""The open project, and the writing of each change to the automatic store."""

import errno
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from msgspec.structs import replace

from nbgui.core.contract.choices import Source
from nbgui.core.contract.edits import RowKey
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.io.open import SourceDataset
from nbgui.core.model.model import Model
from nbgui.core.project.document.fingerprints import fingerprint_of
from nbgui.core.project.document.project import HoldoutFile, Project
from nbgui.core.project.editing.row_keys import complete_keys
from nbgui.core.project.storing.database import ProjectDatabase
from nbgui.core.project.storing.store import Store
from nbgui.core.project.storing.table_parts import parts_without_files
from nbgui.core.project.storing.undo_history import HistoryPacker, UndoHistory
from nbgui.core.project.storing.work import Work
from nbgui.core.project.storing.work_files import STORE_ERRORS, system_reason
from nbgui.core.project.storing.work_info import Fork, ProjectFile, WorkInfo
from nbgui.core.runtime.file_versions import version_of
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model


class _Moment(NamedTuple):
    """How the window stood."""

    project: Project
    dataset: SourceDataset | None
    page: str
    history: UndoHistory

    @property
    def model_ids(self) -> set[str]:
        return self.project.model_ids | self.history.model_ids


class Session:
    """One window's hold on a project. Any thread may use it.

    Nothing is written until the project differs from `untouched`, so that only looking at a file leaves no trace.
    A write that fails raises the refusal "work_not_stored", and the next write makes up for it.
    """

    def __init__(
        self,
        store: Store,
        info: WorkInfo,
        *,
        work: Work | None = None,
        untouched: Project | None = None,
        fork: Fork | None = None,
        models: Mapping[str, Model | bytes] | None = None,
        absorbed: Sequence[Work] = (),
        stored_models: Iterable[str] = (),
        holdouts: Mapping[HoldoutFile, RawTable] | None = None,
        history: UndoHistory | None = None,
    ) -> None:
        self.store, self.info, self.work, self.fork = store, info, work, fork
        self.unstored_models = dict(models or {})
        """By ID: the models that have not been written yet."""
        self.holdouts = holdouts or {}
        """The cells of the test files, as the project file has them. They are never written to the store."""
        self._untouched, self._absorbed = untouched, list(absorbed)
        self._began_as, self._began_at = untouched, time.time()
        self.source_stamp = ""
        """The source's size and time when its content was last known."""
        self._latest = _Moment(Project(), None, "", history or UndoHistory())
        self._written: _Moment | None = None
        self._packer = HistoryPacker()
        self._saved: Project | None = None
        self._stored_models = set(stored_models)
        self._keys: dict[int, RowKey] = {}
        self._keyed: RawTable | None = None
        self._spare_parts: list[TablePart] = []
        self._kept_files: set[tuple[Source, str]] = set()
        self._is_ending = self._is_closed = False
        self._lock = RLock()

    @property
    def history(self) -> UndoHistory:
        return self._latest.history

    def is_untouched(self, project: Project) -> bool:
        return self.work is None and replace(project, row_keys={}) == self._untouched

    def know_rows(self, raw: RawTable, keys: Mapping[int, RowKey]) -> None:
        """Take the keys of rows that a sample of a large file may not hold."""
        self._keyed, self._keys = raw, dict(keys)

    def note(
        self,
        project: Project,
        dataset: SourceDataset | None,
        model: Model | None,
        page: str,
        history: UndoHistory | None = None,
    ) -> None:
        """Say how things stand now. This never waits, and whichever write comes next stores the latest."""
        if project.model is not None and model is not None and project.model.id not in self._stored_models:
            self.unstored_models.setdefault(project.model.id, model)
        self._latest = latest = _Moment(project, dataset, str(page), history or UndoHistory())
        for model_id in set(self.unstored_models) - latest.model_ids:
            self.unstored_models.pop(model_id, None)

    def keep_parts(self, parts: Sequence[TablePart], opened: Source) -> None:
        """Keep the cells of sources whose files have gone, so that removing one can be undone."""
        kept = {(part.entry, part.origin): part for part in (*self._spare_parts, *parts_without_files(parts, opened))}
        self._spare_parts = list(kept.values())

    def parts(self) -> list[TablePart]:
        """Return the cells of the table's sources, and then those kept from earlier."""
        dataset = self._latest.dataset
        if dataset is None:
            return []
        present = {(part.entry, part.origin): part for part in dataset.raw.parts}
        self.keep_parts(dataset.raw.parts, dataset.source)
        return [*present.values(), *(one for one in self._spare_parts if (one.entry, one.origin) not in present)]

    def current(self) -> Project:
        return self.snapshot()[0]

    def snapshot(self) -> tuple[Project, SourceDataset | None]:
        """Return the latest project and its data, with the key by which each edit can find its row again."""
        with self._lock:
            moment = self._with_keys(self._latest)
        return moment.project, moment.dataset

    @property
    def is_saved_as_project(self) -> bool:
        return self._saved is not None and self._saved == self._latest.project

    def note_saving(self, project: Project, file: ProjectFile, holdouts: Mapping[HoldoutFile, RawTable]) -> None:
        with self._lock:
            self.holdouts = holdouts
            self.info = replace(self.info, project_file=file)
            self._saved, self._untouched = replace(project, row_keys={}), None

    def changed_source(self, progress: Progress) -> str | None:
        """Name a source that has new content. Files are read only if a size or time differs from last time."""
        known = self._latest.project.file_fingerprints
        if (stamp := "".join(version_of(source.path) for source in known)) in ("", self.source_stamp):
            return None
        changed = [one for one, fingerprint in known.items() if fingerprint_of(one, progress) not in ("", fingerprint)]
        self.source_stamp = stamp
        return Path(changed[0].path or "").name if changed else None

    def write(self) -> None:
        """Store all but the models' counts, in one transaction."""
        with self._lock, _refusing_failure():
            if self._is_closed or self.is_untouched(self._latest.project):
                return
            now, before = self._with_keys(self._latest), self._written and self._written.project
            self.work = work = self.work or self._claim()
            choices = now.project.choices
            steps = self._packer.pack(now.history, choices)
            info = replace(
                self.info,
                has_edits=choices.has_edits,
                edit_count=choices.edited_cell_count + len(choices.excluded_rows),
                modified=self.info.modified if now.project == before else time.time(),
                is_open=not self._is_ending,
                page=now.page,
            )

            def change(database: ProjectDatabase) -> None:
                database.write(now.project, before)
                database.write_part("info", info)
                steps.write(database)
                if self.fork is not None and before is None:
                    database.write_part("fork", self.fork)

            work.write(change)
            self.info, self._written = info, now

    def write_models(self) -> None:
        """Store what takes longer: the written project's files, if they are answered in, and its models' counts."""
        self._keep_answered_files()
        for model_id in self._written.model_ids.intersection(list(self.unstored_models)) if self._written else ():
            content = self.model_content(model_id)  # slow, so edits are not kept waiting for the lock
            with self._lock, _refusing_failure():
                if self._is_closed or self.work is None or content is None:
                    return
                self.work.write(partial(ProjectDatabase.write_model, model_id=model_id, content=content))
                self._stored_models.add(model_id)
                self.unstored_models.pop(model_id, None)
        with self._lock, _refusing_failure():
            if not self._is_closed and self.work is not None and self._written is not None:
                self._drop_unused(self.work, self._written.model_ids | self._latest.model_ids)

    def model_content(self, model_id: str) -> bytes | None:
        """Return a model as a model file, or None if it was never stored."""
        held = self.unstored_models.get(model_id)
        if held is not None:
            return held if isinstance(held, bytes) else encode_model(held)
        with self._lock, _refusing_failure():
            return None if self.work is None else self.work.database.read_model(model_id)

    def model(self, model_id: str, name: str, progress: Progress) -> Model | None:
        """Load a model without training. `name` is the file that a refusal names."""
        if isinstance(held := self.unstored_models.get(model_id), Model):
            return held
        content = self.model_content(model_id)
        return None if content is None else decode_model(content, name, progress)

    def end(self, successor: "Session | None" = None) -> None:
        """Store the work a last time, as properly closed. A failure is not raised, as the user has been asked."""
        self._is_ending = True
        with suppress(Refusal):
            self.write()
            self.write_models()
        self.close(successor)

    def close(self, successor: "Session | None" = None) -> None:
        """Write no more, and free the lock unless the `successor` goes on with the same work."""
        with self._lock:
            self._is_closed = True
            if self.work is not None and (successor is None or self.work not in (successor.work, *successor._absorbed)):
                self.work.release()
            for work in self._absorbed:
                work.release()

    def _with_keys(self, moment: _Moment) -> _Moment:
        project, dataset = moment.project, moment.dataset
        if dataset is None:
            return moment
        if dataset.raw is not self._keyed:
            self.know_rows(dataset.raw, {})
        self._keys = complete_keys(dataset, project.choices.touched_rows, self._keys)
        return moment._replace(project=replace(project, row_keys=self._keys))

    def _keep_answered_files(self) -> None:
        """From the first answer on, each of the table's files has a copy, unless they are too large to hold."""
        moment = self._written
        if self._is_closed or moment is None or moment.dataset is None or moment.dataset.is_sample:
            return
        if any(notes.model_said for notes in moment.project.choices.label_notes.values()):
            for file in moment.project.file_fingerprints.items() - self._kept_files:
                with _refusing_failure():
                    self.store.kept.keep(*file)
                self._kept_files.add(file)

    def _drop_unused(self, work: Work, wanted: set[str]) -> None:
        self._stored_models -= work.write(lambda database: database.keep_only_models(wanted))
        while self._absorbed and not wanted.intersection(list(self.unstored_models)):
            self._absorbed.pop().remove()

    def _claim(self) -> Work:
        """Lock this work. If another window has meanwhile stored work on the same data, become a copy of that."""
        if self._began_as is not None and self.info.parent is None:
            since = (one for one in self.store.listing() if one.modified >= self._began_at and one.id != self.info.id)
            if twin := next((one for one in since if one.is_on_the_data_of(self.info)), None):
                self.info = replace(self.info, parent=twin.parent or twin.id)
                self.fork = Fork(self._began_as.source, self._began_as.choices)
        work = self.store.claim(self.info.id)
        if work is None:
            raise OSError(errno.EACCES, "locked")
        return work


@contextmanager
def _refusing_failure() -> Iterator[None]:
    try:
        yield
    except STORE_ERRORS as error:
        raise Refusal("work_not_stored", reason=system_reason(error)) from error
