"""Has LibreOffice work out the formulas of scoring workbooks."""

import shutil
import subprocess
import sys

import openpyxl
import pytest


def recalculate(folder, names):
    """By name, the columns of each workbook's first sheet by their headings. One run converts them all."""
    if sys.platform != "linux" and not shutil.which("soffice"):
        pytest.skip("the set-up installs LibreOffice only on Linux")
    command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", "xlsx"]
    files = [f"{name}.xlsx" for name in names]
    subprocess.run([*command, "--outdir", "done", *files], cwd=folder, check=True, capture_output=True, timeout=300)
    books = {name: openpyxl.load_workbook(folder / "done" / f"{name}.xlsx", data_only=True) for name in names}
    return {
        name: {column[0]: column[1:] for column in book.worksheets[0].iter_cols(values_only=True)}
        for name, book in books.items()
    }
