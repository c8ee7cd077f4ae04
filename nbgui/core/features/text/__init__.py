"""Tokenizes texts and counts their words."""
