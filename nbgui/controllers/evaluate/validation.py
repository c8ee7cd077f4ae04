"""Validates the current model in the background, whichever page is shown."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.operations.testing import run_test
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method, Variant
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Lane, Page, Problem, State
from nbgui.presentation.language import _

_PAUSE_SECONDS = 0.2  # so that dragging λ does not start a validation at every step


class ValidationController(QObject):
    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self._workspace, self._runner = services.workspace, services.runner
        self._workspace.watch(lambda state: (state.test, _is_wanted(state)), self._follow)
        self._workspace.watch(lambda state: (state.evaluation, state.settings.decision, state.test), self._decide)

    def run(self, pause: float = 0.0) -> None:
        state = self._workspace.state
        if (test := state.test) is None:
            return

        def work(progress: Progress) -> Evaluation:
            progress.cancel.wait(pause)
            progress.check()
            return run_test(state, progress)

        self._runner.start(
            Lane.VALIDATION,
            work,
            partial(self._workspace.accept_evaluation, test=test),
            label=_("Testing…"),
            refused=self._refuse,
        )

    def _refuse(self, notice: Notice) -> None:
        validation = self._workspace.state.validation
        if validation.method is not Method.TEST_FILE:
            self._workspace.report(notice)
            return

        def retry(choices: DataChoices) -> None:
            self._workspace.change_validation(replace(validation, test_reading=choices.reading))

        self._workspace.show_problem(
            Problem(notice, retry, DataChoices(validation.test_reading), Source(validation.test_file))
        )

    def _follow(self, state: State) -> None:
        if state.test is None or state.evaluation_is_current:
            self._runner.cancel(Lane.VALIDATION)
            self._workspace.apply_evaluation()
        elif _is_wanted(state):
            before = state.evaluated
            self.run(_PAUSE_SECONDS if before and before.settings.smoothing != state.settings.smoothing else 0.0)
        elif state.settings.variant is not Variant.ADDITIVE:
            self._runner.cancel(Lane.VALIDATION)

    def _decide(self, state: State) -> None:
        """Costs change the answers, but not the probabilities, so nothing is trained again."""
        evaluation, test, decision = state.evaluation, state.evaluated, state.settings.decision
        if evaluation is None or test is None or evaluation.results.answers.decision == decision:
            self._runner.cancel("deciding")
            self._workspace.apply_evaluation()
        else:
            done = partial(self._workspace.accept_evaluation, test=test)
            self._runner.start("deciding", lambda progress: evaluation.decided(decision, progress), done)


def _is_wanted(state: State) -> bool:
    """A searched model is slow to fit again. If it has an accuracy, that waits until the details are asked for."""
    is_due = state.settings.variant is not Variant.ADDITIVE or state.validation.method is Method.TEST_FILE
    is_due = is_due or (state.classifier is not None and state.classifier.record is None)
    return not state.busy & {Lane.TRAINING, Lane.REFITTING} and (is_due or state.page is Page.EVALUATE)
