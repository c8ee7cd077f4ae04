import zipfile
from io import BytesIO

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_array_equal

from nbgui.core.contract.choices import ColumnChoice
from nbgui.core.contract.settings import Settings, Stage, Variant, Words
from nbgui.core.io.open import open_dataset
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.update import add_rows
from tests.building import (
    dataset_for,
    dataset_of,
    mixed_dataset,
    mixed_table,
    model_of,
    probabilities_of,
    refused,
    rows_of,
)

CLEANING = {
    "auto": Settings(),
    "counts": Settings(words=Words.COUNT),
    "tfidf": Settings(words=Words.TFIDF),
    "additive": Settings(Variant.ADDITIVE, stage=Stage.WORD_PAIRS),
}


def content_of(model):
    with zipfile.ZipFile(BytesIO(encode_model(Model.of(model)))) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="ignore").lower()


@pytest.mark.parametrize("settings", CLEANING.values(), ids=CLEANING)
def test_addresses_long_numbers_and_words_of_one_text_are_not_kept(settings):
    texts = [
        f"surname{row}x surname{row}x rang 0755-8812-3456 me@example.org https://example.org/q about {topic}"
        for row, topic in enumerate(["scans", "parcels"] * 500)
    ]
    table = {"text": texts, "w": [3, 1] * 500, "class": "AB" * 500}
    model = model_of(dataset_of(table, weight="w", text="text"), settings)
    content = content_of(model)
    assert not [secret for secret in ("surname", "8812", "example") if secret in content]
    assert all(kept in content for kept in ("scans", "<number>", "<email>", "<link>"))
    loaded, cases = decode_model(encode_model(Model.of(model)), "model", Progress()).classifier, {"text": texts[:4]}
    assert_array_equal(probabilities_of(loaded, cases), probabilities_of(model, cases))


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.STANDARD, Variant.TAN, Variant.AODE, Variant.ADDITIVE])
def test_nothing_is_kept_of_excluded_or_unlabelled_rows_left_out_columns_or_rare_words(variant):
    table = mixed_table(150) | {"doctor": ["drleftout", "drother"] * 75}
    table["colour"][0], table["note"][0], table["class"][0] = "excludedcolour", "excludedword " * 3, "excludedclass"
    table["colour"][1], table["note"][1], table["class"][1] = "unlabelledcolour", "unlabelledword " * 3, ""
    table["note"][2] += " rareword"
    dataset = mixed_dataset(table)
    columns = dataset.choices.columns | {"doctor": ColumnChoice(used=False)}
    choices = replace(dataset.choices, excluded_rows=frozenset([0]), columns=columns)
    content = content_of(model_of(open_dataset(dataset.source, choices, Progress()), Settings(variant, min_count=2)))
    assert not [secret for secret in ("excluded", "unlabelled", "drleftout", "rareword") if secret in content]


TABLE = mixed_table(1200)


@pytest.mark.parametrize(
    "rows",
    [range(900), np.random.default_rng(0).permutation(900), range(1200), range(300, 500)],
    ids=["same", "shuffled", "grown", "part"],
)
def test_rows_that_were_counted_are_refused_until_confirmed(rows):
    model = decode_model(
        encode_model(Model.of(model_of(mixed_dataset(rows_of(TABLE, range(900)))))), "model", Progress()
    ).classifier
    dataset = dataset_for(model, rows_of(TABLE, rows))
    with refused("rows_already_counted"):
        add_rows(Model.of(model), dataset, Progress())
    assert add_rows(Model.of(model), dataset, Progress(), again=True).classifier.statistics.rows == 900 + len(rows)


@pytest.mark.parametrize("seed", range(10))
def test_new_rows_that_are_alike_by_chance_are_added_but_only_once(seed):
    random = np.random.default_rng(seed)

    def people():
        return {
            "age": random.integers(20, 60, 800),
            "sex": random.choice(["m", "f"], 800),
            "class": random.choice(["A", "B"], 800),
        }

    model = model_of(dataset_of(people()))
    dataset = dataset_for(model, people())
    grown = add_rows(Model.of(model), dataset, Progress()).classifier
    with refused("rows_already_counted"):
        add_rows(Model.of(grown), dataset, Progress())
