import re
import subprocess
import sys

import docx
import numpy as np
import pytest

from nbgui.launch import main
from tests.building import csv_file
from tests.presentation.test_answers_file import customers

QUESTION = "Q4. Thinking of the last twelve months, which of our plans did your household mostly use?"


@pytest.fixture
def report(application, tmp_path, monkeypatch):
    """Reports on a table, and returns the Word document."""

    def run(table, *options, new=None):
        words = ["report", str(csv_file(tmp_path / "march.csv", table)), "--target", "class", "-o", "out.docx"]
        words += ["--classify", str(csv_file(tmp_path / "april.csv", new))] if new else []
        assert main([*words, *options]) == 0
        return docx.Document("out.docx")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    return run


def prose(document):
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


def tables(document):
    """Map each table's caption, without its number, to its cells."""
    captions = re.findall(r"^Table \d+\. (.*)", prose(document), re.MULTILINE)
    found = [table for table in document.tables if table._tbl.getprevious().text.startswith("Table ")]
    cells = [[[cell.text for cell in row.cells] for row in table.rows] for table in found]
    return dict(zip(captions, cells, strict=True))


def everything(document):
    return " ".join(document.element.xpath("//w:t/text()"))


def reviews(good, bad, seed):
    random = np.random.default_rng(seed)
    plain = ["order", "came", "today", "box", "driver", "evening", "street", "meal", "rice", "soup", "door", "bag"]
    kinds = ["praise"] * good + ["complaint"] * bad
    telling = {"praise": "tasty fresh", "complaint": "cold late"}
    texts = [f"{' '.join(random.choice(plain, 6))} {telling[kind]} call 07123 456789" for kind in kinds]
    return {"review": texts, "class": kinds}


def test_word_has_real_headings_three_line_tables_and_a_chinese_font(report):
    table = customers(600, 0)
    table["plan"] = [plan.replace("monthly", "<b>=1+1</b> & 按\x07月") for plan in table["plan"]]
    document = report(table)
    headings = [one.text for one in document.paragraphs if one.style.name == "Heading 1"]
    assert headings == ["The question", "The answer", "What drives it", "What to do"]
    assert len(document.inline_shapes) == 1 and "<b>=1+1</b> & 按" in prose(document)
    rules = [
        [side.tag.split("}")[1] for side in row._tr.xpath("w:tc[1]//w:tcBorders/*")] for row in document.tables[0].rows
    ]
    assert rules == [["top", "bottom"], [], [], [], [], ["bottom"]]
    assert document.styles["Normal"].element.xpath(".//w:rFonts/@w:eastAsia") == ["宋体"]


def test_a_driver_is_told_by_the_rows_own_shares(report):
    table = customers(900, 0)
    leaves, is_monthly = np.array(table["class"]) == "leaves", np.array(table["plan"]) == "monthly"
    said = f"“leaves” makes up {leaves[is_monthly].mean():.0%} of the rows where plan = monthly, against "
    assert said in prose(report(table))


def test_a_date_is_told_as_the_model_reads_it_and_a_blank_by_its_share(report):
    random = np.random.default_rng(0)
    days = np.datetime64("2024-01-01") + random.integers(700, size=2000)
    is_blank = random.random(2000) < 0.4
    leaves = random.random(2000) < 0.1 + 0.4 * np.is_busday(days, weekmask="Sat") + 0.4 * is_blank
    score = ["" if blank else round(random.normal(), 2) for blank in is_blank]
    table = {"day": days.astype(str).tolist(), "score": score, "class": np.where(leaves, "leaves", "stays").tolist()}
    text = prose(report(table, "--folds", "5"))
    assert "of the rows where day = Saturday" in text
    assert f"{leaves[is_blank].mean():.0%} of the rows where score is blank" in text


def test_tags_are_counted_together_and_tested_one_at_a_time(report):
    table = reviews(200, 200, 0)
    table["class"] = [kind + "、urgent" * (row % 2) for row, kind in enumerate(table["class"])]
    table["review"] = [text + " hurry" * (row % 2) for row, text in enumerate(table["review"])]
    text = prose(report(table, "--tags", new={"review": table["review"][::3]}))
    assert "several of 3 tags" in text and "The answers can be taken as they are" in text


def test_a_leak_stands_beside_the_accuracy_that_it_limits(report):
    table = customers(600, 0)
    table["closed"] = [kind.replace("leaves", "shut").replace("stays", "open") for kind in table["class"]]
    answer = prose(report(table)).split("The answer\n")[1].split("What drives it")[0]
    assert "follows from “closed” alone" in answer and "leave it out" not in answer


def test_the_sure_share_is_that_of_evaluate(report, capsys):
    text = prose(report(customers(900, 0), "--right-at-least", "0.95"))
    main(["evaluate", "march.csv", "--target", "class", "--right-at-least", "0.95"])
    (share,) = re.findall(r"They are (\d+)% of the rows", capsys.readouterr().out)
    assert f"That covered {share}% of the tested rows, and 95% of those" in text
    assert f"check the other {100 - int(share)}%" in text


def test_a_rare_class_lists_the_rows_to_check_without_their_ids(report):
    past, new = customers(3000, 0, churn=0.05), customers(500, 1, churn=0.05)
    for table in (past, new):
        table["customer"] = [f"C{number * 7919:08}" for number in range(len(table["class"]))]
    del new["class"]
    document = report(past, new=new)
    assert "Of the 500 rows in “april.csv”, check the 50 " in prose(document) and "C00" not in everything(document)
    headings, *listed = tables(document)["The rows of “april.csv” to check first"]
    prices = [new["price"][int(row[headings.index("Row")]) - 1] for row in listed]
    assert min(prices) > 60 and re.search("rows share: .*plan is monthly", prose(document))
    assert not any("monthly" in row[-1] for row in listed)
    assert list(tables(report(past, "--no-examples", new=new))) == [
        "What checking more or fewer of 500 rows would find"
    ]


