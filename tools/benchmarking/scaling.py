"""Every feature on inputs of each shape, at a tenth of their size and in full."""

import gc
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tools.benchmarking.inputs import Documents, Measurements, generated
from tools.benchmarking.markdown import growth_cell, marked, print_table
from tools.benchmarking.processes import apart
from tools.benchmarking.stopwatch import Timing

_CANCEL_SECONDS = 0.3
_TINY = {Measurements: Measurements(100, columns=4), Documents: Documents(100)}


@dataclass(frozen=True)
class Shape:
    name: str
    data: Measurements | Documents
    grown: str
    """The field of `data` that is a tenth in the smaller input."""
    workbook_share: float
    """Of the rows. Writing them all to a workbook would take minutes."""

    @property
    def tenth(self) -> "Shape":
        return replace(self, data=replace(self.data, **{self.grown: getattr(self.data, self.grown) // 10}))


SHAPES = (
    Shape("500 rows", Measurements(500), "rows", 1),
    Shape("1M rows", Measurements(1_000_000), "rows", 0.01),
    Shape("5,000 columns", Measurements(1000, columns=5000), "columns", 0.05),
    Shape("200 classes", Measurements(20_000, classes=200), "classes", 0.1),
    Shape("5,000-word texts", Documents(500, words=5000), "words", 0),
    Shape("50,000 texts", Documents(50_000), "rows", 0),
)


def run(folder: Path) -> None:
    tenths = [_timings(shape.tenth, folder) for shape in SHAPES]
    wholes = [_timings(shape, folder) for shape in SHAPES]
    print("\nProcessor seconds at full size, and how many times as long that is as at a tenth of it.")
    print_table(("Feature", *(shape.name for shape in SHAPES)), _rows(tenths, wholes))


def _timings(shape: Shape, folder: Path) -> dict[str, Timing | None]:
    tiny = generated(_TINY[type(shape.data)], folder / "tiny.csv")
    return apart(_warm_timings, tiny, generated(shape.data, folder / "data.csv"), shape.workbook_share)


def _warm_timings(tiny: Path, data: Path, workbook_share: float) -> dict[str, Timing | None]:
    """A round on tiny data comes first, so that no feature is charged for importing a library."""
    from tools.benchmarking.features import time_features

    time_features(tiny, workbook_share and 1)
    gc.freeze()  # as the window and the commands do
    return time_features(data, workbook_share)


def _rows(tenths: list[dict[str, Timing | None]], wholes: list[dict[str, Timing | None]]) -> Iterator[list[str]]:
    for feature in dict.fromkeys(name for whole in wholes for name in whole):
        yield [feature, *(_cell(a.get(feature), b.get(feature)) for a, b in zip(tenths, wholes, strict=True))]
    waits = [max((timing.unchecked, name) for name, timing in whole.items() if timing) for whole in wholes]
    yield [
        "Longest wait for Cancel",
        *(marked(f"{wait:.2f} ({name})", holds=wait <= _CANCEL_SECONDS) for wait, name in waits),
    ]


def _cell(tenth: Timing | None, whole: Timing | None) -> str:
    if tenth is None or whole is None:
        return "–"
    return growth_cell(tenth.seconds, whole.seconds)
