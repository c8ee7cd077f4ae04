import numpy as np
import pytest

from nbgui.core.data.suspects import Suspects, find_suspects


def among(numbers, *extra):
    return find_suspects(np.append(np.asarray(numbers, float), [*extra, np.nan]))


@pytest.mark.parametrize("rows", [30, 80, 4000])
def test_wild_values_and_codes_among_ages(rows):
    ages = np.random.default_rng(rows).integers(18, 80, rows)
    assert not among(ages)
    assert among(ages, 19850312) == Suspects(wild=(19850312,))
    assert among(ages, 1985, 19850312) == Suspects(wild=(1985, 19850312))
    assert among(ages, 999) == Suspects(codes=(999,))
    assert among(ages, -999, 1985) == Suspects((-999,), (1985,))
    assert among(ages, *[998, 999] * (rows // 10), 19850312) == Suspects((998, 999), (19850312,))
    assert among(ages, *[99] * (rows // 5)) == Suspects(codes=(99,))
    assert among(ages, *[-1] * (rows // 5)) == Suspects(codes=(-1,))


def test_codes_beside_a_rating_scale():
    ratings = np.arange(200) % 5 + 1
    assert among(ratings, *[9] * 10).codes == (9,)
    assert among(ratings, 98, 99, 99).codes == (98, 99)
    assert among(ratings, 55).wild == (55,)
    assert not among(ratings, 9)


@pytest.mark.parametrize("scale", [range(10), range(100), range(-1, 2), range(-2, 30), range(70, 100), (0, 1)])
def test_the_end_of_a_scale_is_no_code(scale):
    assert not among(list(scale) * 20)


@pytest.mark.parametrize("rows", [30, 300, 4000])
def test_long_tails_are_seldom_suspect(rows):
    random = np.random.default_rng(0)
    draws = (
        lambda: random.lognormal(5, 2, rows).round(2),
        lambda: random.lognormal(6, 1.5, rows) * (random.random(rows) < 0.1),
        lambda: random.pareto(1.2, rows),
        lambda: random.poisson(2, rows),
        lambda: random.geometric(0.1, rows),
        lambda: random.normal(0, 1, rows).round(1),
    )
    for draw in draws:
        assert sum(bool(among(draw())) for _ in range(100)) <= 3


def test_mask_marks_the_rows():
    numbers = np.array([*range(20, 50), 999, np.nan, 1e7])
    assert np.flatnonzero(find_suspects(numbers).mask(numbers)).tolist() == [30, 32]
