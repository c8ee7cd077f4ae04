import numpy as np

from nbgui.core.runtime.arrays import highest_first


def test_highest_first_is_a_stable_descending_sort():
    scores = np.append(np.random.default_rng(0).exponential(size=500).round(1), [0, -0.0, np.inf, 1e-20])
    assert highest_first(scores).tolist() == np.argsort(-scores, kind="stable").tolist()
