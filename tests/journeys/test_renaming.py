"""A new name for a column, class or tag changes no answer, and Undo takes back all that followed from an edit."""

from datetime import date, timedelta

import numpy as np
import pytest
from msgspec.structs import replace

from nbgui.core.contract.references import RowFilter
from nbgui.core.contract.settings import CutOff, Decision, Family, Method, Prior, Validation
from nbgui.core.project.storing.undo_history import StoredStep
from nbgui.core.runtime.json_text import from_json, to_json
from nbgui.launch import main
from nbgui.models.state import Page
from nbgui.self_test.driver import shown_cells
from tests.building import csv_file
from tests.core.labelling.texts import TAG_WORDS, tagged_texts
from tests.presentation.test_answers_file import customers

DECISION = Decision({"leaves": {"stays": 4.0}}, 0.6, CutOff("leaves", 0.1))
PRIORS = {"leaves": 0.4, "stays": 0.6}


def set_settings(driver, **changes):
    driver.studio.workspace.change_settings(replace(driver.state.settings, **changes))
    driver.settle()


def set_validation(driver, validation):
    driver.studio.workspace.change_validation(validation)
    driver.settle()


def unfinished(table):
    """With a first row that lacks whatever may be predicted, so that the Label page shows the classes."""
    return table | {name: ["", *table[name][1:]] for name in {"class", "town", "price", "label"} & table.keys()}


@pytest.fixture
def trained(driver, tmp_path):
    rows = np.arange(400)
    table = {
        "day": [str(date(2024, 1, 1) + timedelta(int(row))) for row in rows],
        "visits": (rows * 7 % 45).tolist(),
        "member": np.where(rows % 3, "", "✓").tolist(),
        **customers(400, 0),
    }
    driver.command("open", csv_file(tmp_path / "known.csv", unfinished(table)))
    set_settings(driver, decision=DECISION, prior=Prior.TYPED, typed_priors=PRIORS, families={"price": Family.KERNEL})
    driver.command("train")
    return driver


def answers_after_training(driver):
    driver.command("train")
    driver.go(Page.EVALUATE)
    assert driver.state.evaluation_is_current and not driver.problem
    answers = driver.state.evaluation.results.answers
    return answers.chosen.tolist(), answers.confidence.round(9).tolist()


def select_column(driver, name):
    driver.go(Page.DATA)
    driver.select(driver.pages.data.columns, list(driver.state.dataset.table.columns).index(name))
    return driver.pages.data


def rename_column(driver, old, new):
    driver.click(select_column(driver, old).rename, new)


def select_class(driver, name):
    driver.go(Page.LABEL)
    classes = driver.pages.label.work.classes
    names = [cells[0].split(maxsplit=1)[1] for cells in shown_cells(classes.list)]  # each follows its key
    driver.select(classes.list, names.index(name))
    return classes


def rename_on_label_page(driver, old, new):
    driver.enter(select_class(driver, old).name, new)


def rename_through_values(driver, old, new):
    driver.click(select_column(driver, "class").values, {"leaves": "leaves", "stays": "stays", old: new})


@pytest.mark.parametrize("rename", [rename_on_label_page, rename_through_values])
def test_a_renamed_class_keeps_its_cut_off_costs_and_prior(trained, rename):
    answers, before = answers_after_training(trained), trained.state.references
    rename(trained, "leaves", "went")  # which sorts after "stays"
    settings = trained.state.settings
    assert settings.decision == Decision({"went": {"stays": 4.0}}, 0.6, CutOff("went", 0.1))
    assert settings.typed_priors == {"went": 0.4, "stays": 0.6}
    assert answers_after_training(trained) == answers and trained.state.classifier.classes == ("went", "stays")
    trained.command("undo")
    assert trained.state.references == before and answers_after_training(trained) == answers
    trained.command("redo")
    assert trained.state.settings == settings


