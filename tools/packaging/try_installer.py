"""On Windows: installs, uses, upgrades and removes the program as a user would, and checks each step."""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
import winreg
from collections.abc import Callable
from ctypes import wintypes
from pathlib import Path

from build_executable import MEGABYTE, run_self_test
from layout import CONSOLE_PROGRAM, DIST, WORK

from nbgui import __version__
from nbgui.app import start_application
from nbgui.self_test.driver import Driver

INSTALLER = DIST / f"nbgui-{__version__}-setup.exe"
SIZE_LIMIT = 130 * MEGABYTE
SCREENSHOTS = WORK / "windows-screenshots"
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\nbgui"
START_MENU = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")
SETTINGS = Path(os.environ["LOCALAPPDATA"], "nbgui")
LONGEST_WAIT = 180  # seconds
WM_CLOSE = 0x0010


def main() -> None:
    if registered(LISTING, "InstallLocation") or SETTINGS.exists():
        sys.exit("This user has the program or its settings. Try the installer on a machine that has neither.")
    size = INSTALLER.stat().st_size
    expect(size <= SIZE_LIMIT, f"the installer takes {size / MEGABYTE:.0f} MB of {SIZE_LIMIT / MEGABYTE:.0f} MB")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "朴素 贝叶斯")
        other_entries = set(START_MENU.glob("*.lnk"))
        expect(install(folder) == 0, "it installs")
        expect(len(set(START_MENU.glob("*.lnk")) - other_entries) == 1, "the Start menu has one new entry")

        # In the program's own folder, where removing it is most likely to harm them.
        documents = save_documents(folder, Path(scratch, "settings"))
        try_upgrade(folder)
        run_self_test(folder / CONSOLE_PROGRAM, Path(scratch), "--screenshots", str(SCREENSHOTS))
        for document in documents:
            try_opening(document, folder)

        work = set(SETTINGS.rglob("*"))
        uninstall()
        expect(set(folder.iterdir()) == set(documents), "removing it leaves just the user's files")
        expect(work and set(SETTINGS.rglob("*")) == work, "and their settings and automatically saved work")
        expect(set(START_MENU.glob("*.lnk")) == other_entries, "the Start menu entry is gone")
        expect(not any(registered(rf"Software\Classes\{path.suffix}") for path in documents), "the file types are gone")


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Not true: {what}.")
    print(f"ok  {what}", flush=True)


def wait_until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.5)
    expect(holds(), what)


def registered(key: str, name: str = "") -> str:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return ""


def install(folder: Path | None = None) -> int:
    # NSIS takes the rest of the line as the folder, without quotes.
    return subprocess.call(f'"{INSTALLER}" /S' + (f" /D={folder}" if folder else ""))


def uninstall() -> None:
    subprocess.check_call(registered(LISTING, "QuietUninstallString"))
    # The uninstaller hands over to a copy of itself and returns.
    wait_until(lambda: not registered(LISTING, "InstallLocation"), "it uninstalls")


def save_documents(folder: Path, settings: Path) -> list[Path]:
    model, project = folder / "我的 模型.nbmodel", folder / "我的 项目.nbproject"
    driver = Driver(start_application(), settings)
    driver.open_sample("tennis.csv")
    driver.command("train")
    driver.command("export_model", model)
    driver.command("save_project", project)
    driver.close()
    return [model, project]


def try_upgrade(folder: Path) -> None:
    leftover = folder / "_internal" / "from-an-older-version.dll"
    leftover.touch()
    expect(install() == 0 and not leftover.exists(), "installing again replaces the program where it is")


def try_opening(document: Path, folder: Path) -> None:
    """Runs what a double-click would. Wine's shell cannot do that, as it reads no user's own file types."""
    file_type = registered(rf"Software\Classes\{document.suffix}")
    command = registered(rf"Software\Classes\{file_type}\shell\open\command")
    program = subprocess.Popen(command.replace("%1", str(document)))
    wait_until(lambda: windows_titled(document.stem), f"the command for {document.suffix} files opens one")
    expect(install() == 2 and (folder / "_internal").exists(), "the installer leaves an open program alone")
    for window in windows_titled(document.stem):
        ctypes.windll.user32.PostMessageW(window, WM_CLOSE, 0, 0)
    expect(program.wait(LONGEST_WAIT) == 0, "the program closes")


def windows_titled(words: str) -> list[wintypes.HWND]:
    found = []

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(handle: int, _unused: int) -> bool:
        window, title = wintypes.HWND(handle), ctypes.create_unicode_buffer(256)
        ctypes.windll.user32.GetWindowTextW(window, title, len(title))
        if words in title.value:
            found.append(window)
        return True

    ctypes.windll.user32.EnumWindows(note, 0)
    return found


if __name__ == "__main__":
    main()
