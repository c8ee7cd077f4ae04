"""The settings that the search tries."""

from msgspec.structs import replace

from nbgui.core.contract.settings import Flexibility, Settings, Stage, Variant
from nbgui.core.data.cases import TrainingData

_TEXT_SMOOTHING = 0.3


def standard(given: Settings) -> Settings:
    """Return the textbook model, with what the user has said about columns and words."""
    return replace(
        given.without_search(), variant=Variant.STANDARD, clean_text=True, learn_weights=False, calibrate=False
    )


def auto(given: Settings) -> Settings:
    return replace(standard(given), variant=Variant.AUTO, clean_text=False)


def with_priors_and_costs(settings: Settings, source: Settings) -> Settings:
    """Copy the priors and costs of `source`. Candidates are compared without the user's, which apply to the winner."""
    return replace(settings, prior=source.prior, typed_priors=source.typed_priors, decision=source.decision)


def naive_candidates(given: Settings) -> list[Settings]:
    """Return the naive Bayes models, simplest first."""
    return [standard(given), auto(given)]


def additive_settings(
    sample: TrainingData, given: Settings, stage: Stage, flexibility: Flexibility = Flexibility.CAUTIOUS
) -> Settings:
    """λ is one row, whatever a row weighs. It is less with text, where most words occur only once."""
    has_text = any(column.type.has_words for column in sample.dataset.schema.predictors)
    smoothing = float(f"{(_TEXT_SMOOTHING if has_text else 1) * sample.sample.row_weights.mean():.2g}")
    return replace(
        standard(given),
        variant=Variant.ADDITIVE,
        clean_text=False,
        stage=stage,
        flexibility=flexibility,
        smoothing=smoothing,
    )
