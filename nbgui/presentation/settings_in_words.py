"""A model's settings as names and values, for the history and the report."""

from collections.abc import Collection

from msgspec.structs import replace

from nbgui.core.contract.settings import Settings, Variant
from nbgui.presentation import formats, names
from nbgui.presentation.language import N_, _
from nbgui.presentation.wording.search import recipe_name

_MOST_LISTED = 8
_ALWAYS_SHOWN = (N_("Variant"), N_("Smoothing λ"), N_("Priors"))
# By the code of the notice that says that they had no effect.
_IDLE_FIELDS = {
    "idle_threshold": ("threshold",),
    "idle_bins": ("binning",),
    "idle_variance": ("variance",),
    "idle_denominator": ("denominator",),
    "idle_text_options": ("tokenizing", "min_count", "words", "chooses_ngrams", "clean_text"),
    "idle_words": ("words",),
}


def without_idle(settings: Settings, notice_codes: Collection[str]) -> Settings:
    """Put back to their defaults the settings that, by the notices of the training, had no effect."""
    idle = [field for code in notice_codes for field in _IDLE_FIELDS.get(code, ())]
    return replace(settings, **{field: getattr(Settings(), field) for field in idle})


def settings_in_words(*models: Settings) -> list[dict[str, str]]:
    """Describe each model by its variant, λ and priors, and by whatever else was changed in any of them."""
    described = [_every_setting(settings) for settings in models]
    defaults = [_every_setting(Settings(variant=settings.variant)) for settings in models]
    shown = {_(name) for name in _ALWAYS_SHOWN}
    for words, default in zip(described, defaults, strict=True):
        shown.update(name for name in words if words[name] != default[name])
    return [{name: value for name, value in words.items() if name in shown} for words in described]


def variant_name(settings: Settings) -> str:
    return recipe_name(settings) if settings.variant is Variant.ADDITIVE else _(names.VARIANTS[settings.variant])


def _every_setting(settings: Settings) -> dict[str, str]:
    binning, decision = settings.binning, settings.decision
    typed_priors = [f"{prior:g}" for prior in settings.typed_priors.values()]
    families = [f"{column}: {_(names.FAMILIES[family])}" for column, family in settings.families.items()]
    costs = [
        f"{truth} → {answer}: {cost:g}"
        for truth, answers in decision.costs.items()
        for answer, cost in answers.items()
        if cost != (truth != answer)
    ]
    equal_bins = _("{count} equally full").format(count=binning.count)
    cut_off = decision.cut_off
    return {
        _("Variant"): variant_name(settings),
        _("Smoothing λ"): f"{settings.smoothing:g}",
        _("Priors"): " ".join([_(names.PRIORS[settings.prior]), *typed_priors[:_MOST_LISTED]]),
        _("Bins"): _("Where classes change") if binning.supervised else equal_bins,
        _("Variance"): _(names.VARIANCES[settings.variance]),
        _("Present above"): f"{settings.threshold:g}",
        **_text_settings(settings),
        _("Learn column weights"): _switch(settings, settings.learn_weights),
        _("Calibrate probabilities"): _switch(settings, settings.calibrate),
        _("Family"): _listed(families),
        _("Costs of mistakes"): _listed(costs),
        _("Cut-off"): f"{cut_off.name} > {formats.percent(cut_off.probability)}" if cut_off else "–",
        _("Unsure below"): formats.percent(decision.unsure_below, 0) if decision.unsure_below else "–",
    }


def _text_settings(settings: Settings) -> dict[str, str]:
    tokenizing = settings.tokenizing
    is_chosen = settings.variant is Variant.AUTO and settings.chooses_ngrams and tokenizing.ngrams == 1
    return {
        _("Splitting"): _(names.TOKENIZERS[tokenizing.tokenizer]),
        _("Counting"): _(names.WORDS[settings.words]),
        _("Phrases"): _("Automatic") if is_chosen else names.phrases_name(tokenizing.ngrams),
        _("Minimum word count"): f"{settings.min_count:,}",
        _("Denominator"): _(names.DENOMINATORS[settings.denominator]),
        _("Count punctuation"): _("Yes") if tokenizing.punctuation else _("No"),
        _("Clean the texts"): _("Yes") if settings.cleans_text else _("No"),
        _("Stop words"): f"{len(tokenizing.stop_words):,}",
        _("My own words"): f"{len(tokenizing.user_words):,}",
    }


def _switch(settings: Settings, is_on: bool) -> str:
    """Describe a kind of tuning, which Auto and the search decide on by themselves."""
    if is_on:
        return _("Yes")
    return _("Automatic") if Settings(variant=settings.variant).is_tuned else _("No")


def _listed(entries: list[str]) -> str:
    return _(", ").join(formats.first_few(entries, _MOST_LISTED)) or "–"
