"""Gathers the licences of everything in the bundle into one text."""

import json
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from contents import runtime_distributions
from layout import LINUX, PACKAGING, PRODUCT, ROOT, WINDOWS

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
_COMMON_LICENCES = Path("/usr/share/common-licenses")

# The texts in licences/ that these packages need and do not ship.
_SUPPLIED = {
    "jieba": ["jieba.txt", "MIT.txt"],
    "liac-arff": ["liac-arff.txt", "MIT.txt"],
    "rjieba": ["rjieba.txt", "MIT.txt"],
    "pyside6-essentials": ["Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt", "Qt-components.txt"],
    "shiboken6": ["Qt.txt"],
    "pyreadstat": ["libiconv.txt", "LGPL-2.1.txt"] if WINDOWS else [],
}

Section = tuple[str, str]


def gather_notices(bundled_files: Iterable[str]) -> str:
    """`bundled_files` are the source paths of the bundle's libraries and data."""
    python_licence = Path(sys.base_prefix if WINDOWS else sysconfig.get_path("stdlib")) / "LICENSE.txt"
    # PyInstaller's loader is part of the program.
    packages = runtime_distributions() | {"pyinstaller": distribution("pyinstaller")}
    sections = [
        ("Sample data", _read(ROOT / "resources" / "samples" / "README.md")),
        (f"Python {platform.python_version()}", _read(python_licence)),
        *(_package_section(name, packages[name]) for name in sorted(packages)),
        *(_debian_sections(bundled_files) if LINUX else []),
    ]
    rule = "=" * 80
    body = "".join(f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)
    return f"{PRODUCT} includes the following work by others.\n{body}"


def _package_section(name: str, package: Distribution) -> Section:
    files = package.files or []
    paths = [Path(file.locate()) for file in files if _LICENCE_FILE.search(file.as_posix())]
    paths += [PACKAGING / "licences" / file for file in _SUPPLIED.get(name, [])]
    if not paths:
        raise SystemExit(f"{name} ships no licence text. Add it to tools/packaging/licences and to notices.py.")
    texts = [_read(path) for path in paths]
    texts += [_compiled_crates(Path(file.locate())) for file in files if file.name.endswith(".cyclonedx.json")]
    return f"{package.name} {package.version}", "\n\n".join(texts)


def _compiled_crates(bill_of_materials: Path) -> str:
    lines = ["Built with these Rust crates:"]
    for crate in json.loads(_read(bill_of_materials))["components"]:
        terms = ", ".join(licence.get("expression", "") for licence in crate.get("licenses", []))
        lines.append(f"  {crate['name']} {crate['version']} ({terms}) {crate.get('author', '')}".rstrip())
    return "\n".join(lines)


def _debian_sections(bundled_files: Iterable[str]) -> Iterator[Section]:
    """The copyright files of the system packages that files came from, then the licences that those cite."""
    paths = {Path(file).resolve() for file in bundled_files}
    # By folder and name, because dpkg may know a file in /usr/lib as one in /lib.
    patterns = [
        f"*/{path.parent.name}/{path.name}"
        for path in paths
        if path.is_relative_to("/usr") and not path.is_relative_to(ROOT)
    ]
    # A Python under /usr/local belongs to no package, which dpkg-query counts as a failure.
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    cited: set[str] = set()
    for package in sorted(set(re.findall(r"^([^\s:,]+)[:,]", owners, re.MULTILINE))):
        text = _read(Path("/usr/share/doc", package, "copyright"))
        cited.update(re.findall(r"common-licenses/([\w.-]*\w)", text))
        yield f"{package} (system package)", text
    for path in sorted(_COMMON_LICENCES.iterdir()):
        if path.name in cited:
            yield str(path), _read(path)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
