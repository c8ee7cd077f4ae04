"""Sentences, bars and reasons name only what the rows confirm."""

import dataclasses

import numpy as np
import pytest

from nbgui.core.contract.settings import Settings, Validation, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.explain.confirmed import confirmed_first, confirmed_values
from nbgui.core.explain.reasons import main_reasons
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.explore.scope import whole_scope
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import validate
from nbgui.presentation.explore.by_class import by_class_exhibit
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.model.score_tables import importance_grid
from nbgui.presentation.report.drivers import driver_sentences
from tests.building import cases_of, dataset_of, model_of

ROWS = 600


def drivers_of(model):
    return driver_sentences(confirmed_first(scorecard(model)), None, None, Progress())


def noise(seed):
    random = np.random.default_rng(seed)
    return {
        "day": random.choice(["Mon", "Tue", "Wed", "Thu", "Fri"], ROWS).tolist(),
        "shop": [f"s{code}x" for code in random.zipf(1.4, ROWS) % 90],
        "spend": random.lognormal(4, 1.5, ROWS).round(2).tolist(),
        "note": [" ".join(f"w{word}x" for word in random.choice(300, 6, replace=False)) for _ in range(ROWS)],
        "class": random.choice(["stays", "leaves"], ROWS, p=[0.7, 0.3]).tolist(),
    }


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.STANDARD])
@pytest.mark.parametrize("seed", range(3))
def test_a_model_names_the_one_column_that_tells(seed, variant):
    table = noise(seed)
    leaves = np.array(table["class"]) == "leaves"
    table["plan"] = np.where(np.random.default_rng(9).random(ROWS) < 0.35 + 0.3 * leaves, "monthly", "yearly").tolist()
    model = model_of(dataset_of(table, note="text"), Settings(variant))
    (sentence,) = drivers_of(model)
    assert "monthly" in sentence
    names, shares = importance_grid(confirmed_first(scorecard(model))).fields
    assert [names.text(row) for row in range(len(shares.values)) if shares.tint(row)[1]] == ["plan"]
    reasons = main_reasons(model, Cases(cases_of(model, table)), np.zeros(ROWS, int), 3, Progress())
    assert {reasons.subjects[index].columns for index in reasons.chosen.ravel() if index >= 0} == {("plan",)}


def confirmed_in(model):
    card = scorecard(model)
    parts = {table.columns: card.parts(table) for table in card.tables}
    return {columns: [confirmed_values(model, part).tolist() for part in some] for columns, some in parts.items()}


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.STANDARD, Variant.TAN, Variant.AODE])
def test_counts_are_judged_once_while_lambda_moves(variant):
    table = noise(0)
    table["plan"] = ["monthly" if answer == "leaves" else "yearly" for answer in table["class"][:400]] + ["none"] * 200
    model = model_of(dataset_of(table, note="text"), Settings(variant))
    confirmed_in(model)
    judged = len(model.confirmed_cells)
    moved = model.with_settings(Settings(variant, smoothing=5.0))
    assert confirmed_in(moved) == confirmed_in(dataclasses.replace(moved))
    assert moved.confirmed_cells is model.confirmed_cells and len(moved.confirmed_cells) == judged > 0


@pytest.mark.parametrize("seed", range(3))
def test_whole_survey_weights_give_no_finding_in_noise_and_both_sizes_are_named(seed):
    weights = np.random.default_rng(seed).integers(500, 3000, ROWS)
    scope = whole_scope(dataset_of(noise(seed) | {"w": weights.tolist()}, note="text", weight="w"))
    first, *others = (finding.text for finding in findings(scope, Progress()))
    effective = f"{weights.sum() ** 2 / (weights**2).sum():.0f}"
    assert "of 600 rows" in first and f"unweighted n = 600, effective size {effective}" in first
    assert others == ["No column by itself says much about the class."]
    sizes = [line[1:3] for line in by_class_exhibit(scope, Progress()).grid.lines()][:3]
    assert sizes == [["unweighted n", "600"], ["weighted share", "100%"], ["effective size", effective]]


def test_a_sentence_passes_over_a_letter_a_stop_word_and_a_word_of_one_text():
    table = noise(0)
    endings = {"leaves": " k the cancel", "stays": " renew"}
    notes = [note + endings[name] for note, name in zip(table["note"], table["class"], strict=True)]
    notes[0] += " zebra" * 30
    (sentence,) = drivers_of(model_of(dataset_of({"note": notes, "class": table["class"]}, note="text"), Settings()))
    assert sentence.startswith("“cancel”") and "“renew”" in sentence
    assert not [word for word in ("“k”", "“the”", "zebra") if word in sentence]


def test_rows_that_share_only_a_text_are_not_called_repeats():
    table = noise(0)
    table["note"][:100] = table["note"][100:200]
    evaluation = validate(dataset_of(table, note="text"), Settings(Variant.STANDARD), Validation(), Progress())
    said = {notice.code: notice.parameters for notice in evaluation.fitted_folds.notices}
    assert said["texts_kept_together"] == {"rows": 100} and "repeats_kept_together" not in said
