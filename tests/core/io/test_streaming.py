import random

import numpy as np
import pytest

from nbgui.core.contract.choices import DataChoices
from nbgui.core.data import limits
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Cancelled, Progress
from tests.core.io.opening import cleaned, for_model, names, opened, refusal, saved, source_of, with_class_file

COUNT = 6000


@pytest.fixture
def lines():
    noise = random.Random(2)
    texts = ["plain words here", '"a, b\nc"', '5" wide', ""]
    return [
        "x,colour,text,class",
        *(
            f"{noise.random():.4f},{noise.choice(['red', 'blue', '?'])},{noise.choice(texts)},{'ab'[row % 2]}"
            for row in range(COUNT)
        ),
    ]


@pytest.fixture
def small_memory(monkeypatch):
    def shrink():
        sizes = {"LARGEST_HELD_BYTES": 10_000, "SAMPLE_BYTES": 10_000, "BLOCK_BYTES": 8000, "BATCH_BYTES": 30_000}
        for name, size in sizes.items():
            monkeypatch.setattr(limits, name, size)

    return shrink


def streamed(dataset):
    tables = [table for table, _ in dataset.batches(Progress())]
    cells = {name: [cell for table in tables for cell in table[name].cleaned.to_pylist()] for name in names(dataset)}
    return cells, np.concatenate([table.positions for table in tables]).tolist(), tables


def test_streaming_gives_the_same_rows_as_one_pass(tmp_path, lines, small_memory):
    lines[4000] = "oops,RED,,a"
    lines.insert(3000, lines[0])
    path = saved(tmp_path, "\r\n".join([*lines, "Total,3,,"]))
    choices = DataChoices(excluded_rows=frozenset({5, 5000}), edited_cells={"class": {4500: "c"}})
    whole = opened(path, choices)
    small_memory()
    sample = opened(path, choices)
    assert sample.is_sample and sample.row_count == COUNT and len(sample.table) < COUNT / 5
    assert sample.table.positions[-1] > 0.9 * COUNT
    assert cleaned(sample) == whole.table.take(sample.table.positions)["x"].cleaned.to_pylist()
    cells, positions, tables = streamed(sample)
    assert (cells, positions) == streamed(whole)[:2] and len(tables) > 3
    assert [dict(notice.parameters) for notice in tables[-1].notices] == [
        {"column": "x", "count": 1, "values": ("oops",), "row": 4000}
    ]
    assert streamed(for_model(whole, path))[0]["colour"] == cleaned(whole, "colour")


def test_uneven_line_far_down_is_named(tmp_path, lines, small_memory):
    small_memory()
    lines[5000] = "0.5,red"
    line = "\n".join(lines[:5001]).count("\n") + 1
    assert refusal(opened, saved(tmp_path, "\n".join(lines))).parameters["lines"] == (line,)


def test_file_that_changes_before_it_is_streamed(tmp_path, lines, small_memory):
    small_memory()
    dataset = opened(saved(tmp_path, "\n".join(lines)))
    saved(tmp_path, "\n".join(lines[:-1]))
    assert refusal(streamed, dataset).code == "file_changed"


def test_first_rows_come_early_and_cancel_stops(tmp_path, lines, small_memory):
    small_memory()
    shown = []

    def show(dataset):
        shown.append(dataset)
        progress.cancel.set()

    progress = Progress(on_partial=show)
    with pytest.raises(Cancelled):
        open_dataset(source_of(saved(tmp_path, "\n".join(lines))), DataChoices(), progress)
    assert names(shown[0]) == lines[0].split(",") and 0 < len(shown[0].table) < shown[0].row_count


def test_only_the_whole_file_gives_counts(tmp_path, lines, small_memory):
    small_memory()
    lines[1::40] = ["oops,?,,a"] * (COUNT // 40)
    sample = opened(saved(tmp_path, "\n".join(lines)))
    notices = [*sample.notices, *streamed(sample)[2][-1].notices]
    assert {"not_numbers_in_sample", "markers_blanked_in_sample"} <= {notice.code for notice in notices}
    counts = {notice.code: notice.parameters["count"] for notice in notices if "count" in notice.parameters}
    assert counts == {"sample_shown": COUNT, "not_numbers": COUNT // 40}


def test_very_many_short_rows_are_streamed_whatever_their_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_HELD_ROWS", 20_000)
    short = ["x,class", *["1,a", "2,b"] * 6000]
    many = opened(saved(tmp_path, "\n".join(short + short[1:])))
    assert many.is_sample and many.row_count == 24_000 and len(many.table) < 3000
    assert streamed(many)[0]["class"] == ["a", "b"] * 12_000
    # Its first rows suggest too many, but the later ones are long.
    assert not opened(saved(tmp_path, "\n".join(short + ["3," + "c" * 100] * 1000))).is_sample


def test_a_class_file_of_very_many_lines_is_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_HELD_ROWS", 1000)
    labels = saved(tmp_path, "\n".join(["a", "b", "c"] * 1000), "labels.txt")
    dataset = opened(saved(tmp_path, "\n".join(["x,y", *["1,2"] * 3000])), sources=with_class_file(labels))
    assert dataset.is_sample and streamed(dataset)[0]["class"] == ["a", "b", "c"] * 1000
