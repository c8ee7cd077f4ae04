"""The one gateway to background work."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.runtime.progress import Cancelled, Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05


@dataclass(eq=False)
class Job:
    lane: Hashable
    label: str
    """Shown in the status bar with a Cancel button; empty for the quick jobs behind a view."""
    done: Callable[[Any], None]
    refused: Callable[[Notice], None]
    shown_early: Callable[[Any], None] | None
    is_unasked: bool
    """Nobody waits for it, so the runner counts as idle meanwhile."""
    cancel: Event = field(default_factory=Event)
    finish_early: Event = field(default_factory=Event)
    fraction: float = 0.0
    reported_at: float = 0.0


class JobRunner(QObject):
    """Runs each job on a worker thread. In a lane the newest job wins: an older one is cancelled and never reports.

    Every method and callback runs on the GUI thread. A job's `work` gets snapshots, never a QObject.
    """

    changed = Signal()
    """A labelled job started or ended."""
    progressed = Signal()
    refused = Signal(object)
    crashed = Signal(object)
    _arrived = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._jobs: dict[Hashable, Job] = {}
        self._threads: dict[Hashable, Thread] = {}
        self._gate: Thread | None = None
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def labelled_jobs(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.label]

    @property
    def is_idle(self) -> bool:
        return all(job.is_unasked for job in self._jobs.values())

    def is_running(self, lane: Hashable) -> bool:
        return lane in self._jobs

    def start(
        self,
        lane: Hashable,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        *,
        label: str = "",
        refused: Callable[[Notice], None] | None = None,
        shown_early: Callable[[Any], None] | None = None,
        is_unasked: bool = False,
    ) -> None:
        replaced = self._drop(lane)
        job = self._jobs[lane] = Job(lane, label, done, refused or self.refused.emit, shown_early, is_unasked)
        self._threads = {key: thread for key, thread in self._threads.items() if thread.is_alive()}
        before = [thread for thread in (self._gate, self._threads.get(lane)) if thread]
        self._threads[lane] = Thread(target=self._run, args=(job, work, before), name=f"nbgui {lane}")
        self._threads[lane].start()
        if label or replaced:
            self.changed.emit()

    def start_first(self, work: Callable[[Progress], Result], done: Callable[[Result], None]) -> None:
        """Start a job that every later one waits for, since two threads may not import libraries at once."""
        self.start("first", work, done)
        self._gate = self._threads["first"]

    def cancel(self, lane: Hashable) -> None:
        if self._drop(lane):
            self.changed.emit()

    def finish_early(self, lane: Hashable) -> None:
        if lane in self._jobs:
            self._jobs[lane].finish_early.set()

    def cancel_all(self) -> None:
        for lane in list(self._jobs):
            self.cancel(lane)

    def close(self) -> None:
        """Cancel every job, and wait for the threads."""
        for lane in list(self._jobs):
            self._drop(lane)
        for thread in self._threads.values():
            thread.join()

    def _drop(self, lane: Hashable) -> bool:
        """Cancel a lane's job, and return whether it was a labelled one."""
        if (job := self._jobs.pop(lane, None)) is None:
            return False
        job.cancel.set()
        return bool(job.label)

    def _run(self, job: Job, work: Callable[[Progress], object], before: list[Thread]) -> None:
        """Do a job on its thread, after the threads `before`, and send the outcome to the GUI thread."""
        for thread in before:
            thread.join()
        progress = Progress(partial(self._report, job), partial(self._send_early, job), job.cancel, job.finish_early)
        try:
            progress.check()
            outcome = partial(job.done, work(progress))
        except Cancelled:
            return
        except Refusal as refusal:
            outcome = partial(job.refused, refusal.notice)
        except MemoryError:
            outcome = partial(job.refused, Notice("out_of_memory", warning=True))
        except Exception as error:
            outcome = partial(self.crashed.emit, error)
        self._arrived.emit(job, partial(self._finish, job, outcome))

    def _report(self, job: Job, fraction: float) -> None:
        """Record a job's progress from its thread, and tell the GUI thread at intervals."""
        job.fraction = max(job.fraction, fraction)
        if job.label and (now := time.monotonic()) - job.reported_at > _SECONDS_BETWEEN_REPORTS:
            job.reported_at = now
            self._arrived.emit(job, self.progressed.emit)

    def _send_early(self, job: Job, value: object) -> None:
        """Pass an early result from a job's thread to the GUI thread."""
        if job.shown_early is not None:
            self._arrived.emit(job, partial(job.shown_early, value))

    def _deliver(self, job: Job, action: Callable[[], None]) -> None:
        if self._jobs.get(job.lane) is job:
            action()

    def _finish(self, job: Job, outcome: Callable[[], None]) -> None:
        del self._jobs[job.lane]
        try:
            outcome()
        finally:
            if job.label:
                self.changed.emit()
