"""Words and values that only one row has."""

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Family, Settings, Stage, Variant, Words
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.features.text.sealing import find_words, sealed
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.update import add_rows
from tests.building import dataset_for, dataset_of, model_of, probabilities_of
from tests.core.storage.test_privacy import content_of
from tests.short_texts import WORDS, spending, topics

GUARDED = {
    "auto": Settings(),
    "tfidf": Settings(words=Words.TFIDF),
    "bernoulli": Settings(families={"text": Family.BERNOULLI}),
    "cleaned": Settings(Variant.STANDARD, clean_text=True),
    "additive": Settings(Variant.ADDITIVE, stage=Stage.WORD_PAIRS),
}
guarded = pytest.mark.parametrize("settings", GUARDED.values(), ids=GUARDED)


def reopened(model):
    return decode_model(encode_model(Model.of(model)), "model", Progress()).classifier


def listed(model):
    card = scorecard(model)
    return {label for table in card.tables for part in card.parts(table) for label in part.table.labels[0].to_pylist()}


def test_a_digest_never_changes_and_finds_its_word():
    digests = sealed(pa.array(["okafor", "张伟"]))
    assert digests.to_pylist() == ["\ufde0C9jeMf8KuGor", "\ufde0QJ9KkJusfzUY"]
    known = pa.concat_arrays([pa.array(["tea"]), digests])
    assert find_words(known, pa.array(["张伟", "other", "tea"])).tolist() == [2, -1, 0]


@guarded
@pytest.mark.parametrize("rows", [120, 1200])
def test_names_that_do_not_help_give_no_evidence_at_any_size(settings, rows):
    texts = [f"it was {('cold', 'lovely')[row % 2]} says {WORDS[row]}" for row in range(rows)]
    model = reopened(model_of(dataset_of({"text": texts, "class": "AB" * (rows // 2)}), settings))
    content = content_of(model)
    assert not [name for name in WORDS[:rows] if name in content]
    assert len(model.statistics.terms[0][0].axes[0]) < 20
    assert np.ptp(probabilities_of(model, {"text": WORDS[:rows]})[:, 0]) < 0.2


@guarded
def test_words_that_help_count_but_cannot_be_read_and_open_when_they_recur(settings):
    table = topics(180, seed=0, classes=60)
    holders = {word: sum(word in text.split() for text in table["text"]) for word in WORDS[100:820]}
    rare = [word for word, count in holders.items() if count == 1]
    trained = model_of(dataset_of(table), settings)
    model, cases = reopened(trained), {"text": rare}
    content = content_of(model)
    assert sum(word in content for word in rare) < 3  # neighbours in the file may spell one by chance
    assert listed(model) == listed(trained) and listed(model).isdisjoint(rare)
    assert_allclose(probabilities_of(model, cases), probabilities_of(trained, cases), atol=1e-12)
    assert (model.likelihood(0).places(pa.array(rare)) >= 0).all()

    added = dataset_for(model, {"text": [f"{rare[0]} {rare[1]} newcomer"], "class": ["k0"]})
    grown, never_saved = (add_rows(Model.of(one), added, Progress()).classifier for one in (model, trained))
    assert rare[0] in listed(grown) and rare[0] in content_of(grown) and "newcomer" not in content_of(grown)
    assert_allclose(probabilities_of(reopened(grown), cases), probabilities_of(never_saved, cases), atol=1e-12)


def test_a_long_or_private_text_is_looked_up_without_being_held():
    table = spending(600)
    letter, transfer = "please " * 15 + "deliver", "transfer to 40123456789"
    texts, classes = [letter, transfer, "transfer to 50987654321"], ["post", "travel", "food"]
    model = reopened(
        model_of(dataset_of({"text": table["text"] + texts * 3, "class": table["class"] + classes * 3}), Settings())
    )
    assert "please please please" not in content_of(model) and "0123456" not in content_of(model)
    assert np.array(model.classes)[probabilities_of(model, {"text": texts}).argmax(1)].tolist() == classes


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.ADDITIVE])
@pytest.mark.parametrize("weight", [None, "w"])
def test_a_value_of_one_row_is_kept_only_where_such_values_help(variant, weight):
    random = np.random.default_rng(0)
    codes = (random.random(900) ** 2 * 700).astype(int)
    rare = [WORDS[code] for code in np.flatnonzero(np.bincount(codes) == 1)]
    table = {"shop": [WORDS[code] for code in codes], "size": random.normal(size=900).round(2)}
    table |= {"w": random.integers(1, 3, 900)} if weight else {}
    for classes, helps in ((codes % 2, True), (table["size"] > 0, False)):
        model = model_of(dataset_of(table | {"class": classes}, weight=weight, shop="category"), Settings(variant))
        content = content_of(model)
        assert np.mean([name in content for name in rare]) == pytest.approx(float(helps), abs=0.01)
        assert_allclose(probabilities_of(reopened(model), table), probabilities_of(model, table), atol=1e-12)
