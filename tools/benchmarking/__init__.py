"""The sections of tools/benchmark."""
