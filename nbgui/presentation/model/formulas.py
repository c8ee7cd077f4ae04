"""The formulas of a model's tables, in words."""

from collections.abc import Sequence

from nbgui.core.contract.settings import Denominator, Family, Prior, Settings, Variance
from nbgui.core.explain.scorecard import Scorecard, ScorePart
from nbgui.core.features.features import Unit
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable, Ratio
from nbgui.presentation import formats
from nbgui.presentation.feature_names import reading_name
from nbgui.presentation.language import N_, _

_PRIORS = {
    Prior.SMOOTHED: N_("P(class) = (rows of the class + λ) / (all rows + classes · λ)"),
    Prior.FREQUENCY: N_("P(class) = rows of the class / all rows"),
    Prior.UNIFORM: N_("P(class) = 1 / classes"),
    Prior.TYPED: N_("P(class) = the typed value / the sum of the typed values"),
}
_FAMILIES = {
    Family.CATEGORICAL: N_("P(value | class) = (count + λ) / (filled rows of the class + values · λ)"),
    Family.GAUSSIAN: N_("P(x | class) is the normal density with the class's mean and variance, which divides by n"),
    Family.KERNEL: N_("P(x | class) is the mean of small bell curves, one around each training value"),
    Family.MULTINOMIAL: N_("P(word | class) = (count + λ) / (all words of the class + vocabulary · λ)"),
    Family.BERNOULLI: N_("P(present | class) = (texts with the word + λ) / (texts of the class + 2λ)"),
    Family.COMPLEMENT: N_("P(word | other classes) = (their count + λ) / (all their words + vocabulary · λ)"),
    Family.TAN: N_("P(value | parent, class) = (count + λ) / (rows of the class with that parent + values · λ)"),
    Family.AODE: N_(
        "The score averages, over every column as the parent, P(parent | class) × each P(value | parent, class)"
    ),
    Family.POINTS: N_("The points were fitted to the training rows, together with those of the other tables"),
    Family.NGRAM_COMPLEMENT: N_(
        "P(word | other classes) = (their texts with the word + λ) / (that count summed over words + vocabulary · λ)"
    ),
    Family.NGRAM_MULTINOMIAL: N_(
        "P(entry | class) = (texts of the class with it + λ/10) / (that count summed over entries + entries · λ/10)"
    ),
    Family.WHOLE_TEXT: N_(
        "P(whole text | class) = (count + λ · class's share) / (texts of the class + different texts · λ · that share)"
    ),
    Family.NGRAM_RIDGE: N_("The points were fitted to the training texts"),
    Family.INFERRED_WORDS: N_(
        "“Count” is the labelled texts with the word, “Inferred” the unlabelled ones, shared among the classes. "
        "The points come from both, and from words like it"
    ),
}
_SCALING_RULE = N_("A text's points are added kind by kind, and each sum is divided by √(its number of entries)")
_SEEN_TEXT_RULE = N_("If n training rows had the very same text, the points of its words are divided by (1 + n)²")
_SAMPLE_VARIANCE = N_("P(x | class) is the normal density with the class's mean and variance, which divides by n − 1")
_BORROWED_VARIANCE = N_(
    "P(x | class) is the normal density with the class's mean, and with the variance "
    "(its summed squares + {rows:g} · similar classes' variance) / (n − 1 + {rows:g})"
)
_DENOMINATOR_OF_TWO = N_("P(word | class) = (count + λ) / (all words of the class + 2λ); these do not sum to 1")


def prior_formula(classifier: Classifier) -> str:
    if not classifier.uses_prior:
        return _("Complement naive Bayes uses no prior: every class starts equal")
    return _(_PRIORS[classifier.settings.prior])


