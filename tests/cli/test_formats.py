import csv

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
