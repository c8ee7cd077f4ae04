"""The conventions in which textbooks differ, each book's as one choice. Imports nothing heavy."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from nbgui.core.contract.settings import Denominator, Prior, Settings, Variance, Variant


class Conventions(NamedTuple):
    prior: Prior
    variance: Variance
    denominator: Denominator

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.prior, settings.variance, settings.denominator)

    def applied_to(self, settings: Settings) -> Settings:
        return replace(
            settings, typed_priors={}, prior=self.prior, variance=self.variance, denominator=self.denominator
        )


TEXTBOOKS = {
    "li-hang": Conventions(Prior.SMOOTHED, Variance.POPULATION, Denominator.VOCABULARY),
    "zhou-zhihua": Conventions(Prior.SMOOTHED, Variance.SAMPLE, Denominator.VOCABULARY),
    "manning": Conventions(Prior.FREQUENCY, Variance.POPULATION, Denominator.VOCABULARY),
    "in-action": Conventions(Prior.FREQUENCY, Variance.POPULATION, Denominator.TWO),
    "scikit-learn": Conventions(Prior.FREQUENCY, Variance.POPULATION, Denominator.VOCABULARY),
}


def following(textbook: str | None, settings: Settings) -> Settings:
    """Give the settings a book's conventions, on a model with nothing tuned. None gives Auto with the usual ones."""
    if settings.variant is Variant.ADDITIVE:
        settings = settings.without_search()
    if textbook is None:
        return replace(Conventions.of(Settings()).applied_to(settings), variant=Variant.AUTO)
    settings = replace(TEXTBOOKS[textbook].applied_to(settings), learn_weights=False, calibrate=False)
    return replace(settings, variant=Variant.STANDARD) if settings.is_tuned else settings


def textbooks_followed(settings: Settings) -> list[str]:
    """List the books whose figures these settings give. Several may have the same conventions."""
    return [] if settings.is_tuned else [book for book, own in TEXTBOOKS.items() if own == Conventions.of(settings)]
