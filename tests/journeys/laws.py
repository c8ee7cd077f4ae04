"""What must hold in the window whatever was done before. Each law returns whether the state let it be checked."""

import csv
import dataclasses
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from unittest.mock import patch

import numpy as np
import pytest
from msgspec.structs import replace

from nbgui.core.contract.settings import Method
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.corrected_export import EXPORT_WORDS
from nbgui.launch import main
from nbgui.models.state import Page
from tests.building import csv_file


@dataclass(frozen=True)
class Outcome:
    """What the model says of the open rows, and how it tests."""

    classes: tuple[str, ...]
    probabilities: np.ndarray
    given: np.ndarray
    figures: tuple[float, float] | None

    @classmethod
    def shown_by(cls, driver):
        driver.go(Page.EVALUATE)
        state = driver.state
        answers = classify_table(state.model.whole, state.dataset.table, Progress()).answers
        metrics = state.evaluation.metrics if state.evaluation_is_current else None
        figures = metrics and (metrics.accuracy, metrics.log_loss)
        return cls(answers.classes, answers.probabilities, answers.given, figures)

    def assert_equals(self, earlier, new_names=None):
        """Classes are matched by name, or by the name that `new_names` gave them."""
        names = [(new_names or {}).get(name, name) for name in earlier.classes]
        assert sorted(names) == sorted(self.classes)
        order = [self.classes.index(name) for name in names]
        np.testing.assert_allclose(self.probabilities[order], earlier.probabilities, atol=1e-6)
        np.testing.assert_array_equal(self.given[order], earlier.given)
        if self.figures and earlier.figures:
            assert self.figures == pytest.approx(earlier.figures, abs=1e-6)


def has_own_model(state):
    """Whether Train would make the model that the window has."""
    model = state.model
    return bool(state.dataset and model and state.model_is_current and not (model.is_guest or model.is_extended))


def train_again(driver):
    """Return whether that gave a model. One with a taught case keeps its older weights until it is trained again."""
    before = driver.state.model
    if not driver.state.can_train:
        return False
    driver.saves_when_asked = False
    driver.command("train")
    return has_own_model(driver.state) and (before is None or driver.state.model.id != before.id)


def work_of(state):
    return state.dataset.choices, state.dataset.schema, state.references


def renaming_changes_no_answer(player):
    driver, choose = player.driver, player.random
    if not train_again(driver):
        return False
    before, state, data = Outcome.shown_by(driver), driver.state, driver.studio.services.data
    if state.validation.method is Method.SET_ASIDE:  # that test ends with any edit, and the usual one takes over
        before = dataclasses.replace(before, figures=None)
    suffix, new_names = f" {choose.randrange(10**6)}", {}
    if choose.random() < 0.5 or state.model.whole.tags:
        column = choose.choice(list(state.dataset.table.columns))
        data.rename_column(column, "名" + suffix)
    else:
        renamed = choose.choice(before.classes)
        new_names = {renamed: choose.choice("Az") + suffix}
        rename_class(driver, renamed, new_names[renamed])
    driver.settle()
    driver.command("train")
    assert driver.state.model_is_current, driver.problem
    Outcome.shown_by(driver).assert_equals(before, new_names)
    return True


def rename_class(driver, old, new):
    """Through Values…, which lists every value with the name that it is shown by."""
    driver.go(Page.DATA)
    dataset, page = driver.state.dataset, driver.pages.data
    driver.show_tab(page.tabs, page.tabs.widget(0))
    driver.select(page.columns, list(dataset.table.columns).index(dataset.schema.target))

    def name_values(_column, values):
        return {one.value: new if one.name == old else one.name for one in values}

    with patch.object(driver.studio.services.dialogs, "value_names", name_values):
        driver.trigger(page.edit_menu.name_values)


def live_smoothing_equals_training(player):
    driver, choose = player.driver, player.random
    if not train_again(driver):
        return False
    driver.go(Page.MODEL)
    driver.studio.workspace.change_settings(replace(driver.state.settings, smoothing=choose.choice([0, 0.01, 1, 7.5])))
    driver.settle()
    if not driver.state.model_is_current:
        return False
    live = Outcome.shown_by(driver)
    if not train_again(driver):
        return False
    Outcome.shown_by(driver).assert_equals(live)
    return True


def run_command(*arguments):
    with redirect_stdout(StringIO()) as printed, redirect_stderr(StringIO()) as remarks:
        assert main(list(map(str, arguments))) == 0, remarks.getvalue()
    return printed.getvalue()


def lines_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def open_many_rows(driver, path=None):
    """Show the rows, whatever the random actions left on that tab."""
    driver.go(Page.CLASSIFY)
    page = driver.pages.classify
    driver.show_tab(page.tabs, page.batch)
    if page.batch.checking.done.isVisible():
        driver.click(page.batch.checking.done)
    if path is not None:
        driver.click(page.batch.open, path)
    return page.batch


