"""Where the bundled resources are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel or an executable carries resources/ inside the package; a checkout has it alongside.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
