"""Checks that the Windows bundle needs nothing but itself and Windows.

The self-test cannot show that, as Wine and developers' machines both have libraries that a new Windows lacks.
"""

import re
from pathlib import Path

# Windows 10 has these from version 1903 on.
_PART_OF_WINDOWS = re.compile(
    r"""
    ( api-ms-win-.* | ucrtbase | msvcrt | ntdll | kernel32 | user32 | gdi32 | advapi32 | shell32 | shlwapi | shcore
    | ole32 | oleaut32 | comctl32 | comdlg32 | rpcrt4 | version | userenv | authz | mpr | netapi32 | wtsapi32
    | setupapi | winmm | imm32 | uxtheme | dwmapi | dwrite | dxgi | d3d9 | d3d11 | d3d12 | opengl32 | mscms
    | uiautomationcore | icu | icuuc | bcrypt | bcryptprimitives | ncrypt | crypt32 | secur32 | ws2_32 | iphlpapi
    | winhttp | wininet | dbghelp | propsys
    )\.dll
    | winspool\.drv
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_part_of_windows(path: str) -> bool:
    return _PART_OF_WINDOWS.fullmatch(Path(path).name) is not None


def missing_libraries(bundle: Path) -> set[str]:
    programs = [path for path in bundle.rglob("*") if path.suffix.lower() in {".exe", ".dll", ".pyd"}]
    needed = {name for path in programs for name in _imported_libraries(path) if not is_part_of_windows(name)}
    return needed - {path.name.lower() for path in programs}


def _imported_libraries(path: Path) -> list[str]:
    import pefile  # PyInstaller brings it on Windows only.

    with pefile.PE(path, fast_load=True) as image:
        image.parse_data_directories(
            [pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True
        )
        return [entry.dll.decode().lower() for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", [])]
