"""Finds earlier work in the store, and takes it for one window without disturbing any other."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import uuid4

from msgspec.structs import replace

from nbgui.core.io.layout.raw import RawTable
from nbgui.core.model.model import Model
from nbgui.core.project.document.project import HoldoutFile, Project
from nbgui.core.project.editing.merging import merge_projects
from nbgui.core.project.storing.database import ProjectDatabase
from nbgui.core.project.storing.session import Session
from nbgui.core.project.storing.store import STORE_ERRORS, Fork, Store, Work, WorkInfo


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

    def all_models(self) -> dict[str, Model | bytes]:
        return {**(self.work.database.read_models(self.project) if self.work else {}), **self.models}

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
        return min((*same, *there), key=lambda info: info.came_as_project, default=None)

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

    def take(self, info: WorkInfo) -> EarlierWork | None:
        """Lock and read some work, or copy it if another window has it. Return None if it cannot be read."""
        if self.session is not None and self.project is not None and info.id == self.session.info.id:
            own = self.session
            return EarlierWork(
                own.info, self.project, dict(own.unstored_models), own.work, own.fork, holdouts=own.holdouts
            )
        listing = self.store.listing()
        root = next((one for one in listing if one.id == info.parent), info)
        copies = [one for one in listing if one.parent == root.id]
        with suppress(*STORE_ERRORS):
            if (work := self.store.claim(root.id)) is not None:
                return self._with_copies_merged(root, work, copies, wanted=info)
            for copy in copies:
                if (work := self.store.claim(copy.id)) is not None:
                    return EarlierWork(copy, work.database.read(), work=work)
            with self.store.reading(root.id) as database:
                project = database.read()
                copy, fork = replace(root, id=uuid4().hex, parent=root.id), _fork_of(project)
                return EarlierWork(copy, project, database.read_models(project), fork=fork, untouched=True)
        return None

    def _with_copies_merged(self, root: WorkInfo, work: Work, copies: list[WorkInfo], wanted: WorkInfo) -> EarlierWork:
        project, models, absorbed = work.database.read(), dict[str, Model | bytes](), []
        info = replace(root, parent=None)
        for copy in copies:
            if (other := self.store.claim(copy.id)) is None:
                continue
            theirs, base = other.database.read(), _base_of(other.database)
            if _table_of(project) == _table_of(theirs) == _table_of(base):
                newer, older = (theirs, project) if copy.modified > root.modified else (project, theirs)
                project = merge_projects(base.choices, newer, older)
                models |= other.database.read_models(theirs)
                absorbed.append(other)
            elif copy.id == wanted.id:  # one of the two has moved on to other data, so each goes its own way
                for unused in (work, *absorbed):
                    unused.release()
                return EarlierWork(replace(copy, parent=None), theirs, work=other)
            else:
                other.release()
        return EarlierWork(info, project, models, work, absorbed=tuple(absorbed))


def _fork_of(project: Project) -> Fork:
    return Fork(project.source, project.choices)


def _base_of(database: ProjectDatabase) -> Project:
    fork: Fork = database.read_part("fork", Fork)
    return Project(fork.source, fork.choices)


def _table_of(project: Project) -> object:
    return project.source and (project.source.version, project.choices.reading)
