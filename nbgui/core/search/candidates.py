"""The settings that the search tries, simplest first."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from nbgui.core.choices import Kind
from nbgui.core.data.cases import TrainingData
from nbgui.core.fitting.additive.text_terms import is_affordable
from nbgui.core.settings import Binning, Settings, Stage, Tokenizer, Variant, Words

_TEXT_SMOOTHING = 0.3


def standard(given: Settings) -> Settings:
    """The textbook model, with what the user has said about columns and words."""
    return replace(
        given,
        variant=Variant.STANDARD,
        clean_text=True,
        smoothing=1.0,
        stage=None,
        learn_weights=False,
        calibrate=False,
    )


def with_priors_and_costs(settings: Settings, source: Settings) -> Settings:
    """Candidates are compared on their own probabilities; the user's priors and costs apply to the winner."""
    return replace(settings, prior=source.prior, typed_priors=source.typed_priors, decision=source.decision)


def plain_candidates(sample: TrainingData, given: Settings, leader: Callable[[], Settings]) -> Iterator[Settings]:
    """Each changes one thing about the `leader`, which is asked for afresh as results come in."""
    yield replace(leader(), variant=Variant.KERNEL)
    for binning in (Binning(), Binning(supervised=False)):
        yield replace(leader(), variant=Variant.BINNED, binning=binning)
    for variant in (Variant.BERNOULLI, Variant.COMPLEMENT):
        yield replace(leader(), variant=variant)
    if not _has_text(sample):
        yield replace(leader(), variant=Variant.MULTINOMIAL)
    else:
        yield replace(leader(), words=Words.PRESENCE)
        tokenizing = given.tokenizing
        if is_affordable(Stage.WORD_PAIRS, sample):
            yield replace(leader(), tokenizing=replace(tokenizing, ngrams=max(tokenizing.ngrams, 2)))
        if is_affordable(Stage.CHARACTERS, sample) and not tokenizing.stop_words and not tokenizing.user_words:
            yield replace(leader(), tokenizing=replace(tokenizing, tokenizer=Tokenizer.CHARACTERS, ngrams=2))
    for smoothing in (0.1, 3.0):
        yield replace(leader(), smoothing=smoothing)
    yield replace(leader(), variant=Variant.TAN)
    plain = leader()
    yield replace(plain, calibrate=True)
    if len(sample.dataset.schema.predictors) > 1:
        yield replace(plain, learn_weights=True)


def additive_settings(sample: TrainingData, given: Settings, stage: Stage) -> Settings:
    """λ is one row, whatever a row weighs; less with text, where most words are met only once."""
    rows = _TEXT_SMOOTHING if _has_text(sample) else 1.0
    smoothing = float(f"{rows * sample.sample.row_weights.mean():.2g}")
    return replace(standard(given), variant=Variant.ADDITIVE, stage=stage, smoothing=smoothing)


def _has_text(sample: TrainingData) -> bool:
    return any(column.kind is Kind.TEXT for column in sample.dataset.schema.predictors)
