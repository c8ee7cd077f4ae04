"""Sentences about the search for the best model."""

from nbgui.core.contract.settings import Flexibility, Settings, Stage, Variant
from nbgui.presentation import names
from nbgui.presentation.language import N_, _

TEMPLATES = {
    "search_chose": N_("Of {tried} models tried, the search chose: {recipe}."),
    "search_compared": N_(
        "On {rows} rows that the search never used, and at the usual cut-off, it was right {accuracy} of the time. "
        "On the same rows, your model ({earlier_recipe}) was right {earlier}."
    ),
    "search_kept_earlier": N_(
        "Your model ({earlier_recipe}) was kept. On {rows} rows that the search never used, and at the usual cut-off, "
        "it was right {earlier} of the time, and the search's choice did no better: {accuracy}."
    ),
    "search_compared_ranking": N_(
        "On {rows} rows that the search never used, its top tenth held {found}% of “{name}”. "
        "On the same rows, that of your model ({earlier_recipe}) held {earlier}%."
    ),
    "search_kept_ranking": N_(
        "Your model ({earlier_recipe}) was kept. On {rows} rows that the search never used, its top tenth held "
        "{earlier}% of “{name}”, and the search's choice did no better: {found}%."
    ),
    "better_model_found": N_("A better model was found: right {accuracy} against {earlier}, on the same {rows} rows."),
    "better_ranking_found": N_(
        "A better model was found: its top tenth finds {found}% against {earlier}%, on the same {rows} rows."
    ),
    "search_found_no_better": N_("Of {tried} models tried, none was clearly better than yours ({earlier_recipe})."),
    "too_few_to_replace": N_("Comparing models takes at least {rows} different rows, so your model was kept."),
    # These two are in projects that release 2.0 saved.
    "search_gained": N_(
        "On {rows} rows that the search never used, and at the usual cut-off, it was right {accuracy} of the time "
        "and standard naive Bayes {standard}."
    ),
    "search_no_gain": N_(
        "It gave better probabilities during the search, but no more right answers on {rows} rows that the search "
        "never used: at the usual cut-off {accuracy}, against {standard} for standard naive Bayes."
    ),
    "search_kept_standard": N_("No model tried was clearly better than standard naive Bayes, so that was kept."),
    "search_stopped": N_("The search was stopped early, and kept the best model so far."),
    "tuned_on_sample": N_("Every row was counted, but the points come from a sample of {rows} rows."),
    "columns_without_weight": N_("The model leaves out what added nothing to the other columns: {columns}."),
    "too_few_to_search": N_(
        "Comparing models takes at least {rows} different rows, so standard naive Bayes was trained."
    ),
    "kept_points": N_("The fitted corrections and interactions were kept; each column's likelihoods took in the rows."),
    "kept_word_weights": N_("Each word kept its learned weight; new words count by their frequencies alone."),
}
_STAGES = {
    Stage.COLUMNS: N_("Points for each column or word"),
    Stage.WORD_PAIRS: N_("Points for words and word pairs"),
    Stage.CHARACTERS: N_("Points for words, word pairs and runs of characters"),
    Stage.PAIRS: N_("Points for columns and pairs of columns"),
    Stage.TRIPLES: N_("Points for columns, pairs and triples"),
}
_FLEXIBILITIES = {
    Flexibility.CAUTIOUS: "{model}",
    Flexibility.FREE: N_("{model}, fitted closely"),
    Flexibility.DETAILED: N_("{model}, in narrow ranges"),
}


def recipe_name(settings: Settings) -> str:
    """Name a candidate of the search, such as "Points for each column or word, fitted closely"."""
    if settings.variant is Variant.ADDITIVE:
        return _(_FLEXIBILITIES[settings.flexibility]).format(model=_(_STAGES[settings.stage or max(Stage)]))
    return _("Standard naive Bayes") if settings.variant is Variant.STANDARD else _(names.VARIANTS[settings.variant])
