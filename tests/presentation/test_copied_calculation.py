import re

import pytest

from nbgui.core.contract.settings import Variant
from nbgui.core.explain.explanation import explain
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.verdict import verdict
from tests.building import cases_of, dataset_of, model_of


@pytest.mark.parametrize("variant", [Variant.STANDARD, Variant.AUTO])
def test_the_copied_calculation_holds_no_formula(variant):
    dataset = dataset_of({"=2+2": ["a", "b", "a"] * 20, "class": ["=1+1", "@B", "+C"] * 20})
    model = model_of(dataset, variant=variant)
    shown = verdict(explain(model, cases_of(model, {"=2+2": "a"}), Progress()), None)
    cells = [*re.split("[\t\n]", shown.table_text), *shown.calculation.split("\n"), *shown.table_html.split(">")]
    assert not [cell for cell in cells if re.match(r"[=@]|\+C", cell)]
    assert "'=2+2" in shown.table_text and "\u2060=1+1" in shown.table_html and "'+0" not in shown.table_text
