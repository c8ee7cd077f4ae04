import numpy as np
import pytest

from tests.core.io.opening import codes, fixed, notice, opened


def survey(questions, answers, code=None, **others):
    random = np.random.default_rng(0)
    cells = random.choice(answers, (300, questions))
    if code is not None:
        cells[:12] = code
    extra = np.array([random.choice(values, 300) for values in others.values()]).reshape(len(others), 300).T
    lines = (",".join(map(str, [*more, *row])) for more, row in zip(extra, cells, strict=True))
    return opened("\n".join([",".join([*others, *(f"Q{number}" for number in range(questions))]), *lines]))


@pytest.mark.parametrize(
    ("questions", "answers", "code"),
    [(12, range(1, 5), -1), (250, range(1, 5), -1), (12, range(11), -1), (12, range(1, 8), 9), (12, range(1, 6), 99)],
)
def test_one_click_blanks_a_code_in_every_question(questions, answers, code):
    dataset = survey(questions, answers, code, label=[0, 1])
    assert codes(dataset).count("shared_codes") == 1 and "suspect_codes" not in codes(dataset)
    assert notice(dataset, "shared_codes").parameters["values"] == (str(code),)
    after = fixed(dataset, "shared_codes", "blank_in_all")
    assert {after.table[f"Q{number}"].missing for number in range(questions)} == {12}
    assert "shared_codes" not in codes(after)
    assert fixed(after, "shared_codes_blanked", "keep_markers_as_values").table["Q3"].missing == 0


def test_a_known_code_is_one_beside_yes_and_no_but_not_on_a_scale_about_zero():
    dataset = survey(6, range(1, 5), -1, label=[0, 1], owns=[-1, 0, 1], leaning=[-2, -1, 0, 1, 2])
    assert notice(dataset, "shared_codes").parameters["columns"][:2] == ("owns", "Q0")


@pytest.mark.parametrize("answers", [range(-2, 3), [-1, 1], [-1, 0, 1], range(1, 10), [0, 1, 2, 3, 6, 9]])
def test_scales_have_no_codes(answers):
    assert "shared_codes" not in codes(survey(12, answers, label=[0, 1]))


def test_a_survey_has_no_class_until_one_is_chosen():
    dataset = survey(8, range(1, 6), gender=[1, 2])
    assert dataset.schema.target is None
    assert fixed(dataset, "no_class_guessed", "predict_column").schema.target == "gender"
    doubtful = survey(3, range(1, 6), gender=[1, 2])
    declined = fixed(doubtful, "class_in_doubt", "no_class")
    assert (doubtful.schema.target, declined.schema.target) == ("gender", None) and not codes(declined)
