"""The entry point: the window, or a command. Each imports only what it needs."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from nbgui.core.runtime.progress import Progress
    from nbgui.presentation.report.layout import Report


def run() -> NoReturn:
    """Run the program, and end its process without taking each object apart, which is a tenth of a short command."""
    status = None

    @atexit.register  # the first handler runs last, once threads have ended and the libraries have tidied up
    def end_process() -> None:
        if status is not None:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)

    status = main()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    if getattr(sys, "frozen", False):  # the executable also runs as the process that reads SPSS, Stata and SAS files
        import multiprocessing

        multiprocessing.freeze_support()
    words = list(sys.argv[1:] if arguments is None else arguments)
    _prepare_streams()
    if not words:
        return _open_window(None)
    from nbgui.cli.arguments import COMMANDS, parser

    if words[0] not in COMMANDS and all(map(_names_a_file, words)):
        # Of several files dropped on the program's icon, the first opens, as when they are dropped on the window.
        return _open_window(Path(words[0]))
    options = parser().parse_args(words)
    options.flags = {word.partition("=")[0] for word in words if word.startswith("--")}
    if options.command == "self-test":
        from nbgui.self_test import run_self_test

        return run_self_test(options.screenshots)
    gc.set_threshold(2_000_000)  # imports and wide tables make objects by the million, and none of them is garbage
    from nbgui.cli.running import run_command

    options.write_report = _write_report
    return run_command(options)


def _write_report(report: "Report", path: Path, progress: "Progress") -> None:
    """Draw and write a report for the command line, which itself has no Qt."""
    from nbgui.views.report_file import write_report_without_window

    write_report_without_window(report, path, progress)


def _open_window(path: Path | None) -> int:
    gc.disable()  # imports make no garbage, and the window then runs the collector itself
    from nbgui.app import run_window

    return run_window(path)


def _names_a_file(word: str) -> bool:
    """A mistyped command should get the usage, not a window."""
    return not word.startswith("-") and (Path(word).exists() or bool(Path(word).suffix))


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a windowed program has none
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
