"""Sentences about training, classifying and model files."""

TEMPLATES: dict[str, str] = {}
