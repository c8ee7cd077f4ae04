"""Sparse counts give the same model as dense ones."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Settings, Validation, Variant, Words
from nbgui.core.data.cases import Cases, TrainingData
from nbgui.core.explain.explanation import explain
from nbgui.core.explain.reasons import main_reasons
from nbgui.core.features import sparse_counts
from nbgui.core.features.word_features import ScaledWordsOf
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.model.terms import lookup
from nbgui.core.model.terms.ngrams import NgramRidge
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import decode_model, encode_model
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import validate
from tests.building import dataset_of, model_of

CASES = [
    {"variant": Variant.AUTO},
    {"variant": Variant.COMPLEMENT},
    {"variant": Variant.MULTINOMIAL, "words": Words.TFIDF, "min_count": 2},
    *(
        {"variant": variant, "smoothing": smoothing}
        for variant in (Variant.STANDARD, Variant.BERNOULLI)
        for smoothing in (0, 0.5)
    ),
]


def shops(seed, rows=240):
    """Twelve classes, of which the last never fills a cell and the first always says "hello"."""
    random = np.random.default_rng(seed)
    classes = np.arange(rows) % 12
    texts = [
        " ".join([f"w{word}" for word in random.zipf(1.5, 5) % 90 + one] + ["hello"] * int(one == 0)) for one in classes
    ]
    sites = [f"s{site}" for site in random.integers(0, 9, rows) + classes + seed]
    is_blank = (classes == 11) | ((random.random(rows) < 0.1) & (classes > 0))
    table = {"text": np.where(is_blank, "", texts), "site": np.where(is_blank, "", sites), "class": classes}
    return dataset_of(table, text="text", site="category")


@pytest.fixture
def both_ways(monkeypatch):
    def run(work):
        dense = work()
        monkeypatch.setattr(sparse_counts, "MOST_DENSE_CELLS", 50)
        return dense, work()

    return run


def is_sparse(model):
    places = [place for place, term in enumerate(model.terms) if term.features[0].unit != "blank"]  # two labels only
    return all(model.likelihood(place).is_sparse for place in places)


@pytest.mark.parametrize("settings", CASES)
def test_sparse_counts_answer_explain_and_save_as_dense_ones_do(both_ways, settings):
    def trained():
        model = add_rows(Model.of(model_of(shops(0), **settings)), shops(1), Progress()).classifier
        return decode_model(encode_model(Model.of(model)), "model", Progress()).classifier

    dense, sparse = both_ways(trained)
    assert is_sparse(sparse)
    assert not is_sparse(dense)
    new = shops(5).table
    assert_allclose(sparse.scores(Cases(new)), dense.scores(Cases(new)), rtol=1e-4, atol=1e-4)
    remarks = [
        [(one.code, np.asarray(getattr(one.about, "rows", one.about)).tolist()) for one in found.remarks]
        for found in (classify_table(Model.of(model), new, Progress()) for model in (dense, sparse))
    ]
    assert remarks[0] == remarks[1]
    dense, sparse = replace(dense, tuning=None), replace(sparse, tuning=None)
    steps = [explain(model, new.take(np.array([0])), Progress()).steps for model in (dense, sparse)]
    for expected, step in zip(*steps, strict=True):
        assert_allclose(step.added, expected.added, atol=1e-9)
        if expected.evidence.ratio is not None:
            assert_allclose(step.evidence.ratio.value, expected.evidence.ratio.value)


def test_sparse_counts_validate_as_dense_ones_do(both_ways):
    dense, sparse = both_ways(lambda: validate(shops(0), Settings(variant=Variant.STANDARD), Validation(), Progress()))
    assert is_sparse(sparse.fitted_folds.classifier_of(0, Progress()))
    assert_allclose(sparse.results.answers.probabilities, dense.results.answers.probabilities, atol=1e-12)


def test_a_huge_table_shows_its_commonest_labels_and_counts_the_rest(both_ways, monkeypatch):
    dense, sparse = both_ways(lambda: model_of(shops(0), variant=Variant.STANDARD))
    monkeypatch.setattr(lookup, "MOST_SHOWN_CELLS", 12 * 5)
    whole, shown = dense.likelihood(0).table(0), sparse.likelihood(0).table(0)
    commonest = np.sort(np.argsort(-whole.counts.sum(0), kind="stable")[:5])
    assert shown.labels[0].equals(whole.labels[0].take(commonest))
    assert (whole.left_out, shown.left_out) == (0, len(whole.labels[0]) - 5)
    assert_allclose(shown.probabilities, whole.probabilities[:, commonest])


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.STANDARD, Variant.BERNOULLI])
def test_reasons_name_words_that_the_shown_table_leaves_out(both_ways, monkeypatch, variant):
    dense, sparse = both_ways(lambda: model_of(shops(0), variant=variant))
    monkeypatch.setattr(lookup, "MOST_SHOWN_CELLS", 12 * 2)
    cases, classes = Cases(shops(0).table)[:60], np.arange(60) % 12
    expected, found = (main_reasons(model, cases, classes, 1, Progress()) for model in (dense, sparse))
    named = [
        [
            (reasons.subjects[place].columns, label)
            for place, label in zip(reasons.chosen[0], reasons.labels[0], strict=True)
            if place >= 0
        ]
        for reasons in (expected, found)
    ]
    assert len(set(named[0])) > 10
    assert named[1] == named[0]


def test_word_weights_score_alike_beside_sparse_counts(both_ways):
    training = TrainingData(shops(0))
    (term,) = NgramRidge(ScaledWordsOf("text", Settings().tokenizing)).learned(training, Progress())
    dense, sparse = both_ways(lambda: term.likelihood(term.count(training.sample), 1).score(training.sample))
    assert_allclose(sparse, dense)
