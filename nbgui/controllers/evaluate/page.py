"""The controller of the Evaluate page's method, headline, tables and charts."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.evaluate.cut_off import CutOffController
from nbgui.controllers.evaluate.sure_level import SureLevelController
from nbgui.controllers.operations.testing import evaluation_notices
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method, Validation, Variant
from nbgui.core.evaluation.time_order import ordering_columns
from nbgui.core.workflows.validate import Evaluation, accuracy_by_smoothing
from nbgui.models.state import Lane, Page, State
from nbgui.presentation.evaluate import evaluation_tables as tables
from nbgui.presentation.evaluate.evaluation_figures import MOST_NAMED_CURVES, curve_figures, smoothing_figure
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _
from nbgui.views.dialogs import TABLES
from nbgui.views.pages.evaluate.page import EvaluatePage

_LATEST_SHARE = 0.2


class EvaluateController(QObject):
    def __init__(self, page: EvaluatePage, services: Services, validate_now: Callable[[], None]) -> None:
        super().__init__(page)
        self._page, self._services, self._validate_now = page, services, validate_now
        self._curves: Part[list[Figure]] = Part(services.runner, self._show_curves)
        self._sweep: Part[dict[float, float]] = Part(services.runner, self._show_sweep)
        CutOffController(page, services)
        SureLevelController(page.decision, services)
        page.method.changed.connect(self._change_method)
        page.method.test_file.clicked.connect(self._choose_test_file)
        page.method.test_reading.clicked.connect(self._ask_reading)
        page.headline.action.clicked.connect(self._follow_headline)
        page.tabs.currentChanged.connect(self._load_tab)
        page.curves.by_smoothing.toggled.connect(self._load_tab)
        page.curves.shown_class.chosen.connect(self._load_tab)
        page.curves.smoothing_chart.point_chosen.connect(
            lambda place: self._use_smoothing(list(self._accuracies)[place])
        )
        page.curves.best_smoothing.clicked.connect(lambda: self._use_smoothing(self._best_smoothing()))
        watch = partial(services.workspace.watch, page=Page.EVALUATE)
        watch(
            lambda state: (state.model, state.test, state.validation, state.evaluation, state.busy, state.data),
            self._show_frame,
        )
        watch(lambda state: (state.evaluation,), self._show_results)

    @property
    def _accuracies(self) -> dict[float, float]:
        return self._sweep.result or {}

    def _show_frame(self, state: State) -> None:
        page, evaluation = self._page, state.evaluation
        if state.model is None:
            page.ask_for_model(has_data=state.dataset is not None, can_train=state.can_train)
            return
        page.show_content()
        page.method.show_validation(
            _shown_validation(state),
            ordering_columns(state.dataset.schema) if state.dataset else [],
            has_data=state.dataset is not None and not state.model.is_guest,
            tests_open_data=state.dataset is not None and state.model.is_guest,
            has_weights=state.dataset is not None and state.dataset.schema.weight is not None,
            was_searched=state.model.was_searched,
        )
        current = evaluation if state.evaluation_is_current else None
        page.method.offer_mapping(
            dict(current.fitted_folds.unknown_labels) if current else {}, state.model.classifier.classes
        )
        page.show_figures(tables.summary_figures(current.metrics) if current else [])
        page.notices.show_notices(_notices(state) if current else ())
        page.offer_results(evaluation is not None, is_coming=state.test is not None)
        earlier = _("Out of date: the results below are from before the change.") if evaluation else ""
        say = partial(page.headline.say, warning=evaluation is not None)
        if current is not None:
            action = _("Test in time order") if current.record.drifts_with else ""
            if current.validation.method is Method.TIME_ORDER:
                action = _("Test on shuffled rows")
            page.headline.say(headline(current.record), headline_detail(current.record), action)
        elif state.busy & {Lane.VALIDATION, Lane.TRAINING, Lane.REFITTING}:
            say(_("Checking how often it is right…"), earlier)
        elif not state.model_is_current:
            say(_("The data or settings have changed"), earlier, _("Train again") if state.can_train else "")
        elif state.test is None and evaluation is None and (record := state.model.classifier.record):
            say(headline(record), _("That is from its last test. Choose a test file to see the details."))
        elif state.test is None:
            say(_("Choose a test file"), earlier or _("It needs the model's columns and the true class of each row."))
        else:
            say(_("Not tested with these settings yet"), earlier, _("Evaluate"))

    def _follow_headline(self) -> None:
        state = self._services.workspace.state
        if state.evaluation is not None and state.evaluation_is_current:
            tested, drifting = state.evaluation.validation, state.evaluation.record.drifts_with
            method = Method.TIME_ORDER if drifting else Method.FOLDS
            self._change_method(replace(tested, method=method, by=drifting or tested.by))
        elif state.model_is_current:
            self._validate_now()
        else:
            self._services.model.train()

    def _change_method(self, validation: Validation) -> None:
        state = self._services.workspace.state
        dataset = state.dataset
        if dataset is not None and validation.method is not state.validation.method:
            if validation.method is Method.FIRST_ROWS:
                validation = replace(validation, training_rows=max(round(0.7 * dataset.row_count), 1))
            if validation.method is Method.SET_ASIDE and state.model is not None:
                validation = replace(validation, by=state.model.leaderboard and state.model.leaderboard.ordered_by)
            if validation.method in (Method.TIME_ORDER, Method.LATEST):
                orders = ordering_columns(dataset.schema)
                by = validation.by if validation.by in orders else next(iter(orders), None)
                validation = replace(validation, by=by)
            if validation.method is Method.LATEST:
                validation = replace(validation, test_share=_LATEST_SHARE)
        self._services.workspace.change_validation(validation)

    def _choose_test_file(self) -> None:
        if path := self._services.dialogs.file_to_open(_("The test file"), TABLES):
            validation = replace(
                self._services.workspace.state.validation, test_file=str(path), test_reading=ReadOptions(), label_map={}
            )
            self._services.workspace.choose_test_file(validation)
            self._validate_now()

    def _ask_reading(self) -> None:
        state = self._services.workspace.state
        tested = state.evaluation.dataset if state.evaluation and state.evaluation_is_current else None
        found, sheets = (tested.layout, tested.sheets) if tested else (ReadOptions(), ())
        if reading := self._services.dialogs.reading(state.validation.test_reading, found, sheets):
            self._change_method(replace(state.validation, test_reading=reading))

    def _show_results(self, state: State) -> None:
        page, evaluation = self._page, state.evaluation
        page.per_class.show_grid(tables.per_class_grid(evaluation.metrics) if evaluation else NO_GRID, same_rows=True)
        page.intervals.show_grid(tables.intervals_grid(evaluation.metrics) if evaluation else NO_GRID, same_rows=True)
        page.reliability.show_grid(tables.reliability_grid(evaluation.record) if evaluation else NO_GRID)
        classes_before = page.curves.shown_class.count()
        page.curves.shown_class.offer(
            [(None, _("All classes")), *enumerate(evaluation.results.classes if evaluation else ())]
        )
        if (
            page.curves.shown_class.count() > MOST_NAMED_CURVES + 1
            and page.curves.shown_class.count() != classes_before
        ):
            page.curves.shown_class.show_value(0)
        self._sweep.clear()
        if evaluation is None:
            self._curves.clear()
        self._load_tab()

    def _load_tab(self) -> None:
        page, evaluation = self._page, self._services.workspace.state.evaluation
        if evaluation is None or page.tabs.currentWidget() is not page.curves:
            return
        shown_class = page.curves.shown_class.value
        if not page.curves.by_smoothing.isChecked():
            self._curves.ask((evaluation, shown_class), partial(curve_figures, evaluation.results, shown_class))
        elif excuse := _why_no_sweep(evaluation):
            page.curves.smoothing_chart.show_figure(None, excuse)
        else:
            self._sweep.ask(evaluation, partial(accuracy_by_smoothing, evaluation), label=_("Trying each λ…"))

    def _show_curves(self, figures: list[Figure] | None) -> None:
        for place, chart in enumerate(self._page.curves.charts):
            excuse = _("Undefined: the tested rows must hold this class and another.")
            chart.show_figure(figures[place] if figures else None, excuse if place == 1 else "")

    def _show_sweep(self, accuracies: dict[float, float] | None) -> None:
        page = self._page
        current = self._services.workspace.state.settings.smoothing
        page.curves.smoothing_chart.show_figure(smoothing_figure(accuracies, current) if accuracies else None)
        page.curves.best_smoothing.setVisible(bool(accuracies))
        classifier = self._services.workspace.state.classifier
        has_weights = bool(accuracies) and classifier is not None and classifier.tuning is not None
        held = _("The learned weights are held as they are here. They are fitted again for the λ that you choose.")
        page.curves.smoothing_note.setText(held if has_weights else "")
        if accuracies:
            page.curves.best_smoothing.setText(
                _("Use the best: λ = {smoothing:g}").format(smoothing=self._best_smoothing())
            )

    def _best_smoothing(self) -> float:
        """Of equals, the nearest to the textbook's 1."""
        return max(self._accuracies, key=lambda value: (self._accuracies[value], min(value, 1 / value)))

    def _use_smoothing(self, smoothing: float) -> None:
        workspace = self._services.workspace
        workspace.change_settings(replace(workspace.state.settings, smoothing=smoothing))


def _shown_validation(state: State) -> Validation:
    """The automatic test is shown as the method that it came to."""
    if state.model is not None and state.model.is_guest and state.test is not None:
        return state.test.validation
    was_automatic = state.evaluated is not None and state.evaluated.validation == state.validation
    if state.validation.method is Method.AUTO and was_automatic and state.evaluation is not None:
        return state.evaluation.validation
    return state.validation


def _why_no_sweep(evaluation: Evaluation) -> str:
    """Say why varying λ in the tested models would give the accuracy of models that no λ leads to."""
    settings = evaluation.fitted_folds.settings
    has_texts = any(column.type.has_words for column in evaluation.dataset.schema.predictors)
    if settings.variant is Variant.ADDITIVE:
        return _("Learned weights belong to one λ, so there is no such curve for this model.")
    if settings.variant is Variant.AUTO and settings.smoothing == 0 and has_texts:
        return _("At λ = 0, Auto reads texts in another way. Set λ above 0 to see this curve.")
    return ""


def _notices(state: State) -> list[Notice]:
    if state.evaluation is None or state.model is None or state.evaluated is None:
        return []
    return evaluation_notices(state.model, state.evaluated, state.evaluation)
