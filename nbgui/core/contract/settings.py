"""Everything the user can decide about a model. Immutable, and imports nothing heavy."""

import math
from enum import IntEnum, StrEnum
from typing import Self

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.saved import Saved

MAX_NGRAMS = 5
MAX_BINS = 100
MAX_FOLDS = 100
MAX_SMOOTHING = 1e12


def _require(setting: str, value: float, least: float, most: float) -> None:
    if math.isnan(value) or not least <= value <= most:
        raise Refusal("setting_out_of_range", setting=setting, value=value, least=least, most=most)


class Family(StrEnum):
    """The likelihood families. Every term has one, and a column can be given any of `COLUMN_FAMILIES`."""

    CATEGORICAL = "categorical"
    GAUSSIAN = "gaussian"
    MULTINOMIAL = "multinomial"
    BERNOULLI = "bernoulli"
    COMPLEMENT = "complement"
    KERNEL = "kernel"
    BINNED = "binned"
    TAN = "tan"
    AODE = "aode"
    POINTS = "points"
    JOINT = "joint"
    NGRAM_COMPLEMENT = "ngram-complement"
    NGRAM_MULTINOMIAL = "ngram-multinomial"
    NGRAM_RIDGE = "ngram-ridge"
    WHOLE_TEXT = "whole-text"
    INFERRED_WORDS = "inferred-words"


COLUMN_FAMILIES = tuple(Family)[:7]


class Variant(StrEnum):
    """How a model is planned: one family wherever it fits, or a rule that chooses among them."""

    AUTO = "auto"
    STANDARD = "standard"
    CATEGORICAL = Family.CATEGORICAL
    GAUSSIAN = Family.GAUSSIAN
    MULTINOMIAL = Family.MULTINOMIAL
    BERNOULLI = Family.BERNOULLI
    COMPLEMENT = Family.COMPLEMENT
    KERNEL = Family.KERNEL
    BINNED = Family.BINNED
    TAN = Family.TAN
    AODE = Family.AODE
    BEST = "best"
    """Not a model but a search, which ends in settings of another variant."""
    ADDITIVE = "additive"
    """Tables of points and their interactions, which only the search builds."""

    @property
    def family(self) -> Family | None:
        """The family that it is named after, if any."""
        return Family.__members__.get(self.name)


_CHOOSING = (Variant.AUTO, Variant.BEST, Variant.ADDITIVE)


class Prior(StrEnum):
    SMOOTHED = "smoothed"
    FREQUENCY = "frequency"
    UNIFORM = "uniform"
    TYPED = "typed"


class Words(StrEnum):
    AUTO = "auto"
    """Counts, unless the Auto variant chooses."""
    COUNT = "count"
    PRESENCE = "presence"
    TFIDF = "tfidf"


class Variance(StrEnum):
    """What a Gaussian's summed squares are divided by: n, or n − 1."""

    POPULATION = "population"
    SAMPLE = "sample"


class Denominator(StrEnum):
    """How many times λ is added under a multinomial ratio: once for each word, or twice."""

    VOCABULARY = "vocabulary"
    TWO = "two"


class Tokenizer(StrEnum):
    AUTO = "auto"
    JIEBA = "jieba"
    SPACES = "spaces"
    CHARACTERS = "characters"


class Stage(IntEnum):
    """How far the additive model is grown. Each stage includes those before it."""

    COLUMNS = 1
    WORD_PAIRS = 2
    CHARACTERS = 3
    PAIRS = 4
    TRIPLES = 5


class Flexibility(StrEnum):
    """How freely the additive model's points may follow the data."""

    CAUTIOUS = "cautious"
    FREE = "free"
    DETAILED = "detailed"
    """Interactions have many narrow bins, each held close to zero."""


