"""Finds earlier work in the store, and takes it for one window without disturbing any other."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from msgspec.structs import replace

from nbgui.core.contract.messages import Notice
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.model.model import Model
from nbgui.core.project.document.project import HoldoutFile, Project
from nbgui.core.project.editing.merging import merge_projects
from nbgui.core.project.editing.undo import UndoStep
from nbgui.core.project.storing.recovery import StoredWork, repair
from nbgui.core.project.storing.session import Session
from nbgui.core.project.storing.store import Store
from nbgui.core.project.storing.undo_history import UndoHistory
from nbgui.core.project.storing.work import Work
from nbgui.core.project.storing.work_files import STORE_ERRORS, system_reason
from nbgui.core.project.storing.work_info import Fork, WorkInfo
from nbgui.core.runtime.files import is_same_file

_SHARED = Notice("work_shared")


@dataclass(frozen=True)
class EarlierWork:
    """Work that a window is about to go on with."""

    info: WorkInfo
    project: Project
    models: Mapping[str, Model | bytes] = field(default_factory=dict)
    """Those that `work` does not hold."""
    work: Work | None = None
    fork: Fork | None = None
    absorbed: tuple[Work, ...] = ()
    """Other windows' copies that were merged in. They are deleted once the result has been stored."""
    untouched: bool = False
    """It need not be stored until it changes."""
    holdouts: Mapping[HoldoutFile, RawTable] = field(default_factory=dict)
    """The cells of its test files, from its project file."""
    history: UndoHistory = field(default_factory=UndoHistory)
    """The steps that lead back and on from `project`."""
    remark: Notice | None = None
    """What to say if it is not simply as it was left."""
    parts: Sequence[TablePart] = ()
    """The cells of its sources, from its project file or its window."""

    def all_models(self) -> dict[str, Model | bytes]:
        stored = self.work.database.read_models(self.project, self.history.model_ids) if self.work else {}
        return {**stored, **self.models}

    def release(self, finder: "WorkFinder") -> None:
        """Give the work back unopened."""
        for work in (self.work, *self.absorbed):
            if work is not None and (finder.session is None or work is not finder.session.work):
                work.release()


