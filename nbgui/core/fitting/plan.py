"""Plans a model: which terms a variant makes of the columns."""

from functools import cache

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Family, Settings, Variant, Words
from nbgui.core.data.column_types import BAG_FAMILIES, NumberType
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.table import Column, ColumnReading
from nbgui.core.features.features import BinsOf, CategoryOf, CountsOf, DatePartOf, NumberOf, OptionsOf
from nbgui.core.features.word_features import BagFeature, TfIdfOf, WordsOf
from nbgui.core.model.terms.aode import AODE
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.bernoulli import Bernoulli
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.complement import Complement
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.model.terms.kernel import KernelDensity
from nbgui.core.model.terms.multinomial import Multinomial
from nbgui.core.model.terms.tan import TAN

_MOST_NUMBERS_AS_CATEGORIES = 20
_COUNTING = (Family.MULTINOMIAL, Family.COMPLEMENT)
_LINKING = {Variant.TAN: TAN, Variant.AODE: AODE}


def families_for(column: ColumnReading) -> tuple[Family, ...]:
    """Return the families that a column can take, its textbook one first."""
    if column.option_separator and column.type.has_labels:
        return (Family.BERNOULLI,)
    if column.is_numeric and not column.kind_is_chosen and column.type.has_labels:
        return tuple(dict.fromkeys((*column.type.families, *NumberType.families)))
    return column.type.families


def family_of(column: ColumnReading, settings: Settings) -> Family:
    possible = families_for(column)
    for wanted in filter(None, (settings.families.get(column.name), _family_of_variant(settings.variant))):
        if wanted in possible:
            return Family(wanted)
    return possible[0]


def check_families(schema: Schema, settings: Settings) -> None:
    """Refuse a family that was set for a column which does not exist or cannot take it."""
    columns = {column.name: column for column in schema.predictors}
    for name, family in settings.families.items():
        if name not in columns:
            raise Refusal("unknown_family_column", column=name)
        if family not in (possible := families_for(columns[name])):
            raise Refusal("family_misfit", column=name, family=str(family), families=list(map(str, possible)))


def plan_terms(dataset: Dataset, settings: Settings) -> list[Term]:
    """Return the terms of a textbook variant, not yet learned or counted. Raises `Refusal` if no column fits it."""
    columns = dataset.schema.predictors
    _refuse_misfits(columns, settings)
    terms: list[Term] = []
    counted: dict[Family, list[str]] = {}
    for column in columns:
        family = family_of(column, settings)
        if column.type.has_words:
            terms.append(text_term(column.name, family, settings))
        elif family in _COUNTING:
            counted.setdefault(family, []).append(column.name)
        else:
            terms += _cell_terms(dataset.table[column.name], family, settings)
    terms += [_counting_term(CountsOf(tuple(names)), family, settings) for family, names in counted.items()]
    if settings.variant not in _LINKING:
        return terms
    members = tuple(term.feature for term in terms if isinstance(term, Categorical))
    if len(members) < 2:
        raise Refusal("needs_two_columns", variant=settings.variant.upper())
    return [_LINKING[settings.variant](members), *(term for term in terms if not isinstance(term, Categorical))]


@cache
def _family_of_variant(variant: Variant) -> Family | None:
    if variant in _LINKING:
        return Family.CATEGORICAL
    return variant.family


def _refuse_misfits(columns: list[ColumnReading], settings: Settings) -> None:
    if not columns:
        raise Refusal("no_usable_column")
    wanted = _family_of_variant(settings.variant)
    if wanted and not any(wanted in families_for(column) for column in columns):
        needs = "numbers"
        if wanted in BAG_FAMILIES:
            needs = "words"
        elif wanted is Family.CATEGORICAL:
            needs = "categories"
        raise Refusal(f"variant_needs_{needs}", variant=settings.variant, columns=[c.name for c in columns])


def text_term(name: str, family: Family, settings: Settings) -> Term:
    """Return the textbook term of a text column."""
    kind = TfIdfOf if settings.words is Words.TFIDF and family is not Family.BERNOULLI else WordsOf
    presence = settings.words is Words.PRESENCE or family is Family.BERNOULLI
    words = kind(name, settings.effective_tokenizing, presence, settings.min_count)
    return Bernoulli(words) if family is Family.BERNOULLI else _counting_term(words, family, settings)


def _counting_term(feature: BagFeature, family: Family, settings: Settings) -> Term:
    return Complement(feature) if family is Family.COMPLEMENT else Multinomial(feature, settings.denominator)


def _cell_terms(column: Column, family: Family, settings: Settings) -> list[Term]:
    name = column.reading.name
    if column.reading.option_separator:
        return [Bernoulli(OptionsOf(name))]
    if cycles := column.type.cycles:
        return [Categorical(DatePartOf(name, cycle)) for cycle in cycles]
    if family is Family.GAUSSIAN:
        return [Gaussian(NumberOf(name), settings.variance)]
    if family is Family.KERNEL:
        return [KernelDensity(NumberOf(name))]
    if family is Family.BERNOULLI:
        return [Categorical(BinsOf(name, None, (settings.threshold,)))]
    if family is Family.BINNED or (column.type.is_quantity and column.distinct > _MOST_NUMBERS_AS_CATEGORIES):
        return [Categorical(BinsOf(name, settings.binning))]
    return [Categorical(CategoryOf(name))]
