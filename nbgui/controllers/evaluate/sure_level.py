"""The controller of how often sure answers must be right, and of the level below which the model says "unsure"."""

import math

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.model.validation_summary import OFFERED_SHARES
from nbgui.core.workflows.validate import Evaluation
from nbgui.models.state import Page, State
from nbgui.presentation import formats
from nbgui.presentation.classify.sureness import rule_in_words, share_in_words
from nbgui.presentation.language import _, sentences
from nbgui.views.pages.evaluate.decision import DecisionTab
from nbgui.views.widgets.basics import allow

_LEVEL_STEPS = 10_000


class SureLevelController(QObject):
    def __init__(self, tab: DecisionTab, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._workspace = tab, services.workspace
        tab.right_at_least.offer((share, share_in_words(share)) for share in OFFERED_SHARES)
        tab.right_at_least.chosen.connect(self._ask_share)
        tab.marks_unsure.clicked.connect(self._mark_unsure)
        tab.unsure_below.entered.connect(lambda percent: self._workspace.change_decision(unsure_below=percent / 100))
        self._workspace.watch(
            lambda state: (state.model, state.right_at_least, state.settings.decision, state.evaluation, state.test),
            self._show,
            Page.EVALUATE,
        )

    def _show(self, state: State) -> None:
        if state.model is None:
            return
        tab, marked_below = self._tab, state.settings.decision.unsure_below
        rule = SureRule.of(state.model.whole, state.right_at_least)
        tab.right_at_least.show_value(state.right_at_least)
        tab.marks_unsure.setChecked(marked_below > 0)
        tab.unsure_below.show_value(round(100 * (marked_below or _level_to_mark(rule)), 6))
        allow(tab.unsure_below, "" if marked_below else _("Off: every row gets an answer"))
        effect = _effect(state.evaluation, rule) if state.evaluation and state.evaluation_is_current else ""
        tab.sure_effect.setText(sentences(rule_in_words(rule), effect))

    def _ask_share(self, share: float) -> None:
        self._workspace.ask_right_at_least(share)
        self._mark_unsure(self._tab.marks_unsure.isChecked())

    def _mark_unsure(self, is_wanted: bool) -> None:
        state = self._workspace.state
        if state.model is not None:
            rule = SureRule.of(state.model.whole, state.right_at_least)
            self._workspace.change_decision(unsure_below=_level_to_mark(rule) if is_wanted else 0.0)


def _level_to_mark(rule: SureRule) -> float:
    """Round the rule's level down. Where the test gave none, the probabilities are taken at their word."""
    return math.floor(rule.level * _LEVEL_STEPS) / _LEVEL_STEPS if rule.level else rule.right_at_least


def _effect(evaluation: Evaluation, rule: SureRule) -> str:
    """Say how many tested rows a person would have had to check, and how often the others were right."""
    results = evaluation.results
    is_sure = ~rule.doubtful(results.answers)
    sure, rows = results.total(is_sure), results.record.rows
    if not sure or is_sure.all():
        return ""
    return _("{unsure} of the rows ({rows}) are unsure. Of the rest, {accuracy} are right.").format(
        unsure=formats.percent(1 - sure / rows),
        rows=formats.count(round(rows - sure)),
        accuracy=formats.percent(results.total(is_sure & results.right) / sure),
    )
