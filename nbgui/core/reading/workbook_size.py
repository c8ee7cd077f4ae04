"""Refuses a workbook that would not fit in memory, before it is unpacked."""

import zipfile
from pathlib import Path

from nbgui.core.messages import Refusal
from nbgui.core.progress import Progress
from nbgui.core.reading import limits


def check_size(path: Path, progress: Progress) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    if size > limits.MAX_WORKBOOK_BYTES:
        raise Refusal("workbook_too_large", file=path.name, megabytes=limits.MAX_WORKBOOK_BYTES >> 20)
