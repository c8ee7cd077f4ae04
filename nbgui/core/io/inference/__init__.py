"""Guesses each column's kind and format, and which column is the class."""
