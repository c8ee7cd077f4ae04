"""Whole commands on a file that is too large to hold."""

from pathlib import Path

from tools.benchmarking.inputs import TARGET, Measurements, generated
from tools.benchmarking.markdown import marked, print_table
from tools.benchmarking.processes import NBGUI, cost_of

_ROWS = 10_000_000
_MOST_MEGABYTES = 1000


def run(folder: Path) -> None:
    data, model = generated(Measurements(_ROWS), folder / "huge.csv"), folder / "model.nbmodel"
    jobs = {
        "Train": ["train", data, "--target", TARGET, "-o", model],
        "10-fold validation": ["evaluate", data, "--target", TARGET],
        "Classify and export": ["predict", model, data, "-o", folder / "out.csv"],
    }
    costs = ((name, *cost_of(NBGUI, *arguments)) for name, arguments in jobs.items())
    print_table(
        (f"{_ROWS:,} rows × 20 columns ({data.stat().st_size / 1e9:.1f} GB)", "Time", "Memory"),
        (
            (name, f"{seconds:.1f} s", marked(f"{megabytes:.0f} MB", holds=megabytes < _MOST_MEGABYTES))
            for name, seconds, megabytes in costs
        ),
    )
