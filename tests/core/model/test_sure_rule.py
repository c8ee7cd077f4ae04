from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.contract.settings import Decision
from nbgui.core.model.decisions import Answers, TagAnswers
from nbgui.core.model.model import Model
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.model.validation_summary import Band, ValidationSummary
from tests.building import dataset_of, model_of

BANDS = (Band(0.5, 0.7, 20, 10), Band(0.7, 0.9, 20, 16), Band(0.9, 1, 60, 59))


def answers_of(yes):
    return Answers.of(("no", "yes"), np.array([1 - np.array(yes), yes]), Decision())


def rule_of(share, **changes):
    record = ValidationSummary(
        **{"rows": 100, "accuracy": 0.85, "commonest": "a", "baseline": 0.5, "unseen": True, "bands": BANDS} | changes
    )
    classifier = model_of(dataset_of({"x": ["u", "v"] * 3, "class": ["a", "b"] * 3}))
    rule = SureRule.of(Model.of(replace(classifier, record=record)), share)
    return rule.level, rule.is_tested


@pytest.mark.parametrize(
    ("share", "changes", "expected"),
    [
        (0.9, {"sure_levels": ((0.9, 0.64),)}, (0.64, True)),
        (0.9, {"sure_levels": ((0.9, 0.0),)}, (0.5, True)),
        (0.9, {"sure_levels": ((0.9, None),)}, (None, True)),
        (0.9, {}, (0.7, True)),  # 75 of 80 from that band up, and 85 of 100 from the next
        (0.95, {}, (0.9, True)),
        (0.99, {}, (None, False)),
        (0.9, {"unseen": False}, (0.9, False)),
    ],
)
def test_the_level_comes_from_the_test(share, changes, expected):
    assert rule_of(share, **changes) == expected


def test_a_list_of_tags_is_sure_only_if_all_of_it_is():
    rule = SureRule(0.9, 0.9, is_tested=False)
    tags = TagAnswers.joining(("a", "b"), [answers_of([0.92, 0.99]), answers_of([0.08, 0.05])])
    assert rule.doubtful(tags).tolist() == [True, False]
    assert rule.doubtful(answers_of([0.92, 0.85, 0.05])).tolist() == [False, True, False]
