"""Prints what `window` measures."""

import os
from pathlib import Path

from tools.benchmarking.inputs import Documents, Measurements, generated
from tools.benchmarking.markdown import marked, print_table
from tools.benchmarking.processes import apart

LONGEST_GAP = 100  # milliseconds


def run(folder: Path) -> None:
    table = generated(Measurements(1_000_000), folder / "tall.csv")
    texts = generated(Documents(100_000, vocabulary=300_000), folder / "vocabulary.csv")
    print_table(
        ("Measure", "Time", "Limit"),
        (
            (name, marked(f"{taken:.0f} ms", holds=taken <= limit), f"{limit:.0f} ms")
            for name, taken, limit in apart(_measured, table, texts)
        ),
    )


def _measured(table: Path, texts: Path) -> list[tuple[str, float, float]]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from tools.benchmarking import window

    return window.run(table, texts)
