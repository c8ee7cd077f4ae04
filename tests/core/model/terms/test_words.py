"""The multinomial, Bernoulli and complement families, on texts and on columns of counts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB

from nbgui.core.contract.settings import Prior, TokenizerOptions, Variant, Words
from tests.building import dataset_of, model_of, probabilities_of, refused

random = np.random.default_rng(0)
TEXTS = [" ".join(f"w{word}" for word in random.zipf(1.4, random.integers(1, 12))) for _ in range(90)]
KNOWN, NEW, CLASSES = TEXTS[:60], TEXTS[60:], random.integers(0, 3, 60)
ORACLES = {Variant.MULTINOMIAL: MultinomialNB, Variant.BERNOULLI: BernoulliNB, Variant.COMPLEMENT: ComplementNB}


def text_model(table, **settings):
    return model_of(dataset_of(table, text="text"), prior=Prior.FREQUENCY, **settings)


@pytest.mark.parametrize("variant", ORACLES)
@pytest.mark.parametrize("words", Words)
@pytest.mark.parametrize("ngrams", [1, 3])
def test_texts_match_scikit_learn(variant, words, ngrams):
    kind = TfidfVectorizer if words is Words.TFIDF else CountVectorizer
    vectorizer = kind(ngram_range=(1, ngrams), binary=words is Words.PRESENCE)
    oracle = ORACLES[variant](alpha=0.5).fit(vectorizer.fit_transform(KNOWN), CLASSES)
    settings = {"variant": variant, "words": words, "smoothing": 0.5, "tokenizing": TokenizerOptions(ngrams=ngrams)}
    model = text_model({"text": KNOWN, "class": CLASSES}, **settings)
    assert_allclose(probabilities_of(model, {"text": NEW}), oracle.predict_proba(vectorizer.transform(NEW)))


@pytest.mark.parametrize("variant", ORACLES)
def test_columns_of_counts_match_scikit_learn(variant):
    counts = np.random.default_rng(1).poisson(1 + CLASSES[:, None], (60, 4))
    table = dict(zip("pqrs", counts.T, strict=True))
    model = model_of(dataset_of(table | {"class": CLASSES}), variant=variant, prior=Prior.FREQUENCY, threshold=1)
    oracle = BernoulliNB(binarize=1) if variant is Variant.BERNOULLI else ORACLES[variant]()
    assert_allclose(probabilities_of(model, table), oracle.fit(counts, CLASSES).predict_proba(counts))


@pytest.mark.parametrize("words", [Words.COUNT, Words.TFIDF])
def test_rare_words_are_as_if_never_seen(words):
    counter = CountVectorizer().fit(KNOWN)
    common = counter.get_feature_names_out()[counter.transform(KNOWN).toarray().sum(0) >= 3]
    vectorizer = (TfidfVectorizer if words is Words.TFIDF else CountVectorizer)(vocabulary=common)
    oracle = MultinomialNB().fit(vectorizer.fit_transform(KNOWN), CLASSES)
    model = text_model({"text": KNOWN, "class": CLASSES}, words=words, min_count=3)
    assert_allclose(probabilities_of(model, {"text": NEW}), oracle.predict_proba(vectorizer.transform(NEW)))


def test_complement_beside_another_column_joins_the_prior():
    table = "text,side,class / aa bb,l,A / aa,l,A / aa,r,A / bb,r,B"
    model = text_model(table, variant=Variant.COMPLEMENT)
    expected = softmax(np.log([3 / 4 * 3 / 5 / (1 / 3), 1 / 4 * 1 / 3 / (4 / 6)]))
    assert_allclose(probabilities_of(model, {"text": "aa", "side": "l"}), [expected])


def test_complement_needs_smoothing():
    with refused("complement_needs_smoothing"):
        text_model("text,class / aa,A / bb,B", variant=Variant.COMPLEMENT, smoothing=0)


@pytest.mark.parametrize("variant", ORACLES)
def test_a_blank_text_gives_no_evidence(variant):
    model = text_model("text,class / aa,A / aa bb,A / bb,B / ,B", variant=variant)
    assert_allclose(probabilities_of(model, {"text": ["", " "]}), 0.5)


def test_unsmoothed_bernoulli_rules_out_a_class_that_always_had_a_word():
    model = text_model("text,class / aa,A / aa bb,A / bb,B / aa cc,B", variant=Variant.BERNOULLI, smoothing=0)
    assert_allclose(probabilities_of(model, {"text": ["bb", "aa", "aa cc"]}), [[0, 1], [0.8, 0.2], [0, 1]])


@pytest.mark.parametrize("variant", [Variant.MULTINOMIAL, Variant.BERNOULLI])
def test_a_class_without_texts_takes_the_words_of_all(variant):
    model = text_model("text,class / aa aa,A / aa bb,B / ,C", variant=variant, smoothing=0)
    expected = [3 / 4, 1 / 4] if variant is Variant.MULTINOMIAL else [1, 1 / 2]
    assert_allclose(model.table(model.table_refs[0]).probabilities[2], expected)


def test_a_long_text_does_not_underflow():
    model = text_model("text,class / aa bb,A / aa bb,B / cc,B / aa,A")
    assert_allclose(probabilities_of(model, {"text": "aa bb " * 5000}), [[1, 0]], atol=1e-300)
