from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nbgui.core.contract.settings import Settings, Stage, Variant
from nbgui.core.data.cases import Cases
from nbgui.core.explain.explanation import explain, tinted_texts
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.explain.shapes import EffectCurve, Trend, trend_of
from nbgui.core.model.decisions import posterior
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model
from nbgui.presentation.classify.calculation_table import evidence_lines
from nbgui.presentation.model.effect_figures import table_figure
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.examples import examples_grid
from nbgui.presentation.model.score_tables import table_grid, table_name
from tests.building import cases_of, dataset_of, mixed_dataset, mixed_table, model_of, probabilities_of

RELEASED = Path(__file__).parents[1] / "storage" / "saved" / "format-1"
ADDITIVE = Settings(Variant.ADDITIVE, smoothing=0.3, stage=Stage.TRIPLES)
CASE = {"colour": "red", "size": "small", "length": 6.1, "visits": 2, "note": "good fast rude good"}


def looked_up(part, case):
    """Read one case's points from a part, as its note tells a person to."""
    feature = part.features[0]
    if not hasattr(part.table, "labels"):
        return np.array([np.interp(feature.read(case)[0], part.table.grid, row) for row in part.points])
    rows = list(zip(*(labels.to_pylist() for labels in part.table.labels), strict=True))
    if not feature.is_text:
        read = [one.read(case) for one in part.features]
        return part.points[:, rows.index(tuple(values.labels[values.codes[0]].as_py() for values in read))]
    bag = feature.read_unweighted(case)
    entries = bag.labels.take(bag.matrix.indices).to_pylist()
    return sum(part.points[:, rows.index((entry,))] for entry in entries if (entry,) in rows) / len(entries) ** 0.5


@pytest.mark.parametrize("source", [Settings(), ADDITIVE, "weighted.nbmodel"], ids=["auto", "additive", "released"])
def test_the_start_and_the_points_in_the_tables_add_up_to_the_answer(source):
    model = (
        load_model(RELEASED / source).classifier
        if isinstance(source, str)
        else model_of(mixed_dataset(mixed_table(300)), source)
    )
    cells = CASE | {"day": "2024-03-05"} if "day" in model.columns else CASE
    card, case = scorecard(model), Cases(cases_of(model, cells))
    scores = card.classifier.start + sum(looked_up(part, case) for table in card.tables for part in card.parts(table))
    assert_allclose(posterior(scores[:, None])[:, 0], probabilities_of(model, cells)[0], atol=2e-3)
    assert sum(table.importance for table in card.tables) == pytest.approx(1)


def test_a_released_winner_reads_as_one_table_for_each_set_of_columns():
    model = load_model(RELEASED / "weighted.nbmodel").classifier
    card = scorecard(model)
    column_sets = [frozenset(table.columns) for table in card.tables]
    assert len(set(column_sets)) == len(column_sets) < len(model.merged_from.terms)
    assert all(frozenset([column]) in column_sets for column in model.columns)
    for table in card.tables:
        assert table_grid(card, table).lines(1) and effect_sentence(card, table)
        table_figure(card, table, None)


def test_two_classes_get_at_most_ten_interactions_which_hold_nothing_of_the_single_columns():
    random = np.random.default_rng(0)
    columns = random.integers(0, 2, (7, 4000))
    signs = 2 * columns - 1
    odds = signs[0] + sum(signs[i] * signs[j] for i in range(7) for j in range(i)) * 0.5
    table = {f"q{i}": np.array(["p", "q"])[column] for i, column in enumerate(columns)}
    card = scorecard(model_of(dataset_of(table | {"class": odds + random.logistic(size=4000) > 0}), ADDITIVE))
    interactions = [table for table in card.tables if table.is_interaction]
    assert len(interactions) == 10 and list(card.tables[-10:]) == interactions
    for (part,) in map(card.parts, interactions):
        shape = (2,) * len(part.features)
        margins = (part.points[0] * part.rows).reshape(2, -1).sum(1) / part.rows.reshape(shape).sum(
            tuple(range(1, len(shape)))
        )
        assert np.abs(margins).max() < 0.01 < np.abs(part.points).max()


@pytest.mark.parametrize("settings", [Settings(), ADDITIVE], ids=["auto", "additive"])
@pytest.mark.parametrize(
    ("shape", "phrase"),
    [
        (lambda x: x, "more likely as x rises"),
        (lambda x: -x, "less likely as x rises"),
        (lambda x: 1.5 - x**2, "is most likely when x is around"),
    ],
    ids=["rises", "falls", "peaks"],
)
def test_a_numbers_sentence_names_its_shape(settings, shape, phrase):
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, 3000).round(2)
    labels = np.where(shape(x) + random.logistic(size=3000) > 0, "yes", "no")
    card = scorecard(model_of(dataset_of({"x": x, "class": labels}), settings))
    assert effect_sentence(card, card.tables[0]).startswith("“yes”") and phrase in effect_sentence(card, card.tables[0])


@pytest.mark.parametrize(("sign", "trend"), [(1, Trend.PEAKS), (-1, Trend.DIPS)])
def test_a_lopsided_arch_that_ends_on_the_side_where_it_began_is_no_steady_trend(sign, trend):
    values = np.arange(11.0)
    points = sign * (1 - (values - 8) ** 2 / 2)
    assert trend_of(EffectCurve(values, values, points[None]), points) == (trend, 8)


@pytest.fixture(scope="module", params=[Variant.AUTO, Variant.COMPLEMENT, Variant.ADDITIVE])
def reviews(request):
    random = np.random.default_rng(0)
    nouns = ["房间", "早餐", "前台", "位置", "价格", "电梯", "走廊", "空调"]
    texts = [
        f"{'的'.join(random.choice(nouns, 3))}{word}，住了{row}天" for row in range(100) for word in ("很脏", "不错了")
    ]
    dataset = dataset_of({"review": texts, "class": ["差", "好"] * 100}, review="text")
    return dataset, scorecard(model_of(dataset, Settings(request.param)))


def test_a_text_is_one_table_whose_telling_words_come_first_in_the_colour_of_their_class(reviews):
    dataset, card = reviews
    (table,) = card.tables
    first = [line[0] for line in table_grid(card, table).lines(4)]
    assert table_name(card, table) == "review" and "不错" in first and not {"的", "了", "，", ","} & set(first)
    figure = table_figure(card, table, dataset)
    row = next(position for position, label in figure.y.ticks if label == "不错")
    (bars,) = (mark for mark in figure.marks[1:] if ((mark.bottom < row) & (row < mark.top)).any())
    assert card.classifier.classes[bars.colour] == "好"


def test_a_word_leads_to_the_rows_that_hold_it(reviews):
    dataset, card = reviews
    part = card.parts(card.tables[0])[0]
    lines = examples_grid(part, part.table.labels[0].index("不错").as_py(), dataset, Progress()).lines()
    assert len(lines) == 100 and all(label == "好" and "不错" in text for _, label, text in lines)


def test_a_cases_evidence_has_one_line_for_each_typed_word_and_adds_up(reviews):
    explanation = explain(reviews[1].classifier, cases_of(reviews[1].classifier, {"review": "房间不错"}), Progress())
    lines = evidence_lines(explanation, tinted_texts(explanation))
    assert list(lines) == ["“房间”", "“不错”"]
    assert_allclose(explanation.start + sum(lines.values()), explanation.scores, atol=0.006)