def command_line_equals_window(player):
    driver, folder = player.driver, player.folder
    if not (has_own_model(driver.state) or train_again(driver)):
        return False
    project, cases, ours, theirs = (folder / f"law.{end}" for end in ("nbproject", "csv", "ours.csv", "theirs.csv"))
    figures = Outcome.shown_by(driver).figures
    driver.command("save_project_as", project)
    if figures is not None:
        tested = json.loads(run_command("evaluate", project, "--json"))
        tested = tested["tags"][driver.state.settings.tag] if "tags" in tested else tested
        assert (tested["accuracy"], tested["log_loss"]) == pytest.approx(figures)
    cases.unlink(missing_ok=True)
    driver.command("export_data", cases)
    open_many_rows(driver)
    page, earlier = driver.pages.classify, driver.state.batch
    driver.click(page.batch.open, cases)
    if driver.state.batch is not earlier:
        driver.choose(page.batch.rank, None)
        if page.batch.reasons.isEnabled():
            driver.choose(page.batch.reasons, 0)
        page.batch.probabilities.setChecked(True)
        driver.click(page.batch.export, ours)
        run_command("predict", project, cases, "-o", theirs)
        (_, *by_window), (headings, *by_command) = lines_of(ours), lines_of(theirs)
        # The window puts the final class and who gave it before the model's answer, and notes what is to check.
        own = len(headings) - len(driver.state.model.whole.classes) - 2
        assert [line[own + 2 : -1] for line in by_window] == [line[own:-1] for line in by_command]
        assert [line[:own] for line in by_window] == [line[:own] for line in by_command]
    return True


def undo_restores_everything(player):
    driver, before = player.driver, player.driver.state
    if before.dataset is None:
        return False
    player.edit()
    driver.settle()
    after = driver.state
    if after.undo == before.undo:
        return False
    driver.command("undo")
    if after.dataset.choices.added_rows > before.dataset.choices.added_rows:  # that clears the search, to show them
        driver.studio.workspace.filter_rows(before.row_filter)
        after = dataclasses.replace(after, row_filter=before.row_filter)
    assert work_of(driver.state) == work_of(before)
    assert driver.state.model_is_current >= before.model_is_current
    driver.command("redo")
    assert work_of(driver.state) == work_of(after)
    return True


def steps_of(state):
    """Every state that Undo leads to, and every one that Redo does."""
    stacks = [], []
    for whole, stack in zip(stacks, (state.undo, state.redo), strict=True):
        for step in reversed(stack):
            whole.append(step.seen_from(whole[-1].choices if whole else state.dataset.choices))
    return stacks


def reopening_changes_nothing(player):
    """The window is stopped with no chance to write anything more, and the next one has all of its work and steps."""
    driver = player.driver
    if not (driver.state.dataset and driver.state.session.work):
        return False
    outcome = Outcome.shown_by(driver) if has_own_model(driver.state) else None
    before = driver.state
    before.session.close()
    driver.close()
    assert not driver.errors
    driver = player.driver = player.start_window()
    driver.click(driver.studio.window.offer.buttons[0])
    after = driver.state
    assert after.dataset is not None, driver.problem
    assert (after.dataset.choices, after.dataset.schema) == (before.dataset.choices, before.dataset.schema)
    assert (after.settings, after.case) == (before.settings, before.case)
    assert steps_of(after) == steps_of(before)
    assert after.runs[len(after.runs) - len(before.runs) :] == before.runs
    assert after.model_is_current >= before.model_is_current and (after.model is None) == (before.model is None)
    if outcome is not None:
        assert after.validation == before.validation
        Outcome.shown_by(driver).assert_equals(outcome)
    return True


def name_for_marks(dataset):
    """Head a column that makes a file unlike any other, and that is not the class."""
    target = dataset.schema.target
    return "mark" if "law" in (target, dataset.inference.edited.source_names.get(target)) else "law"


def answers_are_never_lost(player):
    """Answers to a new file are shown and exported as they were given, whatever is done next."""
    driver, choose = player.driver, player.random
    if not (has_own_model(driver.state) or train_again(driver)):
        return False
    table, model = driver.state.dataset.table, driver.state.model.whole
    if table[driver.state.dataset.schema.target].reading.derivation:  # the new rows would bring their classes
        return False
    rows = choose.choices(range(len(table)), k=7)
    cells = {name: table[name].cells.take(rows).to_pylist() for name in model.schema.inputs_of(model.columns)}
    mark = f"{choose.randrange(10**9)}"
    cells[name_for_marks(driver.state.dataset)] = [f"{mark}-{row}" for row in range(7)]
    path = csv_file(player.folder / f"month {mark}.csv", cells)
    tab = open_many_rows(driver, path)
    if driver.state.batch is None or driver.state.batch.dataset.source.path != str(path):
        return False
    driver.choose(tab.rank, None)
    given = {
        row: choose.choice(model.classes) for row in choose.sample(range(len(driver.state.batch.dataset.table)), 3)
    }
    for row, name in given.items():
        tab.results.table.clearSelection()
        tab.results.class_typed.emit(row, name)
        if choose.random() < 0.5:
            driver.settle()
    driver.settle()
    for step in choose.sample(["train", "undo and redo", "restart"], 2):
        if step == "train":
            train_again(driver)
        elif step == "restart":
            reopening_changes_nothing(player)
            driver = player.driver
        else:
            driver.command("undo")
            driver.command("redo")
        tab = open_many_rows(driver)
        driver.choose(tab.rank, None)
        if tab.reasons.isEnabled():
            driver.choose(tab.reasons, 0)
        tab.probabilities.setChecked(False)
        assert {row: tab.results.grid.fields[1].text(row) for row in given} == given
        driver.click(tab.export, finished := player.folder / "finished.csv")
        persons = [words.person for words in EXPORT_WORDS.values()]
        lines = lines_of(finished)[1:]
        exported = {row: line[-4] for row, line in enumerate(lines) if line[-3] in persons}
        assert exported.keys() == given.keys()
        assert all(exported[row] in (name, f"'{name}") for row, name in given.items())  # it keeps a formula as text
    return True


LAWS = (
    answers_are_never_lost,
    renaming_changes_no_answer,
    live_smoothing_equals_training,
    command_line_equals_window,
    undo_restores_everything,
    reopening_changes_nothing,
)
