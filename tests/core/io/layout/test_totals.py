import numpy as np
import pytest

from nbgui.core.data import limits
from tests.core.io.opening import codes, fixed, for_model, notice, opened, saved

HEADER = "area,visits,waits,kind"


def lines(count):
    numbers = np.random.default_rng(0).integers(10, 900, (count, 2))
    return [f"A{row},{a},{b},{'xy'[row % 2]}" for row, (a, b) in enumerate(numbers)], numbers.sum(0)


@pytest.mark.parametrize("label", ["", "-", "England", "Total", "合计"])
@pytest.mark.parametrize("is_on_top", [True, False])
def test_a_row_that_adds_up_the_others_is_left_out(label, is_on_top):
    body, (visits, waits) = lines(30)
    total = f"{label},{visits},{waits},"
    dataset = opened(" / ".join([HEADER, total, *body] if is_on_top else [HEADER, *body, total]))
    assert dataset.table["visits"].numbers.sum() == visits and dataset.row_count == 30
    assert str(visits) in notice(dataset, "total_rows").parameters["texts"][0]
    assert fixed(dataset, "total_rows", "keep_all_rows").row_count == 31


def test_a_total_on_top_of_a_file_of_many_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 2**13)
    body, (visits, waits) = lines(3000)
    assert opened(saved(tmp_path, " / ".join([HEADER, f"-,{visits},{waits},-", *body]))).row_count == 3000


def test_a_large_first_row_is_data():
    body, (visits, waits) = lines(30)
    for first in (f"London,{visits + 500},{waits + 500},x", f"London,{visits},7,x", ",500,400,"):
        dataset = opened(" / ".join([HEADER, first, *body]))
        assert dataset.row_count == 31 and "total_rows" not in codes(dataset)


def test_a_file_to_classify_loses_only_a_named_total():
    body, (visits, waits) = lines(30)
    training = opened(" / ".join([HEADER, *body]))
    for label, count in (("Total", 30), ("-", 31)):
        assert for_model(training, " / ".join([HEADER, f"{label},{visits},{waits},", *body])).row_count == count
