"""What goes into the bundle beyond PyInstaller's own findings, and what stays out."""

import re
import tomllib
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from layout import LINUX, ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.depend.bindepend import resolve_library_path
from windows_libraries import is_part_of_windows

_CJK_FONT = Path("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")

# Qt links to these, but PyInstaller leaves them to the system lest they clash with its graphics driver.
# The bundle has no OpenGL plugin and so never loads a driver; with them it also starts on a bare server.
_GRAPHICS_LIBRARIES = ["libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1"]

# pyarrow.fs imports these when it finds them.
_ARROW_CLOUD_STORAGE = ["pyarrow._azurefs", "pyarrow._gcsfs", "pyarrow._hdfs", "pyarrow._s3fs"]

# The hook for lxml collects all of it.
_UNUSED_XML = ["lxml.objectify", "lxml.html", "lxml.isoschematron", "lxml.sax", "lxml.builder"]

_UNUSED_FILES = re.compile(
    r"""
      babel/locale-data/(?!(root|en|en_US|zh|zh_Hans|zh_Hans_CN)\.dat)
    | lxml/isoschematron/
    | jieba/(analyse|lac_small|posseg)/
    | opencc/clib/(bin|include|lib|lib64)/
    | PySide6/(Qt/)?translations/(?!qtbase_zh_CN\.qm)
    | PySide6/opengl32sw\.dll  # software OpenGL, which a program of widgets never loads
    """,
    re.VERBOSE,
)


def runtime_distributions() -> dict[str, Distribution]:
    """Everything that the application requires on this platform, directly or not, by canonical name."""
    found: dict[str, Distribution] = {}
    waiting = [distribution("nbgui")]
    while waiting:
        for requirement in map(Requirement, waiting.pop().requires or []):
            name = canonicalize_name(requirement.name)
            if name not in found and (requirement.marker is None or requirement.marker.evaluate({"extra": ""})):
                found[name] = distribution(name)
                waiting.append(found[name])
    return found


def excluded_modules() -> list[str]:
    """Libraries import whatever optional package they find, so all that is not required is shut out."""
    required = {"nbgui", *runtime_distributions()}
    strangers = [
        module
        for module, owners in packages_distributions().items()
        if required.isdisjoint(map(canonicalize_name, owners))
    ]
    # Ruff refuses imports of these, so the application cannot come to need one unnoticed.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    banned = project["tool"]["ruff"]["lint"]["flake8-tidy-imports"]["banned-api"]
    return [*strangers, *banned, *_ARROW_CLOUD_STORAGE, *_UNUSED_XML]


def application_modules() -> list[str]:
    """Every module of the application, so that one imported by name is bundled too."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "nbgui").rglob("*.py"))
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)


def data_files() -> list[tuple[str, str]]:
    files = [(str(ROOT / "resources"), "nbgui/resources")]
    files += [
        (str(path), str(path.parent.relative_to(ROOT)))
        for path in (ROOT / "nbgui").rglob("*")
        if path.is_file() and path.suffix not in {".py", ".pyc"}
    ]
    if LINUX:
        if not _CJK_FONT.is_file():
            raise SystemExit(f"The build needs {_CJK_FONT}, from the package fonts-wqy-microhei.")
        files.append((str(_CJK_FONT), "nbgui/resources/fonts"))
    return files


def system_libraries() -> list[tuple[str, str]]:
    return [(resolve_library_path(name), ".") for name in _GRAPHICS_LIBRARIES] if LINUX else []


def is_unused(destination: str) -> bool:
    return _UNUSED_FILES.match(Path(destination).as_posix()) is not None or is_part_of_windows(destination)
