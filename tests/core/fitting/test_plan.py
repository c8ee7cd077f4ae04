import pytest

from nbgui.core.contract.settings import Family, Settings, Variant
from nbgui.core.fitting.plan import check_families, plan_terms
from tests.building import SHAPES, dataset_of, mixed_table, model_of, refused

TABLE = {"id": range(1, 91)} | mixed_table(90) | {"grade": [1, 2, 3, 3, 2] * 18}


def families(variant, overrides=(), **kinds):
    terms = plan_terms(dataset_of(TABLE, note="text", **kinds), Settings(variant, families=dict(overrides)))
    return {column: term.family for term in terms for column in term.columns}


@pytest.mark.parametrize(
    ("variant", "length", "grade", "note"),
    [
        (Variant.AUTO, "gaussian", "categorical", "multinomial"),
        (Variant.GAUSSIAN, "gaussian", "gaussian", "multinomial"),
        (Variant.KERNEL, "kernel", "kernel", "multinomial"),
        (Variant.CATEGORICAL, "categorical", "categorical", "multinomial"),
        (Variant.COMPLEMENT, "complement", "complement", "complement"),
        (Variant.TAN, "tan", "tan", "multinomial"),
    ],
)
def test_a_variant_takes_the_columns_that_can_take_it(variant, length, grade, note):
    found = families(variant)
    assert (found["length"], found["grade"], found["note"]) == (length, grade, note)
    assert "id" not in found


def test_what_the_user_set_stands():
    found = families(Variant.GAUSSIAN, {"length": Family.KERNEL}, grade="category")
    assert (found["length"], found["grade"]) == ("kernel", "categorical")


@pytest.mark.parametrize(("name", "code"), [("colour", "family_misfit"), ("shade", "unknown_family_column")])
def test_a_typed_family_must_fit_its_column(name, code):
    with refused(code, name):
        check_families(dataset_of(SHAPES).schema, Settings(families={name: Family.GAUSSIAN}))


@pytest.mark.parametrize(
    ("table", "options", "settings", "code", "naming"),
    [
        (SHAPES, {}, {"variant": Variant.GAUSSIAN}, "variant_needs_numbers", "colour"),
        (SHAPES, {}, {"variant": Variant.BERNOULLI}, "variant_needs_words", "colour"),
        ("t,class / a,A / b,B", {"t": "text"}, {"variant": Variant.TAN}, "variant_needs_categories", "“t”"),
        ("x,class / a,A / b,B", {}, {"variant": Variant.AODE}, "needs_two_columns", "AODE"),
        ("x,class / a,A / b,A", {}, {}, "one_class", "class"),
        ("x,class / a, / b,", {}, {}, "no_labelled_rows", "class"),
        ("class / A / B", {}, {}, "no_usable_column", ""),
        ("t,class / a,A / b,B", {"t": "text"}, {"min_count": 2}, "nothing_to_count", "“t”"),
        ("debt,class / 1,A / -1,B", {}, {"variant": Variant.COMPLEMENT}, "negative_counts", "debt"),
        ("x,n,class / a,1,A / b,-1,B", {"weight": "n"}, {}, "bad_weight", "row 2"),
    ],
)
def test_what_cannot_be_trained_is_refused_by_name(table, options, settings, code, naming):
    dataset = dataset_of(table, **options)
    with refused(code, naming):
        model_of(dataset, **settings)
