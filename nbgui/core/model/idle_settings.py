"""Finds settings that the user changed but that play no part in a model."""

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Family, Settings, Variant, Words
from nbgui.core.features.features import BinsOf
from nbgui.core.model.classifier import Classifier


def idle_settings(classifier: Classifier) -> list[Notice]:
    """Return a notice for each setting that differs from its default and changes nothing."""
    settings, defaults = classifier.settings, Settings()
    if settings.variant is Variant.ADDITIVE:
        return []
    families = {term.family for term in classifier.terms}
    features = [feature for term in classifier.terms for feature in term.features]
    bins = [feature for feature in features if isinstance(feature, BinsOf)]
    texts = {term.family for term in classifier.terms if term.features[0].is_text}
    text_options = (settings.tokenizing, settings.min_count, settings.words)
    is_idle = {
        "idle_prior": settings.prior != defaults.prior and not classifier.uses_prior,
        "idle_threshold": settings.threshold != defaults.threshold and all(one.binning for one in bins),
        "idle_bins": settings.binning != defaults.binning and not any(one.binning for one in bins),
        "idle_variance": settings.variance != defaults.variance and Family.GAUSSIAN not in families,
        "idle_denominator": settings.denominator != defaults.denominator and Family.MULTINOMIAL not in families,
        "idle_text_options": not texts and text_options != (defaults.tokenizing, defaults.min_count, defaults.words),
        "idle_words": texts == {Family.BERNOULLI} and settings.words in (Words.COUNT, Words.TFIDF),
    }
    return [Notice(code) for code, applies in is_idle.items() if applies]
