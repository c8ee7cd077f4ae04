"""Replaces PyInstaller's hook, to leave out unused plugins before they pull in GTK and the graphics drivers."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_USED_PLUGIN = re.compile(
    r"""
      platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)
    | platforminputcontexts/lib(compose|ibus)
    | platformthemes/libqxdgdesktopportal
    | wayland-shell-integration/libxdg-shell
    | wayland-decoration-client/
    | (iconengines|imageformats)/(lib)?qsvg
    """,
    re.VERBOSE,
)


def _is_used(path: Path) -> bool:
    return path.parent.parent.name != "plugins" or _USED_PLUGIN.match(f"{path.parent.name}/{path.name}") is not None


hiddenimports, _found, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in _found if _is_used(Path(source))]
