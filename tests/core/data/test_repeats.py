import numpy as np
import pytest

from nbgui.core.data.hashing import row_hashes
from nbgui.core.data.repeats import beyond_chance, repeated_rows
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import codes, opened


def dataset_of(*columns):
    lines = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return opened("\n".join([",".join(f"c{index}" for index in range(len(columns))), *lines]), header_row=1)


def originals(dataset):
    return repeated_rows(dataset.table, list(dataset.table.columns), Progress())


@pytest.mark.parametrize("seed", range(3))
def test_rows_alike_by_chance_are_not_repeats(seed):
    random = np.random.default_rng(seed)
    ill = random.random(2000) < 0.1
    age = random.normal(40 + 15 * ill, 10).astype(int)
    votes = [np.where(ill ^ (random.random(2000) < noise), "y", "n") for noise in np.linspace(0.02, 0.5, 16)]
    city = random.integers(0, 150, 2000)
    place = ([f"city{one}" for one in city], [f"province{one // 9}" for one in city], city * 7 + 1000)
    for columns in (
        place,
        (*place, random.choice(list("abcde"), 2000)),
        (age, random.choice(["m", "f"], 2000), ill),
        (age, age > 50),
        (age, age * 12, age + 1900, ill),
        (random.normal(2 * ill).round(2), random.choice(["a", "b"], 2000), ill),
        (random.lognormal(6, 1, 2000).round(2) * (random.random(2000) < 0.1), ill),
        votes,
    ):
        dataset = dataset_of(*columns)
        assert originals(dataset) is None and "repeated_rows" not in codes(dataset)


@pytest.mark.parametrize("copies", [2, 3, 5])
def test_pasted_table_repeats_its_first_copy(copies):
    random = np.random.default_rng(0)
    for columns in (random.integers(0, 10, (15, 400)), random.normal(size=(1, 400)).round(9)):
        dataset = dataset_of(*np.tile(columns, copies))
        assert originals(dataset).tolist() == list(range(400)) * copies


def test_a_few_copies_among_many_rows_are_found():
    columns = np.random.default_rng(0).integers(0, 100, (8, 500))
    found = originals(dataset_of(*np.hstack([columns, columns[:, [7, 9]]])))
    assert found.tolist() == [*range(500), 7, 9]


def test_rows_of_two_tables_hash_by_their_values():
    first, second = opened("a,b / red,1.5 / blue,-0 / ,7.25"), opened("a,b / ,7.25 / green,0 / blue,0.0 / red,1.50")
    hashes = [row_hashes(dataset.table, ["a", "b"], Progress()).tolist() for dataset in (first, second)]
    assert [hashes[0].index(one) if one in hashes[0] else None for one in hashes[1]] == [2, None, 1, 0]


def test_matches_between_tables_are_judged_against_chance():
    random = np.random.default_rng(0)
    assert beyond_chance(dataset_of(*random.integers(0, 10, (2, 300))).table, ["c0", "c1"], 0.012) is False
    varied = dataset_of(*random.integers(0, 10, (15, 300))).table
    assert beyond_chance(varied, list(varied.columns), 1 / 600)
