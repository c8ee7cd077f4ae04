"""Sentences about reading data and its health."""

TEMPLATES: dict[str, str] = {}
