import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from nbgui.core.data.cases import TrainingData
from nbgui.core.features.features import BinsOf, CategoryOf
from nbgui.core.fitting.held_out import HeldOut
from nbgui.core.fitting.sampling import sampled
from nbgui.core.fitting.weights import Coefficients, LogLoss
from nbgui.core.model.terms.joint import Joint
from nbgui.core.runtime.progress import Progress
from tests.building import dataset_of, mixed_dataset, mixed_table


@pytest.mark.parametrize("spread", [0.0, 0.3])
def test_taking_a_row_out_of_its_cell_is_like_counting_without_it(spread):
    """Not quite equal: a recount also scales the row's class a little differently."""
    sample = sampled(TrainingData(mixed_dataset(mixed_table(600))))
    examples, term = sample.sample, Joint((CategoryOf("colour"), BinsOf("length", None, (4, 5, 6, 7, 8, 9))), spread)
    scores = HeldOut(sample, 1.0, 1, Progress()).scores(term, Progress())
    for row in range(40):
        counts = term.count(examples[np.delete(np.arange(600), row)])
        expected = term.likelihood(counts, 1.0).score(examples[np.array([row])])[:, 0]
        assert_allclose(scores[:, row], expected - expected.mean(), atol=0.01)


def test_a_joint_table_by_hand():
    """A has 3 rows and B has 1, so each is scaled to 4: A's counts become 8/3, 4/3, 0, 0 and B's 0, 0, 0, 4."""
    examples = TrainingData(dataset_of("a,b,class / p,x,A / p,x,A / p,y,A / q,y,B")).sample
    term = Joint((CategoryOf("a"), CategoryOf("b")))
    table = term.likelihood(term.count(examples), 1.0).table(0)
    assert table.counts.tolist() == [[2, 1, 0, 0], [0, 0, 0, 1]]
    assert_allclose(table.probabilities * 8, [[11 / 3, 7 / 3, 1, 1], [1, 1, 1, 5]])


def test_weights_agree_with_logistic_regression_but_are_never_negative():
    random = np.random.default_rng(0)
    signals = random.normal(size=(3, 3000))
    labels = ([1.5, 0.5, -1] @ signals + 0.4 + random.logistic(size=3000) > 0).astype(int)
    rows = TrainingData(dataset_of({"x": signals[0], "class": labels})).sample
    scores = np.stack([np.zeros_like(signals), signals], axis=1).astype(np.float32)
    coefficients = LogLoss(rows, np.zeros(2)).fit(
        scores, Coefficients(np.zeros(3), np.zeros(2)), 0.0, np.ones(3), Progress()
    )
    oracle = LogisticRegression().fit(signals[:2].T, labels)
    assert_allclose(
        [*coefficients.weights, np.diff(coefficients.offsets)[0]], [*oracle.coef_[0], 0, *oracle.intercept_], atol=0.02
    )
