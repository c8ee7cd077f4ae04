import json
import shlex
import subprocess
import sys

import openpyxl
import pytest

from nbgui.core.contract.settings import Variant
from nbgui.core.storage.model_file import load_model
from nbgui.launch import main
from tests.building import SHAPES, csv_file, mixed_table, rows_in

TRAIN = "train shapes.csv --target class -o new.nbmodel"


@pytest.fixture
def nbgui(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with some data and a model, and returns what it printed."""

    def run(command, status=0):
        try:
            found = main(shlex.split(command))
        except SystemExit as stop:
            found = stop.code
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    csv_file(tmp_path / "shapes.csv", SHAPES)
    csv_file(tmp_path / "mixed.csv", mixed_table(60))
    run("train shapes.csv --target class --prior frequency -o shapes.nbmodel")
    return run


def test_inspect(nbgui):
    found = json.loads(nbgui("inspect shapes.csv --json"))
    assert (found["rows"], found["target"], found["preview"][0]) == (5, "class", ["red", "small", "A"])
    assert found["columns"][0] == {"name": "colour", "kind": "category", "missing": 0}
    assert "colour" in nbgui("inspect shapes.csv")


def test_predict_keeps_the_cells_and_adds_its_own(nbgui, tmp_path):
    csv_file(tmp_path / "new.csv", "Size ,note,COLOUR / small,007,red / small,=1+1,green")
    nbgui("predict shapes.nbmodel new.csv -o out.csv")
    first, second = rows_in(tmp_path / "out.csv")
    assert list(first) == ["Size ", "note", "COLOUR", "predicted", "P(A)", "P(B)", "note 2"]
    assert (first["note"], first["predicted"], second["note"]) == ("007", "A", "'=1+1")
    assert float(second["P(A)"]) == pytest.approx(24 / 29, rel=1e-12) and "green" in second["note 2"]
    nbgui("predict shapes.nbmodel new.csv -o out.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[2][:4] == ("small", "=1+1", "green", "A")


def test_update_may_replace_its_model(nbgui, tmp_path):
    nbgui("update shapes.nbmodel shapes.csv -o shapes.nbmodel --again")
    assert load_model(tmp_path / "shapes.nbmodel").classifier.statistics.class_weights.tolist() == [6, 4]


@pytest.mark.parametrize("variant", [variant for variant in Variant if variant not in (Variant.BEST, Variant.ADDITIVE)])
def test_every_variant_trains_shows_and_predicts(nbgui, tmp_path, variant):
    nbgui(f"train mixed.csv --target class --column note=text --variant {variant} -o new.nbmodel")
    assert "colour" in nbgui("show new.nbmodel --rows 3")
    csv_file(tmp_path / "some.csv", "colour,length / red,4 / violet,")
    nbgui("predict new.nbmodel some.csv -o out.csv")
    assert all(row["predicted"] for row in rows_in(tmp_path / "out.csv"))


def test_show_writes_a_worksheet_for_each_table(nbgui):
    nbgui("show shapes.nbmodel -o tables.xlsx")
    assert openpyxl.load_workbook("tables.xlsx").sheetnames == ["Priors", "size", "colour"]


@pytest.mark.parametrize(
    ("method", "rows"),
    [("", 60), ("--leave-one-out", 60), ("--hold-out 0.2", 12), ("--first-rows 45", 14), ("--test mixed.csv", 60)],
)
def test_evaluate(nbgui, method, rows):
    found = json.loads(nbgui(f"evaluate mixed.csv --target class --json {method}"))
    assert found["classes"] == list("ABC") and sum(map(sum, found["confusion"])) == rows
    assert found["accuracy"] > 0.6 and found["log_loss"] > 0


def test_evaluate_in_words(nbgui):
    assert "Right 100% of the time on its own" in nbgui("evaluate shapes.csv --on-training").replace("100.0", "100")


def test_options_become_settings(nbgui, tmp_path):
    csv_file(tmp_path / "odd.csv", 'text,class / good day,"<=50K" / bad day,"a,b" / so so,"1,5" / late,9:30')
    (tmp_path / "stop.txt").write_text("day\n", encoding="utf-8")
    options = "--prior '<=50K=1,a,b=2, 1,5=3,9:30=4' --cost '9:30::a,b=5' --stop-words stop.txt --column text=text"
    nbgui(f"train odd.csv --target class {options} -o new.nbmodel")
    settings = load_model(tmp_path / "new.nbmodel").classifier.settings
    assert settings.typed_priors == {"<=50K": 1, "a,b": 2, "1,5": 3, "9:30": 4}
    assert (settings.decision.costs, settings.tokenizing.stop_words) == ({"9:30": {"a,b": 5}}, ("day",))


@pytest.mark.parametrize(
    ("command", "naming"),
    [
        ("train missing.csv -o new.nbmodel", "missing.csv"),
        ("train shapes.csv --target klass -o new.nbmodel", "klass"),
        ("train shapes.csv -o shapes.csv", "shapes.csv"),
        ("train shapes.csv -o mixed.csv", "mixed.csv"),
        ("train shapes.csv -o nowhere/new.nbmodel", "nowhere"),
        (f"{TRAIN} --smoothing -1", "smoothing"),
        (f"{TRAIN} --smoothing nan", "smoothing"),
        (f"{TRAIN} --ngrams 0", "ngrams"),
        (f"{TRAIN} --variant kernel", "Kernel density"),
        (f"{TRAIN} --variant other", "other"),
        (f"{TRAIN} --prior often", "often"),
        (f"{TRAIN} --prior A=1", "“B”"),
        (f"{TRAIN} --prior A=1,B=1,Z=1", "“Z”"),
        (f"{TRAIN} --cost A=1", "TRUE:ANSWER"),
        (f"{TRAIN} --column colour=hue", "hue"),
        (f"{TRAIN} --column shade=text", "shade"),
        (f"{TRAIN} --family colour=gaussian", "colour"),
        (f"{TRAIN} --weight colour", "colour"),
        (f"{TRAIN} --encoding klingon", "klingon"),
        (f"{TRAIN} --separator ab", "ab"),
        (f"{TRAIN} --header-row -1", "-1"),
        (f"{TRAIN} --ranges colour=0", "0"),
        (f"{TRAIN} --stop-words missing.txt", "missing.txt"),
        ("evaluate shapes.csv --folds 1", "folds"),
        ("evaluate shapes.csv --test missing.csv", "missing.csv"),
        ("show shapes.csv", "shapes.csv"),
        ("predict shapes.nbmodel shapes.csv -o shapes.csv", "shapes.csv"),
        ("predict shapes.nbmodel shapes.csv -o out.txt", ".xlsx"),
        ("update missing.nbmodel shapes.csv -o new.nbmodel", "missing.nbmodel"),
        ("trian", "train"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(nbgui, tmp_path, command, naming):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert naming in nbgui(command, status=2)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_cell_cannot_steer_the_terminal(nbgui, tmp_path):
    csv_file(tmp_path / "odd.csv", "x,class / \x1b[2Ja,A / b,B")
    assert "\x1b" not in nbgui("inspect odd.csv")


def test_a_small_job_imports_nothing_heavy(nbgui):
    script = f"import sys; from nbgui.launch import main; main({TRAIN.split()}); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in imported and not {"PySide6", "pandas", "scipy", "jieba", "rjieba"} & set(imported)


def test_a_reader_that_has_seen_enough_is_no_failure(nbgui):
    script = "import sys; from nbgui.launch import main; sys.exit(main(['show', 'shapes.nbmodel']))"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform != "win32", reason="only PowerShell decodes a pipe with a code page")
def test_json_survives_any_code_page(nbgui, tmp_path):
    csv_file(tmp_path / "chinese.csv", "天气,class / 晴,A / 雨,B")
    printed = nbgui("inspect chinese.csv --json")
    assert printed.isascii() and "天气" in str(json.loads(printed))


def test_dated_rows_are_tested_in_time_order_unless_folds_are_asked_for(nbgui, tmp_path):
    days = [f"2024-{1 + row // 25:02}-{1 + row % 25:02}" for row in range(300)]
    csv_file(tmp_path / "dated.csv", mixed_table(300) | {"when": days})
    found = json.loads(nbgui("evaluate dated.csv --target class --json"))
    assert (found["method"], found["ordered_by"], found["rows"]) == ("time-order", "when", 150)
    found = json.loads(nbgui("evaluate dated.csv --target class --folds 10 --json"))
    assert (found["method"], found["ordered_by"], found["rows"]) == ("folds", None, 300)
    assert "no date column" in nbgui("evaluate shapes.csv --target class --in-time-order", status=2)


def test_the_level_for_an_accuracy_gives_that_accuracy(nbgui):
    command = "evaluate mixed.csv --target class --json"
    level = json.loads(nbgui(f"{command} --right-at-least 0.9"))["unsure_below"]
    assert json.loads(nbgui(f"{command} --unsure-below {level}"))["sure_accuracy"] >= 0.9
    assert "at least 90% of the time" in nbgui("evaluate mixed.csv --target class --right-at-least 0.9")
    assert "--right-at-least" in nbgui(f"{command} --right-at-least 90", status=2)