class TokenizerOptions(Saved, frozen=True):
    """How a text becomes words."""

    tokenizer: Tokenizer = field(name="tokenizer", default=Tokenizer.AUTO)
    ngrams: int = field(name="ngrams", default=1)
    punctuation: bool = field(name="punctuation", default=False)
    stop_words: tuple[str, ...] = field(name="stop_words", default=())
    user_words: tuple[str, ...] = field(name="user_words", default=())
    """Lines in jieba's dictionary format: a word, then optionally its frequency and tag."""
    shortest: int = field(name="shortest", default=1)
    """Shorter n-grams are left out."""
    ends: bool = field(name="ends", default=False)
    """The start and the end of a text count as words."""
    gaps: bool = field(name="gaps", default=False)
    """The space between two words is a sign of its own, so that runs of characters show where words end."""
    emoji: bool = field(name="emoji", default=False)
    simplify: bool = field(name="simplify", default=False)
    """Traditional Chinese characters are read as simplified."""
    placeholders: bool = field(name="placeholders", default=False)
    """E-mail addresses, links and long runs of digits are replaced by a word for their kind."""
    sites: bool = field(name="sites", default=False)
    """The placeholders of model format 3: a site's name stays after "www.", and a long number may have spaces in it."""
    revision: int = field(name="revision", default=2)
    """Revision 1, of release 1.0, keeps a run of Thai or kana whole, and cuts a user word at its last space."""

    def __post_init__(self) -> None:
        _require("ngrams", self.ngrams, 1, MAX_NGRAMS)
        _require("shortest", self.shortest, 1, self.ngrams)


class Binning(Saved, frozen=True):
    supervised: bool = field(name="supervised", default=True)
    """Cut where the classes change (MDL), rather than into `count` equally full bins."""
    count: int = field(name="count", default=10)

    def __post_init__(self) -> None:
        _require("bins", self.count, 2, MAX_BINS)


class CutOff(Saved, frozen=True):
    """Answer a class whenever it is more probable than this, whatever the costs."""

    name: str = field(name="class")
    probability: float = field(name="probability")

    def __post_init__(self) -> None:
        _require("cut-off", self.probability, 0, 1)


class Decision(Saved, frozen=True):
    """How probabilities become an answer."""

    costs: dict[str, dict[str, float]] = field(name="costs", default_factory=dict)
    """By true class, then answer. Unless given, a mistake costs 1 and a right answer 0."""
    unsure_below: float = field(name="unsure_below", default=0.0)
    cut_off: CutOff | None = field(name="cut_off", default=None)

    def __post_init__(self) -> None:
        _require("unsure-below", self.unsure_below, 0, 1)
        for costs in self.costs.values():
            for cost in costs.values():
                _require("cost", cost, 0, MAX_SMOOTHING)


