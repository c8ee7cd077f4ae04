import json
import zipfile

import pytest

from tests.core.io.opening import cleaned, notice, opened

TABLE = "".join(f"{('junk', 'fine')[row % 2]}\tsome words, about thing number {row}\n" for row in range(40))
IDS = "".join(f"{70_000 + 13 * row}\n" for row in range(40))
NOTEBOOK = json.dumps({"cells": [{"source": [f"print({row})"]} for row in range(200)]}, indent=1)
SCRIPT = "import csv\n\nfor row in rows:\n    print(row)\n" * 3


def archive_of(folder, files):
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "a.zip"


@pytest.mark.parametrize(
    "files",
    [
        {"Messages": TABLE, "analysis.ipynb": NOTEBOOK},
        {"messages.txt": TABLE, "kept.txt": IDS},
        {"messages.txt": TABLE, "kept.txt": IDS * 20, "clean.py": SCRIPT},
        {"messages.txt": TABLE, "how it was made.txt": SCRIPT},
        {"raw/messages.txt": TABLE, "code/clean.py": SCRIPT, "lists/kept.txt": IDS},
    ],
)
def test_what_lies_beside_a_table_is_no_class(tmp_path, files):
    dataset = opened(archive_of(tmp_path, files))
    assert dataset.row_count == 40 and set(cleaned(dataset, dataset.schema.target)) == {"junk", "fine"}


def test_what_lies_beside_the_files_of_classes_is_no_class(tmp_path):
    lines = "".join(f"some words about thing number {row}\n" for row in range(40))
    dataset = opened(archive_of(tmp_path, {"pos.txt": lines, "neg.txt": lines, "kept.txt": IDS, "clean.py": SCRIPT}))
    assert set(cleaned(dataset, "class")) == {"pos", "neg"}
    assert notice(dataset, "files_skipped").parameters["files"] == ("clean.py", "kept.txt")
