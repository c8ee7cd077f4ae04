"""What the settings are called, and what each means in a sentence. Imports nothing heavy."""

from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from nbgui.core.contract.choices import OPENED, Source
from nbgui.core.contract.settings import COLUMN_FAMILIES, Denominator, Prior, Tokenizer, Variance, Variant, Words
from nbgui.presentation.language import N_, _

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset

APPLICATION = N_("Naive Bayes Studio")

VARIANTS = {
    Variant.AUTO: N_("Auto"),
    Variant.STANDARD: N_("Standard"),
    Variant.CATEGORICAL: N_("Categorical"),
    Variant.GAUSSIAN: N_("Gaussian"),
    Variant.MULTINOMIAL: N_("Multinomial"),
    Variant.BERNOULLI: N_("Bernoulli"),
    Variant.COMPLEMENT: N_("Complement"),
    Variant.KERNEL: N_("Kernel density"),
    Variant.BINNED: N_("Binned numbers"),
    Variant.TAN: N_("Tree-augmented (TAN)"),
    Variant.AODE: N_("Averaged (AODE)"),
    Variant.BEST: N_("Best found by search"),
    Variant.ADDITIVE: N_("Tables of points"),
}
VARIANT_USES = {
    Variant.AUTO: N_("Chooses what suits each column. Start here."),
    Variant.STANDARD: N_("The textbook model: each column by its kind."),
    Variant.ADDITIVE: N_("Built by the search, with points fitted to the data."),
    Variant.CATEGORICAL: N_("For columns with a few possible values."),
    Variant.GAUSSIAN: N_("For measurements that follow a bell curve."),
    Variant.MULTINOMIAL: N_("For text or counts: how often each word occurs."),
    Variant.BERNOULLI: N_("For short texts or yes/no data: present or absent."),
    Variant.COMPLEMENT: N_("For text when some classes are much rarer."),
    Variant.KERNEL: N_("For measurements of any shape, skewed or with several peaks."),
    Variant.BINNED: N_("Cuts numbers into ranges that are easy to read."),
    Variant.TAN: N_("For related columns: each may depend on one other."),
    Variant.AODE: N_("For related columns: averages over every column as the parent."),
    Variant.BEST: N_("Tries many models and keeps the best."),
}
FAMILIES = {family: VARIANTS[Variant(family)] for family in COLUMN_FAMILIES}
PRIORS = {
    Prior.SMOOTHED: N_("Smoothed"),
    Prior.FREQUENCY: N_("Frequency"),
    Prior.UNIFORM: N_("Equal for all"),
    Prior.TYPED: N_("Typed by me"),
}
WORDS = {
    Words.AUTO: N_("Automatic"),
    Words.COUNT: N_("Word counts"),
    Words.PRESENCE: N_("Present or not"),
    Words.TFIDF: N_("TF-IDF"),
}
TEXTBOOKS = {
    "li-hang": N_("Li Hang"),
    "zhou-zhihua": N_("Zhou Zhihua"),
    "manning": N_("Manning et al."),
    "in-action": N_("Machine Learning in Action"),
    "scikit-learn": N_("scikit-learn"),
}
VARIANCES = {
    Variance.POPULATION: N_("Divide by n"),
    Variance.SAMPLE: N_("Divide by n − 1"),
}
DENOMINATORS = {
    Denominator.VOCABULARY: N_("Words + vocabulary · λ"),
    Denominator.TWO: N_("Words + 2λ"),
}
TOKENIZERS = {
    Tokenizer.AUTO: N_("Automatic"),
    Tokenizer.JIEBA: N_("The jieba package"),
    Tokenizer.SPACES: N_("Already split by spaces"),
    Tokenizer.CHARACTERS: N_("Single characters"),
}


def phrases_name(longest: int) -> str:
    """Name the setting of the most words in a phrase."""
    named = {1: _("Single words"), 2: _("Word pairs too")}
    return named.get(longest) or _("Up to {count} words").format(count=longest)


def table_name(dataset: "Dataset") -> str:
    """Name a table after the folder or workbook that holds all of it, or else after its first file."""
    opened, reading = dataset.source, dataset.choices.reading
    if all(entry.source == OPENED or not PureWindowsPath(entry.source.path or "/").anchor for entry in reading.sources):
        return source_name(opened)
    first, *others = dict.fromkeys(entry.located(opened) for entry in reading.sources)
    name = source_name(first)
    return _("{items} and {count:,} more").format(items=name, count=len(others)) if others else name


def source_name(source: Source) -> str:
    return _("Pasted cells") if source.path is None else Path(source.path).name
