"""Replaces the stock hook, which copies every Arrow library and header. Only linked libraries are bundled."""

import re

from PyInstaller.utils.hooks import collect_delvewheel_libs_directory, collect_submodules

# On Linux, libarrow_*.so look like modules.
_UNUSED = re.compile(r"test|libarrow|flight|encryption|substrait|orc|cuda")

# Compiled modules import the others unseen.
hiddenimports = collect_submodules("pyarrow", filter=lambda name: not _UNUSED.search(name))
datas, binaries = collect_delvewheel_libs_directory("pyarrow")
