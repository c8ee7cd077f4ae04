"""On data of many shapes, Auto and the search do as well as Standard, a look-up and the commonest class."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.runtime.progress import Progress
from tests import short_texts, table_shapes
from tests.building import dataset_for, dataset_of, model_of, rows_of

NEW_ROWS = 1000


def stock_complaints(random, rows):
    """A menu of texts whose words say nothing."""
    menu = np.random.default_rng(0)
    texts = np.array([" ".join(menu.choice(short_texts.WORDS[:60], 6)) for _ in range(60)])
    picked = random.integers(0, 60, rows)
    return {"text": texts[picked].tolist(), "class": menu.choice(list("abcde"), 60)[picked].tolist()}


def merchants(random, rows):
    return short_texts.spending(rows, random.integers(1000))


def topics(random, rows):
    return short_texts.topics(rows, random.integers(1000), classes=40)


SHAPES = {
    **dict.fromkeys(table_shapes.OF_SMALL_CLASSES, 3 * table_shapes.MANY),
    **dict.fromkeys((table_shapes.codes, table_shapes.look_up, topics), 300),
    **dict.fromkeys((*table_shapes.OF_FEW_CLASSES, stock_complaints, merchants), 400),
}


def right_by_model(past, new, variant):
    model = model_of(dataset_of(past), Settings(variant))
    chosen = model.probabilities(Cases(dataset_for(model, new).table), Progress()).argmax(0)
    return np.array(model.classes)[chosen] == new["class"]


def right_by_look_up(past, new, column):
    """Answer as the rows with the same value were, and otherwise by the commonest class."""
    seen = defaultdict(list)
    for value, label in zip(past[column], past["class"], strict=True):
        seen[value].append(label)
    answers = {value: Counter(labels).most_common(1)[0][0] for value, labels in seen.items()}
    commonest = Counter(past["class"]).most_common(1)[0][0]
    return np.array([answers.get(value, commonest) for value in new[column]]) == new["class"]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.__name__)
def test_auto_and_the_search_match_every_simple_rival_within_noise(shape):
    random, rows = np.random.default_rng(1), SHAPES[shape]
    past, new = shape(random, rows), shape(random, NEW_ROWS)
    rivals = {
        "Standard": right_by_model(past, new, Variant.STANDARD),
        "the look-up": right_by_look_up(past, new, next(iter(past))),
        "the commonest class": np.array(new["class"]) == Counter(past["class"]).most_common(1)[0][0],
    }
    for variant in (Variant.AUTO, Variant.BEST):
        right = right_by_model(past, new, variant)
        for name, rival in rivals.items():
            # Both the rows that were learned from and the new ones are samples.
            noise = np.sqrt(np.mean(right != rival) * (1 / rows + 1 / NEW_ROWS))
            assert right.mean() >= rival.mean() - 2 * noise, f"{variant} loses to {name}"


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.BEST])
@pytest.mark.parametrize("rows", [201, 1000])
def test_rare_frauds_with_far_amounts_are_found(variant, rows):
    random = np.random.default_rng(0)
    past, new = table_shapes.far_frauds(random, rows), table_shapes.far_frauds(random, NEW_ROWS)
    past["amount"][5] = "19850312"
    assert right_by_model(past, new, variant).all()


@pytest.mark.parametrize(
    ("shape", "rows"), [(table_shapes.codes, 160), (table_shapes.codes, 120), (table_shapes.bells, 105)]
)
def test_one_more_row_changes_little(shape, rows):
    random = np.random.default_rng(2)
    past, new = shape(random, rows + 4), shape(random, NEW_ROWS)
    shares = [
        right_by_model(rows_of(past, range(size)), new, Variant.AUTO).mean() for size in range(rows - 4, rows + 5)
    ]
    assert np.abs(np.diff(shares)).max() < 0.06
