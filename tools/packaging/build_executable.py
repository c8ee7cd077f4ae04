"""Builds the bundle, checks its size, packs it, and runs the self-test of the packed copy."""

import os
import platform
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import PyInstaller.__main__
from layout import APP_ICON, BUNDLE, CONSOLE_PROGRAM, DIST, LINUX, MACOS, NOTICES, PACKAGING, WINDOWS, WORK
from windows_libraries import missing_libraries

from nbgui import __version__

MEGABYTE = 1_000_000
SIZE_LIMIT = 400 * MEGABYTE
SELF_TEST_SECONDS = 900


def main() -> None:
    freeze()
    if not MACOS:  # An app bundle is signed by now, and has the notices among its resources.
        shutil.copy(NOTICES, BUNDLE)
    if LINUX:
        shutil.copytree(PACKAGING / "linux", BUNDLE / "desktop")
        shutil.copy(APP_ICON, BUNDLE / "desktop" / "nbgui.svg")
        strip_symbols()
    if WINDOWS and (missing := missing_libraries(BUNDLE)):
        sys.exit(f"The bundle needs libraries that are neither in it nor part of Windows: {', '.join(sorted(missing))}")
    size = sum(file_sizes(BUNDLE).values())
    if size > SIZE_LIMIT:
        sys.exit(f"{BUNDLE} takes {size / MEGABYTE:.0f} MB; the limit is {SIZE_LIMIT / MEGABYTE:.0f} MB.")
    archive = pack()
    try_archive(archive)
    print(f"{BUNDLE}: {size / MEGABYTE:.0f} MB\n{archive}: {archive.stat().st_size / MEGABYTE:.0f} MB")


def freeze() -> None:
    WORK.mkdir(exist_ok=True)
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={DIST}"]
    print("Building with PyInstaller; this takes a few minutes.", flush=True)
    PyInstaller.__main__.run([*options, str(PACKAGING / "nbgui.spec")])


def strip_symbols() -> None:
    """Only where it pays: stripping can corrupt the patched libraries that NumPy and SciPy carry."""
    patterns = ["libpython*", "**/lib-dynload/*.so", "pyarrow/*.so*", "pyreadstat/*.so", "lxml/*.so"]
    patterns += ["pandas/_libs/**/*.so", "opencc/**/*.so"]
    libraries = {path.resolve() for pattern in patterns for path in (BUNDLE / "_internal").glob(pattern)}
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def file_sizes(folder: Path) -> dict[Path, int]:
    return {path: path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()}


def pack() -> Path:
    system = "macos" if MACOS else platform.system().lower()
    name = f"nbgui-{__version__}-{system}-{platform.machine().lower()}"
    if WINDOWS:
        return Path(shutil.make_archive(str(DIST / name), "zip", DIST, BUNDLE.name))
    # Tar keeps the bundle's links and permissions. Higher presets take minutes longer.
    path = DIST / f"{name}.tar.xz"
    with tarfile.open(path, "w:xz", preset=1) as archive:
        archive.add(BUNDLE, BUNDLE.name, filter=without_owner)
    return path


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def try_archive(archive: Path) -> None:
    """Runs what a user would download, from an awkward read-only folder."""
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "用户"), Path(scratch, "朴素 贝叶斯 read only")
        home.mkdir()
        shutil.unpack_archive(archive, folder)
        for path in [folder, *folder.rglob("*")]:
            path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        before = file_sizes(folder)
        run_self_test(folder / BUNDLE.name / CONSOLE_PROGRAM, home)
        # Permissions do not stop root.
        if file_sizes(folder) != before:
            sys.exit("The bundle wrote into its own folder.")


def run_self_test(program: Path, home: Path, *options: str) -> None:
    """Runs it with nothing of this environment, and with a home that keeps it away from the builder's settings."""
    if WINDOWS:  # Qt's offscreen platform finds no fonts there, and there is always a desktop.
        environment = {"SYSTEMROOT": os.environ["SYSTEMROOT"], "USERPROFILE": str(home), "TEMP": str(home)}
    else:
        environment = {"QT_QPA_PLATFORM": "offscreen", "HOME": str(home)}
    command = [str(program), "self-test", *options]
    run = subprocess.run(command, cwd=program.parent, env=environment, timeout=SELF_TEST_SECONDS, check=False)
    if run.returncode != 0:
        sys.exit(f"The self-test of {program} failed with status {run.returncode}.")


if __name__ == "__main__":
    main()
