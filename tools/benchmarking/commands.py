"""Whole commands beside the peer script, in turn."""

import sys
from pathlib import Path
from statistics import median

from tools.benchmarking.inputs import TARGET, Documents, Genes, Measurements, generated, in_months, with_classes_apart
from tools.benchmarking.markdown import marked, print_table
from tools.benchmarking.processes import NBGUI, Cost, cost_of

_PEER = Path(__file__).with_name("peer.py")
_MOST_ROUNDS = 5
_ENOUGH_SECONDS = 15  # for one job: a slow one varies little


def run(folder: Path) -> None:
    small = generated(Measurements(500), folder / "small.csv")
    tall = generated(Measurements(1_000_000), folder / "tall.csv")
    chinese = generated(Documents(100_000, words=30, chinese=True), folder / "chinese.csv")
    english = generated(Documents(200_000), folder / "english.csv")
    wide = generated(Genes(200, 20_000), folder / "wide.csv")
    topics = generated(Documents(40_000, vocabulary=300_000, classes=200), folder / "topics.csv")
    months, details = in_months(tall, folder / "months"), with_classes_apart(tall, folder / "details.csv")
    model = folder / "model.nbmodel"

    def jobs_of(variant: str) -> list[tuple[str, float, list[object], list[object]]]:
        """List each job's name, the speed-up aimed at, our arguments and the peer's."""
        options = ["--target", TARGET, "--variant", variant]
        train = ["train", *options, "-o", model]
        return [
            ("Train, 500 rows", 2, [*train, small], ["train", small]),
            ("Train, 1M rows × 20 columns", 1.5, [*train, tall], ["train", tall]),
            (
                "Classify and export those rows",
                3,
                ["predict", model, tall, "-o", folder / "out.csv"],
                ["predict", tall],
            ),
            ("10-fold validation of them", 5, ["evaluate", tall, *options, "--folds", 10], ["evaluate", tall]),
            ("Train, those rows in 12 files", 2, [*train, months], ["train", months]),
            (
                "Train, those rows with their classes joined by ID",
                2,
                [*train, details, "--join", folder / "outcomes.csv"],
                ["train_joined", details],
            ),
            ("Train, 100,000 Chinese texts", 10, [*train, chinese], ["train_chinese", chinese]),
            ("Train, 200,000 English texts", 3, [*train, english], ["train_english", english]),
            ("Train, 200 rows × 20,000 columns", 2 if variant == "standard" else 1.5, [*train, wide], ["train", wide]),
            ("Train, 40,000 texts in 200 classes", 2, [*train, topics], ["train_english", topics]),
        ]

    jobs = [(f"{name} ({variant})", *rest) for variant in ("auto", "standard") for name, *rest in jobs_of(variant)]
    print_table(
        ("Job", "Time", "Peer's time", "Speed-up", "Target", "Memory", "Peer's memory"),
        (
            _row(name, target, *_in_turn([NBGUI, *ours], [sys.executable, _PEER, *theirs, folder / "peer.pickle"]))
            for name, target, ours, theirs in jobs
        ),
    )


def _in_turn(ours: list[object], theirs: list[object]) -> list[Cost]:
    """The median cost of each."""
    rounds: list[tuple[Cost, Cost]] = []
    while len(rounds) < _MOST_ROUNDS and sum(cost.seconds for pair in rounds for cost in pair) < _ENOUGH_SECONDS:
        rounds.append((cost_of(*ours), cost_of(*theirs)))
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def _row(name: str, target: float, ours: Cost, theirs: Cost) -> tuple[str, ...]:
    ratio = theirs.seconds / ours.seconds
    return (
        name,
        f"{ours.seconds:.2f} s",
        f"{theirs.seconds:.2f} s",
        marked(f"{ratio:.1f}×", holds=ratio >= target),
        f"{target}×",
        marked(f"{ours.megabytes:.0f} MB", holds=ours.megabytes <= theirs.megabytes),
        f"{theirs.megabytes:.0f} MB",
    )
