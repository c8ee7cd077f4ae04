"""The controller of the costs of mistakes and of the "unsure" level."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.model.decisions import cost_matrix, costs_of, cut_off_of
from nbgui.core.runtime.arrays import Floats
from nbgui.models.model_names import in_model_names
from nbgui.models.state import Page, State
from nbgui.presentation import formats
from nbgui.presentation.evaluate.evaluation_tables import confusion_grid
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _, sentences
from nbgui.views.pages.evaluate.costs import CostsTab

_MOST_CLASSES_SHOWN = 8


class CostsController(QObject):
    def __init__(self, tab: CostsTab, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._workspace = tab, services.workspace
        tab.matrix.numbers.edited.connect(lambda: self._set_costs(tab.matrix.numbers.numbers))
        tab.reset.clicked.connect(lambda: self._decide(costs={}))
        tab.unsure.moved.connect(lambda percent: self._decide(unsure_below=percent / 100))
        self._workspace.watch(
            lambda state: (*state.parameters, state.settings.decision), self._show_decision, Page.EVALUATE
        )
        self._workspace.watch(lambda state: (state.evaluation, state.test), self._show_effect, Page.EVALUATE)

    def _show_decision(self, state: State) -> None:
        if state.classifier is None:
            return
        tab, classes, decision = self._tab, state.classifier.classes, in_model_names(state, state.settings).decision
        costs = cost_matrix(classes, decision)
        tab.matrix.numbers.show(classes, classes, costs)
        tab.matrix.fit_rows(_MOST_CLASSES_SHOWN)
        tab.reset.allow("" if decision.costs else _("They are equal already."))
        cut_off = cut_off_of(classes, decision, state.classifier.statistics.class_weights)
        said = "" if cut_off is None else cut_off_sentence(cut_off.name, cut_off.probability)
        overrules = _("It was set on the Cut-off tab, and overrules these costs.") if decision.cut_off else ""
        tab.cut_off.say(sentences(said, overrules))
        tab.unsure.show_value(round(decision.unsure_below * 100))
        level = _("Unsure below {level} confidence").format(level=formats.percent(decision.unsure_below, 0))
        tab.unsure_text.setText(level if decision.unsure_below else _("Off: every row gets an answer"))

    def _show_effect(self, state: State) -> None:
        tab, evaluation = self._tab, state.evaluation
        tab.outcome_card.setVisible(evaluation is not None)
        tab.outcome.show_grid(confusion_grid(evaluation.results) if evaluation else NO_GRID, same_rows=True)
        if evaluation is None or not state.evaluation_is_current:
            tab.cost_effect.setText("")
            tab.unsure_effect.setText("")
            return
        metrics = evaluation.metrics
        cost = _("Mistakes cost {cost} a row on average, and {accuracy} of the answers are right.")
        tab.cost_effect.setText(
            cost.format(cost=formats.number(metrics.mean_cost, 3), accuracy=formats.percent(metrics.accuracy))
        )
        effect = _("{unsure} of the rows ({rows}) are unsure. Of the rest, {accuracy} are right.").format(
            unsure=formats.percent(max(1 - metrics.sure_share, 0)),
            rows=formats.count(round((1 - metrics.sure_share) * evaluation.results.record.rows)),
            accuracy=formats.percent(metrics.sure_accuracy),
        )
        tab.unsure_effect.setText(effect if state.settings.decision.unsure_below else "")

    def _set_costs(self, costs: Floats) -> None:
        if (classifier := self._workspace.state.classifier) is not None:
            self._decide(costs=costs_of(classifier.classes, np.array(costs)))

    def _decide(self, **changes: object) -> None:
        state = self._workspace.state
        self._workspace.change_decision(replace(in_model_names(state, state.settings).decision, **changes))
