"""What is kept between starts: the layout, recent files, and the choices made about each file."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from msgspec import field
from PySide6.QtCore import QSettings

from nbgui.core.choices import DataChoices
from nbgui.core.saved import Saved
from nbgui.models.stored import as_text, from_text

Value = TypeVar("Value")

_MOST_RECENT = 8
_MOST_REMEMBERED = 200


class Remembered(Saved, frozen=True):
    choices: DataChoices = field(name="choices")
    version: str = field(name="version")
    """Of the file that they were made on."""

    def choices_for(self, version: str) -> DataChoices:
        """Edits go by row position, so they do not carry over to a file that has changed."""
        return self.choices if version == self.version else self.choices.without_row_edits()


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, name: str, kind: Any, default: Value) -> Value:
        value: Value | None = from_text(str(self._store.value(name, "")), kind)
        return default if value is None else value

    def set(self, name: str, value: object) -> None:
        self._store.setValue(name, as_text(value))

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

    def remember(self, path: str, remembered: Remembered) -> None:
        keys = list(dict.fromkeys([_key(path), *self.get("remembered", list[str], [])]))
        for key in keys[_MOST_REMEMBERED:]:
            self._store.remove(key)
        self.set("remembered", keys[:_MOST_REMEMBERED])
        self.set(_key(path), remembered)


def _key(path: str) -> str:
    return "choices/" + sha256(os.fsencode(path)).hexdigest()[:24]
