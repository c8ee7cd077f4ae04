"""Finds what the user should know about a table before training on it."""
