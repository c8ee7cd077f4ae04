"""Sentences about the search for the best model."""

from nbgui.core.settings import Settings, Stage, Tokenizer, Variant, Words
from nbgui.presentation import names
from nbgui.presentation.language import N_, _

TEMPLATES = {
    "search_chose": N_("Of {tried} models tried, the search chose: {recipe}."),
    "search_gained": N_(
        "On {rows} rows that the search never used, it was right {accuracy} of the time; "
        "standard naive Bayes was right {standard}."
    ),
    "search_no_gain": N_(
        "It gave better probabilities during the search, but no more right answers on {rows} rows that the search "
        "never used: {accuracy}, against {standard} for standard naive Bayes."
    ),
    "search_kept_standard": N_(
        "No model tried was clearly better than standard naive Bayes, so that was kept. "
        "On {rows} rows that the search never used, it was right {accuracy} of the time."
    ),
    "search_stopped": N_("The search was stopped early, and kept the best model so far."),
    "tuned_on_sample": N_("Every row was counted, but choices and weights come from a sample of {rows} rows."),
    "columns_without_weight": N_("The model leaves out what added nothing to the other columns: {columns}."),
    "too_few_to_search": N_(
        "Comparing models takes at least {rows} different rows, so standard naive Bayes was trained."
    ),
    "kept_word_weights": N_("Each word kept its learned weight; new words count by their frequencies alone."),
}
_STAGES = {
    Stage.COLUMNS: N_("Weighted single columns"),
    Stage.WORD_PAIRS: N_("Weighted words and word pairs"),
    Stage.CHARACTERS: N_("Weighted words, word pairs and runs of characters"),
    Stage.PAIRS: N_("Weighted columns and pairs of columns"),
    Stage.TRIPLES: N_("Weighted columns, pairs and triples of columns"),
}


def recipe_name(settings: Settings) -> str:
    """Such as: Binned numbers · λ = 0.1 · learned weights."""
    if settings.variant is Variant.ADDITIVE and settings.stage is not None:
        return _(_STAGES[settings.stage])
    tokenizing, plain = settings.tokenizing, settings.variant is Variant.STANDARD
    details = {
        _("Standard naive Bayes") if plain else _(names.VARIANTS[settings.variant]): True,
        _("{count} equally full bins").format(count=settings.binning.count): not settings.binning.supervised,
        _(names.TOKENIZERS[tokenizing.tokenizer]): tokenizing.tokenizer is Tokenizer.CHARACTERS,
        _("runs of up to {count}").format(count=tokenizing.ngrams): tokenizing.ngrams > 1,
        _(names.WORDS[settings.words]): settings.words in (Words.PRESENCE, Words.TFIDF),
        f"λ = {settings.smoothing:g}": settings.smoothing != 1,
        _("learned weights"): settings.learn_weights,
        _("calibrated"): settings.calibrate,
    }
    return " · ".join(detail for detail, applies in details.items() if applies)
