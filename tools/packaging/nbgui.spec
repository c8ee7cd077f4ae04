"""The PyInstaller spec for Linux, Windows and macOS. build_executable.py runs it."""

import branding
import contents
import layout
from notices import gather_notices
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

analysis = Analysis(
    [str(layout.ROOT / "main.py")],
    pathex=[str(layout.ROOT)],
    binaries=contents.system_libraries(),
    datas=contents.data_files(),
    hiddenimports=contents.application_modules(),
    hookspath=[str(layout.PACKAGING / "hooks")],
    excludes=contents.excluded_modules(),
)
datas = [entry for entry in analysis.datas if not contents.is_unused(entry[0])]
binaries = [entry for entry in analysis.binaries if not contents.is_unused(entry[0])]

sources = [source for _, source, kind in binaries + datas if kind != "SYMLINK"]
layout.NOTICES.write_text(gather_notices(sources), encoding="utf-8")
datas.append((f"nbgui/resources/{layout.NOTICES.name}", str(layout.NOTICES), "DATA"))

modules = PYZ(analysis.pure)
icon = None if layout.LINUX else branding.render_icon()


def program(name: str, *, console: bool) -> EXE:
    return EXE(
        modules,
        analysis.scripts,
        # Chinese paths and output work whatever the locale or code page.
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        version=branding.windows_version(name) if layout.WINDOWS else None,
        # A file opened from the Finder arrives as an argument.
        argv_emulation=layout.MACOS,
    )


programs = [program("nbgui", console=layout.LINUX)]
if layout.WINDOWS:
    programs.append(program("nbgui-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="nbgui")

if layout.MACOS:
    BUNDLE(
        folder,
        name=layout.BUNDLE.name,
        icon=icon,
        bundle_identifier=branding.BUNDLE_IDENTIFIER,
        info_plist=branding.macos_properties(),
    )
