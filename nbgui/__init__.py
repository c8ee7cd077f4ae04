"""Naive Bayes Studio: a desktop classifier for people who do not program."""

import os

__version__ = "3.0.0"

# The engine runs its own threads. Those of NumPy's matrix library wait for each other by spinning, which makes small
# products many times slower on a busy machine. It reads this once, when NumPy is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
