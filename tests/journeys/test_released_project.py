"""A project that release 3.0 saved opens whole. Its stacked, answered and joined files no longer exist."""

import json
import shutil
from pathlib import Path

from tests.journeys.released import assert_answers, cells_of

FROZEN = Path(__file__).parents[1] / "core" / "project" / "saved" / "format-2"


def test_it_shows_what_it_showed(driver, tmp_path):
    shown = json.loads((FROZEN / "shown.json").read_text("utf-8"))
    driver.command("open", Path(shutil.copy(FROZEN / "round.nbproject", tmp_path)))
    state = driver.state
    assert cells_of(state.dataset) == shown["cells"] and state.model_is_current and not driver.problem
    assert [part.name for part in state.dataset.raw.parts] == shown["sources"]
    assert [[run.name, run.metrics.accuracy] for run in state.runs] == shown["runs"]
    assert_answers(driver, tmp_path, shown["answers"])
