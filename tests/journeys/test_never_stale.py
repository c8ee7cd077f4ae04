"""Sequences after which an old result, edit or figure could pass for a current one."""

import os
import sys

import pytest
from msgspec.structs import replace

from nbgui.core.contract.choices import Kind, Source, TableSource
from nbgui.core.contract.settings import Decision, Method, Prior, Variant
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells


def rows(count, first=0):
    return "x,floor,label / " + " / ".join(
        f"{n % 7 + 3 * (n % 2) + 0.5},{n % 25 * 2},{'AB'[n % 2]}" for n in range(first, count)
    )


def change(driver, **settings):
    driver.studio.workspace.change_settings(replace(driver.state.settings, **settings))
    driver.settle()


def test_edits_belong_to_the_file_as_it_was_read(driver, write):
    driver.command("open", path := write(rows(40)))
    write(rows(40, first=-1))
    driver.select(driver.pages.data.rows, 3)
    driver.click(driver.pages.data.exclude)
    for _opening in range(2):
        driver.command("open", path)
        assert driver.state.dataset.choices.excluded_rows == {4}


def test_a_model_is_not_current_for_a_file_that_was_read_again(driver, write):
    driver.command("open", write(rows(60)))
    driver.command("train")
    write(rows(30))
    driver.pages.data.reading.choices["quotes"].chosen.emit(False)
    driver.settle()
    assert "Refresh the data first" in driver.problem and driver.state.model_is_current
    driver.command("refresh")
    assert driver.state.dataset.row_count == 30 and not driver.state.model_is_current


def test_changing_a_column_does_not_move_the_class(driver, write):
    driver.command(
        "open", write("grade,x,floor / " + " / ".join(f"{'AB'[n % 2]},{n * 1.5},{n * 7 % 16}" for n in range(64)))
    )
    driver.studio.services.data.revise_columns(["floor"], kind=Kind.CATEGORY)
    driver.settle()
    assert driver.state.schema.target == "grade"


def test_costs_set_while_out_of_date_reach_the_evaluation(driver, write):
    driver.command("open", write(rows(60)))
    driver.command("train")
    change(driver, variant=Variant.BINNED)
    change(driver, decision=Decision({"B": {"A": 1e9}}))
    change(driver, variant=Variant.AUTO)
    assert driver.state.evaluation.metrics.accuracy == driver.state.classifier.record.accuracy == 0.5


def test_a_searched_model_keeps_the_record_from_rows_that_the_search_never_used(driver, write):
    driver.command("open", write(rows(100)))
    driver.studio.window.commands.find_best.trigger()
    change(driver, decision=Decision(unsure_below=0.6))
    assert driver.state.model_is_current
    record = driver.state.classifier.record
    driver.go(Page.EVALUATE)
    change(driver, prior=Prior.UNIFORM)
    change(driver, prior=Prior.SMOOTHED)
    assert driver.state.classifier.record == record
    driver.command("train")
    assert driver.state.classifier.record == record and record.rows < 30


def test_a_test_file_that_was_learned_from_is_optimistic_and_a_bad_one_has_fixes(driver, write):
    driver.command("open", write(rows(40)))
    driver.command("train")
    driver.go(Page.EVALUATE)
    page = driver.pages.evaluate
    driver.choose(page.method.method, Method.TEST_FILE)
    driver.click(page.method.test_file, write(rows(20) + " / 1.5,2,3,A" + " / 2.5,4,B" * 3, "ragged.csv"))
    driver.click(driver.studio.window.problem.buttons[0])
    assert driver.state.evaluation.results.record.rows == 23

    driver.click(page.method.test_file, test := write(rows(20).replace(".5,", ".25,"), "test.csv"))
    assert "had not seen" in page.headline.sentence.text()
    driver.command("add_data", test)
    driver.go(Page.EVALUATE)
    assert "optimistic" in page.headline.sentence.text()


def test_classes_that_are_ranges_keep_their_order_and_can_be_taught(driver, write):
    driver.command("open", write(rows(60)))
    driver.choose(driver.pages.data.target, "x")
    driver.select(driver.pages.data.columns, 0)
    driver.choose(driver.pages.data.ranges, 3)
    driver.command("train")
    classes = driver.state.classifier.classes
    assert [name[0] in "<≥" for name in classes] == [True, False, True]
    driver.studio.services.teaching.teach({"label": "A"}, classes[1])
    driver.settle()
    assert [row[0] for row in shown_cells(driver.pages.model.priors)] == list(classes)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a name be any bytes")
def test_a_file_whose_name_is_not_unicode_opens(driver, write):
    driver.command("open", path := write(rows(20), os.fsdecode("数据.csv".encode("gbk"))))
    assert driver.state.dataset.row_count == 20 and driver.studio.preferences.recent == [str(path)]
    driver.studio.services.data.add_sources([TableSource(Source(str(write(rows(30), "more.csv"))))])
    driver.settle()
    assert driver.state.dataset.row_count == 50 and not driver.problem
