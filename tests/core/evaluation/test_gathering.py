"""A validation whose probabilities are too many to keep."""

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal

from nbgui.core.contract.settings import Decision, Settings, Validation, Variant
from nbgui.core.evaluation import gathering
from nbgui.core.evaluation.curves import class_curves, probability_at_top
from nbgui.core.evaluation.mislabelled import likely_mislabelled
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows import validate as validating
from nbgui.presentation.evaluate import evaluation_tables
from tests.building import dataset_of

ROWS = 6000


@pytest.fixture(params=[None, "weight"])
def whole_and_brief(request, monkeypatch):
    random = np.random.default_rng(0)
    classes = random.choice(3, ROWS, p=[0.7, 0.28, 0.02])
    table = {"x": random.normal(classes, 1), "weight": random.uniform(1, 3, ROWS), "class": classes}
    dataset = dataset_of(table, weight=request.param)
    whole = validating.validate(dataset, Settings(Variant.STANDARD), Validation(folds=3), Progress())
    monkeypatch.setattr(gathering, "MOST_PROBABILITIES", 2 * ROWS)
    monkeypatch.setattr(validating, "_PROBABILITIES_AT_A_TIME", 2000)
    return whole, validating.validate(dataset, Settings(Variant.STANDARD), Validation(folds=3), Progress())


def unranked(evaluation):
    return replace(evaluation.record, top_tenth=None)


def test_only_the_rankings_come_from_a_sample_and_a_notice_says_so(whole_and_brief):
    whole, brief = whole_and_brief
    assert brief.results.answers.probabilities.size == 0
    assert [one.parameters for one in brief.fitted_folds.notices if one.code == "curves_from_sample"] == [
        {"rows": 2000}
    ]
    assert unranked(brief) == unranked(whole)
    assert brief.record.top_tenth.found == pytest.approx(whole.record.top_tenth.found, abs=0.03)
    assert brief.metrics.log_loss == pytest.approx(whole.metrics.log_loss)
    assert_array_equal(likely_mislabelled(brief.results), likely_mislabelled(whole.results))
    for index, name in enumerate(whole.results.classes):
        assert brief.metrics.per_class[name].auc == pytest.approx(whole.metrics.per_class[name].auc, abs=0.015)
        assert_allclose(brief.metrics.gains[name], whole.metrics.gains[name], atol=0.03)
        precisions = [class_curves(one.results, index).precision_recall.y[-1] for one in whole_and_brief]
        assert precisions[1] == pytest.approx(precisions[0])
        cut_offs = [probability_at_top(one.results, index, 0.2) for one in whole_and_brief]
        assert cut_offs[1] == pytest.approx(cut_offs[0], abs=0.02)
    grids = [evaluation_tables.tested_rows_grid(one, np.arange(9), "")[0] for one in whole_and_brief]
    assert_allclose(grids[1].fields[3].values, grids[0].fields[3].values)


@pytest.mark.parametrize("change", [{"unsure_below": 0.8}, {"costs": {"2": {"0": 30.0, "1": 30.0}}}])
def test_other_costs_give_the_same_answers_as_with_every_probability(whole_and_brief, change):
    whole, brief = (one.decided(replace(Decision(), **change)) for one in whole_and_brief)
    assert (whole.record, whole.metrics.sure_share) != (whole_and_brief[0].record, 1)
    assert (unranked(brief), brief.metrics.sure_share) == (unranked(whole), whole.metrics.sure_share)