def test_sorted_texts_give_counts_change_and_masked_examples(report):
    new = {"review": reviews(100, 100, 1)["review"]}
    document = report(reviews(300, 100, 0), new=new)
    assert "“complaint” has risen from 25% in “march.csv” to an estimated 50%." in prose(document)
    assert ["complaint", "100", "50.0%", "50.0%", "25.0%", "+25.0", "Yes"] in tables(document)[
        "The rows of “april.csv” by class"
    ]
    assert "call [number]" in everything(document) and "456789" not in everything(document)
    bare = everything(report(reviews(300, 100, 0), "--no-examples", "--appendix", "all", new=new))
    assert "cold" in bare and "real rows" not in bare and "call [number]" not in bare


def test_the_classes_that_the_counts_leave_out_are_accounted_for(report):
    kinds = [kind for kind in range(11) for _row in range(30 - kind)]
    new = {"shop": [f"shop {kind}" for kind in kinds]}
    document = report(new | {"class": [f"kind {kind}" for kind in kinds]}, new=new)
    assert len(tables(document)["The rows of “april.csv” by class"]) == 1 + 8
    assert f"not listed: 3, with {22 + 21 + 20} of the rows." in prose(document)


@pytest.mark.parametrize("classes", [2, 5])
def test_a_table_headed_likelihoods_holds_likelihoods(report, classes):
    random = np.random.default_rng(0)
    kinds = random.integers(classes, size=900)
    table = {name: [f"v{value}" for value in (kinds + random.integers(2, size=900)) % 4] for name in "xy"}
    found = tables(report(table | {"class": [f"kind {kind}" for kind in kinds]}, "--appendix", "model"))
    headings, *rows = found["Likelihoods of “x”"]
    likelihoods = [place for place, heading in enumerate(headings) if heading.startswith("P(")]
    assert len(likelihoods) == classes and not any("Points" in heading for heading in headings)
    assert [sum(float(row[place]) for row in rows) for place in likelihoods] == pytest.approx([1] * classes, abs=0.01)


def test_a_line_says_why_the_two_rankings_differ(report):
    random = np.random.default_rng(0)
    leaves = random.random(3000) < 0.4

    def telling(right):
        return np.where(leaves == (random.random(3000) < right), "high", "low").tolist()

    table = {"alone": telling(0.75), "class": np.where(leaves, "leaves", "stays").tolist()}
    best = telling(0.8)
    assert "Taken alone" not in prose(report(table | {"best": best}))
    twins = {f"twin {number}": np.where(random.random(3000) < 0.03, "low", best).tolist() for number in range(3)}
    assert "ranks higher than it does in the model" in prose(report(table | twins))


def test_a_weighted_survey_without_a_model_has_a_key_and_the_chosen_columns(report):
    table = customers(600, 0)
    table[QUESTION], table["weight"] = table.pop("plan"), np.random.default_rng(0).uniform(0.5, 2, 600).tolist()
    document = report(table, "--no-model", "--weight", "weight", "--summarise", "price")
    assert "unweighted n = 600" in prose(document) and QUESTION not in prose(document).split("Appendix")[0]
    assert QUESTION in everything(document) and "Appendix A. Summary by class" in prose(document)
    assert "town" not in everything(document)


def test_weighted_counts_have_one_decimal(report):
    table = customers(600, 0) | {"weight": np.random.default_rng(0).uniform(0.5, 2, 600).tolist()}
    document = report(table, "--weight", "weight", "--appendix", "test")
    _headings, *rows = tables(document)["Confusion matrix: true class down, answer across"]
    assert all(re.fullmatch(r"\d+\.\d", cell) for row in rows for cell in row[1:])


def test_it_needs_no_screen_and_refuses_a_wrong_ending_at_once(tmp_path, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    data = csv_file(tmp_path / "data.csv", customers(200, 0))
    command = [sys.executable, "-c", "from nbgui.launch import main; raise SystemExit(main())", "report", data, "-o"]
    subprocess.run([*command, tmp_path / "out.pdf"], check=True)
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    assert main(["report", "missing.csv", "-o", str(tmp_path / "out.txt")]) == 2


@pytest.mark.parametrize("subject", [[], ["--no-model"]])
@pytest.mark.parametrize("heading", ["label", "D"])
def test_a_reader_is_not_told_that_the_class_was_guessed(application, tmp_path, monkeypatch, subject, heading):
    monkeypatch.setenv("LANGUAGE", "en")
    table = {"X1": list("ab" * 15), "X2": list("pqr" * 10), heading: list("yynnn" * 6)}
    data, output = csv_file(tmp_path / "data.csv", table), tmp_path / "out.docx"
    assert main(["report", str(data), *subject, "--appendix", "data", "-o", str(output)]) == 0
    text = everything(docx.Document(output))
    assert "The data" in text and "guessed" not in text


def test_a_report_without_a_model_follows_the_word_on_tags(report):
    table = {"size": list("sml" * 20), "class": ["red, big", "red", "big, old", "old", "red, big, old"] * 12}
    assert "red, big, old" not in everything(report(table, "--no-model"))
    assert "red, big, old" in everything(report(table, "--no-model", "--no-tags"))
