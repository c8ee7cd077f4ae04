"""Explaining one case into a `VerdictView`."""

from collections.abc import Callable

from nbgui.core.classifier import Classifier
from nbgui.core.evaluation.record import Record
from nbgui.core.explanation import explain
from nbgui.core.flips import smallest_flip
from nbgui.core.progress import Progress
from nbgui.core.table import Table
from nbgui.presentation.verdict import flip_sentence, verdict
from nbgui.views.widgets.verdict_view import VerdictView
from nbgui.workers.runner import JobRunner

FindCase = Callable[[Progress], tuple[Classifier, Table]]


def explain_into(view: VerdictView, runner: JobRunner, find: FindCase | None, record: Record | None = None) -> None:
    """`find` runs on the worker. The answer is shown before the slower search for a change that would flip it."""
    lane = ("explaining", id(view))
    if find is None:
        runner.cancel(lane)
        view.show_verdict(None)
        return

    def work(progress: Progress) -> str:
        explanation = explain(*find(progress.quiet()), progress)
        progress.on_partial(verdict(explanation, record))
        return flip_sentence(explanation, smallest_flip(explanation, progress))

    runner.start(lane, work, view.flip.setText, shown_early=view.show_verdict)
