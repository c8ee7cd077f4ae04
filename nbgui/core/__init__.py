"""The engine: no Qt and no translated text."""

import os

# Read when Arrow loads. With huge pages, each thread's few live buffers pin tens of megabytes.
os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
# Read when NumPy loads. The engine runs its own threads, and those of OpenBLAS would spin beside them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Once it has freed a block of this size, glibc reuses smaller ones instead of asking the system for fresh pages.
bytes(16 * 2**20)
