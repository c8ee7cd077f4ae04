"""A classified file's ranking, reasons, summary and differences from training."""

import csv

import numpy as np
import openpyxl
import pytest

from nbgui.core.contract.choices import ReadOptions, Source
from nbgui.core.contract.settings import Settings, Stage, Validation, Variant
from nbgui.core.data import limits
from nbgui.core.data.cases import Cases
from nbgui.core.explain.reasons import main_reasons
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.classify.shifts import shifts_grid
from tests.building import (
    cases_of,
    csv_file,
    dataset_for,
    dataset_of,
    mixed_dataset,
    mixed_table,
    model_of,
    refused,
    rows_of,
)
from tests.spending import tagged_reviews


def customers(rows, seed, churn=0.3):
    random = np.random.default_rng(seed)
    leaves = random.random(rows) < churn
    return {
        "plan": np.where(random.random(rows) < np.where(leaves, 0.8, 0.3), "monthly", "yearly").tolist(),
        "price": random.normal(50 + 15 * leaves, 10).round(1).tolist(),
        "town": random.choice(["Ayr", "Bath", "Cork"], rows).tolist(),
        "class": np.where(leaves, "leaves", "stays").tolist(),
    }


@pytest.fixture(scope="module")
def model():
    dataset, settings = dataset_of(customers(3000, 0)), Settings(Variant.STANDARD)
    return model_of(dataset, settings).with_summary(validate(dataset, settings, Validation(), Progress()).record)


@pytest.fixture
def classify(tmp_path):
    def run(model, table, listing=None, by=None, name="out.csv"):
        source = Source(str(csv_file(tmp_path / "new.csv", table)))
        dataset = open_for_model(source, model.schema, ReadOptions(), Progress(), needed=model.columns)
        layout = AnswerLayout(listing or Listing(), by)
        summary = export_answers(Model.of(model), dataset, layout, tmp_path / name, Progress()).summary
        if name.endswith(".xlsx"):
            return summary, openpyxl.load_workbook(tmp_path / name)
        return summary, list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))

    return run


def test_a_call_list_is_the_top_of_the_whole_file_streamed_or_not(model, classify, monkeypatch):
    table, listing = customers(2000, 1), Listing("leaves", 50, 2)
    everything = classify(model, table)[1]
    summary, listed = classify(model, table, listing)
    expected = sorted(everything, key=lambda row: -float(row["P(leaves)"]))[:50]
    assert [row["price"] for row in listed] == [row["price"] for row in expected] and summary.rows == 2000
    assert (listed[0]["reason 1"], listed[0]["reason 2"]) == (
        f"price is high ({listed[0]['price']})",
        "plan is monthly",
    )
    for limit in ("LARGEST_HELD_BYTES", "SAMPLE_BYTES", "BLOCK_BYTES", "BATCH_BYTES"):
        monkeypatch.setattr(limits, limit, 8000)
    streamed, again = classify(model, table, listing)
    assert again == listed and (streamed.answers.whole.answered == summary.answers.whole.answered).all()
    with refused("rank_needs_top"):
        classify(model, table, Listing("leaves"))


def test_rows_that_round_to_certainty_are_still_ranked(classify):
    model = model_of(dataset_of("x,class / 0,A / 2,A / 4,B / 6,B", x="number"))
    listed = classify(model, {"x": [40, 50, 45]}, Listing("B"))[1]
    assert [(row["x"], row["P(B)"]) for row in listed] == [("50", "1"), ("45", "1"), ("40", "1")]


@pytest.mark.parametrize(
    ("listing", "code"),
    [
        (Listing("gone"), "unknown_classes"),
        (Listing(top=5), "top_needs_rank"),
        (Listing(reasons=99), "setting_out_of_range"),
    ],
)
def test_a_listing_that_makes_no_sense_is_refused(model, classify, listing, code):
    with refused(code):
        classify(model, customers(5, 1), listing)


def test_reasons_are_the_largest_log_likelihood_ratios():
    table = {"a": list("xxxxyyyy"), "b": list("pppqpqqq"), "c": list("uvuvuvuv"), "class": list("AAAABBBB")}
    model = model_of(dataset_of({name: cells * 20 for name, cells in table.items()}))
    cases = Cases(cases_of(model, {"a": ["x", "y", "y", ""], "b": ["p", "p", "q", ""], "c": ["u"] * 4}))
    reasons = main_reasons(model, cases, np.zeros(4, int), 2, Progress())
    named = [[reasons.subjects[index].columns[0] for index in row if index >= 0] for row in reasons.chosen.T]
    assert named == [["a", "b"], ["b"], [], []]


def test_a_text_s_reasons_are_its_telling_words(classify):
    texts = " / win cash win,spam / win a prize,spam / a lunch,ham / lunch now,ham" * 20
    model = model_of(dataset_of(f"text,class{texts} / once,spam", text="text"))
    rows = classify(model, {"text": ["prize now win once zebra", "lunch"], "n": [1, 2]}, Listing(reasons=3))[1]
    assert [[row[f"reason {n}"] for n in (1, 2, 3)] for row in rows] == [
        ["text has “win”", "text has “prize”", ""],
        ["text has “lunch”", "", ""],
    ]


@pytest.mark.parametrize("variant", [one for one in Variant if one not in (Variant.AODE, Variant.ADDITIVE)])
def test_every_additive_model_gives_reasons(variant, classify):
    model = model_of(mixed_dataset(mixed_table(150)), Settings(variant))
    rows = classify(model, mixed_table(40, seed=1), Listing(reasons=2))[1]
    assert np.mean([bool(row["reason 1"]) for row in rows]) > 0.9


