"""The project file, through the command line that reads and writes it."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from nbgui.core.contract.messages import Refusal
from nbgui.core.data import limits
from nbgui.core.project.storing.opening import open_project
from nbgui.core.project.storing.project_file import load_project
from nbgui.core.project.storing.resuming import WorkFinder
from nbgui.core.project.storing.standalone import SavedProject
from nbgui.core.project.storing.store import Store
from nbgui.core.runtime.progress import Progress
from nbgui.launch import main
from tests.building import csv_file, mixed_table, refused

FROZEN = Path(__file__).parent / "saved" / "format-1" / "shop.nbproject"


def run(*words):
    return main(list(map(str, words)))


@pytest.fixture
def project(tmp_path):
    return Path(shutil.copy(FROZEN, tmp_path / "shop.nbproject"))


def test_the_frozen_project_opens_whole(tmp_path):
    opened = open_project(WorkFinder(Store(tmp_path)), FROZEN, Progress())
    table, project = opened.dataset.table, opened.project
    assert list(table.columns) == ["price", "cost", "region", "label", "margin"] and len(opened.dataset.included) == 30
    assert [table[name].cleaned[0].as_py() for name in table.columns] == ["< 20", "1", "north", "差评", "9.5"]
    assert [table[name].cleaned[30].as_py() for name in table.columns] == ["≥ 30", "2", "south", "好评", "48"]
    assert [run.name for run in project.runs] == ["", "first"] and project.settings.smoothing == 0.5
    assert opened.model.classes == ("差评", "好评") and opened.model.classifier.statistics.rows == 30


def test_commands_take_a_project_as_data_and_as_model(project, tmp_path, capsys):
    assert run("inspect", project, "--json") == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 31
    assert run("predict", project, project, "-o", answers := tmp_path / "answers.csv") == 0
    assert len(answers.read_text("utf-8-sig").splitlines()) == 31
    assert run("train", project, "-o", project, "--smoothing", "1", "--column", "cost=ignore") == 0
    saved = SavedProject.load(project)
    classifier = saved.model(Progress()).classifier
    assert classifier.settings.smoothing == 1 and "cost" not in classifier.columns and len(saved.document.runs) == 2
    assert classifier.classes == ("差评", "好评")


def test_training_does_not_replace_a_project_that_holds_work(project, tmp_path, capsys):
    assert run("train", csv_file(tmp_path / "data.csv", mixed_table(30)), "-o", project) == 2
    assert "would be lost" in capsys.readouterr().err and project.read_bytes() == FROZEN.read_bytes()


def test_a_streamed_file_is_referred_to_and_found_beside_the_project(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_HELD_BYTES", 1000)
    (first := tmp_path / "first").mkdir()
    assert run("train", csv_file(first / "large.csv", mixed_table(500)), "-o", first / "p.nbproject") == 0
    saved = SavedProject.load(first.rename(tmp_path / "second") / "p.nbproject")
    assert saved.content.raw is None and saved.dataset(Progress()).row_count == 500


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("PRAGMA user_version = 3", "newer_project"),
        ("PRAGMA application_id = 1", "damaged_project"),
        ("DROP TABLE runs; CREATE VIEW runs AS SELECT 1 AS id, 2 AS json", "damaged_project"),
        ("INSERT INTO cells VALUES ('price', 999, '1')", "damaged_project"),
        ("INSERT INTO cells VALUES ('no such column', 0, '1')", "damaged_project"),
        ("UPDATE cells SET cell = x'00'", "damaged_project"),
        ("UPDATE parts SET json = replace(json, '\"case\"', '\"other\"')", "damaged_project"),
        ("UPDATE blobs SET content = substr(content, 1, 500) WHERE name = 'table'", "damaged_project"),
    ],
)
def test_a_project_that_is_not_sound_is_refused(project, change, code):
    with closing(sqlite3.connect(project)) as connection:
        connection.executescript(change)
    with refused(code, project.name):
        load_project(project)


def test_damaged_bytes_are_refused_or_harmless(project):
    chance, whole, refusals = random.Random(0), FROZEN.read_bytes(), 0
    filled = [at for at, byte in enumerate(whole) if byte]
    for _attempt in range(100):
        damaged = bytearray(
            whole[: chance.choice([len(whole), len(whole), chance.randrange(len(whole))])].ljust(len(whole))
        )
        damaged[chance.choice(filled)] = chance.randrange(256)
        project.write_bytes(damaged)
        try:
            saved = SavedProject.load(project)
            saved.dataset(Progress()), saved.model(Progress()).classifier
        except Refusal:
            refusals += 1
    assert refusals > 30
