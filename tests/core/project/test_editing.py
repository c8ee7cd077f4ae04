"""Edits, as the engine applies them."""

import random

import pytest
from msgspec.structs import replace

from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind, Source
from nbgui.core.contract.edits import Derivation, Operation
from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data import limits
from nbgui.core.data.dataset import in_class_order
from nbgui.core.data.ratings import rating_order
from nbgui.core.io.open import open_dataset, revise_dataset
from nbgui.core.io.open_for_model import table_of_cells
from nbgui.core.model.model import Model
from nbgui.core.project.editing import operations
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from tests.building import csv_file, dataset_of, mixed_table, model_of, probabilities_of, refused

ORDERS = (
    "a,b,from,to,note,class / 0.1,0.2,2024-02-27,2024-03-01,很好 ok,x / "
    "3,0,2024-01-05,2024-01-01,,y / ,2,,2024-01-01,hi,x"
)


def revised(dataset, choices):
    return revise_dataset(dataset, choices, Progress())


def cells_of(table):
    return {name: column.cells.to_pylist() for name, column in table.columns.items()}


@pytest.mark.parametrize(
    ("operation", "operands", "expected"),
    [
        (Operation.SUM, ("a", "b"), ["0.3", "3", ""]),
        (Operation.DIFFERENCE, ("a", "b"), ["-0.1", "3", ""]),
        (Operation.PRODUCT, ("a", "b"), ["0.02", "0", ""]),
        (Operation.RATIO, ("a", "b"), ["0.5", "", ""]),
        (Operation.DAYS_BETWEEN, ("from", "to"), ["3", "-4", ""]),
        (Operation.LENGTH, ("note",), ["5", "", "2"]),
    ],
)
def test_derived_columns_in_the_data_and_in_typed_cases(operation, operands, expected):
    dataset = dataset_of(ORDERS, a="number", b="number", note="text", to="date", **{"from": "date"})
    derived = revised(
        dataset, operations.add_column(dataset.choices, dataset.raw.names, "new", Derivation(operation, operands))
    )
    assert derived.table["new"].cleaned.to_pylist() == expected
    assert derived.schema.inputs_of(["new"]) == operands
    assert table_of_cells(derived.schema, cells_of(dataset.table))["new"].cleaned.to_pylist() == expected


def test_a_column_derived_from_the_class_is_never_a_predictor():
    dataset = dataset_of(ORDERS, a="number", b="number")
    choices = operations.add_column(dataset.choices, dataset.raw.names, "new", Derivation(Operation.SUM, ("a", "b")))
    assert "new" not in [column.name for column in revised(dataset, replace(choices, target="b")).schema.predictors]


@pytest.mark.parametrize("seed", range(5))
def test_edits_one_by_one_equal_the_edited_file_whether_held_or_streamed(seed, tmp_path, monkeypatch):
    chance, table = random.Random(seed), mixed_table(3000, seed)
    source = Source(str(csv_file(tmp_path / "data.csv", table)))
    dataset = open_dataset(source, DataChoices(target="class"), Progress())
    for _edit in range(12):
        name, row = chance.choice(list(table)), chance.randrange(len(table["class"]))
        if chance.random() < 0.3:
            choices = operations.add_rows(
                dataset.choices, 3000, {other: [cells[row]] for other, cells in table.items()}
            )
            table = {other: [*cells, cells[row]] for other, cells in table.items()}
        else:
            table[name][row] = chance.choice(["", "7", chance.choice(table[name])])
            choices = operations.edit_cells(dataset.choices, {name: {row: table[name][row]}})
        dataset = revised(dataset, choices)
    expected = open_dataset(
        Source(str(csv_file(tmp_path / "edited.csv", table))), DataChoices(target="class"), Progress()
    )
    assert cells_of(dataset.table) == table and dataset.schema == expected.schema

    for limit, size in {
        "LARGEST_HELD_BYTES": 1000,
        "SAMPLE_BYTES": 20_000,
        "BLOCK_BYTES": 2**14,
        "BATCH_BYTES": 2**15,
    }.items():
        monkeypatch.setattr(limits, limit, size)
    choices = operations.add_column(choices, list(table), "sum", Derivation(Operation.SUM, ("length", "visits")))
    batches = [cells_of(batch) for batch, _ in open_dataset(source, choices, Progress()).batches(Progress())]
    streamed = {name: [cell for batch in batches for cell in batch[name]] for name in batches[0]}
    assert len(batches) > 1 and streamed == cells_of(revised(dataset, choices).table)


def test_a_label_leaves_the_other_columns_as_they_are():
    dataset = dataset_of(mixed_table(50))
    choices = replace(operations.add_column(dataset.choices, dataset.raw.names, "topic"), target="topic")
    empty = revised(dataset, choices)
    labelled = revised(empty, operations.edit_cells(choices, {"topic": {3: "speed"}}))
    assert [name for name in empty.table.columns if labelled.table[name] is not empty.table[name]] == ["topic"]
    assert labelled.table["topic"].missing == 49


