"""The summary by final class, against pandas."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.settings import Settings
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.data import limits
from nbgui.core.data.cases import Cases, TrainingData
from nbgui.core.data.tagging import for_tag
from nbgui.core.explore.scope import whole_scope
from nbgui.core.io.open import open_dataset
from nbgui.core.project.editing.source_list import opened_together
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.amounts import usual_total
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.answered_scope import with_answers
from nbgui.core.summary.summarising import FileSeries, summarise_classes
from nbgui.core.workflows.finishing import NameChanges, final_classes
from nbgui.core.workflows.train import train
from nbgui.presentation.classify.class_summary import classes_grid, typical_grid
from nbgui.presentation.classify.summary_sentences import summary_sentences
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.report.examples import shown_text
from tests.building import csv_file, dataset_for, dataset_of
from tests.spending import SHOPS, bills, tagged_reviews


def trained(dataset):
    return train(dataset, Settings(), Progress()).model


def summary_of(model, dataset, **options):
    return summarise_classes(FileSeries.of(AnsweredRows("all", model, dataset)), SummaryOptions(**options), Progress())


def by_name(summary, figures):
    return {name: figure for name, figure in zip(summary.classes, figures[:-1].tolist(), strict=True) if figure}


def stacked(tmp_path, **files):
    source, reading = opened_together([Source(str(csv_file(tmp_path / f"{name}.csv", files[name]))) for name in files])
    return open_dataset(source, DataChoices(reading, "account"), Progress(), health=False)


@pytest.mark.parametrize("is_streamed", [False, True])
def test_sizes_and_totals_are_those_of_the_final_classes(tmp_path, monkeypatch, is_streamed):
    table = bills(1500, 0)
    model = trained(dataset_of(bills(300, 1), "account", shop="text"))
    table["account"][200:] = [""] * 1300
    table["account"][1400], table["amount"][3] = "Gifts", ""
    held = dataset_of(table, "account", shop="text")
    answers = model.classify(Cases(held.table), Progress())
    frame = pd.DataFrame(table).assign(amount=lambda rows: pd.to_numeric(rows.amount))
    is_blank = frame.account == ""
    final = frame.account.mask(is_blank, pd.Series(answers.cells.to_pylist()))
    if is_streamed:
        for limit in ("LARGEST_HELD_BYTES", "SAMPLE_BYTES", "BLOCK_BYTES", "BATCH_BYTES"):
            monkeypatch.setattr(limits, limit, 8000)
    dataset = dataset_of(table, "account", path=tmp_path / "bills.csv", shop="text")
    summary = summary_of(model, dataset, total_of="amount", split_by="card")
    whole = summary.whole
    assert dataset.is_sample == is_streamed and (whole.by_person, whole.by_model) == (201, 1299)
    assert by_name(summary, whole.sizes) == final.value_counts().to_dict()
    assert by_name(summary, whole.totals) == pytest.approx(frame.amount.groupby(final).sum().to_dict())
    food = (frame.account == "Food").sum() + answers.probabilities[model.classes.index("Food"), is_blank].sum()
    assert by_name(summary, whole.expected)["Food"] == pytest.approx(food)
    assert [part.label for part in summary.parts] == ["blue", "red"]
    for part in summary.parts:
        assert by_name(summary, part.sizes) == final[frame.card == part.label].value_counts().to_dict()
    assert [line[0] for line in classes_grid(summary).lines()] == final.value_counts().index.tolist()
    assert "1 row has no number there." in summary_sentences(summary)[2]


def test_the_latest_file_is_compared_with_the_one_before(tmp_path):
    january, february = bills(400, 0), bills(500, 1, (0.25, 0.65, 0.1))
    truth = pd.Series(february.pop("account")).value_counts()
    dataset = stacked(tmp_path, january=january, february=february)
    summary = summary_of(trained(dataset), dataset)
    assert (summary.name, summary.earlier.label, summary.total_of) == ("february", "january", "amount")
    assert by_name(summary, summary.whole.answered) == truth.to_dict()
    assert by_name(summary, summary.earlier.given) == pd.Series(january["account"]).value_counts().to_dict()
    assert {summary.classes[place] for place in summary.changed} == {"Food", "Travel"}
    assert summary_of(trained(dataset), dataset, file="").whole.rows == 900
    assert summary_of(trained(dataset), dataset, file="january").earlier is None


def test_like_files_have_no_change_to_tell(tmp_path):
    for seed in range(5):
        dataset = stacked(tmp_path, january=bills(300, seed), february=bills(200, seed + 10))
        assert summary_sentences(summary_of(trained(dataset), dataset))[-1].endswith("no share has clearly changed.")


def test_typical_words_and_examples_belong_to_their_class():
    dataset = dataset_of(bills(600, 0), "account", shop="text")
    summary = summary_of(trained(dataset), dataset)
    for name, shops in SHOPS.items():
        typical = summary.typical[name]
        assert typical.words and set(typical.words) <= set(" ".join(shops).split())
        assert sorted(example["shop"] for example in typical.examples) == sorted(shops)


def test_examples_for_other_readers_hide_personal_details():
    texts = ["refund me at ann@example.com now", "lovely meal today"]
    dataset = dataset_of({"text": texts * 40, "class": ["bad", "good"] * 40}, text="text")
    summary = summary_of(trained(dataset), dataset)
    assert shown_text(typical_grid(summary).lines()[0][2]) == "refund me at [email] now"


def test_a_row_counts_under_each_of_its_tags():
    table = tagged_reviews(400, 0)
    truth = pd.Series(table["tags"]).str.split(", ").explode().value_counts().to_dict()
    table["tags"][200:] = [""] * 200
    dataset = dataset_of(table, "tags", review="text")
    model = trained(dataset)
    summary = summary_of(model, dataset)
    assert summary.whole.sizes[-1] == truth.pop("∅") and by_name(summary, summary.whole.sizes) == truth
    assert summary.whole.rows == 400 and summary.typical["price"].words == ("costly",)
    scope = with_answers(whole_scope(for_tag(dataset, "price")), partial(final_classes, model, dataset))
    assert scope.labelled.class_weights.tolist() == [400 - truth["price"], truth["price"]]


def test_classes_that_were_merged_since_training_are_counted_as_one():
    table = bills(300, 0)
    model = trained(dataset_of(table, "account", shop="text"))
    dataset = dataset_for(model.classifier, table | {"account": [""] * 300})
    rows = AnsweredRows("new", model, dataset, NameChanges(classes={"Post": "Travel"}))
    summary = summarise_classes(FileSeries.of(rows), SummaryOptions(), Progress())
    assert summary.classes == ("Food", "Travel") and summary.whole.expected.sum() == pytest.approx(300)
    assert summary.whole.sizes[1] == 300 - table["account"].count("Food")


def test_only_what_looks_like_money_is_added_up_unasked():
    random = np.random.default_rng(0)
    table = {
        "age": random.integers(18, 90, 300).tolist(),
        "height": random.normal(1.7, 0.1, 300).round(2).tolist(),
        "class": ["a", "b"] * 150,
    }
    assert usual_total(dataset_of(table)) is None
    assert usual_total(dataset_of(table | {"paid": (-random.lognormal(3, 1.3, 300)).round(2).tolist()})) == "paid"


def test_a_column_that_the_model_lacks_is_added_up_by_its_own_decimal_mark():
    model = trained(dataset_of(bills(100, 0), "account", shop="text"))
    dataset = dataset_for(
        model.classifier, {"shop": ["corner bakery"] * 2, "tax": ["1.200,50", "3,25"], "account": ["", ""]}
    )
    assert summary_of(model, dataset, total_of="tax").whole.total == 1203.75


def test_exploring_with_answers_leaves_the_training_rows_alone():
    table = bills(500, 0)
    truth = pd.Series(table["account"]).value_counts().sort_index().tolist()
    table["account"][100:] = [""] * 400
    dataset = dataset_of(table, "account", shop="text")
    model = trained(dataset)
    scope = with_answers(whole_scope(dataset), partial(final_classes, model, dataset))
    assert scope.labelled.class_weights.tolist() == truth and "400 rows are the model's answers" in coverage(scope)
    assert len(TrainingData(dataset).sample) == 100


@pytest.mark.parametrize(("shares", "is_clear"), [((0.7, 0.2, 0.1), True), ((0.44, 0.4, 0.16), False)])
def test_a_class_is_called_the_largest_only_if_the_few_labels_can_settle_that(shares, is_clear):
    table = bills(2000, 0, shares)
    table["account"][120:] = [""] * 1880
    dataset = dataset_of(table, "account", shop="text")
    model = trained(dataset)
    scope = with_answers(whole_scope(dataset), partial(final_classes, model, dataset))
    for said in (summary_sentences(summary_of(model, dataset))[1], findings(scope, Progress())[0].text):
        assert ("The largest" in said) == is_clear != ("cannot settle" in said)


def test_weighted_shares_are_those_of_explore():
    table = {"colour": ["red", "blue"] * 20, "n": ["9", "1"] * 20, "class": ["no", "yes"] * 20}
    dataset = dataset_of(table, weight="n")
    summary, explored = summary_of(trained(dataset), dataset), whole_scope(dataset).labelled.class_weights
    assert by_name(summary, summary.whole.shares) == {"no": 0.5, "yes": 0.5}
    assert summary.weighted_shares[:-1].tolist() == (explored / explored.sum()).tolist() == [0.9, 0.1]
    assert "Weighted by “n”, the share is 10.0%." in summary_sentences(summary)[1]
    assert [line[-1] for line in classes_grid(summary).lines()] == ["90.0%", "10.0%"]
