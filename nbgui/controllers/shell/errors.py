"""An unexpected error: a plain dialog, a line in the log, and the work left open."""

import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nbgui import __version__
from nbgui.views.dialogs import Dialogs

_LARGEST_LOG = 1 << 20


class ErrorReporter:
    def __init__(self, log: Path) -> None:
        self.log = log
        self._is_showing = False

    def report(self, error: BaseException, dialogs: Dialogs) -> None:
        details = anonymous_details(error)
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            is_full = self.log.exists() and self.log.stat().st_size > _LARGEST_LOG
            with self.log.open("w" if is_full else "a", encoding="utf-8") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {details}\n\n")
        if not self._is_showing:  # an error while painting would otherwise open dialogs without end
            self._is_showing = True
            try:
                dialogs.unexpected_error(details)
            finally:
                self._is_showing = False


def anonymous_details(error: BaseException) -> str:
    """Format a traceback without the error's message or any folder's name, as those may hold the user's data."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}" for frame in frames]
    system = f"nbgui {__version__}, Python {platform.python_version()}, {platform.system()} {platform.release()}"
    return "\n".join([system, *lines, type(error).__qualname__])
