"""Identifies data by its content, whatever its file is called and whenever that was saved."""

import hashlib
import os
from pathlib import Path

from nbgui.core.contract.choices import Source
from nbgui.core.runtime.progress import Progress

_BLOCK_BYTES = 4 << 20


def fingerprint_of(source: Source, progress: Progress) -> str:
    """Hash a file, a folder's files or pasted text. Empty for what cannot be read, or only once, like a pipe."""
    if source.path is None:
        return fingerprint_of_bytes(source.text.encode(errors="replace")) if source.text else ""
    top, digest = Path(source.path), hashlib.sha256()
    try:
        files = sorted(filter(Path.is_file, top.rglob("*") if top.is_dir() else [top]))
        for file in files:
            if file != top:
                digest.update(os.fsencode(file.relative_to(top).as_posix()) + b"\0")
            with file.open("rb") as stream:
                while block := stream.read(_BLOCK_BYTES):
                    progress.check()
                    digest.update(block)
    except OSError:
        return ""
    return digest.hexdigest() if files else ""


def fingerprint_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
