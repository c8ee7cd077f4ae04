"""Says what Auto chose, and why."""

from nbgui.core.contract.settings import Family, Variant
from nbgui.core.data.column_types import ColumnType
from nbgui.core.features.features import Unit
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.wording import listed

_MOST_NAMED = 3
_REASONS = {
    "bell": N_("bell curves for {columns}, which fit them"),
    "borrowed": N_("bell curves for {columns}, with small classes borrowing the spread of others"),
    "bins": N_("ranges for {columns}, which no bell curve fits as well"),
    "kernel": N_("smooth curves for {columns}, which predict better than ranges"),
    "codes": N_("categories for {columns}, whose numbers are codes"),
    "blank": N_("to learn from the blanks in {columns}, as they tell the class"),
    "words": N_("single words for {columns}, each counted once"),
    "pairs": N_("words and word pairs for {columns}, as pairs predict better"),
    "runs": N_("runs of characters too for {columns}, smoothed with a tenth of λ"),
    "sharp": N_("a tenth of λ for the words of {columns}, which predicts better"),
    "whole": N_("a look-up of whole texts for {columns}, as they recur"),
}


def auto_choices(classifier: Classifier) -> str:
    """Return one line for the Auto variant, and nothing for any other."""
    if classifier.settings.variant is not Variant.AUTO:
        return ""
    if classifier.tuning is None:
        return _("Auto kept the textbook model: fewer than 100 rows are too few to choose from.")
    types = {column.name: column.type for column in classifier.schema.columns}
    by_reason: dict[str, list[str]] = {reason: [] for reason in _REASONS}
    for term in classifier.terms:
        column = term.columns[0]
        if column not in classifier.settings.families and (reason := _reason(term, types[column], classifier)):
            by_reason[reason].append(column)
    choices = [_(_REASONS[reason]).format(columns=_named(names)) for reason, names in by_reason.items() if names]
    chose = _("Auto chose {choices}.").format(choices=_("; ").join(choices)) if choices else ""
    if classifier.is_stale:
        weights = _("Its weights were learned for λ = {smoothing:g}.").format(smoothing=classifier.tuning.smoothing)
    else:
        weights = _("Learned weights stop evidence from counting twice.")
    return sentences(chose, weights)


def _reason(term: Term, column_type: ColumnType, classifier: Classifier) -> str | None:
    feature, settings = term.features[0], classifier.settings
    if term.family is Family.WHOLE_TEXT:
        return "whole"
    if feature.unit is Unit.BLANK:
        return "blank"
    if isinstance(term, Gaussian) and term.borrowed_rows:
        return "borrowed"
    if isinstance(feature, WordsOf):
        if term.family is Family.NGRAM_MULTINOMIAL:
            return "runs" if feature.is_of_characters else "sharp"
        if term.family is not Family.NGRAM_COMPLEMENT or settings.tokenizing.ngrams > 1:
            return None
        return "pairs" if feature.tokenizing.ngrams > 1 else "words"
    if not column_type.is_quantity or not settings.binning.supervised:
        return None
    if feature.unit is Unit.NUMBER:
        return "kernel" if term.family is Family.KERNEL else "bell"
    return "bins" if feature.unit is Unit.BIN else "codes"


def _named(columns: list[str]) -> str:
    return listed(columns) if len(columns) <= _MOST_NAMED else _("{count:,} columns").format(count=len(columns))
