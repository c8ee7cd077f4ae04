"""Summarises rows by their final class, whether a person gave it or the model answered."""
