import threading

from nbgui.core.contract.messages import Refusal


def test_work_runs_on_a_worker_and_reports_on_the_gui_thread(runner, qtbot):
    seen = []
    runner.start(
        "a", lambda _: threading.current_thread(), lambda worker: seen.extend([worker, threading.current_thread()])
    )
    qtbot.waitUntil(lambda: runner.is_idle)
    assert seen[0] is not threading.main_thread() and seen[1] is threading.main_thread()


def test_the_newest_job_wins_even_if_the_older_has_finished(runner, qtbot):
    results, finished = [], threading.Event()
    runner.start("a", lambda _: finished.set() or "old", results.append)
    finished.wait()
    runner.start("a", lambda _: "new", results.append)
    runner.start("b", lambda _: "other", results.append)
    qtbot.waitUntil(lambda: runner.is_idle)
    assert sorted(results) == ["new", "other"]


def test_cancel_reaches_the_work_and_nothing_is_reported(runner, qtbot):
    results, started, stopped = [], threading.Event(), threading.Event()

    def work(progress):
        started.set()
        try:
            while True:
                progress.report(0.5)
        finally:
            stopped.set()

    runner.start("a", work, results.append, label="Working")
    started.wait()
    runner.cancel("a")
    qtbot.waitUntil(stopped.is_set)
    assert not results and not runner.labelled_jobs


def test_a_refusal_is_not_a_crash(runner, qtbot):
    def refuse(_):
        raise Refusal("one_class")

    with qtbot.assertNotEmitted(runner.crashed), qtbot.waitSignal(runner.refused) as refusal:
        runner.start("a", refuse, print)
    assert refusal.args[0].code == "one_class"
