"""The search's winner is tested beside the user's model, and replaces it only if it is no worse."""

import numpy as np
import pytest

from nbgui.core.contract.settings import Method, Settings, Validation, Variant
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.incumbent import Incumbent
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import validate
from nbgui.presentation.wording import sentence
from tests.core.evaluation.test_splits import noise, opened

BEST, OWN = Settings(Variant.BEST), Settings(Variant.CATEGORICAL, smoothing=0.5)


def test_both_figures_are_from_the_same_rows_and_the_better_model_is_kept():
    outcomes = set()
    for rows in range(100, 108):
        dataset = opened(noise(rows, 3))
        trained = train(dataset, BEST, Progress(), Incumbent(OWN))
        own, found = (
            validate(dataset, settings, Validation(Method.SET_ASIDE), Progress()).record.accuracy
            for settings in (OWN, trained.leaderboard.winner.settings)
        )
        (notice,) = [one for one in trained.notices if one.code in ("search_compared", "search_kept_earlier")]
        assert (notice.parameters["earlier"].accuracy, notice.parameters["accuracy"].accuracy) == pytest.approx(
            (own, found)
        )
        assert trained.classifier.record.accuracy == pytest.approx(max(own, found))
        assert (trained.classifier.settings == OWN) == (notice.code == "search_kept_earlier")
        assert f"{own:.1%}" in sentence(notice)
        outcomes.add(notice.code)
    assert len(outcomes) == 2


def test_a_table_too_small_to_search_leaves_the_model_as_it_is():
    dataset = opened({"x": np.arange(10) % 3, "class": ["a", "b"] * 5})
    trained = train(dataset, BEST, Progress(), Incumbent(OWN))
    assert trained.classifier.settings == OWN and "too_few_to_replace" in [one.code for one in trained.notices]


def test_a_rare_class_is_compared_by_what_the_top_tenth_finds():
    dataset = opened(noise(1500, 3) | {"class": np.where(np.arange(1500) % 12, "usual", "rare")})
    trained = train(dataset, BEST, Progress(), Incumbent(OWN))
    own, found = (
        validate(dataset, settings, Validation(Method.SET_ASIDE), Progress()).record.top_tenth.found
        for settings in (OWN, trained.leaderboard.winner.settings)
    )
    assert trained.classifier.record.rare_class.found == pytest.approx(max(own, found))
    said = " ".join(map(sentence, trained.notices))
    assert f"{own:.0%}" in said and f"{found:.0%}" in said
