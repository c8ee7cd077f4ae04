"""Runs a command, and turns its failures into messages and exit codes."""

import errno
import os
import sys
from argparse import Namespace
from importlib import import_module

from nbgui.cli.output import print_notices, print_progress
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.runtime.arrow_start import start_arrow_without_pandas
from nbgui.core.runtime.freezing import freeze_libraries
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.language import system_language, use_language

_REFUSED, _INTERRUPTED = 2, 130
_CLOSED_PIPE = {errno.EPIPE, errno.EINVAL} if sys.platform == "win32" else {errno.EPIPE}


def run_command(options: Namespace) -> int:
    start_arrow_without_pandas()
    command = import_module(f"nbgui.cli.commands.{options.command}")
    freeze_libraries()
    use_language("en" if getattr(options, "json", False) else system_language())
    try:
        command.run(options, Progress(print_progress))
        sys.stdout.flush()
    except Refusal as refusal:
        print_notices([refusal.notice])
        return _REFUSED
    except MemoryError:
        print_notices([Notice("out_of_memory")])
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:  # only printing raises one; the engine refuses instead
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in _CLOSED_PIPE:  # that is a reader, such as head, which has seen enough
            print_notices([Notice("cannot_print", {"reason": error})])
            return _REFUSED
    return 0
