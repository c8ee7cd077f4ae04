import random

import pytest

from nbgui.core.data.ratings import rating_order


@pytest.mark.parametrize(
    "scale",
    [
        "非常负面, 比较负面, 中性, 比较正向, 非常正向",
        "很不熟悉, 不太熟悉, 一般, 比较熟悉, 非常熟悉, 不知道",
        "非常反对, 反对, 中立, 同意",
        "非常不满意, 不满意, 有点不满意",
        "Very uncomfortable, Somewhat uncomfortable, Neither comfortable nor uncomfortable, Very comfortable",
        "Not at all interested, Not very interested, Somewhat interested, Very interested, Don't know",
        "Very ineffective, Ineffective, Effective",
        "18以下, 18~20, 21~30, 100以上",
        "无, 3000元以下, 3000-5000元, 5000-1万, 1-2万, 2万以上, 保密",
        "Under $10,000, $10,000 to $24,999, $25,000 to $99,999, $100,000 or more, Prefer not to say",
        "Less than 6 months, 6 months to 1 year, 1-2 years, 10+ years",
        "半年以内, 半年-1年, 1-3年, 3年以上",
        "<5, 5, >5",
    ],
)
def test_answers_are_put_in_order(scale):
    answers = scale.split(", ")
    assert rating_order(random.Random(0).sample(answers, len(answers))) == tuple(answers)


@pytest.mark.parametrize(
    "labels",
    ["2024-01, 2024-02, 2024-03", "A1, B2, C3", "very red, very blue, green", "1-2, red, 3-4", "unit, it, inn"],
)
def test_other_labels_have_no_order(labels):
    assert rating_order(labels.split(", ")) == ()
