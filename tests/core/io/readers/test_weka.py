import pytest

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from tests.core.io.opening import cleaned, codes, names, opened, refusal, rows, saved, stacked

HEADER = """@relation r % about
@attribute n numeric % cm
@attribute note string
@attribute kind {p\tq} % two
@data % now
"""


@pytest.mark.parametrize(
    "line",
    [
        "1,'5 % off',q % a comment, it's {2}",
        "1\t'5 % off'\tq",
        '1 "5 % off" q',
        "1,,'5 % off',\tq,",
        "{0 1,1 '5 % off',2 q}%",
    ],
)
def test_tabs_spaces_and_comments(tmp_path, line):
    dataset = opened(saved(tmp_path, f"{HEADER}{line}\n2,50%,p\n", "a.arff"))
    assert rows(dataset) == [["1", "5 % off", "q"], ["2", "50%", "p"]]


def test_a_bad_line_is_named(tmp_path):
    assert refusal(opened, saved(tmp_path, f"{HEADER}1,a,p\n\n% c\n1\ta\n", "a.arff")).parameters["line"] == 9


def test_row_weights(tmp_path):
    dataset = opened(saved(tmp_path, f"{HEADER}1,a,p,{{2.5}}\n2,b,q\n{{0 3, 1 c, 2 q}}, {{4}} % x\n", "a.arff"))
    assert names(dataset) == ["n", "note", "kind", "weight"] and cleaned(dataset, "weight") == ["2.5", "1", "4"]
    assert (dataset.schema.target, dataset.schema.weight) == ("kind", "weight")
    unweighted = DataChoices(columns={"weight": ColumnChoice(used=False)})
    assert opened(tmp_path / "a.arff", unweighted).schema.weight is None


@pytest.mark.parametrize(
    ("form", "cell"),
    [("dd/MM/yyyy", "03/04/2024"), ('"MM/dd/yy HH:mm"', "'04/03/24 10:30'"), ("\"yyyyMMdd'T'HHmm\"", "20240403T1030")],
)
def test_a_declared_date_format_is_followed(tmp_path, form, cell):
    text = f"@relation r\n@attribute day date {form}\n@attribute kind {{p,q}}\n@data\n{cell},p\n?,q\n"
    assert cleaned(opened(saved(tmp_path, text, "a.arff")), "day") == ["2024-04-03", ""]


@pytest.mark.parametrize("step", [1, -1])
def test_rows_of_a_stacked_file_without_weights_count_once(tmp_path, step):
    weighted = saved(tmp_path, f"{HEADER}1,a,p,{{2.5}}\n2,b,q,{{4}}\n", "1.arff")
    plain = saved(tmp_path, f"{HEADER}3,a,p\n4,b,q\n", "2.arff")
    first, second = [weighted, plain][::step]
    dataset = opened(first, sources=stacked(second))
    assert (dataset.schema.target, dataset.schema.weight) == ("kind", "weight")
    weights = dict(zip(cleaned(dataset, "n"), cleaned(dataset, "weight"), strict=True))
    assert weights == {"1": "2.5", "2": "4", "3": "1", "4": "1"}
    assert "columns_in_some_files" not in codes(dataset)
