"""The benchmark calls the engine directly, so it must follow the engine's changes."""

import pytest

from tools.benchmarking.features import time_features
from tools.benchmarking.inputs import Documents, Measurements, generated


@pytest.mark.parametrize(
    ("data", "workbook_share", "own_feature"),
    [(Measurements(100, columns=4), 1, "Explore: heat map"), (Documents(100), 0, "Explore: telling words")],
)
def test_the_features_that_are_timed_all_run(tmp_path, data, workbook_share, own_feature):
    timings = time_features(generated(data, tmp_path / "data.csv"), workbook_share)
    done = {name for name, timing in timings.items() if timing is not None}
    assert {own_feature, "Train", "Search", "Export the tables", "Open a project", "Train 3 tags"} <= done
