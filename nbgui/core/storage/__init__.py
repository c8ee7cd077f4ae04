"""Saves and opens model files."""
