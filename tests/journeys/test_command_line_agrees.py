"""A command on the saved project does what the window does."""

import dataclasses
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from nbgui.core.contract.settings import CutOff, Decision, Method, Validation
from nbgui.core.data.cases import Cases
from nbgui.core.model.model import Model
from nbgui.core.project.storing.project_file import load_project, save_project
from nbgui.core.project.storing.standalone import SavedProject
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import save_model
from nbgui.launch import main
from nbgui.models.records import project_of
from nbgui.models.state import Page
from tests.building import csv_file, dataset_of, mixed_table, model_of
from tests.core.labelling.texts import tagged_texts, topic_texts
from tests.journeys.test_never_stale import change


def table(rows, seed):
    return {name: cells for name, cells in mixed_table(rows, seed).items() if name in ("colour", "size", "class")}


@pytest.fixture
def trained(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "data.csv", table(150, 0)))
    driver.command("train")
    return driver


@pytest.fixture
def with_test_file(trained, tmp_path):
    test_file = csv_file(tmp_path / "test.csv", table(40, 1))
    trained.studio.workspace.choose_test_file(Validation(Method.TEST_FILE, test_file=str(test_file)))
    trained.go(Page.EVALUATE)
    return trained


def saved(driver, tmp_path):
    driver.command("save_project_as", project := tmp_path / "work.nbproject")
    return str(project)


def assert_same_document(path, state):
    project = load_project(path)[0].project
    assert (project.settings, project.validation) == (state.settings, state.validation)
    assert replace(project.model, id="", summary=None) == replace(state.model.record, id="", summary=None)


