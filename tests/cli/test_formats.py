import csv
import json

import openpyxl

from nbgui.launch import main


def test_the_decimal_mark_of_a_file_to_classify_can_be_given(write, tmp_path, capsys):
    model, out = tmp_path / "m.nbmodel", tmp_path / "out.csv"
    table = write("x,class / 1.1,A / 1.3,A / 1.2,A / 1100.5,B / 1300.5,B / 1200.5,B")
    assert main(["train", str(table), "--target", "class", "--variant", "gaussian", "-o", str(model)]) == 0
    predict = ["predict", str(model), str(write("x;id / 1,200;a", "new.csv")), "-o", str(out), "--decimal-mark"]
    for mark, answer in ((",", "A"), (".", "B")):
        assert main([*predict, mark]) == 0
        assert next(csv.DictReader(out.read_text("utf-8-sig").splitlines()))["predicted"] == answer
    assert main([*predict, "x=,"]) == 2
    assert "x=," in capsys.readouterr().err


def test_excel_never_gets_a_grouped_number_as_a_fraction(write, tmp_path):
    model, out = tmp_path / "m.nbmodel", tmp_path / "out.xlsx"
    table = write("x;class / 1.250;A / 1.310,5;A / 990,25;A / 5.100,5;B / 5.300,75;B / 5.200,5;B")
    assert main(["train", str(table), "--target", "class", "--column", "x=number", "-o", str(model)]) == 0
    assert main(["predict", str(model), str(table), "-o", str(out)]) == 0
    assert openpyxl.load_workbook(out).active["A2"].value == "1.250"


def test_a_word_where_a_number_is_read_is_noted(write, tmp_path):
    model, out = tmp_path / "m.nbmodel", tmp_path / "out.csv"
    table = write("n,class" + " / 1,A / 2,A / 2,B / 3,B" * 4)
    assert main(["train", str(table), "--variant", "gaussian", "-o", str(model)]) == 0
    assert main(["predict", str(model), str(write("n / three / 2", "new.csv")), "-o", str(out)]) == 0
    assert "“three” cannot be read" in out.read_text("utf-8-sig")


def test_the_test_file_does_not_take_the_training_files_classes(write, capsys):
    data, classes = write("colour,size / a,1 / a,2 / b,1 / b,2"), write("A / A / B / B", "classes.txt")
    test, test_classes = (
        write("colour,size / b,1 / b,2 / a,1 / a,2", "test.csv"),
        write("B / B / A / A", "test classes.txt"),
    )
    command = ["evaluate", str(data), "--class-file", str(classes), "--test", str(test), "--json"]
    assert main(command) == 2
    assert main([*command, "--test-class-file", str(test_classes)]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 1
