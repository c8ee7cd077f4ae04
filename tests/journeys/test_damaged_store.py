"""Work that the window stored is damaged in each of its pages in turn, and opened as the window opens it."""

import shutil
from pathlib import Path

import pytest

from nbgui.core.contract.choices import Source
from nbgui.core.project.document.project import Project
from nbgui.core.project.storing.opening import open_data
from nbgui.core.project.storing.resuming import WorkFinder
from nbgui.core.project.storing.store import Store
from nbgui.core.runtime.progress import Progress
from tests.journeys.test_project import label, table

PAGE = 4096


def zeroed(content, start):
    return content[:start] + bytes(PAGE) + content[start + PAGE :]


def cut_off(content, start):
    return content[:start]


def one_bit_changed(content, start):
    last = start + PAGE - 1  # SQLite fills a page from its end
    return content[:last] + bytes([content[last] ^ 1]) + content[last + 1 :]


class Trial:
    """Opens a store's work again and again, each time with other damage."""

    def __init__(self, pristine, data):
        self.pristine, self.data, self.folder = pristine, data, pristine.with_name("trial")
        self.intact, _problem = self.open()

    def open(self, name=None, content=None):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.pristine, self.folder)
        if name is not None:
            next(self.folder.glob(f"*/{name}")).write_bytes(content)
        finder = WorkFinder(Store(self.folder))
        opened = open_data(finder, Source(str(self.data)), Project(), Progress())
        opened.session.close()
        problem = finder.problem() or opened.problem
        return (opened.project, opened.session.history), problem and problem.code

    def each_page(self, name, damage):
        content = next(self.pristine.glob(f"*/{name}")).read_bytes()
        for start in range(0, len(content), PAGE):
            if (damaged := damage(content, start)) != content:
                yield damaged, *self.open(name, damaged)

    def has_kept(self, damaged):
        return damaged in map(Path.read_bytes, self.folder.glob("damaged/*/work.sqlite"))


@pytest.fixture
def trial(driver, write, tmp_path):
    """Its store is copied as a kill would leave it, too."""
    driver.command("open", data := write(table()))
    label(driver, dict.fromkeys(range(0, 100, 2), "maybe"))
    driver.command("train")
    shutil.copytree(tmp_path / "settings" / "work", tmp_path / "killed")
    driver.close()
    trial = Trial(tmp_path / "settings" / "work", data)
    project, history = trial.intact
    assert project.choices.edited_cell_count == 50 and project.model and project.runs and history.undo
    return trial


@pytest.mark.parametrize("damage", [zeroed, cut_off, one_bit_changed])
def test_everything_is_recovered_and_the_damaged_file_is_kept(trial, damage):
    for damaged, work, problem in trial.each_page("work.sqlite", damage):
        assert (work, problem) == (trial.intact, "work_recovered") and trial.has_kept(damaged)


def test_a_damaged_copy_does_no_harm(trial):
    for _damaged, work, problem in trial.each_page("copy.sqlite", zeroed):
        assert (work, problem) == (trial.intact, None)


@pytest.mark.parametrize("name", ["work.sqlite", "work.sqlite-wal"])
def test_after_a_kill_too_everything_is_recovered(trial, tmp_path, name):
    killed = Trial(tmp_path / "killed", trial.data)
    content = next(killed.pristine.glob(f"*/{name}")).read_bytes()
    for left in (0, len(content) // 8, len(content) // 2):
        assert killed.open(name, content[:left])[0] == trial.intact


def test_without_a_copy_or_a_checksum_no_loss_goes_unsaid(trial):
    for file in [*trial.pristine.glob("*/copy.sqlite"), *trial.pristine.glob("*/*.crc")]:
        file.unlink()
    problems = set()
    for damaged, work, problem in trial.each_page("work.sqlite", zeroed):
        assert trial.has_kept(damaged) if problem else work == trial.intact
        problems.add(problem)
    assert problems - {None} == {"work_salvaged", "work_lost"}
