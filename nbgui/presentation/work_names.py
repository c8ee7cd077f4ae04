"""What a piece of stored work is called in menus and offers."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.presentation.formats import shortened
from nbgui.presentation.language import _

if TYPE_CHECKING:
    from nbgui.core.project.storing.store import WorkInfo


def work_name(info: WorkInfo) -> str:
    path = info.project_file.path if info.project_file else info.path
    if path is not None:
        return Path(path).name
    return _("Pasted cells") if info.columns else _("New table")


def work_title(info: WorkInfo) -> str:
    return f"{shortened(work_name(info), 40)} · {datetime.fromtimestamp(info.modified):%Y-%m-%d %H:%M}"