def test_a_cut_off_that_is_moved_before_training_again_goes_to_the_renamed_class(trained):
    rename_on_label_page(trained, "leaves", "went")
    trained.go(Page.EVALUATE)
    page = trained.pages.evaluate
    trained.show_tab(page.tabs, page.decision)
    assert page.decision.slider.value() == 100
    page.decision.slider.setValue(200)
    trained.settle()
    assert trained.state.settings.decision == Decision({"went": {"stays": 4.0}}, 0.6, CutOff("went", 0.2))
    assert trained.state.classifier.settings.decision.cut_off == CutOff("leaves", 0.2) and not trained.problem
    trained.command("undo")
    assert trained.state.settings.decision.cut_off == CutOff("leaves", 0.2) and trained.state.model_is_current


def test_a_test_file_and_an_earlier_run_keep_working_under_the_old_class_name(trained, tmp_path):
    set_validation(trained, Validation(Method.TEST_FILE, test_file=str(tmp_path / "known.csv")))
    answers = answers_after_training(trained)
    run = trained.state.runs[0]
    rename_on_label_page(trained, "leaves", "went")
    assert answers_after_training(trained) == answers
    assert trained.state.evaluation.metrics.accuracy == run.metrics.accuracy
    history = trained.pages.evaluate.history
    trained.show_tab(trained.pages.evaluate.tabs, history)
    trained.select(history.runs, 1)
    trained.click(history.restore)
    assert trained.state.model.id == run.model.id and answers_after_training(trained) == answers


def test_renamed_columns_keep_the_time_order_the_case_the_splits_and_the_filter(trained, tmp_path):
    workspace, classify = trained.studio.workspace, trained.pages.classify
    set_validation(trained, Validation(Method.LATEST, by="day"))
    answers = answers_after_training(trained)
    trained.go(Page.CLASSIFY)
    workspace.set_case({"plan": "monthly", "price": "70"})
    trained.show_tab(classify.tabs, classify.batch)
    trained.click(classify.batch.open, tmp_path / "known.csv")
    trained.show_tab(classify.tabs, classify.summary)
    trained.choose(classify.summary.split_by, "plan")
    workspace.split_by("plan")
    data = select_column(trained, "plan")
    trained.choose(data.rows.scope, 4)
    trained.enter(data.rows.search, "monthly")
    before = trained.state.references

    trained.click(data.values, {"monthly": "short", "yearly": "yearly"})
    for old, new in (("plan", "contract"), ("price", "fee"), ("day", "when"), ("class", "outcome")):
        rename_column(trained, old, new)
    state = trained.state
    assert (state.validation.by, state.split_by, state.settings.decision) == ("when", "contract", DECISION)
    assert state.settings.families == {"fee": Family.KERNEL}
    assert state.row_filter == RowFilter("short", "contract") and data.rows.search.text() == "short"
    assert state.case == {"plan": "monthly", "price": "70"}  # the form is still that of the earlier model
    assert answers_after_training(trained) == answers
    trained.go(Page.CLASSIFY)
    assert (
        trained.state.case == {"contract": "short", "fee": "70"}
        and trained.state.summary_options.split_by == "contract"
    )

    for _ in range(5):
        trained.command("undo")
    assert trained.state.references == before and answers_after_training(trained) == answers
    assert trained.state.case == {"plan": "monthly", "price": "70"}


@pytest.mark.parametrize(
    ("old", "new"),
    [("visits", "patient_id"), ("visits", "zip code"), ("member", "会员"), ("day", "x"), ("day", "born")],
)
def test_a_name_that_suggests_another_use_changes_no_answer(trained, old, new):
    answers = answers_after_training(trained)
    rename_column(trained, old, new)
    assert answers_after_training(trained) == answers


