"""Upgrades a saved document from an earlier format version, one version at a time."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

Document: TypeAlias = dict[str, Any]
"""Decoded JSON, with its format's `version`."""
Migration: TypeAlias = Callable[[Document], Document]

MODEL_MIGRATIONS: Mapping[int, Migration] = {}
"""By the version that each one reads."""


def migrate(document: Document, migrations: Mapping[int, Migration], version: int) -> Document:
    """Run the migrations from the document's own version up to `version`."""
    for old_version in range(document["version"], version):
        document = migrations[old_version](document) | {"version": old_version + 1}
    return document
