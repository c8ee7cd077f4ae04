import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from nbgui.core.contract.settings import Variant
from nbgui.core.data.cases import Cases
from tests.building import cases_of, dataset_of, model_of, probabilities_of

random = np.random.default_rng(0)
SHAPES = {
    "two humps": (np.append(random.normal(-3, 1, 150), random.normal(3, 1, 150)), random.normal(0, 1, 300)),
    "long tail": (random.lognormal(0, 1, 300), random.lognormal(1, 1, 300)),
    "outlier": (np.append(random.normal(0, 1, 299), 99999), random.normal(1, 2, 300)),
}


def kernel_model(first, second):
    table = {"x": [*first, *second], "class": ["A"] * len(first) + ["B"] * len(second)}
    return model_of(dataset_of(table, x="number"), variant=Variant.KERNEL)


@pytest.mark.parametrize("samples", SHAPES.values(), ids=SHAPES)
def test_the_grid_follows_a_direct_estimate(samples):
    model = kernel_model(*samples)
    for place, values in enumerate(samples):
        width = model.table(model.table_refs[0]).spreads[place]
        spread = min(values.std(), np.ptp(np.quantile(values, [0.25, 0.75])) / 1.34)
        assert width == pytest.approx(0.9 * spread * len(values) ** -0.2, rel=0.15)
        points = np.quantile(values, np.linspace(0.05, 0.9, 30))
        found = np.exp(model.likelihood(0).score(Cases(cases_of(model, {"x": points})))[place])
        assert_allclose(found, norm.pdf(points[:, None], values, width).mean(1), rtol=0.15)


def test_it_tells_apart_what_one_bell_curve_cannot():
    model = kernel_model([-3.1, -3, -2.9, 2.9, 3, 3.1] * 20, [-6, -0.1, 0, 0.1, 0, 0, 0, 6] * 15)
    assert probabilities_of(model, {"x": [-3, 0, 3, 6]}).argmax(1).tolist() == [0, 1, 0, 1]
