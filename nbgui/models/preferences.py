"""What is kept between starts: the layout, recent files, and the choices made about each file."""

from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QSettings

from nbgui.core.choices import DataChoices

Value = TypeVar("Value")

_MOST_RECENT = 8
_MOST_REMEMBERED = 200


class Remembered(Struct, frozen=True):
    choices: DataChoices
    stamp: tuple[int, int] | None

    @classmethod
    def of(cls, path: str | None, choices: DataChoices) -> "Remembered":
        return cls(choices, _stamp(path))

    def is_about(self, path: str | None) -> bool:
        """The file is as it was."""
        return self.stamp == _stamp(path)

    def choices_for(self, path: str | None) -> DataChoices:
        """Edits go by row position, so they do not carry over to a file that has changed."""
        if self.is_about(path):
            return self.choices
        return replace(self.choices, excluded_rows=frozenset(), corrected_labels={})


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, name: str, kind: Any, default: Value) -> Value:
        try:
            value: Value = msgspec.json.decode(str(self._store.value(name, "")), type=kind)
        except msgspec.MsgspecError:
            return default
        return value

    def set(self, name: str, value: object) -> None:
        self._store.setValue(name, msgspec.json.encode(value).decode())

    def flush(self) -> None:
        self._store.sync()

    @property
    def recent(self) -> list[str]:
        return self.get("recent", list[str], [])

    def add_recent(self, path: str) -> None:
        self.set("recent", list(dict.fromkeys([path, *self.recent]))[:_MOST_RECENT])

    def forget_files(self) -> None:
        for name in ("recent", "remembered", "choices"):
            self._store.remove(name)

    def remembered(self, path: str) -> Remembered | None:
        return self.get(_key(path), Remembered, None)

    def remember(self, path: str, choices: DataChoices) -> None:
        keys = list(dict.fromkeys([_key(path), *self.get("remembered", list[str], [])]))
        for key in keys[_MOST_REMEMBERED:]:
            self._store.remove(key)
        self.set("remembered", keys[:_MOST_REMEMBERED])
        self.set(_key(path), Remembered.of(path, choices))


def _key(path: str) -> str:
    return "choices/" + sha256(path.encode(errors="replace")).hexdigest()[:24]


def _stamp(path: str | None) -> tuple[int, int] | None:
    try:
        status = Path(path).stat() if path else None
    except OSError:
        return None
    return status and (status.st_size, status.st_mtime_ns)
