"""The monthly round in the window and on the command line, at a tenth of its size and in full."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pyarrow import csv

from tools.benchmarking.inputs import TARGET, Measurements, generated, in_months, with_classes_apart
from tools.benchmarking.latencies import LONGEST_GAP
from tools.benchmarking.markdown import growth_cell, marked, print_table
from tools.benchmarking.processes import NBGUI, apart, cost_of

_ROWS = 1_000_000
_LABELS = 1000


@dataclass(frozen=True)
class Files:
    folder: Path
    months: Path
    """A folder of eleven files with classes."""
    next_month: Path
    """The twelfth, without its classes."""
    details: Path
    outcomes: Path


@dataclass(frozen=True)
class Step:
    seconds: float
    gap: float | None = None
    """The longest time that the event loop was away, in milliseconds."""


def run(folder: Path) -> None:
    tenth, whole = (_steps(folder / str(rows), rows) for rows in (_ROWS // 10, _ROWS))
    print_table(
        ("Step", f"Seconds for {_ROWS:,} rows, and growth from a tenth", "Longest gap"),
        (
            (
                name,
                growth_cell(tenth[name].seconds, step.seconds),
                "–" if step.gap is None else marked(f"{step.gap:.0f} ms", holds=step.gap <= LONGEST_GAP),
            )
            for name, step in whole.items()
        ),
    )


def _steps(folder: Path, rows: int) -> dict[str, Step]:
    folder.mkdir()
    table = generated(Measurements(rows), folder / "table.csv")
    details = with_classes_apart(table, folder / "details.csv")
    files = Files(folder, in_months(table, folder / "months"), folder / "next.csv", details, folder / "outcomes.csv")
    apart(_take_last_month, files)
    return apart(_in_window, files) | dict(_on_command_line(files))


def _take_last_month(files: Files) -> None:
    last = max(files.months.iterdir())
    csv.write_csv(csv.read_csv(last).drop_columns(TARGET), files.next_month)
    last.unlink()


def _drop_first_row(path: Path) -> None:
    """Move every other row, as a new export does."""
    with path.open("rb") as old, (shorter := path.with_suffix(".new")).open("wb") as new:
        new.write(old.readline())
        old.readline()
        shutil.copyfileobj(old, new)
    shorter.replace(path)


def _in_window(files: Files) -> dict[str, Step]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from nbgui.app import start_application
    from nbgui.models.state import Page
    from nbgui.self_test.driver import Driver
    from tools.benchmarking.window import Gaps

    driver, steps, folder = Driver(start_application(), files.folder / "settings"), {}, files.folder
    gaps, command, classify = Gaps(driver), driver.command, driver.pages.classify
    batch, show = classify.batch, partial(driver.show_tab, classify.tabs)

    def measure(name: str, *actions: Callable[[], object]) -> None:
        started = time.perf_counter()
        _name, gap, _limit = gaps.during(name, *actions)
        steps[name] = Step(time.perf_counter() - started, gap)

    measure("Open eleven files", partial(command, "open", files.months))
    measure("Train and test", partial(command, "train"))
    driver.go(Page.CLASSIFY)
    show(batch)
    measure("Classify the twelfth", partial(driver.click, batch.open, files.next_month))
    measure("First answer, which stacks the file", partial(batch.results.class_typed.emit, 0, "class_0"))
    measure("Export the finished column", partial(driver.click, batch.export, folder / "finished.csv"))
    measure("Summary", partial(show, classify.summary))
    measure("Explore, with the model's answers", partial(driver.go, Page.EXPLORE))
    measure("Report, for Word", partial(command, "report", folder / "report.docx"))
    measure("Save the project", partial(command, "save_project_as", folder / "round.nbproject"))
    command("close")
    command("open", files.details)
    measure("Join by ID", partial(command, "join_file", files.outcomes), driver.pages.join.join.click)
    driver.studio.services.data.label(dict.fromkeys(range(1, _LABELS + 1), "class_0"))
    driver.settle()
    _drop_first_row(files.details)
    measure(f"Refresh, with {_LABELS:,} labels", partial(command, "refresh"))
    assert len(driver.state.dataset.choices.corrected_labels) == _LABELS and (folder / "report.docx").exists()
    driver.close()
    return steps


def _on_command_line(files: Files) -> Iterator[tuple[str, Step]]:
    model, project, report = (files.folder / f"command.{ending}" for ending in ("nbmodel", "nbproject", "docx"))
    target = ("--target", TARGET)
    commands = {
        "train FOLDER": ["train", files.months, *target, "-o", model],
        "evaluate --right-at-least": ["evaluate", files.months, *target, "--right-at-least", "0.9"],
        "report --classify": ["report", files.months, *target, "--classify", files.next_month, "-o", report],
        "train --join, to a project": ["train", files.details, *target, "--join", files.outcomes, "-o", project],
        "train --replace-data": ["train", project, "--replace-data", files.details, "-o", model],
    }
    for name, arguments in commands.items():
        yield f"`{name}`", Step(cost_of(NBGUI, *arguments).seconds)
