import pytest

from nbgui.presentation import formats


@pytest.mark.parametrize(
    ("share", "decimals", "text"),
    [
        *((0, 1, "0%"), (1, 1, "100%"), (1e-300, 1, "<0.1%"), (0.9996, 1, ">99.9%"), (0.1234, 1, "12.3%")),
        *((0.996, 0, ">99%"), (0.004, 0, "<1%"), (None, 1, "undefined")),
    ],
)
def test_only_certainty_is_shown_as_0_or_100_percent(share, decimals, text):
    assert formats.percent(share, decimals) == text


def test_half_a_last_digit_is_rounded_up_as_in_a_spreadsheet():
    shares = (115 / 400, 133 / 400, 961 / 2000, 0.332499999)
    assert [formats.percent(share) for share in shares] == ["28.8%", "33.3%", "48.1%", "33.2%"]


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("0.001", 0.001),
        ("0,001", 0.001),
        ("１。５", 1.5),
        ("12,000", 12000),
        ("1e-3", 0.001),
        ("nan", None),
        ("x", None),
    ],
)
def test_numbers_as_people_type_them(typed, number):
    assert formats.read_number(typed) == number


def test_a_tooltip_is_escaped():
    assert formats.as_tooltip("a<b\nc>d") == "<qt>a&lt;b<br>c&gt;d</qt>"