@dataclass(frozen=True)
class WorkFinder:
    """Finds and locks stored work for one window. The window's own work is taken from memory, where it is newest."""

    store: Store
    session: Session | None = None
    project: Project | None = None
    """That of `session`, with the keys of its rows."""
    _problems: list[Notice] = field(default_factory=list, init=False)

    @property
    def own_id(self) -> str | None:
        """That of the window's work, if it has been stored."""
        return self.session.info.id if self.session is not None and self.session.work is not None else None

    def listing(self) -> list[WorkInfo]:
        stored = self.store.listing()
        if self.session is None or self.project is None or self.session.is_untouched(self.project):
            return stored
        own = replace(self.session.info, has_edits=self.project.choices.has_edits)
        return [own, *(info for info in stored if info.id != own.id)]

    def find_for_data(self, fingerprint: str, path: str | None) -> WorkInfo | None:
        """Find work on the same content, else on what was at this path. One's own comes before a project's."""
        listing = self.listing()
        same = [info for info in listing if fingerprint in info.fingerprints]
        there = [info for info in listing if path is not None and info.path == path and info.fingerprints]
        here = [info for info in same if info.path == path]
        return min((*here, *same, *there), key=lambda info: info.came_as_project, default=None)

    def find_for_project(self, fingerprint: str) -> WorkInfo | None:
        return next(
            (one for one in self.listing() if one.project_file and one.project_file.fingerprint == fingerprint), None
        )

    def find_similar(self, columns: tuple[str, ...]) -> WorkInfo | None:
        """Find edits to another file with these columns, of which this one may be a later version."""
        return next((info for info in self.listing() if info.has_edits and info.path and info.columns == columns), None)

    def take_by_id(self, work_id: str) -> EarlierWork | None:
        known = [*self.listing(), *([self.session.info] if self.session else [])]
        return next((self.take(info) for info in known if info.id == work_id), None)

    def take_for(self, info: WorkInfo, path: str | None) -> EarlierWork | None:
        """Take work for the data at `path`. If its own file is still there, this is a copy, which gets its own work."""
        earlier = self.take(info)
        is_elsewhere = info.path is not None and Path(info.path).exists() and not is_same_file(info.path, path)
        if earlier is None or not is_elsewhere or self.store.kept.holds(info.path or ""):
            return earlier
        remark = Notice("work_copied", {"file": Path(info.path or "").name})
        copied = EarlierWork(WorkInfo(), earlier.project, earlier.all_models(), history=earlier.history, remark=remark)
        earlier.release(self)
        return copied

    def take(self, info: WorkInfo) -> EarlierWork | None:
        """Lock and read some work, joined with what other windows did to it. Return None if it cannot be read.

        Work that another window has, or that cannot be written, is copied, to be joined at a later opening.
        """
        listing = self.store.listing()
        root = next((one for one in listing if one.id == info.parent), info)
        copies = [one for one in reversed(listing) if one.parent == root.id]
        if self._is_own(info) and self.session is not None and self.session.work is None:
            return self._read(info)
        if (held := self._read(root)) is None:
            return self._read(info) if info is not root else None
        others = [other for other in map(self._read, copies) if other is not None]
        family = [held, *others]
        if held.work is not None:
            taken = self._joined(held, others, info)
        elif free := [one for one in others if one.work is not None]:
            taken = next((one for one in free if one.info.id == info.id), free[0])
            taken = dataclasses.replace(taken, remark=held.remark)
        else:
            taken = _branched(self._joined(held, others, info))
        for one in family:
            if one.work is not taken.work and one.work not in taken.absorbed:
                one.release(self)
        return taken if taken.remark else dataclasses.replace(taken, remark=_remark_on(taken, listing, family))

    def problem(self) -> Notice | None:
        """Say what was found wrong with the store. Work that is past reading is moved aside, to be said only once."""
        if (kept := self.store.set_unreadable_aside()) is not None:
            return Notice("work_lost", {"folder": str(kept)}, warning=True)
        if self.store.obstacle is not None:
            return Notice("work_unreadable", {"reason": self.store.obstacle}, warning=True)
        return next(iter(self._problems), None)

    def _is_own(self, info: WorkInfo) -> bool:
        return self.session is not None and info.id == self.session.info.id

    def _read(self, info: WorkInfo) -> EarlierWork | None:
        """Read one folder's work, locked for this window if it can be. If not, its remark says why."""
        if (own := self.session) is not None and self.project is not None and self._is_own(info):
            models = dict(own.unstored_models)
            return EarlierWork(
                own.info,
                self.project,
                models,
                own.work,
                own.fork,
                holdouts=own.holdouts,
                history=own.history,
                parts=own.parts(),
            )
        work, remark = None, _SHARED
        try:
            work = self.store.claim(info.id)
        except STORE_ERRORS as error:
            remark = _read_only(error)
        try:
            return self._opened(self.store.read(info.id), work, remark)
        except STORE_ERRORS:
            if work is not None:
                work.release()
            return None

    def _opened(self, stored: StoredWork, work: Work | None, remark: Notice) -> EarlierWork:
        """Make locked work ready for writing, repaired if need be. Without that, hold its models in memory."""
        earlier = EarlierWork(stored.info, stored.project, fork=stored.fork, history=stored.history)
        models = stored.read_models() if stored.needs_repair else None  # before its files are moved
        kept = stored.file.parent
        try:
            if work is not None:
                kept = repair(stored) if stored.needs_repair else kept
                work.open()
        except STORE_ERRORS as error:
            assert work is not None
            work.release()
            work, remark = None, _read_only(error)
        if stored.needs_repair:
            code = "work_salvaged" if stored.is_salvaged else "work_recovered"
            self._problems.append(Notice(code, {"folder": str(kept)}, warning=True))
        if work is not None:
            return dataclasses.replace(earlier, work=work)
        return dataclasses.replace(earlier, models=stored.read_models() if models is None else models, remark=remark)

    def _joined(self, root: EarlierWork, copies: list[EarlierWork], wanted: WorkInfo) -> EarlierWork:
        """Merge in the copies that no other window has. One that has moved on to other data goes its own way."""
        joined = dataclasses.replace(root, info=replace(root.info, parent=None), fork=None)
        for copy in copies:
            if copy.remark is _SHARED or (copy.work is None and root.work is not None):
                joined = dataclasses.replace(joined, remark=joined.remark or copy.remark)
            elif copy.fork and _table_of(joined.project) == _table_of(copy.project) == _table_of(copy.fork):
                joined = _merged(joined, copy, copy.fork)
            elif copy.info.id == wanted.id:
                return dataclasses.replace(copy, info=replace(copy.info, parent=None), fork=None)
        return joined


def _merged(root: EarlierWork, copy: EarlierWork, fork: Fork) -> EarlierWork:
    """Merge a copy in. Undo first takes the merging back, and then the steps of the side that was changed last."""
    newer, older = (copy, root) if copy.info.modified > root.info.modified else (root, copy)
    project, history = merge_projects(fork.choices, newer.project, older.project), newer.history
    if project.choices != newer.project.choices:
        history = UndoHistory((*history.undo, UndoStep.without_references(newer.project.choices)))
    return dataclasses.replace(
        root,
        info=replace(root.info, modified=newer.info.modified),
        project=project,
        models={**root.models, **copy.all_models()},
        absorbed=(*root.absorbed, copy.work) if copy.work else root.absorbed,
        holdouts={**root.holdouts, **copy.holdouts},
        history=history,
    )


def _branched(earlier: EarlierWork) -> EarlierWork:
    info = replace(earlier.info, id=uuid4().hex, parent=earlier.info.id)
    fork = Fork(earlier.project.source, earlier.project.choices)
    return dataclasses.replace(earlier, info=info, fork=fork, untouched=True)


def _read_only(error: Exception) -> Notice:
    return Notice("work_read_only", {"reason": system_reason(error)}, warning=True)


def _remark_on(taken: EarlierWork, listing: list[WorkInfo], family: list[EarlierWork]) -> Notice | None:
    """Point to other edits on the same data, which this work would hide."""
    info = taken.info
    if info.replaces is not None:
        return None if taken.project.choices.has_edits else Notice("work_started_afresh")
    merged = {one.info.id for one in family if one.work is taken.work or one.work in taken.absorbed}
    others = (one for one in listing if one.id not in merged and one.has_edits and one.replaces is None)
    other = next((one for one in others if one.is_on_the_data_of(info)), None)
    return None if other is None else Notice("other_work", {"work": other.id})


def _table_of(project: Project | Fork) -> object:
    return project.source and (project.source.version, project.choices.reading)
