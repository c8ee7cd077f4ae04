"""Opens sources as datasets, and exports tables."""
