"""Reads columns as categories, numbers or bags of words, and counts them by class."""
