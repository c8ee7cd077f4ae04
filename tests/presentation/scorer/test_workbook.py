"""LibreOffice recalculates the scoring workbook, and gets the model's own answers."""

import re
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from nbgui.core.contract.edits import AddedColumn, Derivation, Operation
from nbgui.core.contract.settings import CutOff, Decision, Settings, Stage, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.scorer import workbook
from nbgui.presentation.scorer.typed_cells import front_columns
from nbgui.presentation.scorer.workbook import export_scorer
from tests.building import dataset_for, dataset_of, mixed_dataset, mixed_table, model_of, refused
from tests.presentation.scorer.recalculating import recalculate

SHARED_FUNCTIONS = {
    *(
        "AND",
        "COUNTA",
        "DATEVALUE",
        "EXACT",
        "EXP",
        "FIND",
        "IF",
        "IFERROR",
        "INDEX",
        "INT",
        "LEN",
        "ISERROR",
        "ISNUMBER",
        "LN",
    ),
    *("LOWER", "MATCH", "MAX", "MID", "MIN", "MMULT", "MONTH", "OR", "PI", "ROUND", "ROW", "SQRT", "SUBSTITUTE"),
    *("ABS", "CELL", "CHAR", "CLEAN", "COLUMN", "DATE", "LEFT", "MEDIAN", "MOD", "NA", "REPT"),
    *("SUM", "SUMPRODUCT", "TRIM", "VALUE", "WEEKDAY"),
}
MODELS = {
    "auto": Settings(),
    "standard": Settings(Variant.STANDARD),
    "unsmoothed": Settings(Variant.CATEGORICAL, smoothing=0),
    "kernel": Settings(Variant.KERNEL, learn_weights=True),
    "gaussian": Settings(Variant.GAUSSIAN, learn_weights=True),
    "multinomial": Settings(Variant.MULTINOMIAL, learn_weights=True),
    "bernoulli": Settings(Variant.BERNOULLI),
    "tan": Settings(Variant.TAN),
    "best": Settings(Variant.BEST),
    "pairs": Settings(Variant.ADDITIVE, stage=Stage.TRIPLES),
    "costs": Settings(decision=Decision({"A": {"B": 6.0, "C": 4.0}}, 0.6, CutOff("C", 0.2))),
}
EDITS = DataChoices(
    target="class",
    columns={
        "colour": ColumnChoice(renamed_values=(("red", "warm"), ("grey", "blue"))),
        "length": ColumnChoice(ranges=3),
    },
    added_columns=(
        AddedColumn("ratio", Derivation(Operation.RATIO, ("share", "visits"))),
        AddedColumn("letters", Derivation(Operation.LENGTH, ("size",))),
    ),
)


def awkward_table(rows, seed):
    table = mixed_table(rows, seed)
    del table["note"]
    random = np.random.default_rng(seed)
    classes = np.array([ord(name) - ord("A") for name in table["class"]])

    def leaning(values):
        return np.array(values)[(classes + random.integers(0, 3, rows)) % len(values)].tolist()

    return table | {
        "=odd": leaning(["=1+1", "a*", "ab", "<5", 'say "hi"', "a", "A"]),
        "ticked": leaning(["x", "", "", "x"]),
        "stars": leaning(["1", "2", "3", "4"]),
        "share": [f"{value:.1f}%" for value in random.uniform(10, 50, rows) + 10 * classes],
        "travel": leaning(["Bus;Car", "Car", "Bike;Bus", "Walk;Bike;Car", "Bus", "Walk;Bus", "Bike"]),
        "day": (np.datetime64("2023-01-01") + 40 * classes + random.integers(0, 200, rows)).astype(str).tolist(),
    }


def new_rows():
    table = awkward_table(40, seed=1)
    table["colour"][:3] = ["violet", " red ", "GREEN"]
    table["length"][3:7] = ["19850312", "-999", "tall", "14"]
    table["=odd"][7:9] = ["a?", "*"]
    table["ticked"][9:11] = ["yes", "no"]
    table["travel"][11:14] = ["Car; Bus", "Boat", ""]
    for name, cells in table.items():
        cells[20:] = [
            cell if np.random.default_rng([row, len(name)]).random() < 0.5 else ""
            for row, cell in enumerate(cells[20:])
        ]
    table["size"][20:] = ["small"] * 20  # a wholly blank row gets no answer
    return table