def test_renamed_values_keep_their_order_and_the_labels_typed_under_an_earlier_name():
    dataset = dataset_of("x,class / a,0 / a,1 / b,2 / b,1")
    choices = operations.name_values(dataset.choices, "class", {"2": "top", "1": "fair", "0": "fair"})
    choices = operations.edit_cells(choices, {"class": {0: "top"}})
    choices = operations.name_values(choices, "class", {"2": "best", "1": "fair", "0": "fair"})
    renamed = revised(dataset, choices)
    assert renamed.table["class"].cleaned.to_pylist() == ["best", "fair", "best", "fair"]
    assert model_of(renamed).classes == ("best", "fair")


def test_a_merged_value_follows_the_one_it_joined_and_a_swap_is_refused():
    choices = operations.name_values(DataChoices(), "x", {"a": "b", "b": "b"})
    assert dict(operations.name_values(choices, "x", {"a": "b", "b": "c"}).columns["x"].renamed_values) == {
        "a": "c",
        "b": "c",
    }
    with refused("value_name_taken"):
        operations.name_values(DataChoices(), "x", {"a": "b", "b": "a"})


@pytest.mark.parametrize(
    "scale",
    [
        ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Somewhat agree", "Agree", "Strongly Agree"),
        ("非常不满意", "不满意", "不太满意", "一般", "比较满意", "满意", "非常满意"),
        ("never", "rarely", "sometimes", "often", "always"),
        ("Poor", "Fair", "Good", "Very good", "Excellent"),
        ("low", "medium", "high"),
        ("差评", "中评", "好评"),
    ],
)
def test_ratings_take_their_natural_order(scale):
    dataset = dataset_of({"x": ["a"] * 8 * len(scale), "class": sorted(scale) * 8})
    labels = dataset.table["class"].categories.labels
    assert tuple(labels.to_pylist()) == scale == tuple(in_class_order(labels[::-1], dataset).to_pylist())


def test_other_categories_are_not_taken_for_ratings():
    assert rating_order(["good", "bad", "red"]) == rating_order(["good", "bad"]) == ()


def test_labels_that_name_old_ranges_are_set_aside_when_the_ranges_change():
    choices = DataChoices(
        columns={"x": ColumnChoice(ranges=2, cut_points=(5,))}, edited_cells={"x": {0: "< 5", 1: "7"}}
    )
    recut = operations.cut_column(choices, "x", ["< 5", "≥ 5"], None, [9, 3])
    assert (recut.columns["x"].cut_points, recut.edited_cells) == ((3, 9), {"x": {1: "7"}})
    assert [edit.cells for edit in recut.unplaced] == [{"x": "< 5"}]


def test_renaming_a_column_takes_along_all_that_was_said_about_it():
    dataset = dataset_of(ORDERS, a="number", b="number")
    names = dataset.raw.names
    choices = operations.add_column(dataset.choices, names, "sum", Derivation(Operation.SUM, ("a", "b")))
    choices = operations.rename_column(operations.edit_cells(choices, {"a": {2: "5"}}), names, "a", "first")
    renamed = revised(dataset, operations.rename_column(choices, names, "class", "a"))
    assert (renamed.schema.target, renamed.table["first"].reading.kind) == ("a", Kind.NUMBER)
    assert renamed.table["sum"].cleaned[2].as_py() == "7"


@pytest.fixture
def edited_model():
    """A model with a calculated column, left-out operands with a missing code, named values and an excluded row."""
    towns = ["Secret", *["York"] * 12, *["Hull"] * 17]
    dataset = dataset_of(
        {
            "price": [10.5 + row for row in range(30)],
            "cost": [999 if row == 3 else 3.25 + row % 13 for row in range(30)],
            "doctor": ["a", "b"] * 15,
            "town": towns,
            "class": "x" * 15 + "y" * 15,
        }
    )
    gain = Derivation(Operation.DIFFERENCE, ("price", "cost"))
    choices = operations.add_column(dataset.choices, dataset.raw.names, "gain", gain)
    choices = operations.name_values(choices, "doctor", {"a": "Dr Ames", "b": "Dr Bell"})
    choices = operations.name_values(choices, "town", {"York": "North", "Secret": "Hidden", "Hull": "East"})
    choices = choices.with_columns(["cost"], missing_codes=("999",))
    choices = choices.with_columns(["price", "cost", "doctor"], used=False)
    return model_of(revised(dataset, replace(choices, excluded_rows=frozenset([0]))), Settings(Variant.STANDARD))


def test_a_saved_model_still_applies_missing_codes_and_value_names(edited_model):
    saved = decode_model(encode_model(Model.of(edited_model)), "model", Progress()).classifier
    found = probabilities_of(saved, {"price": ["20", "20"], "cost": ["999", ""], "town": ["york", "North"]})
    expected = probabilities_of(edited_model, {"price": ["20"] * 2, "cost": [""] * 2, "town": ["York"] * 2})
    assert found.tolist() == expected.tolist()


def test_a_saved_model_has_no_names_of_left_out_columns_or_excluded_rows(edited_model):
    schema = repr(decode_model(encode_model(Model.of(edited_model)), "model", Progress()).classifier.schema)
    assert "North" in schema and not [name for name in ("Ames", "Secret", "Hidden") if name in schema]
