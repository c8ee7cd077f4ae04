"""What stored work is called, and the one list of it and of the recent files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.presentation.formats import shortened
from nbgui.presentation.language import _, ngettext

if TYPE_CHECKING:
    from nbgui.core.project.storing.work_info import WorkInfo


@dataclass(frozen=True)
class RecentItem:
    """A file, a piece of stored work, or a file with the work on it."""

    name: str
    path: str | None
    time: float
    work: str | None = None
    detail: str = ""
    """How much work there is, and of when."""
    opens_with_file: bool = False
    """Opening the file resumes this work."""

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (shortened(self.name, 60), self.detail)))


def work_name(info: WorkInfo) -> str:
    if info.file is not None:
        return Path(info.file).name
    return _("Pasted cells") if info.columns else _("New table")


def recent_items(opening_times: Mapping[str, float], works: Sequence[WorkInfo]) -> list[RecentItem]:
    """List the files and the work, the latest first. `works` are in that order too."""
    items, files = [], dict(opening_times)
    for info in _without_joinable_copies(works):
        has_data = bool(info.fingerprints)  # a model file opens as it is, without the work on it
        opened = files.pop(info.file, None) if info.file is not None and has_data else None
        time = max(info.modified, opened or 0)
        items.append(RecentItem(work_name(info), info.file, time, info.id, _detail(info), opened is not None))
    items += [RecentItem(Path(path).name, path, time) for path, time in files.items()]
    items.sort(key=lambda item: -item.time)
    names = Counter(Path(path).name for path in {item.path for item in items} if path is not None)
    return [_with_folder(item) if names[item.name] > 1 else item for item in items]


def _without_joinable_copies(works: Sequence[WorkInfo]) -> list[WorkInfo]:
    """Keep the latest of the windows that shared a piece of work, since opening any joins them all."""
    latest: dict[object, WorkInfo] = {}
    for info in works:
        latest.setdefault((info.parent or info.id, info.fingerprints[:1], info.columns), info)
    return list(latest.values())


def _detail(info: WorkInfo) -> str:
    when, count = f"{datetime.fromtimestamp(info.modified):%Y-%m-%d %H:%M}", info.edit_count
    edits = ngettext("{count:,} edit", "{count:,} edits", count).format(count=count)
    return f"{edits} · {when}" if count else when


def _with_folder(item: RecentItem) -> RecentItem:
    return replace(item, name=f"{Path(item.path or '').parent.name}/{item.name}")
