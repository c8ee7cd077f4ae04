"""Each textbook's choice gives that book's worked answer."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from nbgui.core.contract.settings import Prior, Settings, Stage, Variant
from nbgui.core.contract.textbooks import TEXTBOOKS, following, textbooks_followed
from nbgui.core.explain.explanation import explain
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model
from nbgui.core.workflows.typed_case import typed_case
from nbgui.launch import main
from nbgui.locations import RESOURCES
from nbgui.presentation.classify.calculation import calculation
from tests.building import dataset_of, model_of, probabilities_of


def sample(name):
    return (RESOURCES / "samples" / name).read_text(encoding="utf-8-sig").strip()


def by_the_book(textbook, dataset, smoothing=1.0):
    return model_of(dataset, following(textbook, Settings(smoothing=smoothing)))


def products(model, cells):
    return np.exp(explain(model, typed_case(model, cells), Progress()).scores)


def working(model, cells):
    return calculation(explain(model, typed_case(model, cells), Progress()), [""] * len(model.classes))


@pytest.mark.parametrize(("smoothing", "expected"), [(0, (1 / 15, 1 / 45)), (1, (28 / 459, 5 / 153))])
def test_li_hangs_fifteen_rows(smoothing, expected):
    model = by_the_book("li-hang", dataset_of(sample("two_features.csv"), "Y"), smoothing)
    assert products(model, {"X1": "2", "X2": "S"}) == pytest.approx(expected)


@pytest.mark.parametrize(("smoothing", "priors"), [(0, (9 / 17, 8 / 17)), (1, (10 / 19, 9 / 19))])
def test_zhou_zhihuas_watermelons(smoothing, priors):
    good = [0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437]
    bad = [0.666, 0.243, 0.245, 0.343, 0.639, 0.657, 0.360, 0.593, 0.719]
    melons = dataset_of({"density": bad + good, "class": ["bad"] * 9 + ["good"] * 8}, density="number")
    densities = products(by_the_book("zhou-zhihua", melons, smoothing), {"density": "0.697"}) / priors
    assert densities == pytest.approx([norm.pdf(0.697, np.mean(one), np.std(one, ddof=1)) for one in (bad, good)])
    assert densities == pytest.approx([1.203, 1.959], abs=0.01)  # the book rounds the means and deviations first


def test_mannings_documents_about_china():
    texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"]
    model = by_the_book("manning", dataset_of({"text": texts, "class": ["china"] * 3 + ["other"]}, text="text"))
    expected = [3 / 4 * (3 / 7) ** 3 / 14 / 14, 1 / 4 * (2 / 9) ** 5]
    assert products(model, {"text": "Chinese Chinese Chinese Tokyo Japan"}) == pytest.approx(expected)


def test_the_posts_of_machine_learning_in_action():
    model = by_the_book("in-action", dataset_of(sample("posts_en.csv"), "label", text="text"))
    assert products(model, {"text": "stupid garbage"}) == pytest.approx([4 / 21 * 2 / 21 / 2, 1 / 26 / 26 / 2])


def test_scikit_learn_on_numbers_and_on_words():
    random, classes = np.random.default_rng(0), ["a"] * 7 + ["b"] * 13
    numbers, counts = random.normal(size=(20, 1)).round(3), random.integers(1, 4, (20, 2))
    texts = ["tea " * tea + "cake " * cake for tea, cake in counts]
    for kind, cells, oracle, table in (
        ("number", numbers[:, 0].tolist(), GaussianNB(var_smoothing=0), numbers),
        ("text", texts, MultinomialNB(), counts),
    ):
        model = by_the_book("scikit-learn", dataset_of({"x": cells, "class": classes}, x=kind))
        assert probabilities_of(model, {"x": cells}) == pytest.approx(oracle.fit(table, classes).predict_proba(table))


@pytest.mark.parametrize("textbook", TEXTBOOKS)
def test_a_book_undoes_all_tuning_and_keeps_a_plain_variant(textbook):
    searched = Settings(Variant.ADDITIVE, 0.1, stage=Stage.TRIPLES, calibrate=True)
    assert following(textbook, searched) == following(textbook, Settings(prior=Prior.TYPED, typed_priors={"a": 1}))
    assert textbook in textbooks_followed(following(textbook, searched))
    assert following(textbook, Settings(Variant.BERNOULLI)).variant is Variant.BERNOULLI
    assert following(None, following(textbook, Settings())) == Settings()


def test_an_option_overrides_the_book_on_the_command_line(tmp_path, capsys):
    data, path = str(RESOURCES / "samples" / "tennis.csv"), tmp_path / "tennis.nbmodel"
    assert (
        main(["train", data, "--target", "play", "--textbook", "in-action", "--prior", "smoothed", "-o", str(path)])
        == 0
    )
    settings = load_model(path, Progress()).classifier.settings
    assert (settings.variant, settings.prior, settings.denominator) == ("standard", "smoothed", "two")


def test_the_working_gives_a_decimal_for_a_long_fraction():
    rows = by_the_book("li-hang", dataset_of(sample("two_features.csv"), "Y"))
    assert "= 28/459" in working(rows, {"X1": "2", "X2": "S"})
    table = {name: ["x"] * 40 + ["y"] * 57 for name in "abcd"} | {"class": ["p"] * 45 + ["q"] * 52}
    long = working(by_the_book("li-hang", dataset_of(table)), dict.fromkeys("abcd", "x"))
    assert (
        f"46/99 × 41/47 × 41/47 × 41/47 × 41/47 = {46 / 99 * (41 / 47) ** 4:.4f}" in long
        and "/" not in long.split("P(x)")[1]
    )