def test_a_renamed_year_still_orders_the_test(driver, tmp_path):
    table = {"year": np.repeat([2021, 2022, 2023, 2024], 100).tolist(), **customers(400, 0)}
    driver.command("open", csv_file(tmp_path / "known.csv", table))
    answers = answers_after_training(driver)
    rename_column(driver, "year", "season")
    assert answers_after_training(driver) == answers
    assert driver.state.classifier.record.ordered_by == "season"


def test_undo_brings_back_what_another_class_column_dropped_and_keeps_later_settings(trained):
    before = trained.state.settings
    trained.go(Page.DATA)
    trained.choose(trained.pages.data.target, "plan")
    assert (trained.state.settings.decision, trained.state.settings.typed_priors) == (Decision(), {})
    of_plan = Decision(cut_off=CutOff("monthly", 0.3))
    set_settings(trained, smoothing=2.0, decision=of_plan)
    (step,) = trained.state.undo
    present = trained.state.dataset.choices
    assert from_json(to_json(StoredStep.of(step, present)), StoredStep).seen_from(present) == step
    trained.command("undo")
    assert trained.state.settings == replace(before, smoothing=2.0) and trained.state.model_is_current
    trained.command("redo")
    assert trained.state.settings.decision == of_plan


def test_merging_and_deleting_classes_leave_no_setting_about_them_until_undone(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "towns.csv", unfinished(customers(200, 0))))
    driver.choose(driver.pages.data.target, "town")
    decision = Decision({"Ayr": {"Bath": 2.0, "Cork": 5.0}, "Bath": {"Cork": 3.0}}, cut_off=CutOff("Ayr", 0.2))
    set_settings(driver, decision=decision, prior=Prior.TYPED, typed_priors={"Ayr": 0.25, "Bath": 0.25, "Cork": 0.5})
    before = driver.state.settings
    driver.choose(select_class(driver, "Ayr").merge, "Bath")
    settings = driver.state.settings
    assert settings.decision == Decision({"Bath": {"Cork": 5.0}}, cut_off=CutOff("Bath", 0.2))
    assert settings.typed_priors == {"Bath": 0.5, "Cork": 0.5}
    driver.click(select_class(driver, "Bath").delete)
    assert (driver.state.settings.decision, driver.state.settings.typed_priors) == (Decision(), {"Cork": 0.5})
    for _ in range(2):  # the second before the first has been applied
        driver.studio.window.commands.undo.trigger()
    driver.settle()
    assert driver.state.settings == before


def test_a_renamed_range_keeps_its_rows_and_its_cut_off(trained):
    data = select_column(trained, "price")
    trained.choose(data.ranges, 3)
    trained.choose(data.target, "price")
    trained.command("train")
    low, *others = trained.state.classifier.classes
    set_settings(trained, decision=Decision(cut_off=CutOff(low, 0.1)))
    answers = answers_after_training(trained)
    rename_on_label_page(trained, low, "cheap")
    assert answers_after_training(trained) == answers and trained.state.classifier.classes == ("cheap", *others)


def test_a_renamed_tag_stays_picked_with_its_cut_off_and_its_test_file(driver, tmp_path):
    texts, lists = tagged_texts(200)
    driver.command("open", csv_file(tmp_path / "orders.csv", unfinished({"text": texts, "label": lists})))
    driver.command("train")
    tag = list(TAG_WORDS)[1]
    driver.choose(driver.pages.tag_picker.tag, tag)
    set_settings(driver, decision=Decision(cut_off=CutOff(f"{tag}: yes", 0.1)))
    set_validation(driver, Validation(Method.TEST_FILE, test_file=str(tmp_path / "orders.csv")))
    answers, before = answers_after_training(driver), driver.state.settings
    accuracy = driver.state.evaluation.metrics.accuracy
    rename_on_label_page(driver, tag, "速度")
    assert (driver.state.settings.tag, driver.state.settings.decision.cut_off) == ("速度", CutOff("速度：是", 0.1))
    driver.go(Page.MODEL)
    assert driver.pages.tag_picker.tag.value == tag  # the model has the earlier name until it is trained again
    assert answers_after_training(driver) == answers and driver.state.evaluation.metrics.accuracy == accuracy
    driver.command("undo")
    assert driver.state.settings == before