def term_formula(term: Term, settings: Settings) -> str:
    """Word a term's formula, naming the convention that it follows."""
    if isinstance(term, Gaussian) and term.borrowed_rows:
        return _(_BORROWED_VARIANCE).format(rows=term.borrowed_rows)
    if term.family is Family.GAUSSIAN and settings.variance is Variance.SAMPLE:
        return _(_SAMPLE_VARIANCE)
    if term.family is Family.MULTINOMIAL and settings.denominator is Denominator.TWO:
        return _(_DENOMINATOR_OF_TWO)
    return _(_FAMILIES[term.family])


def table_note(card: Scorecard, parts: Sequence[ScorePart]) -> str:
    """Say how a table's figures come about, and how they enter the score."""
    part = parts[0]
    if isinstance(part.table, DensityTable) and not len(part.table.grid):
        return _("Every row has the same value, so this column gives no evidence")
    notes = [term_formula(part.terms[-1], card.classifier.settings)]
    if len(parts) > 1 and part.features[0].is_text:
        notes = [_("Each kind of entry has its own formula and learned weight")]
    if len(part.features) > 1 and not part.terms[0].is_conditional:
        notes = [_("These points are added to those of the single columns, and hold only what those cannot say")]
    if part.weight is not None and len(parts) == 1:
        notes.append(_weight_note(part.weight))
    if part.features[0].is_scaled and len(parts) == 1:
        notes.append(_("a text gets the sum of its rows' points, divided by √(its number of different entries)"))
    if left_out := sum(one.table.left_out for one in parts if isinstance(one.table, FrequencyTable)):
        notes.append(_("{count:,} rarer entries count too, but are not listed").format(count=left_out))
    return " · ".join(notes)


def kinds_note(card: Scorecard, parts: Sequence[ScorePart]) -> str:
    """Say how each kind of entry in a text's table gets its points, one in each line."""
    lines = []
    for part in parts:
        lines.append(f"{reading_name(part.features)}: {term_formula(part.terms[-1], card.classifier.settings)}")
        if part.weight is not None:
            lines[-1] += " · " + _weight_note(part.weight)
    lines.append(_(_SCALING_RULE))
    if any(part.features[0].unit is Unit.TEXT for part in parts):
        lines.append(_(_SEEN_TEXT_RULE))
    return "\n".join(lines)


def _weight_note(weight: float) -> str:
    return _("its logarithm has the learned weight {weight}").format(weight=formats.number(weight, 3))


def formulas(card: Scorecard) -> list[str]:
    """List the formulas of a whole model, each once."""
    classifier = card.classifier
    if classifier.tuning is None:
        score = [_("A class's score is ln P(class) + the logarithm of each value's likelihood")]
    else:
        score = [_("A class's score is ln P(class) + its offset + the points of each table, weights included")]
    if any(term.features[0].is_scaled for term in classifier.terms):
        score.append(_(_SCALING_RULE))
    if any(term.family is Family.WHOLE_TEXT for term in classifier.terms):
        score.append(_(_SEEN_TEXT_RULE))
    if classifier.tuning is not None and classifier.tuning.moves_weights:
        score.append(_("In a row with blanks, each known column moves towards what it says alone"))
    terms = (term_formula(term, classifier.settings) for term in classifier.terms)
    score.append(_("P(class | row) = exp(score) / the sum of exp(score) over all classes"))
    return [*score, prior_formula(classifier), *dict.fromkeys(terms)]


def ratio_text(ratio: Ratio, index: int) -> str:
    """Write one class's ratio, such as (2 + 1) / (9 + 3×1)."""
    count, total, added = ratio.of_class(index)
    if added == 0:
        return f"{formats.count(count)} / {formats.count(total)}"
    smoothing = f"{added:.10g}" if isinstance(ratio.smoothing, float | int) else f"{added:.4g}"
    return f"({formats.count(count)} + {smoothing}) / ({formats.count(total)} + {ratio.size:,}×{smoothing})"


def worked_ratio(ratio: Ratio, index: int) -> str:
    return f"{ratio_text(ratio, index)} = {formats.probability(ratio.value[index])}"
