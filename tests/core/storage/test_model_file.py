import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Decision, Prior, Settings, TokenizerOptions, Validation, Variant
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import VERSION, load_model, save_model
from nbgui.core.workflows.validate import validate
from tests.building import (
    dataset_of,
    mixed_dataset,
    mixed_table,
    model_of,
    probabilities_of,
    refused,
)

DATASET, NEW = mixed_dataset(mixed_table(60)), mixed_table(20, seed=1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "模型.nbmodel"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("model.json"), archive.read("arrays.bin")


def rewrite(path, manifest, arrays):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps(manifest))
        archive.writestr("arrays.bin", arrays)


def places_in(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places_in(value)


def test_word_lists_priors_costs_and_the_validation_are_saved(path):
    settings = Settings(
        prior=Prior.TYPED,
        typed_priors={"A": 1, "B": 0, "C": 2},
        tokenizing=TokenizerOptions(stop_words=("bad",), user_words=("C++",)),
        decision=Decision({"A": {"B": 4}}, 0.6),
    )
    record = validate(DATASET, settings, Validation(folds=2), Progress()).results.record
    save_model(Model.of(replace(model_of(DATASET, settings), record=record)), path)
    assert (load_model(path).classifier.settings, load_model(path).classifier.record) == (settings, record)


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.KERNEL, Variant.TAN])
def test_dates_and_blank_columns_are_saved(variant, path):
    table = "day,x,none,t,class / 2024-01-01,1,,,A / 2024-02-08,2,,,A / 2024-01-03,4,,,B / 2024-03-10,9,,,B"
    save_model(
        Model.of(
            model := model_of(dataset_of(table, day="date", x="number", none="number", t="text"), variant=variant)
        ),
        path,
    )
    case = {"day": "2025-01-01", "x": 3, "none": 1, "t": "word"}
    assert_array_equal(probabilities_of(load_model(path).classifier, case), probabilities_of(model, case))


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.KERNEL, Variant.BINNED])
def test_it_holds_no_training_rows(variant, path):
    table = mixed_table(300) | {"id": [f"P{number:05}" for number in range(300)]}
    table["length"] = np.random.default_rng(0).normal(size=300)
    save_model(Model.of(model_of(mixed_dataset(table), variant=variant)), path)
    content = b"".join(members(path))
    assert not any(cell.encode() in content for cell in [*table["id"], *filter(None, table["note"])])
    assert not any(value.tobytes() in content or str(value).encode() in content for value in table["length"])


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x05\x06" + bytes(18)])
def test_another_file_is_refused_by_name(content, path):
    path.write_bytes(content)
    with refused("damaged_model", path.name):
        load_model(path)


def test_a_missing_or_newer_model_is_refused_by_name(path):
    with refused("cannot_open_model", path.name):
        load_model(path)
    rewrite(path, {"format": "nbgui-model", "version": VERSION + 1, "terms": "of a new kind"}, b"")
    with refused("newer_model", path.name):
        load_model(path)


def test_a_changed_byte_is_noticed_unless_it_means_nothing(path):
    save_model(Model.of(model := model_of(DATASET)), path)
    content = path.read_bytes()
    for place in [*range(0, len(content), 37), *range(len(content) - 140, len(content))]:
        path.write_bytes(content[:place] + bytes([content[place] ^ 0x0C]) + content[place + 1 :])
        try:
            assert load_model(path).classifier.schema == model.schema
        except Refusal as refusal:
            assert refusal.notice.parameters["file"] == path.name


@pytest.mark.parametrize("name", [Variant.KERNEL, Variant.AODE, Variant.BERNOULLI])
def test_an_edited_manifest_is_refused_or_still_classifies(name, path):
    save_model(Model.of(model_of(DATASET, variant=name)), path)
    (text, arrays), random = members(path), np.random.default_rng(0)
    for _ in range(60):
        places = list(places_in(manifest := json.loads(text)))
        node, key = places[random.integers(len(places))]
        node[key] = [None, -1, 0, 8, 1e300, "", "colour", [], {}][random.integers(9)]
        rewrite(path, manifest, arrays)
        try:
            assert np.isfinite(probabilities_of(load_model(path).classifier, NEW)).all()
        except Refusal as refusal:
            assert refusal.notice.parameters["file"] == path.name


def test_an_unknown_field_is_refused_and_not_taken_for_its_default(path):
    save_model(Model.of(model_of(DATASET, smoothing=5)), path)
    text, arrays = members(path)
    manifest = json.loads(text)
    manifest["settings"]["alpha"] = manifest["settings"].pop("smoothing")
    rewrite(path, manifest, arrays)
    with refused("damaged_model", path.name):
        load_model(path)
