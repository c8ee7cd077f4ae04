"""A copy of the open work on disk, for the next start after a crash or a kill."""

import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from msgspec import field
from PySide6.QtCore import QLockFile

from nbgui.core.choices import MODEL_ENDING, Source
from nbgui.core.runtime.files import replacing
from nbgui.core.saved import Saved
from nbgui.core.settings import Settings, Validation
from nbgui.models.preferences import Remembered
from nbgui.models.state import Page
from nbgui.models.stored import as_text, from_text


class Snapshot(Saved, frozen=True):
    source: Source | None = field(name="source")
    remembered: Remembered | None = field(name="remembered")
    settings: Settings = field(name="settings")
    validation: Validation = field(name="validation")
    page: Page = field(name="page")
    case: dict[str, str] = field(name="case")
    model_file: str | None = field(name="model_file", default=None)
    """In the same folder. A new name for new counts, so that it and this snapshot change together."""
    model_settings: Settings | None = field(name="model_settings", default=None)
    model_fits_data: bool = field(name="model_fits_data", default=False)
    model_is_extended: bool = field(name="model_is_extended", default=False)


class RecoveryFolder:
    """One for each running window, locked while it runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only when its process is gone

    @classmethod
    def new(cls, parent: Path) -> "RecoveryFolder":
        parent.mkdir(0o700, parents=True, exist_ok=True)
        folder = cls(parent / uuid4().hex)
        folder._lock.tryLock(0)
        folder.path.mkdir()
        return folder

    @classmethod
    def abandoned(cls, parent: Path) -> "tuple[RecoveryFolder, Snapshot] | None":
        """The latest work of a window that did not close, now locked by this one."""
        for path in sorted(filter(Path.is_dir, parent.glob("*")), key=lambda path: -path.stat().st_mtime):
            folder = cls(path)
            if folder._lock.tryLock(0):
                if (snapshot := folder._read()) is not None:
                    return folder, snapshot
                folder.remove()
        return None

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.release()

    def release(self) -> None:
        self._lock.unlock()

    def _read(self) -> Snapshot | None:
        try:
            snapshot: Snapshot | None = from_text((self.path / "snapshot.json").read_text("ascii", "replace"), Snapshot)
        except OSError:
            return None
        return snapshot


class Recovery:
    """This window's folder, and the abandoned work that it can offer."""

    def __init__(self, parent: Path) -> None:
        self.offer: tuple[RecoveryFolder, Snapshot] | None = None
        self.own: RecoveryFolder | None = None
        with suppress(OSError):  # the program still works where it cannot write
            self.offer = RecoveryFolder.abandoned(parent)
            self.own = RecoveryFolder.new(parent)

    def adopt_offer(self) -> None:
        """The restored folder becomes this window's, so that the work is on disk at every moment."""
        if self.offer is not None:
            self.own, unused, self.offer = self.offer[0], self.own, None
            if unused is not None:
                unused.remove()

    def drop_offer(self) -> None:
        if self.offer is not None:
            self.offer[0].remove()
            self.offer = None

    def close(self) -> None:
        """An offer that was never answered is made again at the next start."""
        if self.own is not None:
            self.own.remove()
        if self.offer is not None:
            self.offer[0].release()


def write_snapshot(folder: Path, snapshot: Snapshot | None) -> None:
    """On a worker thread."""
    with replacing(folder / "snapshot.json") as stream:
        stream.write(as_text(snapshot).encode())
    for model in folder.glob(f"*{MODEL_ENDING}"):
        if snapshot is None or model.name != snapshot.model_file:
            model.unlink(missing_ok=True)
