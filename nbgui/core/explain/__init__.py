"""Explains an answer or a whole model."""