def test_the_number_expected_is_the_sum_of_the_probabilities_in_each_part(model, classify, monkeypatch):
    for limit in ("LARGEST_HELD_BYTES", "SAMPLE_BYTES", "BLOCK_BYTES", "BATCH_BYTES"):
        monkeypatch.setattr(limits, limit, 8000)
    table = customers(4000, 2)
    summary, rows = classify(model, table, by="town")
    for part in summary.answers.parts:
        own = [row for row in rows if row["town"] == part.label]
        assert part.answered[0] == sum(row["predicted"] == "leaves" for row in own)
        assert part.expected[0] == pytest.approx(sum(float(row["P(leaves)"]) for row in own), abs=0.01)
    assert summary.answers.whole.expected.sum() == pytest.approx(4000)
    truth = table["class"].count("leaves")
    assert abs(summary.answers.whole.expected[0] - truth) < 40 < abs(summary.answers.whole.answered[0] - truth)


def test_the_summary_splits_by_month_of_a_column_that_the_model_lacks(model, classify):
    table = customers(300, 3) | {"called": ["25/01/2024"] * 200 + ["03/02/2024"] * 90 + [""] * 10}
    summary, workbook = classify(model, table, by="called", name="out.xlsx")
    assert [(part.label, part.answered.sum()) for part in summary.answers.parts] == [
        ("2024-01", 200),
        ("2024-02", 90),
        ("", 10),
    ]
    assert workbook.sheetnames[:2] == ["predictions", "Summary"] and len(workbook.sheetnames) == 3
    assert [cell.value for cell in workbook["Summary"][3][:2]] == ["leaves", summary.answers.whole.answered[0]]


def test_a_number_splits_the_summary_in_fifths(model, classify):
    parts = classify(model, customers(500, 3), by="price")[0].answers.parts
    assert len(parts) == 5 and sum(part.answered.sum() for part in parts) == 500


@pytest.mark.parametrize("rows", [30, 100, 3000])
def test_a_file_like_the_training_rows_gets_no_notice(model, classify, rows):
    assert not [notice for seed in range(1, 9) for notice in classify(model, customers(rows, seed))[0].notices]


def test_a_later_year_is_no_cause_for_a_warning(classify):
    model = model_of(dataset_of(customers(600, 0) | {"Year": [2022] * 300 + [2023] * 300}))
    assert "Year" in model.columns and not classify(model, customers(300, 1) | {"Year": [2024] * 300})[0].notices


def test_shifted_columns_and_unseen_values_are_named(model, classify):
    table = customers(1000, 4)
    table["price"] = [round(price * 1.4, 1) for price in table["price"]]
    table["plan"][::4] = ["flex"] * 250
    summary, rows = classify(model, table)
    assert [line[:2] for line in shifts_grid(summary.shifts).lines()] == [["price", "Median"], ["plan", "flex"]]
    assert summary.counts.unseen_values == 250 and len(summary.notices) == 2
    assert summary.counts.right == sum(row["predicted"] == row["class"] for row in rows)


def test_texts_in_other_words_are_counted(classify):
    table = {name: mixed_table(400)[name] for name in ("note", "class")}
    model = model_of(dataset_of(rows_of(table, range(300)), note="text"))
    later = rows_of(table, range(300, 400))
    assert not classify(model, later)[0].notices
    later["note"][:40] = ["muy good pero lento"] * 40
    (notice,) = classify(model, later)[0].notices
    assert (notice.code, notice.parameters["count"]) == ("rows_with_unknown_words", 40)


def test_a_searched_text_model_names_each_word_once(classify):
    table = {name: mixed_table(300)[name] for name in ("note", "class")}
    model = model_of(dataset_of(table, note="text"), Settings(Variant.ADDITIVE, stage=Stage.CHARACTERS))
    for row in classify(model, rows_of(table, range(30)), Listing(reasons=3))[1]:
        quoted = [row[f"reason {n}"].split("“")[1][:-1] for n in "123" if row[f"reason {n}"]]
        assert len(set(quoted)) == len(quoted) and all(f" {words} " in f" {row['note']} " for words in quoted)


def test_a_workbook_of_tags_has_a_summary_and_its_parts(tmp_path):
    model = train(dataset_of(tagged_reviews(300, 0), "tags", review="text"), Settings(), Progress()).model
    table = tagged_reviews(200, 1) | {"town": ["Ayr", "Bath"] * 100}
    lists = table["tags"]
    export_answers(
        model, dataset_for(model.classifier, table), AnswerLayout(split_by="town"), tmp_path / "out.xlsx", Progress()
    )
    _rows, whole, parts = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets
    sizes = {name: rows for name, rows, *_ in list(whole.values)[1:5]}
    assert sizes == {tag: sum(tag in cell for cell in lists) for tag in model.tags} | {"no tag": lists.count("∅")}
    in_ayr = {name: rows for town, name, rows, *_ in parts.values if town == "Ayr"}
    assert in_ayr["price"] == sum("price" in cell for cell in lists[::2])


def test_a_streamed_list_tells_its_rows_apart_as_a_held_one_does(model, tmp_path, monkeypatch):
    source, listing = Source(str(csv_file(tmp_path / "new.csv", customers(2000, 1)))), Listing("leaves", 50, 2)

    def exported(name):
        dataset = open_for_model(source, model.schema, ReadOptions(), Progress(), needed=model.columns)
        export_answers(Model.of(model), dataset, AnswerLayout(listing, tells_apart=True), tmp_path / name, Progress())
        return (tmp_path / name).read_text("utf-8-sig")

    held = exported("held.csv")
    for limit in ("LARGEST_HELD_BYTES", "SAMPLE_BYTES", "BLOCK_BYTES", "BATCH_BYTES"):
        monkeypatch.setattr(limits, limit, 8000)
    assert exported("streamed.csv") == held and "shared reasons" in held