def evaluated(project, capsys):
    capsys.readouterr()
    assert main(["evaluate", project, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def assert_same_figures(figures, driver):
    evaluation = driver.state.evaluation
    assert driver.state.evaluation_is_current
    assert (figures["rows"], figures["accuracy"]) == (evaluation.record.rows, evaluation.metrics.accuracy)
    assert figures["log_loss"] == pytest.approx(evaluation.metrics.log_loss)


def test_a_search_keeps_the_test_file(with_test_file, tmp_path, capsys):
    driver, output = with_test_file, tmp_path / "searched.nbproject"
    assert main(["train", saved(driver, tmp_path), "--variant", "best", "-o", str(output)]) == 0
    driver.command("find_best")
    driver.go(Page.EVALUATE)
    assert driver.state.validation.method is Method.TEST_FILE
    assert_same_document(output, driver.state)
    (tmp_path / "test.csv").unlink()
    assert_same_figures(evaluated(str(output), capsys), driver)


@pytest.mark.parametrize(("command", "options"), [("train", []), ("find_best", ["--variant", "best"])])
def test_training_after_a_search(trained, tmp_path, command, options):
    change(trained, smoothing=3.0)
    trained.command("find_best")
    output = tmp_path / "new.nbproject"
    assert main(["train", saved(trained, tmp_path), *options, "-o", str(output)]) == 0
    trained.command(command)
    assert trained.state.model.searched_from.smoothing == 3
    assert_same_document(output, trained.state)


def test_added_rows_are_recorded_and_tested(with_test_file, tmp_path, capsys):
    driver, more, output = with_test_file, csv_file(tmp_path / "more.csv", table(90, 2)), tmp_path / "new.nbproject"
    assert main(["update", saved(driver, tmp_path), str(more), "-o", str(output)]) == 0
    driver.command("open", output)
    driver.go(Page.EVALUATE)
    assert driver.state.model.is_extended and driver.state.model.added_files == (str(more),)
    assert_same_figures(evaluated(str(output), capsys), driver)


def test_a_guest_is_tested_on_the_data_until_training_replaces_it(trained, tmp_path, capsys):
    save_model(Model.of(model_of(dataset_of(table(60, 3)))), guest := tmp_path / "guest.nbmodel")
    trained.command("test_model", guest)
    project, output = saved(trained, tmp_path), tmp_path / "new.nbproject"
    assert_same_figures(evaluated(project, capsys), trained)
    assert main(["train", project, "-o", str(output)]) == 0
    trained.command("train")
    assert_same_document(output, trained.state)


def test_a_model_without_data_is_tested_on_its_test_file(with_test_file, tmp_path, capsys):
    driver, validation = with_test_file, with_test_file.state.validation
    driver.command("export_model", model := tmp_path / "alone.nbmodel")
    driver.command("open", model)
    driver.studio.workspace.choose_test_file(validation)
    driver.go(Page.EVALUATE)
    assert driver.state.dataset is None
    assert_same_figures(evaluated(saved(driver, tmp_path), capsys), driver)


def test_each_tag_keeps_its_own_cut_off(driver, tmp_path, capsys):
    texts, lists = tagged_texts(120)
    driver.command("open", csv_file(tmp_path / "orders.csv", {"text": texts, "label": lists}))
    driver.command("train")
    picker = driver.pages.tag_picker.tag
    first, second = picker.values[:2]
    driver.choose(picker, first)
    change(driver, decision=Decision(cut_off=CutOff(f"{first}: yes", 1.0)))
    driver.choose(picker, second)
    project = saved(driver, tmp_path)
    driver.choose(picker, first)
    driver.go(Page.EVALUATE)
    assert driver.state.evaluation.metrics.accuracy < 0.9
    assert_same_figures(evaluated(project, capsys)["tags"][first], driver)


@pytest.mark.parametrize(("before", "after"), [(0.0, 1.0), (1.0, 0.0)])
def test_a_project_saved_during_a_refit_answers_as_the_window_will(driver, tmp_path, before, after):
    texts, topics = topic_texts(150)
    driver.command("open", csv_file(tmp_path / "texts.csv", {"text": texts, "class": topics}))
    change(driver, smoothing=before)
    driver.command("train")
    path = Path(saved(driver, tmp_path))
    driver.studio.workspace.change_settings(replace(driver.state.settings, smoothing=after))
    assert driver.state.needs_refit
    save_project(dataclasses.replace(load_project(path)[0], project=project_of(driver.state)), path)
    driver.settle()
    cases = Cases(driver.state.dataset.table)
    found = SavedProject.load(path).model(Progress()).classifier.probabilities(cases, Progress())
    assert found == pytest.approx(driver.state.classifier.probabilities(cases, Progress()))


@pytest.mark.parametrize(("target", "keeps"), [("colour", False), ("class", True)])
def test_costs_and_the_cut_off_belong_to_their_class_column(trained, tmp_path, target, keeps):
    first, second = trained.state.classifier.classes[:2]
    decision, output = Decision({first: {second: 5.0}}, cut_off=CutOff(first, 0.2)), tmp_path / "other.nbproject"
    change(trained, decision=decision)
    assert main(["train", saved(trained, tmp_path), "--target", target, "-o", str(output)]) == 0
    assert load_project(output)[0].project.settings.decision == (decision if keeps else Decision())


def test_options_about_the_test_leave_the_rest_of_a_projects_choices(driver, tmp_path, capsys):
    rows = table(60, 0) | {"n": [str(1 + row % 4) for row in range(60)]}
    driver.command("open", csv_file(tmp_path / "counts.csv", rows))
    data, workspace = driver.studio.services.data, driver.studio.workspace
    data.revise(replace(data.choices, target="class", weight="n"))
    driver.settle()
    workspace.change_validation(Validation(Method.RANDOM, weights_are_repeats=True))
    project = saved(driver, tmp_path)

    def printed(command, *options):
        capsys.readouterr()
        assert main([command, project, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    assert printed("describe")["effective_rows"] == 150
    assert printed("evaluate", "--folds", "5") == printed("evaluate", "--folds", "5", "--weights-are-repeats")
    assert printed("evaluate", "--weights-are-repeats")["method"] == Method.RANDOM
