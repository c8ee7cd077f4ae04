"""Splits, validation, metrics and curves."""
