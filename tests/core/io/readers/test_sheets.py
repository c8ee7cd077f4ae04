import numpy as np

from tests.core.io.opening import book_of, opened


def test_a_description_that_is_spread_over_its_sheet_is_passed_over(tmp_path):
    headings = [f"v{number}" for number in range(20)]
    about = [
        [*[None] * 4, headings[row], "means", *[None] * 7, headings[10 + row], "means", "too"] for row in range(10)
    ]
    data = [list(range(20)), headings, *np.random.default_rng(0).integers(0, 99, (40, 20)).tolist()]
    book_of(Sheet1=[["Pump readings"], *about, *[["see", "also", "x"]] * 5], Sheet2=data).save(tmp_path / "a.xlsx")
    assert opened(tmp_path / "a.xlsx").layout.sheet == "Sheet2"


def test_data_is_no_description_of_its_own_cross_table(tmp_path):
    regions = ["north", "south", "east", "west"]
    data = [["n", "size", "age", "region"], *([row, row % 7, row % 9, regions[row % 4]] for row in range(60))]
    book_of(Sheet1=data, Sheet2=[["size", *regions], *([row, 1, 2, 3, 4] for row in range(7))]).save(
        tmp_path / "a.xlsx"
    )
    assert opened(tmp_path / "a.xlsx").layout.sheet == "Sheet1"
