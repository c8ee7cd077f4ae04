"""Each kind of column describes its values in its own terms."""

import math

import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.explore.summaries import NumberSummary
from nbgui.presentation.kind_wording import KIND_NAMES, KIND_WORDING

SUMMARY = NumberSummary(mean=12.5, sd=math.nan, min=2.0, q1=5.0, median=10.0, q3=20.0, max=31.0)


def test_every_kind_has_a_name_of_its_own():
    assert list(KIND_NAMES) == list(Kind)
    assert len(set(KIND_NAMES.values())) == len(Kind)


@pytest.mark.parametrize(
    ("kind", "span", "landmarks"),
    [
        (Kind.NUMBER, "2 to 31", {"Least": "2", "Median": "10", "Mean": "12.5", "Greatest": "31"}),
        (
            Kind.TEXT,
            "2 to 31 words, median 10",
            {"Fewest words": "2", "Median": "10", "Mean": "12.5", "Most words": "31"},
        ),
        (Kind.DATE, "1970-01-03 to 1970-02-01", {"Earliest": "1970-01-03", "Latest": "1970-02-01"}),
    ],
)
def test_a_summary_is_written_in_the_terms_of_its_kind(kind, span, landmarks):
    assert KIND_WORDING[kind].span(SUMMARY) == span
    assert KIND_WORDING[kind].landmarks(SUMMARY) == list(landmarks.items())


def test_json_has_null_for_a_figure_that_is_undefined():
    assert KIND_WORDING[Kind.NUMBER].as_json(SUMMARY)["sd"] is None
    assert KIND_WORDING[Kind.TEXT].as_json(SUMMARY) == {"words": KIND_WORDING[Kind.NUMBER].as_json(SUMMARY)}
