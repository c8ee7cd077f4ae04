"""The engine: no Qt and no translated text."""
