"""Tells whether a file or folder is still as it was read."""

import os
from hashlib import sha256
from pathlib import Path


def version_of(path: str | Path | None) -> str:
    """Hash the names, sizes and times. Empty for pasted text and for what cannot be read."""
    if path is None:
        return ""
    digest, top = sha256(), Path(path)
    try:
        for file in sorted(filter(Path.is_file, top.rglob("*"))) if top.is_dir() else [top]:
            status = file.stat()
            digest.update(os.fsencode(f"{file.relative_to(top)} {status.st_size} {status.st_mtime_ns}\n"))
    except OSError:
        return ""
    return digest.hexdigest()[:24]
