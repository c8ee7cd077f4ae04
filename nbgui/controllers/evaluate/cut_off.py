"""The controller of the cut-off, and of the gains and lift charts that help to choose it."""

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.settings import CutOff
from nbgui.core.evaluation.curves import Curve, gains_curve, probability_at_top
from nbgui.core.model.decisions import cut_off_of
from nbgui.models.model_names import in_model_names
from nbgui.models.state import Page, State
from nbgui.presentation.evaluate.cut_off import cut_off_tiles, gains_figures, gains_sentence
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.language import _, sentences
from nbgui.views.pages.evaluate.decision import STEPS
from nbgui.views.pages.evaluate.page import EvaluatePage


class CutOffController(QObject):
    def __init__(self, page: EvaluatePage, services: Services) -> None:
        super().__init__(page)
        self._page = page
        self._tab = tab = page.decision
        self._workspace = services.workspace
        self._runner = services.runner
        self._gains: Part[Curve] = Part(services.runner, self._refresh)
        tab.flagged_class.chosen.connect(self._refresh)
        tab.slider.moved.connect(lambda step: self._set_probability(step / STEPS))
        tab.remove_cut_off.clicked.connect(lambda: self._workspace.change_decision(cut_off=None))
        tab.gains.point_chosen.connect(self._flag_top)
        tab.lift.point_chosen.connect(self._flag_top)
        page.tabs.currentChanged.connect(self._refresh)
        self._workspace.watch(
            lambda state: (*state.parameters, state.settings.decision, state.evaluation, state.test),
            self._refresh,
            Page.EVALUATE,
        )
        self._workspace.watch(lambda state: (state.opening,), lambda _state: self._gains.clear())

    def _refresh(self, _cause: object = None) -> None:
        state = self._workspace.state
        if state.classifier is not None and self._page.tabs.currentWidget() is self._tab:
            self._show_rule(state)
            self._show_effect(state)

    def _show_rule(self, state: State) -> None:
        assert state.classifier is not None
        tab, decision = self._tab, in_model_names(state, state.settings).decision
        classes, sizes = state.classifier.classes, state.classifier.statistics.class_weights
        cut_off = cut_off_of(classes, decision, sizes)
        if tab.flagged_class.values != list(classes):
            tab.flagged_class.offer_names(classes)
            tab.flagged_class.show_value(cut_off.name if cut_off else classes[int(np.argmin(sizes))])
        probability = 0.5
        if cut_off is not None and cut_off.name == tab.flagged_class.value:
            probability = cut_off.probability
        elif cut_off is not None and len(classes) == 2:
            probability = 1 - cut_off.probability
        tab.slider.show_value(round(probability * STEPS))
        if len(classes) == 2:
            tab.rule.setText(cut_off_sentence(tab.flagged_class.value, probability))
        elif cut_off is not None:
            tab.rule.setText(cut_off_sentence(cut_off.name, cut_off.probability))
        else:
            tab.rule.setText(_("No cut-off yet. Move the slider to set one."))
        tab.remove_cut_off.allow("" if decision.cut_off else _("No cut-off is set."))

    def _show_effect(self, state: State) -> None:
        tab, name = self._tab, self._tab.flagged_class.value
        evaluation = state.evaluation if state.evaluation_is_current else None
        if evaluation is None or evaluation.metrics.gains.get(name) is None:
            tab.show_tiles([])
            tab.sentence.setText(_("What a cut-off does is shown once the model is tested on this class and another."))
            tab.gains.show_figure(None)
            tab.lift.show_figure(None)
            return
        results = evaluation.results
        index = results.classes.index(name)
        tab.show_tiles(cut_off_tiles(results, evaluation.metrics, index))
        tab.sentence.setText(sentences(gains_sentence(evaluation.metrics, name), _("Click a dot to flag that share.")))
        self._gains.ask((evaluation.fitted_folds, name), lambda _progress: gains_curve(results, index))
        if self._gains.result is not None:
            gains, lift = gains_figures(self._gains.result, results, index)
            tab.gains.show_figure(gains)
            tab.lift.show_figure(lift)

    def _flag_top(self, percent: int) -> None:
        if (evaluation := self._workspace.state.evaluation) is not None:
            results = evaluation.results
            index = results.classes.index(self._tab.flagged_class.value)
            self._runner.start(
                "top share", lambda _progress: probability_at_top(results, index, percent / 100), self._set_probability
            )

    def _set_probability(self, probability: float) -> None:
        self._workspace.change_decision(cut_off=CutOff(self._tab.flagged_class.value, probability))
