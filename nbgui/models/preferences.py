"""What is kept between starts, apart from the user's work: the layout, the language and the recent files."""

import time
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSettings

from nbgui.core.runtime.json_text import from_json, to_json

Value = TypeVar("Value")

_MOST_RECENT = 8
_RELEASE_1_GROUP = "choices/"


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, name: str, kind: Any, default: Value) -> Value:
        try:
            value: Value = from_json(str(self._settings.value(name, "")), kind)
        except ValueError:
            return default
        return value

    def set(self, name: str, value: object) -> None:
        self._settings.setValue(name, to_json(value))

    def flush(self) -> None:
        self._settings.sync()

    @property
    def recent(self) -> list[str]:
        return self.get("recent", list[str], [])

    @property
    def opening_times(self) -> dict[str, float]:
        """When each recent file was last opened or saved, the latest first. It is 0 if that was not recorded."""
        times = self.get("opening_times", dict[str, float], dict[str, float]())
        return {path: times.get(path, 0.0) for path in self.recent}

    def add_recent(self, path: str) -> None:
        self.set("opening_times", self.opening_times | {path: time.time()})
        self.set("recent", list(dict.fromkeys([path, *self.recent]))[:_MOST_RECENT])

    def forget_files(self) -> None:
        for name in ("recent", "opening_times", "remembered", "choices"):
            self._settings.remove(name)

    def release_1_choices(self) -> dict[str, str]:
        """Return what release 1.0 remembered about each file, as JSON texts by the hash of the file's path."""
        keys = [key for key in self._settings.allKeys() if key.startswith(_RELEASE_1_GROUP)]
        return {key.removeprefix(_RELEASE_1_GROUP): str(self._settings.value(key)) for key in keys}
