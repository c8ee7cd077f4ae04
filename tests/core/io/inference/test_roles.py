import numpy as np
import pytest

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from nbgui.core.io.checks.roles import with_guessed_class_named
from tests.core.io.opening import codes, fixed, for_model, notice, opened, refusal


def visits(heading, cell=lambda person: f"P{person}"):
    return " / ".join(
        [f"{heading},pulse,label", *(f"{cell(n // 4)},{60 + n / 7:.2f},{'ab'[n % 2]}" for n in range(120))]
    )


@pytest.mark.parametrize(
    "heading", ["patient_id", "CustomerID", "user", "subject", "ID", "Member No", "患者编号", "学号"]
)
@pytest.mark.parametrize("cell", [lambda person: f"P{person}", lambda person: 1000 + person])
def test_repeating_identifier_of_a_person_is_the_group(heading, cell):
    schema = opened(visits(heading, cell)).schema
    assert (schema.group, [column.name for column in schema.predictors]) == (heading, ["pulse"])
    assert not schema.columns[0].spellings


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("门店", lambda person: 10000 + 977 * person),
        ("product_id", lambda person: f"P{person}"),
        ("store code", lambda person: person),
        ("customer", lambda person: ("new", "regular", "lapsed")[person % 3]),
        ("subject", lambda person: "about " + "abcdefghij"[person % 10] * 3),
        ("child", lambda person: person % 5),
    ],
)
def test_other_repeating_columns_stay_in_use(heading, cell):
    schema = opened(visits(heading, cell)).schema
    assert schema.group is None and schema.predictors[0].name == heading


def orders(codes, fixed_columns, rows_each=5, vary=True):
    """Rows whose first column fixes so many of six answers."""
    random = np.random.default_rng(0)
    who = random.permutation(np.arange(len(codes)).repeat(rows_each))
    answers = random.integers(0, 6, (len(codes), 6))[who]
    if vary:
        answers[:, fixed_columns:] = random.integers(0, 6, (len(who), 6 - fixed_columns))
    lines = (f"{codes[one]},{','.join(f'v{cell}' for cell in cells)}" for one, cells in zip(who, answers, strict=True))
    return " / ".join(["zq,a,b,c,d,e,label", *lines])


CARDS = 410000 + 13 * np.arange(200)


@pytest.mark.parametrize("codes", [CARDS, np.arange(200), [f"K-{card}" for card in CARDS]])
def test_a_code_that_fixes_most_other_columns_is_the_group_under_any_heading(codes):
    assert opened(orders(codes, 4)).schema.group == "zq"


def test_a_shop_an_income_and_a_pasted_table_have_no_group():
    incomes = np.random.default_rng(0).lognormal(10, 0.6, 200).astype(int)
    for text in (orders(CARDS, 2), orders(CARDS[:25], 4, 80), orders(incomes, 4), orders(CARDS, 6, vary=False)):
        assert opened(text).schema.group is None


def test_group_survives_leaving_out_and_yields_to_the_user():
    text = visits("patient_id")
    assert opened(text, DataChoices(columns={"patient_id": ColumnChoice(used=False)})).schema.group == "patient_id"
    used = fixed(opened(text), "group_guessed", "use_to_predict").schema
    assert (used.group, len(used.predictors)) == (None, 2)
    dropped = fixed(opened(text), "group_guessed", "do_not_group").schema
    assert (dropped.group, len(dropped.predictors)) == (None, 1)
    assert opened(visits("zq"), DataChoices(group="ZQ")).schema.group == "zq"
    assert opened(text, DataChoices(target="patient_id")).schema.group is None
    assert refusal(opened, text, DataChoices(target="label", group="label")).code == "group_has_another_role"
    assert for_model(opened(text), text, labelled=True).schema.group == "patient_id"


def test_doubtful_class_is_named_with_its_rival():
    dataset = opened(" / ".join(["D,X1,X2", *(f"{n % 2},{n % 3 + 1},{n % 5 + 1}" for n in range(40))]))
    assert notice(dataset, "class_in_doubt").parameters == {"column": "D", "others": ("X2", "X1")}
    assert fixed(dataset, "class_in_doubt", "predict_column").schema.target == "X2"
    assert not codes(fixed(dataset, "class_in_doubt", "keep_class"))


def test_sure_guess_is_named_only_on_request():
    dataset = opened(visits("town", lambda person: "pqr"[person % 3]))
    assert not codes(dataset)
    assert notice(with_guessed_class_named(dataset), "class_guessed").parameters == {"column": "label"}


@pytest.mark.parametrize(
    ("heading", "cells"), [("备注", "pq"), ("extra", "///fee"), ("Notes", "pq"), ("called", "x  ")]
)
def test_remarks_and_ticks_after_the_class_are_passed_over(heading, cells):
    lines = (f"{n}.5,{'ab'[n % 2]},{cells[n % len(cells)]}" for n in range(30))
    assert opened(" / ".join([f"amount,way,{heading}", *lines])).schema.target == "way"


@pytest.mark.parametrize(("heading", "labels"), [("label", ""), ("label", "a"), ("topic", "abab")])
def test_first_few_labels_are_the_class(heading, labels):
    lines = (f"some words about thing {n},{labels[n : n + 1]}" for n in range(30))
    dataset = opened(" / ".join([f"text,{heading}", *lines]))
    assert dataset.schema.target == heading and dataset.table[heading].missing == 30 - len(labels)
