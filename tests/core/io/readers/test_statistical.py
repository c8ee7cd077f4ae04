import pandas as pd
import pyreadstat
import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.io.readers.statistical_times import time_format
from tests.core.io.opening import cleaned, codes, joined, names, notice, opened, refusal, rows, saved, stacked

DAY = 86_400
SPSS_8_NOVEMBER_2024 = 161_463 * DAY


@pytest.mark.parametrize(
    ("program", "shown_as", "number", "text"),
    [
        *(("Stata", one, 23_688, "2024-11-08") for one in ("%td", "%tdDD/NN/CCYY", "%-tdnn/dd/YY", "%dM_d,_CY")),
        ("Stata", "%tcDDmonCCYY_HH:MM", (23_688 * DAY + 5400) * 1000, "2024-11-08 01:30:00"),
        ("Stata", "%tcHH:MM", 95_400_000, "26:30:00"),
        ("Stata", "%tcHH:MM", (23_688 * DAY + 5400) * 1000, "2024-11-08 01:30:00"),
        ("Stata", "%tw", 53, "1961-01-08"),
        ("Stata", "%tm", -1, "1959-12-01"),
        ("Stata", "%tq", 258, "2024-07-01"),
        ("Stata", "%th", 129, "2024-07-01"),
        *(("SPSS", one, SPSS_8_NOVEMBER_2024, "2024-11-08") for one in ("ADATE10", "MOYR8", "QYR6", "DATETIME20")),
        *(("SPSS", one, 95_400, "26:30:00") for one in ("TIME8", "DTIME11", "MTIME8")),
        *(("SAS", one, 23_688, "2024-11-08") for one in ("DATE9", "MONYY7", "YYMMDD10", "WORDDATE", "E8601DA")),
        *(("SAS", one, 23_688 * DAY, "2024-11-08") for one in ("DATETIME20", "DTDATE9", "E8601DT")),
        ("SAS", "TIME8", 95_400, "26:30:00"),
    ],
)
def test_a_format_says_what_its_number_counts(program, shown_as, number, text):
    assert time_format(program, shown_as).text(number) == text


def test_other_formats_are_no_times():
    assert not any(time_format("Stata", one) for one in ("%9.0g", "%ty", "%-9s", None))
    assert not any(time_format("SPSS", one) for one in ("F8.2", "DOLLAR8", "DOT8", "MONTH3", "WKDAY9"))


def test_spss_durations_and_a_date_past_9999(tmp_path):
    frame = pd.DataFrame({"seen": [SPSS_8_NOVEMBER_2024, 9e11, None], "took": [95_400, 60, 7200], "y": list("aba")})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_format={"seen": "MOYR8", "took": "TIME8"})
    dataset = opened(path)
    assert cleaned(dataset, "seen") == ["2024-11-08", "", ""] and dataset.table["seen"].reading.kind is Kind.DATE
    assert dataset.table["seen"].unreadable.tolist() == [False, True, False]
    assert dataset.table["took"].numbers.tolist() == pytest.approx([26.5, 1 / 60, 2])


def test_stata_dates_and_floats(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"day": [23_688.0]}), tmp_path / "a.dta", variable_format={"day": "%tdDD/NN/CCYY"}
    )
    assert rows(opened(tmp_path / "a.dta")) == [["2024-11-08"]]
    frame = pd.DataFrame({"single": [6.6, 123_456_792, None], "wide": [6.59999990463257, 0.3, 1]})
    frame.astype({"single": "float32"}).to_stata(tmp_path / "b.dta", write_index=False)
    assert rows(opened(tmp_path / "b.dta")) == [["6.6", "6.59999990463257"], ["123456792", "0.3"], ["", "1"]]


def test_codes_that_share_a_label_stay_apart(tmp_path):
    labels = {"a": {1: "never", 2: ".", 3: ".", 4: "always"}, "b": {1: "Other", 2: "other", 3: "Bus", 4: "Car"}}
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 2, 3, 4]})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels=labels)
    assert rows(opened(path)) == [["never", "Other (1)"], ["2", "other (2)"], ["3", "Bus"], ["always", "Car"]]
    assert opened(path).table["a"].categories.labels.to_pylist() == ["never", "2", "3", "always"]


@pytest.mark.parametrize("combined", [joined, stacked])
def test_labels_keep_the_order_of_their_codes_in_a_second_file(tmp_path, combined):
    frame = pd.DataFrame({"id": ["p1", "p2", "p3"], "stage": [3, 1, 2]})
    labels = {"stage": {1: "seed", 2: "bud", 3: "flower"}}
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels=labels)
    dataset = opened(saved(tmp_path, "id,class / p1,a / p2,b / p3,a"), sources=combined(path))
    assert dataset.table["stage"].categories.labels.to_pylist() == ["seed", "bud", "flower"]


@pytest.mark.parametrize("version", [114, 117])
def test_older_stata_files_do_not_state_their_encoding(tmp_path, version):
    def as_bytes(text):
        return text.encode("gbk").decode("latin1")

    mood = pd.Categorical(map(as_bytes, ["满意", "不满意"]))
    frame = pd.DataFrame({"city": [as_bytes("上海市"), as_bytes("北京市")], "mood": mood})
    frame.to_stata(path := tmp_path / "a.dta", write_index=False, version=version)
    dataset = opened(path)
    assert rows(dataset) == [["上海市", "满意"], ["北京市", "不满意"]]
    assert dataset.layout.encoding == "gb18030" and notice(dataset, "encoding_guessed").fixes
    assert rows(opened(path, encoding="cp1252"))[0][0] == "ÉÏº£ÊÐ"


def test_a_stated_encoding_is_not_guessed(tmp_path):
    frame = pd.DataFrame({"城市": ["上海", "é"], "y": ["a", "b"]})
    frame.to_stata(tmp_path / "a.dta", write_index=False, version=118)
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    for dataset in map(opened, tmp_path.iterdir()):
        assert names(dataset) == ["城市", "y"] and cleaned(dataset, "城市") == ["上海", "é"]
        assert "encoding_guessed" not in codes(dataset)


def test_an_spss_file_with_a_password_is_named_as_such(tmp_path):
    (path := tmp_path / "a.sav").write_bytes(b"\x1c" + bytes(7) + b"ENCRYPTEDSAV\x15" + bytes(15) + bytes(range(256)))
    assert refusal(opened, path).code == "workbook_has_password"
