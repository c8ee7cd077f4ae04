"""Naive Bayes Studio: a desktop classifier for people who do not program."""

__version__ = "1.0.0"