def class_cells_of(driver):
    dataset = driver.state.dataset
    return dataset.table[dataset.schema.target].cleaned.to_pylist()


def test_later_rows_under_the_old_name_join_the_renamed_class_until_that_name_is_used_again(trained, tmp_path):
    rename_on_label_page(trained, "leaves", "went")
    known = tmp_path / "known.csv"
    known.write_text(known.read_text("utf-8") + "2025-03-01,3,,monthly,70,Ayr,leaves\n", "utf-8")
    trained.command("refresh")
    before = class_cells_of(trained)
    assert (len(before), before[-1]) == (401, "went") and "leaves" not in before
    rename_on_label_page(trained, "stays", "leaves")
    assert class_cells_of(trained)[:-1] == ["leaves" if cell == "stays" else cell for cell in before[:-1]]


def test_a_test_file_that_is_chosen_after_a_tag_was_renamed_still_has_that_tag(driver, tmp_path):
    texts, lists = tagged_texts(200)
    driver.command("open", csv_file(tmp_path / "orders.csv", unfinished({"text": texts, "label": lists})))
    driver.command("train")
    first, tag = list(TAG_WORDS)[:2]
    driver.choose(driver.pages.tag_picker.tag, first)
    rename_on_label_page(driver, tag, "速度")
    driver.go(Page.MODEL)
    driver.choose(driver.pages.tag_picker.tag, tag)
    assert driver.state.settings.tag == "速度"
    set_validation(driver, Validation(Method.TEST_FILE, test_file=str(tmp_path / "orders.csv")))
    answers_after_training(driver)
    support = driver.state.evaluation.metrics.per_class["速度：是"].support
    assert support == sum(tag in cell for cell in lists[1:]) > 0


def test_a_search_among_the_row_numbers_outlasts_an_edit(trained):
    data = select_column(trained, "plan")
    trained.choose(data.rows.scope, 0)
    trained.enter(data.rows.search, "12")
    rename_column(trained, "plan", "contract")
    assert trained.state.row_filter == RowFilter("12", "") and data.rows.search.text() == "12"


def test_a_search_goes_and_comes_back_with_its_column(trained):
    data = select_column(trained, "plan")
    for name in ("first", "second"):
        trained.trigger(data.edit_menu.add_column, name)
    trained.choose(data.rows.scope, list(trained.state.dataset.table.columns).index("first") + 1)
    trained.enter(data.rows.search, "=")
    trained.studio.services.data.remove_column("first")
    trained.settle()
    assert trained.state.row_filter == RowFilter() and (data.rows.search.text(), data.rows.scope.value) == ("", None)
    trained.command("undo")
    assert trained.state.row_filter == RowFilter("=", "first") and data.rows.scope.currentText() == "first"


def test_a_command_accepts_a_project_whose_cut_off_has_lost_its_class(driver, tmp_path, capsys):
    table = customers(90, 0)
    table["class"][:6] = ["moved"] * 6
    driver.command("open", csv_file(tmp_path / "known.csv", table))
    set_settings(driver, decision=Decision(cut_off=CutOff("moved", 0.1)))
    driver.studio.services.data.label(dict.fromkeys(range(6), "stays"))
    driver.settle()
    driver.command("train")
    driver.command("save_project_as", project := tmp_path / "work.nbproject")
    assert driver.state.settings.decision.cut_off.name not in driver.state.classifier.classes
    assert main(["evaluate", str(project)]) == 0
    assert main(["evaluate", str(project), "--cut-off", "gone=0.2"]) == 2
    assert main(["evaluate", str(project), "--cut-off", "leaves=0.2"]) == 0
    assert "gone" in capsys.readouterr().err
