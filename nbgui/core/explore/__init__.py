"""Summarises a dataset without training a model."""
