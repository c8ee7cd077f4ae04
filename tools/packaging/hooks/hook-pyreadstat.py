"""pyreadstat's compiled modules import each other, and its data frame library, unseen."""

from PyInstaller.utils.hooks import collect_dynamic_libs, collect_submodules

hiddenimports = [*collect_submodules("pyreadstat"), "narwhals.stable.v2"]
binaries = collect_dynamic_libs("pyreadstat")
