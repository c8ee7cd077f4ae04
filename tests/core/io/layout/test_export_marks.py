import pytest

from nbgui.core.data import limits
from nbgui.core.io.layout.names import matched
from tests.core.io.opening import codes, names, opened, refusal, rows, saved


@pytest.mark.parametrize(("separator", "wrapping"), [("\t", '="{}"'), (",", '="{}"'), (",", '"=""{}"""')])
def test_cells_that_an_export_wrapped_as_formulas(tmp_path, monkeypatch, separator, wrapping):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 2**13)
    table = [["code", "note", "way"], *([f"00{row % 3}", "", "买卖"[row % 2]] for row in range(2000))]
    dataset = opened(saved(tmp_path, "\n".join(separator.join(map(wrapping.format, row)) for row in table)))
    assert [names(dataset), *rows(dataset)] == table


def test_other_cells_with_an_equals_sign_stay():
    assert rows(opened('a,b / x="1",="a"&B1 / ="7",q')) == [['x="1"', '="a"&B1'], ["7", "q"]]


def test_a_model_that_learned_wrapped_headings_still_finds_its_columns():
    assert matched(['="code"'], ["code"]) == {'="code"': "code"}


def test_a_line_may_lack_the_trailing_separator():
    dataset = opened("day,way,sum, / 1,buy,5, / 2,sell,6 / 3,buy,7, / 4,sell,8,")
    assert rows(dataset)[1] == ["2", "sell", "6"] and "odd_line_ends" not in codes(dataset)
    assert "odd_line_ends" in codes(opened("day,way,sum, / 1,buy,5, / 2,6, / 3,buy,7, / 4,sell,8,"))
    assert refusal(opened, "day,way,sum, / 1,buy,5, / 2,6 / 3,buy,7, / 4,sell,8,").code == "uneven_rows"


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ("Last updated on:,,Mar-03 2025,,,", ["Skill", "Skill (2)"]),
        ("Staff,,,,2025-03-03,", ["Skill", "Skill (2)"]),
        ("Made by:,,,,Ann,", ["Skill", "Skill (2)"]),
        ("Staff,,Abilities,,,", ["Skill", "Skill (2)"]),
        (",,,Spring,Autumn,", ["Spring Skill", "Autumn Skill"]),
        (",,,2025-03-03,2025-09-03,", ["2025-03-03 Skill", "2025-09-03 Skill"]),
    ],
)
def test_only_names_of_groups_get_into_the_headings(above, expected):
    body = (f"{'AB'[row % 2]},{10 + row},{'xy'[row % 3 % 2]},Art,Law,{('Yes', 'No')[row % 2]}" for row in range(12))
    assert names(opened("\n".join([above, "Team,Hours,Grade,Skill,Skill,Active", *body])))[3:5] == expected
