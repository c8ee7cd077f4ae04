import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from nbgui.core.features.telling import telling_strengths


def test_strength_is_scikit_learns_mutual_information_over_the_entropy_where_a_word_is_commoner():
    random = np.random.default_rng(0)
    labels = random.integers(0, 3, 200)
    holds = random.random((200, 12)) < random.random((3, 12))[labels] ** 3
    members = labels == np.arange(3)[:, None]
    found = telling_strengths(members @ holds.astype(float), members.sum(1) * 1.0)
    for inside, strengths in zip(members, found, strict=True):
        information = [mutual_info_score(inside, word) for word in holds.T]
        is_commoner = holds[inside].mean(0) > holds[~inside].mean(0)
        assert strengths == pytest.approx(np.where(is_commoner, information, 0) / entropy(np.bincount(inside)))


def test_a_word_of_all_and_only_one_class_tells_everything_and_an_even_one_nothing():
    holders = np.array([[4.0, 2, 0], [0, 3, 0], [0, 0, 0]])
    assert telling_strengths(holders, np.array([4.0, 6, 0])) == pytest.approx(np.diag([1, 0, 0]))
    assert not telling_strengths(holders[:1], np.array([4.0])).any()
