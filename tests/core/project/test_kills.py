"""A process that is killed at any moment has stored every edit that it finished, and leaves no stray file."""

import random
import subprocess
import sys

import pytest

from nbgui.core.contract.choices import Source
from nbgui.core.project.document.project import Project
from nbgui.core.project.storing.opening import open_data
from nbgui.core.project.storing.resuming import WorkFinder
from nbgui.core.project.storing.store import Store
from nbgui.core.runtime.progress import Progress
from tests.building import csv_file, mixed_table

LABELLING = """
import sys
from pathlib import Path
from msgspec.structs import replace
from nbgui.core.contract.choices import Source
from nbgui.core.project.document.project import Project
from nbgui.core.project.editing.operations import edit_cells
from nbgui.core.project.storing.opening import open_data
from nbgui.core.project.storing.resuming import WorkFinder
from nbgui.core.project.storing.store import Store
from nbgui.core.runtime.progress import Progress

opened = open_data(WorkFinder(Store(Path(sys.argv[1]))), Source(sys.argv[2]), Project(), Progress())
project = opened.project
for row in range(project.choices.edited_cell_count, 5000):
    project = replace(project, choices=edit_cells(project.choices, {"class": {row: f"L{row % 5}"}}))
    opened.session.note(project, opened.dataset, None, "data")
    opened.session.write()
    print(row, flush=True)
"""
WITHOUT_ROOM = """
import resource, signal, sys
from pathlib import Path
from nbgui.core.contract.choices import Source
from nbgui.core.project.document.project import Project
from nbgui.core.project.storing.opening import open_data
from nbgui.core.project.storing.resuming import WorkFinder
from nbgui.core.project.storing.store import Store
from nbgui.core.runtime.progress import Progress

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
finder = WorkFinder(Store(Path(sys.argv[1])))
opened = open_data(finder, Source(sys.argv[2]), Project(), Progress())
print(opened.project.choices.edited_cell_count, opened.notice and opened.notice.code, finder.problem())
"""
WRITING = """
import sys
from pathlib import Path
from nbgui.core.runtime.files import replacing

with replacing(Path(sys.argv[1])) as stream:
    stream.write(b"half")
    print("writing", flush=True)
    input()
"""


def started(script, *arguments):
    return subprocess.Popen([sys.executable, "-c", script, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_every_finished_edit_survives_a_kill(tmp_path):
    data, store, chance = csv_file(tmp_path / "data.csv", mixed_table(5000)), Store(tmp_path / "work"), random.Random(0)
    for _kill in range(3):
        with started(LABELLING, store.folder, data) as process:
            lines = [process.stdout.readline() for _edit in range(chance.randrange(1, 200))]
            process.kill()
            finished = int([*lines, *process.stdout][-1])
        assert store.unfinished() is not None
        opened = open_data(WorkFinder(store), Source(str(data)), Project(), Progress())
        labels = opened.project.choices.edited_cells["class"]
        assert labels == {row: f"L{row % 5}" for row in range(len(labels))} and len(labels) - finished in (1, 2)
        opened.session.close()
    assert len(store.listing()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot limit the size of files")
@pytest.mark.parametrize("was_closed", [False, True])
def test_work_opens_when_no_byte_can_be_written(tmp_path, was_closed):
    data, store = csv_file(tmp_path / "data.csv", mixed_table(5000)), Store(tmp_path / "work")
    with started(LABELLING, store.folder, data) as process:
        process.stdout.readline()
        process.kill()
    (info,) = store.listing()
    if was_closed:
        store.mark_closed(info.id)
    with started(WITHOUT_ROOM, store.folder, data) as process:
        assert process.stdout.read().decode().split() == [str(info.edit_count), "work_read_only", "None"]
    assert store.read(info.id).project.choices.edited_cell_count == info.edit_count > 0


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a file be written before it has a name")
def test_a_kill_while_saving_leaves_the_old_file_and_no_other(tmp_path):
    (path := tmp_path / "work.nbproject").write_bytes(b"old")
    with started(WRITING, path) as process:
        process.stdout.readline()
        process.kill()
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
