import json

from nbgui.core.data.tag_lists import split_tags
from tests.building import csv_file
from tests.cli.test_commands import nbgui, rows_in  # noqa: F401 (a fixture)
from tests.core.labelling.texts import TAG_WORDS, tagged_texts, topic_texts


def test_suggest_numbers_unlabelled_rows_from_one(nbgui, tmp_path):  # noqa: F811
    texts, labels = topic_texts(40)
    for known in (0, 10):
        csv_file(tmp_path / "texts.csv", {"text": texts, "topic": labels[:known] + [""] * (40 - known)})
        rows = json.loads(nbgui("suggest texts.csv --target topic --rows 100 --json"))["rows"]
        assert sorted(rows) == list(range(known + 1, 41))
    assert "Rows to label next" in nbgui("suggest texts.csv --target topic --rows 3")
    assert "rows" in nbgui("suggest texts.csv --rows 0", status=2)


def test_tags_go_through_every_command(nbgui, tmp_path):  # noqa: F811
    for name, seed in (("orders.csv", 0), ("more.csv", 1)):
        texts, lists = tagged_texts(150, seed)
        csv_file(tmp_path / name, {"text": texts, "topic": lists})
    for model in ("tags.nbmodel", "tags.nbproject"):
        nbgui(f"train orders.csv --target topic -o {model}")
        nbgui(f"update {model} more.csv -o {model}")
        assert sorted(json.loads(nbgui(f"show {model} --json"))["classes"]) == sorted(TAG_WORDS)
        nbgui(f"predict {model} more.csv -o out.csv")
        answers = [set(split_tags(row["predicted"])) for row in rows_in(tmp_path / "out.csv")]
        assert answers == [set(split_tags(cell)) for cell in lists]
    assert "price: yes" in nbgui("show tags.nbmodel")
    nbgui("show tags.nbmodel -o tables.xlsx")
    nbgui("predict tags.nbmodel more.csv --rank price --top 5 --reasons 1 -o out.csv")
    assert ["price" in row["topic"] for row in rows_in(tmp_path / "out.csv")] == [True] * 5
    assert "--rank" in nbgui("predict tags.nbmodel more.csv --reasons 1 -o out.csv", status=2)
    for how in ("--folds 3", "--test more.csv"):
        tags = json.loads(nbgui(f"evaluate orders.csv --target topic {how} --json"))["tags"]
        assert tags.keys() == TAG_WORDS.keys() and all(figures["accuracy"] > 0.9 for figures in tags.values())

    nbgui("train orders.csv --target topic --no-tags -o plain.nbmodel")
    assert "taste, speed" in json.loads(nbgui("show plain.nbmodel --json"))["classes"]
