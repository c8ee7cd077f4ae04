"""Cancel stops a long job at whichever of its checks comes next, and leaves every file as it was."""

from itertools import count
from threading import Event, current_thread

import pytest

from nbgui.controllers.explore import answers, jobs
from nbgui.core.runtime.progress import Cancelled, Progress
from nbgui.models.state import Page
from tests.building import csv_file
from tests.spending import bills


@pytest.fixture
def trained(driver, tmp_path):
    table = bills(300, 0)
    table["account"][100:] = [""] * 200
    driver.command("open", csv_file(tmp_path / "bills.csv", table))
    driver.studio.services.data.predict("account")
    driver.settle()
    driver.command("train")
    return driver


def cancel_at(driver, monkeypatch, start, share):
    """Press Cancel once the job that `start` begins has reported this share of its progress."""
    runner, is_reached, report = driver.studio.runner, Event(), Progress.report

    def wait_for_cancel(progress, done):
        report(progress, done)
        if any(job.cancel is progress.cancel and job.fraction >= share for job in runner.labelled_jobs):
            is_reached.set()
            progress.cancel.wait(60)
            threads.append(current_thread())

    threads = []
    with monkeypatch.context() as patch:
        patch.setattr(Progress, "report", wait_for_cancel)
        start()
        driver.wait_until(lambda: is_reached.is_set() or runner.is_idle)
        driver.command("cancel")
        driver.wait_until(lambda: threads and not any(thread.is_alive() for thread in threads))


@pytest.mark.parametrize(
    ("command", "name", "shares"),
    [
        ("save_project_as", "out.nbproject", (0, 0.3, 0.8)),
        ("export_data", "out.csv", (0,)),
        ("export_data", "out.xlsx", (0,)),
        ("export_tables", "out.xlsx", (0, 0.1)),
    ],
)
def test_a_cancelled_file_leaves_the_earlier_one_and_no_part(trained, tmp_path, monkeypatch, command, name, shares):
    (folder := tmp_path / "out").mkdir()
    (path := folder / name).write_bytes(b"earlier")
    for share in shares:
        trained.answers = [path]
        cancel_at(trained, monkeypatch, getattr(trained.studio.window.commands, command).trigger, share)
        assert list(folder.iterdir()) == [path] and path.read_bytes() == b"earlier"
        assert trained.state.message == "Cancelled." and trained.state.session.info.project_file is None
    trained.command(command, path)
    assert path.read_bytes() != b"earlier"


def test_explore_stops_asking_the_model_and_can_go_on(trained, monkeypatch):
    calls, is_asking, is_stopped, final_classes = count(), Event(), Event(), answers.final_classes

    def first_waits_for_cancel(model, dataset, progress, *names):
        if not next(calls):
            is_asking.set()
            progress.cancel.wait(10)
        try:
            return final_classes(model, dataset, progress, *names)
        except Cancelled:
            is_stopped.set()
            raise

    monkeypatch.setattr(jobs, "_QUICK_CELLS", 0)  # so that Cancel is offered
    monkeypatch.setattr(answers, "final_classes", first_waits_for_cancel)
    trained.studio.workspace.show_page(Page.EXPLORE)
    trained.wait_until(lambda: is_asking.is_set() or trained.studio.runner.is_idle)
    trained.studio.runner.cancel_all()
    assert is_stopped.wait(20)
    trained.settle()
    page = trained.pages.explore
    trained.click(page.resume)
    assert len(page.overview.table.grid) and not page.stopped.isVisible()
