"""A typed case can say that a cell is blank, which is not the same as leaving its field empty."""

import numpy as np

from nbgui.models.state import Page
from tests.building import csv_file
from tests.table_shapes import telling_blanks


def test_a_blank_is_ticked_typed_over_and_filled_in_from_a_row(driver, tmp_path):
    table = telling_blanks(np.random.default_rng(0), 600)
    driver.command("open", csv_file(tmp_path / "loans.csv", table))
    driver.command("train")
    driver.go(Page.CLASSIFY)
    case = driver.pages.classify.case
    box, field = case.form.blank_boxes["income"], case.form.editors["income"]
    assert list(case.form.blank_boxes) == ["income"] and "income is" not in case.verdict.calculation.toPlainText()

    driver.click(box)
    assert case.verdict.answer.text().startswith("k1") and not field.isEnabled()
    assert "income is blank" in case.verdict.calculation.toPlainText()

    driver.click(box)
    driver.enter(field, "50")
    assert case.verdict.answer.text().startswith("k0")

    driver.enter(case.row, str(table["income"].index("") + 1))
    assert box.isChecked() and not field.text() and case.verdict.answer.text().startswith("k1")
    driver.click(case.clear)
    assert not box.isChecked() and field.isEnabled()
