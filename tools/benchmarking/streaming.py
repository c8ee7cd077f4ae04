"""Whole commands on a file that is too large to hold, and on texts of very many classes."""

from pathlib import Path

from tools.benchmarking.inputs import TARGET, Documents, Measurements, generated
from tools.benchmarking.markdown import marked, print_table
from tools.benchmarking.processes import NBGUI, cost_of

_ROWS, _TEXTS = 10_000_000, 40_000
_MOST_MEGABYTES = 1000


def run(folder: Path) -> None:
    data, model = generated(Measurements(_ROWS), folder / "huge.csv"), folder / "model.nbmodel"
    jobs = {
        "Train": ["train", data, "--target", TARGET, "-o", model],
        "10-fold validation": ["evaluate", data, "--target", TARGET],
        "Classify and export": ["predict", model, data, "-o", folder / "out.csv"],
    }
    _print_costs(f"{_ROWS:,} rows × 20 columns ({data.stat().st_size / 1e9:.1f} GB)", jobs)
    for classes in (200, 2000):
        texts = generated(Documents(_TEXTS, vocabulary=300_000, classes=classes), folder / "topics.csv")
        train = ["train", texts, "--target", TARGET, "-o", model]
        jobs = {
            "Train": train,
            "10-fold validation": ["evaluate", texts, "--target", TARGET],
            "Search": [*train, "--variant", "best"],
        }
        _print_costs(f"{_TEXTS:,} texts in {classes:,} classes", jobs)


def _print_costs(title: str, jobs: dict[str, list[object]]) -> None:
    costs = ((name, *cost_of(NBGUI, *arguments)) for name, arguments in jobs.items())
    print_table(
        (title, "Time", "Memory"),
        (
            (name, f"{seconds:.1f} s", marked(f"{megabytes:.0f} MB", holds=megabytes < _MOST_MEGABYTES))
            for name, seconds, megabytes in costs
        ),
    )
