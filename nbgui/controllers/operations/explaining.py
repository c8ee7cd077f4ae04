"""Explaining one case into a `VerdictView`."""

from collections.abc import Callable

from nbgui.core.data.table import Table
from nbgui.core.explain.counterfactuals import smallest_counterfactual
from nbgui.core.explain.explanation import explain
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.verdict import flip_sentence, verdict
from nbgui.views.pages.classify.verdict_view import VerdictView
from nbgui.workers.runner import JobRunner

FindCase = Callable[[Progress], tuple[Classifier, Table]]


def explain_into(
    view: VerdictView, runner: JobRunner, find: FindCase | None, record: ValidationSummary | None = None
) -> None:
    """`find` runs on the worker. The answer is shown before the slower search for a change that would flip it."""
    lane = ("explaining", id(view))
    if find is None:
        runner.cancel(lane)
        view.show_verdict(None)
        return

    def work(progress: Progress) -> str:
        explanation = explain(*find(progress.quiet()), progress)
        progress.on_partial(verdict(explanation, record))
        return flip_sentence(explanation, smallest_counterfactual(explanation, progress))

    runner.start(lane, work, view.counterfactual.setText, shown_early=view.show_verdict)
