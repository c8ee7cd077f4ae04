"""The controller of the costs of mistakes."""

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.model.decisions import cost_matrix, costs_of
from nbgui.models.model_names import in_model_names
from nbgui.models.state import Page, State
from nbgui.presentation.language import _
from nbgui.views.pages.evaluate.decision import DecisionTab

_MOST_CLASSES_SHOWN = 8


class CostsController(QObject):
    def __init__(self, tab: DecisionTab, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._workspace = tab, services.workspace
        tab.costs.numbers.edited.connect(self._take_typed_costs)
        tab.equal_costs.clicked.connect(lambda: self._workspace.change_decision(costs={}))
        self._workspace.watch(lambda state: (*state.parameters, state.settings.decision), self._show, Page.EVALUATE)

    def _show(self, state: State) -> None:
        if state.classifier is None:
            return
        tab, classes, decision = self._tab, state.classifier.classes, in_model_names(state, state.settings).decision
        tab.costs.numbers.show(classes, classes, cost_matrix(classes, decision))
        tab.costs.fit_rows(_MOST_CLASSES_SHOWN)
        tab.equal_costs.allow("" if decision.costs else _("They are equal already."))
        if decision.cut_off is None:
            use = _("Rows are true classes and columns are answers. The answer of least expected cost is given.")
        else:
            use = _("Rows are true classes and columns are answers. The cut-off overrules these costs.")
        tab.costs_use.setText(use)
        if decision.costs:
            tab.costs_section.unfold(True)

    def _take_typed_costs(self) -> None:
        if (classifier := self._workspace.state.classifier) is not None:
            costs = costs_of(classifier.classes, np.array(self._tab.costs.numbers.numbers))
            self._workspace.change_decision(costs=costs)
