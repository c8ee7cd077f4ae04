"""Parses cells as numbers, dates and category labels."""
