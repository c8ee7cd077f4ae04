from nbgui.controllers.parts import Part
from nbgui.core.contract.messages import Refusal


def test_a_question_is_worked_out_once_until_the_part_is_cleared(runner, qtbot):
    shown = []
    part = Part(runner, shown.append)

    def ask(question, answer):
        part.ask(question, lambda _: answer)
        part.ask(question, lambda _: "while it is running")
        qtbot.waitUntil(lambda: runner.is_idle)

    ask(None, "first")
    ask(None, "again")
    ask(1, "second")
    assert part.result == "second"
    part.clear()
    ask(1, "third")
    assert shown == ["first", "second", None, "third"]


def test_a_cancelled_job_is_run_when_asked_again_but_a_refused_one_is_not(runner, qtbot):
    def refuse(_progress):
        raise Refusal("no_test_file")

    refusals = []
    part = Part(runner, lambda _: None, refusals.append)
    part.ask(1, refuse)
    runner.cancel_all()
    assert part.is_stopped
    for _ in range(2):
        part.ask(1, refuse)
        qtbot.waitUntil(lambda: runner.is_idle)
    assert [notice.code for notice in refusals] == ["no_test_file"] and part.result is None
