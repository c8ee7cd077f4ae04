"""Upgrades a saved document from an earlier format version, one version at a time."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

Document: TypeAlias = dict[str, Any]
"""Decoded JSON, with its format's `version`."""
Migration: TypeAlias = Callable[[Document], Document]


def _structures(node: object) -> Iterator[Document]:
    """Yield the settings, and each term and feature. Dictionaries that are keyed by users' names are not entered."""
    if isinstance(node, list):
        for item in node:
            yield from _structures(item)
    elif isinstance(node, dict):
        yield node
        for key in ("settings", "terms", "feature", "parent", "members"):
            yield from _structures(node.get(key))


def _model_1_to_2(model: Document) -> Document:
    """Format 1's Auto is now Standard, and its search winners are the additive variant."""
    settings = model["settings"]
    settings["variant"] = {"auto": "standard", "best": "additive"}.get(settings["variant"], settings["variant"])
    for structure in _structures(model):
        if "splitting" in structure:
            structure["splitting"]["revision"] = 1
    if model["tuning"] is not None:
        model["tuning"] |= {"smoothing": settings["smoothing"], "fallback": None}
    del model["usefulness"]
    return model | {"fingerprint": None, "profile": None}


MODEL_MIGRATIONS: Mapping[int, Migration] = {1: _model_1_to_2}
"""By the version that each one reads."""


def migrate(document: Document, migrations: Mapping[int, Migration], version: int) -> Document:
    """Run the migrations from the document's own version up to `version`."""
    for old_version in range(document["version"], version):
        document = migrations[old_version](document) | {"version": old_version + 1}
    return document
