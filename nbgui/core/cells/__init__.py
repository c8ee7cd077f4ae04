"""Cells as typed, and the numbers, dates and categories that they spell."""
