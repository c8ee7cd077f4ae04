"""Everything the user can decide about a model. Immutable, and imports nothing heavy."""

import math
from enum import IntEnum, StrEnum
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from nbgui.core.choices import ReadOptions
from nbgui.core.messages import Refusal

MAX_NGRAMS = 5
MAX_BINS = 100
MAX_FOLDS = 100
MAX_SMOOTHING = 1e12


def _require(setting: str, value: float, least: float, most: float) -> None:
    if math.isnan(value) or not least <= value <= most:
        raise Refusal("setting_out_of_range", setting=setting, value=value, least=least, most=most)


class Variant(StrEnum):
    AUTO = "auto"
    CATEGORICAL = "categorical"
    GAUSSIAN = "gaussian"
    MULTINOMIAL = "multinomial"
    BERNOULLI = "bernoulli"
    COMPLEMENT = "complement"
    KERNEL = "kernel"
    BINNED = "binned"
    TAN = "tan"
    AODE = "aode"
    BEST = "best"


class Family(StrEnum):
    CATEGORICAL = "categorical"
    GAUSSIAN = "gaussian"
    MULTINOMIAL = "multinomial"
    BERNOULLI = "bernoulli"
    COMPLEMENT = "complement"
    KERNEL = "kernel"
    BINNED = "binned"


class Prior(StrEnum):
    SMOOTHED = "smoothed"
    FREQUENCY = "frequency"
    UNIFORM = "uniform"
    TYPED = "typed"


class Words(StrEnum):
    COUNT = "count"
    PRESENCE = "presence"
    TFIDF = "tfidf"


class Tokenizer(StrEnum):
    AUTO = "auto"
    JIEBA = "jieba"
    SPACES = "spaces"
    CHARACTERS = "characters"


class Stage(IntEnum):
    """How far the search's weighted model is grown. Each stage includes those before it."""

    COLUMNS = 1
    WORD_PAIRS = 2
    CHARACTERS = 3
    PAIRS = 4
    TRIPLES = 5


class Splitting(Struct, frozen=True):
    """How a text becomes words."""

    tokenizer: Tokenizer = Tokenizer.AUTO
    ngrams: int = 1
    punctuation: bool = False
    stop_words: tuple[str, ...] = ()
    user_words: tuple[str, ...] = ()
    """Lines in jieba's dictionary format: a word, then optionally its frequency and tag."""
    shortest: int = 1
    """Shorter n-grams are left out."""
    ends: bool = False
    """The start and the end of a text count as words."""

    def __post_init__(self) -> None:
        _require("ngrams", self.ngrams, 1, MAX_NGRAMS)
        _require("shortest", self.shortest, 1, self.ngrams)


class Binning(Struct, frozen=True):
    supervised: bool = True
    """Cut where the classes change (MDL), rather than into `count` equally full bins."""
    count: int = 10

    def __post_init__(self) -> None:
        _require("bins", self.count, 2, MAX_BINS)


class Decision(Struct, frozen=True):
    """How probabilities become an answer."""

    costs: dict[str, dict[str, float]] = {}
    """By true class, then answer. Unless given, a mistake costs 1 and a right answer 0."""
    unsure_below: float = 0.0

    def __post_init__(self) -> None:
        _require("unsure-below", self.unsure_below, 0, 1)
        for costs in self.costs.values():
            for cost in costs.values():
                _require("cost", cost, 0, MAX_SMOOTHING)


class Settings(Struct, frozen=True):
    variant: Variant = Variant.AUTO
    smoothing: float = 1.0
    prior: Prior = Prior.SMOOTHED
    typed_priors: dict[str, float] = {}
    families: dict[str, Family] = {}
    """By column; these override the variant."""
    threshold: float = 0.0
    """For Bernoulli, a number above this is present."""
    binning: Binning = Binning()
    splitting: Splitting = Splitting()
    words: Words = Words.COUNT
    min_count: int = 1
    learn_weights: bool = False
    calibrate: bool = False
    stage: Stage | None = None
    """Read by `Variant.BEST` alone: the stage that the search chose. Without one, training searches."""
    decision: Decision = Decision()

    def __post_init__(self) -> None:
        _require("smoothing", self.smoothing, 0, MAX_SMOOTHING)
        _require("min-count", self.min_count, 1, 10**9)
        _require("threshold", self.threshold, -1e300, 1e300)
        for prior in self.typed_priors.values():
            _require("prior", prior, 0, MAX_SMOOTHING)

    @property
    def searches(self) -> bool:
        return self.variant is Variant.BEST and self.stage is None

    @property
    def is_tuned(self) -> bool:
        """Weights are fitted on top of the counts, for one λ."""
        return self.learn_weights or self.calibrate or self.variant is Variant.BEST

    def without_doubt(self) -> Self:
        return replace(self, decision=replace(self.decision, unsure_below=0.0))

    def with_live_part_of(self, other: Self) -> Self:
        """These settings with those of `other` that need no new pass over the data."""
        return replace(
            self,
            smoothing=self.smoothing if self.is_tuned else other.smoothing,
            prior=other.prior,
            typed_priors=other.typed_priors,
            decision=other.decision,
        )


class Method(StrEnum):
    FOLDS = "folds"
    LEAVE_ONE_OUT = "leave-one-out"
    RANDOM = "random"
    FIRST_ROWS = "first-rows"
    TEST_FILE = "test-file"
    TRAINING = "training"


class Validation(Struct, frozen=True):
    """Which rows test the model."""

    method: Method = Method.FOLDS
    folds: int = 10
    test_share: float = 0.3
    training_rows: int = 100
    """For `FIRST_ROWS`: these train and the rest test."""
    test_file: str | None = None
    test_reading: ReadOptions = ReadOptions()
    label_map: dict[str, str] = {}
    """What the test file's class names are called in the training data."""
    seed: int = 0

    def __post_init__(self) -> None:
        _require("folds", self.folds, 2, MAX_FOLDS)
        _require("hold-out", self.test_share, 0.01, 0.99)
        _require("first-rows", self.training_rows, 1, 10**12)
        _require("seed", self.seed, 0, 2**31 - 1)
