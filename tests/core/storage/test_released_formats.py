"""Model files as released versions wrote them. Never regenerate these: add a folder for each new format version."""

import ast
import csv
import inspect
import json
import textwrap
import zipfile
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from nbgui.core.contract.saved import Saved
from nbgui.core.model.joint_tables import as_counted
from nbgui.core.storage.migrations import MODEL_MIGRATIONS, migrate
from nbgui.core.storage.model_file import VERSION, SavedModel, load_model
from nbgui.core.storage.packed_arrays import ArrayReader, ArrayWriter
from nbgui.core.storage.saved_terms import SavedTerm
from nbgui.launch import main

SAVED = Path(__file__).parent / "saved"


def answers(path):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    return [row["predicted"] for row in rows], [float(row[name] or -1) for row in rows for name in row if "P(" in name]


@pytest.mark.parametrize("model", sorted(SAVED.rglob("*.nbmodel")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_model_gives_the_answers_that_it_gave(model, tmp_path):
    assert main(["predict", str(model), str(model.with_name("cases.csv")), "-o", str(tmp_path / "out.csv")]) == 0
    (predicted, probabilities), expected = answers(tmp_path / "out.csv"), answers(model.with_suffix(".csv"))
    assert predicted == expected[0] and probabilities == pytest.approx(expected[1], rel=1e-7)


def test_every_version_and_every_kind_of_term_has_a_file():
    is_released = "Not yet released." not in (Path(__file__).parents[3] / "CHANGELOG.md").read_text("utf-8")
    frozen = {int(folder.name.removeprefix("format-")) for folder in SAVED.iterdir()}
    assert set(range(1, VERSION + is_released)) <= frozen <= set(range(1, VERSION + 1))
    models = [load_model(path) for path in SAVED.rglob("*.nbmodel")]
    classifiers = [as_counted(classifier) for model in models for classifier in model.classifiers]
    kinds = {type(term) for classifier in classifiers for term in classifier.terms}
    assert kinds == set(get_args(SavedTerm))


def keys_in(node, path=""):
    if isinstance(node, list):
        return {key for item in node for key in keys_in(item, path)}
    if not isinstance(node, dict) or "at" in node:
        return {path}
    return {path} | {key for name, value in node.items() for key in keys_in(value, f"{path}/{name}")}


@pytest.mark.parametrize("model", sorted((SAVED / "format-1").rglob("*.nbmodel")), ids=lambda path: path.stem)
def test_a_migrated_model_relies_on_no_default(model):
    with zipfile.ZipFile(model) as archive:
        migrated = msgspec.json.encode(migrate(json.loads(archive.read("model.json")), MODEL_MIGRATIONS, VERSION))
        read = msgspec.json.decode(migrated, type=SavedModel, dec_hook=ArrayReader(archive.read("arrays.bin")).unpack)
    written = msgspec.json.encode(read, enc_hook=ArrayWriter().pack)
    assert keys_in(json.loads(migrated)) == keys_in(json.loads(written))


def saved_structures(base=Saved):
    return [found for kind in base.__subclasses__() for found in (kind, *saved_structures(kind))]


def test_every_saved_field_states_its_name_and_its_default_is_written():
    # The window extends a stored model's lineage with fields that are never written.
    kinds = [kind for kind in saved_structures() if not kind.__module__.startswith("nbgui.models")]
    assert len(kinds) > 30
    for kind in kinds:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(kind))).body
        fields = [line for line in definition.body if isinstance(line, ast.AnnAssign)]
        for line in (line for line in fields if line.target.id in kind.__struct_fields__):
            assert "name" in [keyword.arg for keyword in getattr(line.value, "keywords", [])], (kind, line.target.id)
        assert kind.__struct_config__.forbid_unknown_fields and not kind.__struct_config__.omit_defaults


def test_every_member_of_a_saved_union_has_a_tag_of_its_own():
    tags = [kind.__struct_config__.tag for kind in saved_structures() if kind.__struct_config__.tag]
    assert len(set(tags)) == len(tags) > 15
    assert all(kind.__struct_config__.tag for kind in get_args(SavedTerm))


def test_migrations_run_in_order_from_the_version_of_the_document():
    migrations = {version: lambda old: old | {"seen": [*old["seen"], old["version"]]} for version in (1, 2, 3)}
    assert migrate({"version": 2, "seen": []}, migrations, 4) == {"version": 4, "seen": [2, 3]}
