"""Measures speed and memory on generated data, and prints Markdown tables."""

import os
import platform
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.benchmarking import commands, latencies, monthly_round, scaling, streaming

SECTIONS = {
    "commands": commands.run,
    "round": monthly_round.run,
    "scaling": scaling.run,
    "streaming": streaming.run,
    "window": latencies.run,
}


def main() -> None:
    parser = ArgumentParser("tools/benchmark", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; all unless given")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in chosen if name not in SECTIONS]:
        parser.error(f"no such section: {', '.join(unknown)}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in chosen:
        print(f"\n## {name.capitalize()}", flush=True)
        with TemporaryDirectory(prefix="nbgui-benchmark-") as folder:
            SECTIONS[name](Path(folder))


if __name__ == "__main__":
    main()