def as_typed(cell):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return date.fromisoformat(cell)
    return float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell or None


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """By name: the model, and the first sheet of its workbook with `new_rows` typed in. One run converts them all."""
    folder = tmp_path_factory.mktemp("scorers")
    dataset = dataset_of(awkward_table(400, seed=0))
    models = {name: model_of(dataset, settings) for name, settings in MODELS.items()}
    two_classes = {
        name: [cell.replace("C", "B") for cell in cells] if name == "class" else cells
        for name, cells in awkward_table(400, 0).items()
    }
    models["two"] = model_of(dataset_of(two_classes), Settings())
    models["edited"] = model_of(open_dataset(dataset.source, EDITS, Progress()), Settings())
    for name, model in models.items():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(workbook, "_FEWEST_ROWS", 45)
            patch.setattr(workbook, "_MOST_ROWS", 45)
            export_scorer(model, folder / f"{name}.xlsx", Progress())
        book = openpyxl.load_workbook(folder / f"{name}.xlsx")
        for column, heading in enumerate(front_columns(model), 1):
            for row, cell in enumerate(new_rows()[heading], 2):
                typed = book.worksheets[0].cell(row, column, as_typed(cell))
                typed.data_type = "s" if typed.data_type == "f" else typed.data_type
        book.save(folder / f"{name}.xlsx")
    sheets = recalculate(folder, models)
    return {name: (models[name], sheets[name]) for name in models}


@pytest.mark.parametrize("name", [*MODELS, "two", "edited"])
def test_the_formulas_give_the_model_s_answers(recalculated, name):
    model, columns = recalculated[name]
    answers = model.classify(Cases(dataset_for(model, new_rows() | {"class": ["A"] * 40}).table), Progress())
    found = [[cell or 0 for cell in columns[f"P({label})"][:40]] for label in model.classes]
    assert_allclose(found, answers.probabilities, atol=1e-9)
    expected = [model.classes[index] if index >= 0 else "" for index in answers.chosen]
    assert [cell or "" for cell in columns["predicted"]] == [*expected, *[""] * 5]
    assert ["Unsure" in (note or "") for note in columns["note"][:40]] == answers.unsure.tolist()


def test_the_note_names_what_was_not_recognised(recalculated):
    notes = recalculated["standard"][1]["note"]
    assert (notes[0], notes[1] or "", notes[5]) == ("Not recognised: colour", "", "Not recognised: length")


def test_it_has_drop_downs_no_macros_and_only_shared_functions(tmp_path):
    model = model_of(dataset_of(awkward_table(200, seed=0)), Settings())
    export_scorer(model, tmp_path / "scorer.xlsx", Progress())
    with zipfile.ZipFile(tmp_path / "scorer.xlsx") as archive:
        assert not [name for name in archive.namelist() if "vba" in name.lower()]
        sheets = [archive.read(name).decode() for name in sorted(archive.namelist()) if "worksheets/sheet" in name]
    formulas = {formula for sheet in sheets for formula in re.findall("<f>(.*?)</f>", sheet)}
    assert {name for formula in formulas for name in re.findall(r"([A-Z_.]+)\(", formula)} <= SHARED_FUNCTIONS
    assert "1+1" not in formulas and max(map(len, formulas)) < 8192
    assert sheets[0].count("<dataValidation ") >= 3 and sheets[0].count("<row ") > 200


def test_a_model_that_formulas_cannot_express_says_why(tmp_path):
    with refused("scorer_has_text", "note"):
        export_scorer(model_of(mixed_dataset(mixed_table(60))), tmp_path / "scorer.xlsx", Progress())
    with refused("scorer_not_additive"):
        table = {name: mixed_table(60)[name] for name in ("colour", "size", "class")}
        export_scorer(model_of(dataset_of(table), Settings(Variant.AODE)), tmp_path / "scorer.xlsx", Progress())
    assert not list(tmp_path.iterdir())
