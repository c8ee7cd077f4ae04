from threading import Event

import pytest

from nbgui.core.contract.messages import Refusal
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Cancelled, Progress


def test_cancel_does_not_wait_for_a_call_that_never_checks():
    released, finished = Event(), Event()

    @abandonable
    def stuck(progress):
        progress.cancel.set()
        released.wait(30)
        finished.set()

    with pytest.raises(Cancelled):
        stuck(Progress())
    assert not finished.is_set()
    released.set()


def test_abandonable_work_returns_and_refuses_as_it_would_alone():
    @abandonable
    def halved(number, *, progress):
        if number % 2:
            raise Refusal("no_class_column")
        return number // 2

    assert halved(6, progress=Progress()) == 3
    with pytest.raises(Refusal):
        halved(7, progress=Progress())
