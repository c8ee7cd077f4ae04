import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbgui.core.contract.choices import Kind
from nbgui.core.data.dataset import Schema
from nbgui.core.data.table import ColumnReading
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.explore.scope import whole_scope
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.relationships import relationships
from nbgui.presentation.model.effect_figures import table_figure
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.score_tables import importance_grid, table_grid
from nbgui.presentation.short_names import name_key, short_name
from tests.building import dataset_of, model_of, quickly

BATTERY = "How much do you agree with each of these statements about the library? "


def schema_of(names):
    return Schema(tuple(ColumnReading(name, Kind.CATEGORY) for name in names), None)


def shortened(*names):
    return [short_name(schema_of(names), name) for name in names]


@pytest.mark.parametrize(
    ("question", "short"),
    [
        ("How often do you cook?", "How often do you cook?"),
        (
            "Q3. Thinking about your schooling, how many years of full-time education have you had?",
            "Q3 Years of full-time education",
        ),
        ("Were you born in this country, or did you move here later in life?", "Were you born in this country"),
        (
            "Q7. How many of the ten words in the vocabulary test did the respondent define?",
            "Q7 Words in the vocabulary test",
        ),
        ("average_number_of_orders_per_month_in_last_year", "average_number_of_orders_per_month_in_last_year"),
        ("Where do you usually shop? (Please select all that apply)", "Where do you usually shop"),
        ("5、在通常的一周里，您会使用哪些交通方式出行？【多选题】", "Q5 在通常的一周里，您会使用哪些交通方式出行"),
        (
            "I do not think that I am able to walk safely through my neighbourhood",
            "not…walk safely through my neighbourhood",
        ),
    ],
)
def test_a_question_keeps_its_number_its_subject_and_its_denial(question, short):
    assert shortened(question) == [short]


def test_the_items_of_one_question_are_named_by_the_item():
    assert shortened(f"Q4. {BATTERY}[Price of tea]", f"Q4. {BATTERY}[Price of cake]") == [
        "Q4 Price of tea",
        "Q4 Price of cake",
    ]
    stem = "4、您对所在社区图书馆以下各个方面的满意程度如何？—"
    assert shortened(stem + "交通", stem + "服务") == ["Q4 交通", "Q4 服务"]


def test_an_item_of_two_questions_is_named_with_its_question():
    stems = ("How satisfied are you with each of the following? ", "How important is each of the following for you? ")
    names = shortened(*(f"{stem}[{item}]" for stem in stems for item in ("Price", "Staff")))
    assert names == ["Satisfied: Price", "Satisfied: Staff", "Important: Price", "Important: Staff"]


@quickly
@given(st.lists(st.text("ab ?[]:1.的不Q(", max_size=50), min_size=1, max_size=8, unique=True))
def test_no_two_columns_share_a_short_name(endings):
    names = list(dict.fromkeys(opening + ending for ending in endings for opening in ("", BATTERY, "Q1. " + BATTERY)))
    short = shortened(*filter(None, names))
    assert len(set(short)) == len(short) and all(short)


def test_the_key_has_the_names_that_were_used_and_the_question_behind_a_new_name():
    renamed = ColumnReading("Commute", Kind.CATEGORY, source_name=BATTERY + "[Way]")
    schema = Schema((*schema_of([BATTERY + "[Price]", BATTERY + "[Price of tea]", "age"]).columns, renamed), None)
    assert [line[0] for line in name_key(schema).lines()] == ["Price", "Price of tea", "Commute"]
    assert name_key(schema, ["Price of tea = 3, age < 4"]).lines() == [["Price of tea", BATTERY + "[Price of tea]"]]


def test_sentences_and_axes_use_the_same_short_names():
    price, staff = BATTERY + "[Price]", BATTERY + "[Staff]"
    dataset = dataset_of({price: list("ab") * 100, staff: list("ccdd") * 50, "class": list("xy") * 100})
    told = findings(whole_scope(dataset), Progress())[1]
    assert "where Price = " in told.text and told.key == (f"Price: {price}",)
    assert [name for _at, name in relationships(whole_scope(dataset), Progress()).figure.x.ticks] == ["Price", "Staff"]
    card = scorecard(model_of(dataset))
    assert "with Price = " in effect_sentence(card, card.tables[0])
    assert table_figure(card, card.tables[0], dataset).x.title == importance_grid(card).lines()[0][0] == "Price"
    assert table_grid(card, card.tables[0]).title == price
