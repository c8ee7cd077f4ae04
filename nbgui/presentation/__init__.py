"""Translated sentences, number formats, the palette and the report: no Qt."""
