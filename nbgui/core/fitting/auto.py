"""The Auto variant's choice of a term for each column. See docs/auto.md."""

from collections.abc import Sequence
from dataclasses import replace

from nbgui.core.contract.settings import Denominator, Settings, Words
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.limits import TEXTBOOK_ROWS
from nbgui.core.data.table import ColumnReading
from nbgui.core.features.features import NumberOf
from nbgui.core.fitting.blanks import blank_terms
from nbgui.core.fitting.by_shape import limits_of, terms_by_shape
from nbgui.core.fitting.count import learn_terms
from nbgui.core.fitting.earning import is_idle_list
from nbgui.core.fitting.number_choice import choose_number
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.rare_values import with_rarities_settled
from nbgui.core.fitting.term_weights import MOST_WEIGHTED_TERMS
from nbgui.core.fitting.text_choice import choose_text_terms
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.runtime.progress import Progress


def is_small(training: TrainingData) -> bool:
    """Whether the whole dataset is too small to choose from. A fold follows its dataset, so it tests the same model."""
    dataset = training.dataset
    if dataset.is_sample or len(training.sample) >= TEXTBOOK_ROWS:
        return False
    return len(replace(training, selection=None).sample) < TEXTBOOK_ROWS


def with_limits(plan: Sequence[Term], examples: Examples, settings: Settings, progress: Progress) -> list[Term]:
    """Make the textbook terms of a small table ignore wild values."""
    curves = [term for term in plan if isinstance(term, Gaussian) and term.feature.column not in settings.families]
    limits = limits_of([term.feature.column for term in curves], examples, progress)
    limited: dict[Term, Term] = {
        term: Gaussian(NumberOf(term.feature.column, own), term.variance)
        for term, own in zip(curves, limits, strict=True)
    }
    return [limited.get(term, term) for term in plan]


def choose_terms(
    plan: Sequence[Term], whole: TrainingData, out_of_fold: OutOfFold, settings: Settings, progress: Progress
) -> list[Term]:
    """Replace the textbook `plan`'s term for each number and text by the one that suits it, unless the user chose."""
    readings = {column.name: column for column in whole.dataset.schema.predictors}
    compares = len(plan) <= MOST_WEIGHTED_TERMS
    chosen: dict[Term, Term] = {}
    if not compares and settings.binning.supervised:
        names = {name for name, one in readings.items() if one.type.is_quantity and name not in settings.families}
        numbers = [term for term in plan if term.columns[0] in names]
        columns, rows = [term.columns[0] for term in numbers], out_of_fold.sample.sample
        chosen.update(zip(numbers, terms_by_shape(columns, rows, settings.variance, progress.quiet()), strict=True))
    learned: dict[Term, list[Term]] = {}
    for term, subprogress in progress.shared([term for term in plan if term not in chosen]):
        column = readings[term.columns[0]]
        if column.type.has_words and _may_choose_words(column, settings):
            learned[term] = choose_text_terms(column.name, whole, out_of_fold, settings, subprogress)
        elif column.type.is_quantity and column.name not in settings.families:
            number = choose_number(column, out_of_fold, settings, subprogress)
            chosen[term] = with_rarities_settled(number, whole, out_of_fold, subprogress)
        else:
            settled = with_rarities_settled(term, whole, out_of_fold, subprogress)
            learned[term] = learn_terms([settled], whole, subprogress)
    terms = [new for term in plan for new in ([chosen[term]] if term in chosen else learned[term])]
    return with_blanks_and_no_idle_lists(terms, out_of_fold, settings, progress.quiet()) or terms


def with_blanks_and_no_idle_lists(
    terms: Sequence[Term], out_of_fold: OutOfFold, settings: Settings, progress: Progress
) -> list[Term]:
    """Add the blanks that tell, as far as each term can still have its own weight, and drop long idle categories."""
    if len(terms) > MOST_WEIGHTED_TERMS:
        return [*terms, *blank_terms(out_of_fold, progress)]
    kept = [
        term for term in terms if term.columns[0] in settings.families or not is_idle_list(term, out_of_fold, progress)
    ]
    return [*kept, *blank_terms(out_of_fold, progress)][:MOST_WEIGHTED_TERMS]


def _may_choose_words(column: ColumnReading, settings: Settings) -> bool:
    """Whether Auto chooses a text's terms. It does not if the user has, or at λ = 0, where the complement fails."""
    is_users = settings.words in (Words.COUNT, Words.TFIDF) or settings.denominator is Denominator.TWO
    return not is_users and column.name not in settings.families and settings.smoothing > 0
