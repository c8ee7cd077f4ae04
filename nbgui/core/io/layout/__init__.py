"""Finds the header and the data among a source's rows."""
