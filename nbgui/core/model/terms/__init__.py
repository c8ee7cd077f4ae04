"""The likelihood families, one in each module."""
