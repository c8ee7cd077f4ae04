"""Names and places that the spec and the build script share."""

import sys
from pathlib import Path

PRODUCT = "Naive Bayes Studio"

LINUX = sys.platform == "linux"
MACOS = sys.platform == "darwin"
WINDOWS = sys.platform == "win32"

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parents[1]
WORK = ROOT / "build"
DIST = ROOT / "dist"

APP_ICON = ROOT / "resources" / "icons" / "app.svg"
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"
BUNDLE = DIST / (f"{PRODUCT}.app" if MACOS else "nbgui")
# The program that has standard streams, relative to the bundle.
if MACOS:
    CONSOLE_PROGRAM = "Contents/MacOS/nbgui"
elif WINDOWS:
    CONSOLE_PROGRAM = "nbgui-cli.exe"
else:
    CONSOLE_PROGRAM = "nbgui"
