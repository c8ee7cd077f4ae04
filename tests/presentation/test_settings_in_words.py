from nbgui.core.contract.settings import CutOff, Decision, Settings, Stage, Variance, Variant
from nbgui.presentation.settings_in_words import settings_in_words, without_idle


def test_untouched_settings_are_left_out():
    assert settings_in_words(Settings()) == [{"Variant": "Auto", "Smoothing λ": "1", "Priors": "Smoothed"}]


def test_a_setting_changed_in_one_model_is_given_for_all():
    decision = Decision(costs={"yes": {"no": 5, "yes": 0}}, cut_off=CutOff("yes", 0.25))
    changed, plain = settings_in_words(Settings(variance=Variance.SAMPLE, decision=decision), Settings())
    assert list(changed) == list(plain)
    assert [(changed[name], plain[name]) for name in list(changed)[3:]] == [
        ("Divide by n − 1", "Divide by n"),
        ("yes → no: 5", "–"),
        ("yes > 25.0%", "–"),
    ]


def test_a_setting_without_effect_is_left_out():
    settings = without_idle(Settings(min_count=3, threshold=2), ["idle_text_options", "trained"])
    [words] = settings_in_words(settings)
    assert words["Present above"] == "2" and "Minimum word count" not in words


def test_a_searched_model_is_named_as_in_the_search():
    [words] = settings_in_words(Settings(variant=Variant.ADDITIVE, stage=Stage.PAIRS))
    assert words["Variant"] == "Points for columns and pairs of columns"
