"""Splits rows for validation, and measures the results."""
