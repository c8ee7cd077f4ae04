"""What the store records about a piece of work, beside the project itself."""

from uuid import uuid4

from msgspec import field

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.saved import Saved
from nbgui.core.project.document.project import SourceRecord


class ProjectFile(Saved, frozen=True):
    """The project file that the work was opened from or saved to, as it was then."""

    path: str = field(name="path")
    fingerprint: str = field(name="fingerprint")


class Fork(Saved, frozen=True):
    """Where a second window's copy of some work began."""

    source: SourceRecord | None = field(name="source")
    choices: DataChoices = field(name="choices")


class WorkInfo(Saved, frozen=True):
    """What is needed to find and to list a piece of work without reading it."""

    id: str = field(name="id", default_factory=lambda: uuid4().hex)
    path: str | None = field(name="path", default=None)
    """Of the data or, without data, of the model."""
    fingerprints: tuple[str, ...] = field(name="fingerprints", default=())
    """Of each version of the data that the work has followed."""
    columns: tuple[str, ...] = field(name="columns", default=())
    project_file: ProjectFile | None = field(name="project_file", default=None)
    came_as_project: bool = field(name="came_as_project", default=False)
    """It was opened from a project file, so it may be someone else's work on the same data."""
    parent: str | None = field(name="parent", default=None)
    """For a second window's copy: the work that it is to be merged into."""
    replaces: str | None = field(name="replaces", default=None)
    """For work that was started afresh: the work that it took the place of."""
    edit_count: int = field(name="edit_count", default=0)
    """Edited cells and excluded rows."""
    has_edits: bool = field(name="has_edits", default=False)
    modified: float = field(name="modified", default=0.0)
    is_open: bool = field(name="is_open", default=False)
    """Still set when the lock is free, it shows that the window did not close properly."""
    page: str = field(name="page", default="")

    @property
    def file(self) -> str | None:
        """The path that the user knows the work by."""
        return self.project_file.path if self.project_file else self.path

    def is_on_the_data_of(self, other: "WorkInfo") -> bool:
        """Tell whether this work is on the other's data too, at the same place, and came by it in the same way."""
        if self.came_as_project != other.came_as_project or (self.came_as_project and self.file != other.file):
            return False
        return self.path == other.path and any(one in self.fingerprints for one in other.fingerprints[:1])