class Settings(Saved, frozen=True):
    variant: Variant = field(name="variant", default=Variant.AUTO)
    smoothing: float = field(name="smoothing", default=1.0)
    prior: Prior = field(name="prior", default=Prior.SMOOTHED)
    typed_priors: dict[str, float] = field(name="typed_priors", default_factory=dict)
    families: dict[str, Family] = field(name="families", default_factory=dict)
    """By column; these override the variant."""
    threshold: float = field(name="threshold", default=0.0)
    """For Bernoulli, a number above this is present."""
    binning: Binning = field(name="binning", default=Binning())
    tokenizing: TokenizerOptions = field(name="splitting", default=TokenizerOptions())
    words: Words = field(name="words", default=Words.AUTO)
    chooses_ngrams: bool = field(name="chooses_ngrams", default=True)
    """Auto may add word pairs to single words."""
    clean_text: bool = field(name="clean_text", default=False)
    """A textbook variant reads texts as Auto does. See `cleans_text`."""
    variance: Variance = field(name="variance", default=Variance.POPULATION)
    denominator: Denominator = field(name="denominator", default=Denominator.VOCABULARY)
    min_count: int = field(name="min_count", default=1)
    learn_weights: bool = field(name="learn_weights", default=False)
    calibrate: bool = field(name="calibrate", default=False)
    stage: Stage | None = field(name="stage", default=None)
    """How far a `Variant.ADDITIVE` model is grown."""
    flexibility: Flexibility = field(name="flexibility", default=Flexibility.CAUTIOUS)
    sharpness: float = field(name="sharpness", default=1.0)
    """What the additive model's points are multiplied by, so that its probabilities hold on new rows."""
    decision: Decision = field(name="decision", default=Decision())
    tag: str | None = field(name="tag", default=None)
    """Where the class cells list tags: the one that this model answers yes or no to."""

    def __post_init__(self) -> None:
        _require("smoothing", self.smoothing, 0, MAX_SMOOTHING)
        _require("sharpness", self.sharpness, 0.01, 100)
        _require("min-count", self.min_count, 1, 10**9)
        _require("threshold", self.threshold, -1e300, 1e300)
        for prior in self.typed_priors.values():
            _require("prior", prior, 0, MAX_SMOOTHING)

    @property
    def searches(self) -> bool:
        return self.variant is Variant.BEST

    @property
    def is_tuned(self) -> bool:
        """Whether weights may be fitted on top of the counts. Auto fits none on a small table."""
        return self.learn_weights or self.calibrate or self.variant in _CHOOSING

    @property
    def cleans_text(self) -> bool:
        """Whether texts lose their private details, traditional Chinese reads as simplified, and emoji count."""
        return self.clean_text or self.variant in _CHOOSING

    @property
    def effective_tokenizing(self) -> TokenizerOptions:
        """The user's tokenizer options, with what cleaning adds."""
        if not self.cleans_text:
            return self.tokenizing
        return replace(self.tokenizing, emoji=True, simplify=True, placeholders=True, sites=True)

    def without_search(self) -> Self:
        """Return the settings without those that a search chooses."""
        return replace(
            self, smoothing=1.0, stage=None, flexibility=Flexibility.CAUTIOUS, sharpness=1.0, clean_text=False
        )

    def without_doubt(self) -> Self:
        """Return the settings without the level below which an answer is marked unsure."""
        return replace(self, decision=replace(self.decision, unsure_below=0.0))

    def with_live_part_of(self, other: Self) -> Self:
        """Take from `other` the settings that need no new pass over the data: λ, priors and costs."""
        return replace(
            self,
            smoothing=self.smoothing if self.variant is Variant.ADDITIVE else other.smoothing,
            prior=other.prior,
            typed_priors=other.typed_priors,
            decision=other.decision,
        )


class Method(StrEnum):
    AUTO = "auto"
    """In time order if the rows have a time, and otherwise by folds."""
    TIME_ORDER = "time-order"
    """Each of the latest periods, by a model of all the rows before it."""
    FOLDS = "folds"
    LEAVE_ONE_OUT = "leave-one-out"
    RANDOM = "random"
    FIRST_ROWS = "first-rows"
    LATEST = "latest"
    SET_ASIDE = "set-aside"
    """The rows that the search kept for its final test."""
    TEST_FILE = "test-file"
    TRAINING = "training"


class Validation(Saved, frozen=True):
    """Which rows test the model."""

    method: Method = field(name="method", default=Method.AUTO)
    folds: int = field(name="folds", default=10)
    test_share: float = field(name="test_share", default=0.3)
    training_rows: int = field(name="training_rows", default=100)
    """For `FIRST_ROWS`: these train and the rest test."""
    test_file: str | None = field(name="test_file", default=None)
    test_reading: ReadOptions = field(name="test_reading", default=ReadOptions())
    label_map: dict[str, str] = field(name="label_map", default_factory=dict)
    """What the test file's class names are called in the training data."""
    seed: int = field(name="seed", default=0)
    by: str | None = field(name="by", default=None)
    """The date or number column that orders the rows, for `TIME_ORDER`, `LATEST` and a `SET_ASIDE` of the latest."""
    weights_are_repeats: bool = field(name="weights_are_repeats", default=False)
    """The table holds counts, so the copies that a whole weight stands for may fall in different folds."""

    def __post_init__(self) -> None:
        _require("folds", self.folds, 2, MAX_FOLDS)
        _require("hold-out", self.test_share, 0.01, 0.99)
        _require("first-rows", self.training_rows, 1, 10**12)
        _require("seed", self.seed, 0, 2**31 - 1)
