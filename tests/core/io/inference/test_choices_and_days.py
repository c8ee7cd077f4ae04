import pytest

from nbgui.core.contract.choices import Kind
from tests.core.io.opening import cleaned, column_of

ANSWERS = [
    "I stay at home and do not go anywhere at all for the holiday",
    "I visit somebody who lives in the same town as I do",
    "我会开几个小时的车到另外一个城市去和家里人一起过节",
]


def kind_of(cells, name):
    return column_of(cells, name).table[name].reading.kind


def test_a_few_long_answers_are_a_single_choice():
    written_in = [f"I do a thing of my own that nobody else does, number {number}" for number in range(40)]
    assert kind_of(ANSWERS * 8, "How far?") is kind_of(ANSWERS * 40 + written_in[:4], "How far?") is Kind.CATEGORY
    assert kind_of(ANSWERS * 20 + written_in, "How far?") is kind_of(ANSWERS * 8, "review") is Kind.TEXT


@pytest.mark.parametrize("name", ["time", "Order Time", "paid_at", "交易时间"])
def test_day_numbers_under_a_heading_for_a_time_are_dates(name):
    assert cleaned(column_of([45292.25 + 3 * row for row in range(20)], name), name)[:2] == ["2024-01-01", "2024-01-04"]
    assert kind_of([20240101 + row for row in range(20)], name) is Kind.DATE
    assert kind_of([12_000 + 3100 * row for row in range(20)], name) is Kind.NUMBER


def test_long_numbers_of_one_size_are_ids_unless_they_are_moments():
    numbers = [708_000_003 + 1_234_567 * row for row in range(60)]
    assert (kind_of(numbers, "zq"), kind_of(numbers, "timestamp")) == (Kind.ID, Kind.NUMBER)
    assert kind_of([100_000_003 + 14_234_567 * row for row in range(60)], "turnover") is Kind.NUMBER


def test_a_text_is_judged_from_its_first_word():
    assert kind_of([f'"{chr(10) * 200}{ANSWERS[0]} number {row}"' for row in range(30)], "letter") is Kind.TEXT
