"""The controller of the Model page's settings."""

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.settings import Family, Variant
from nbgui.core.features.text.word_lists import bundled_stop_words, entries
from nbgui.core.fitting.plan import families_for, family_of
from nbgui.models.state import Lane, Page, State
from nbgui.presentation.data.data_tables import class_names_of
from nbgui.presentation.language import _
from nbgui.views.pages.model.settings import Circumstances, SettingsPanel


class SettingsController(QObject):
    def __init__(self, panel: SettingsPanel, services: Services) -> None:
        super().__init__(panel)
        self._panel, self._services = panel, services
        self._stop_words: tuple[str, ...] = ()
        """The user's list while it is switched off."""
        panel.changed.connect(services.workspace.change_settings)
        panel.target.chosen.connect(services.data.predict)
        panel.find_best.clicked.connect(services.model.find_best)
        panel.use_stop_words.clicked.connect(self._switch_stop_words)
        panel.stop_words.clicked.connect(self._edit_stop_words)
        panel.user_words.clicked.connect(self._edit_user_words)
        workspace = services.workspace
        workspace.watch(lambda state: (state.dataset, state.settings, *state.parameters), self._show, Page.MODEL)
        workspace.watch(lambda state: (state.dataset, state.busy), self._show_target, Page.MODEL)

    def _show(self, state: State) -> None:
        dataset, schema = state.modelled_dataset, state.schema
        if schema is None:
            return
        columns = schema.predictors
        settings, classifier = state.settings, state.classifier if state.model_is_current else None
        planned = {family_of(column, settings) for column in columns}
        is_auto = settings.variant is Variant.AUTO
        about = Circumstances(
            has_data=dataset is not None,
            has_text=any(column.type.has_words for column in columns),
            has_numbers=any(column.is_numeric for column in columns),
            uses_prior=planned != {Family.COMPLEMENT},
            learned_weights=is_auto and not settings.calibrate and bool(classifier and classifier.tuning),
            classes=list(dict.fromkeys([*(class_names_of(dataset) if dataset else ()), *self._model_classes(state)])),
            families={column.name: families for column in columns if len(families := families_for(column)) > 1},
        )
        self._panel.show_settings(state.settings, about)

    def _model_classes(self, state: State) -> tuple[str, ...]:
        return state.model.classifier.classes if state.model and state.model.data == state.data else ()

    def _show_target(self, state: State) -> None:
        panel, dataset, schema = self._panel, state.dataset, state.schema
        if schema is not None and Lane.DATA not in state.busy:
            panel.target.offer_names(column.name for column in schema.columns)
            panel.target.show_value(schema.target)
        waiting = _("Wait for the running job.") if state.is_changing else ""
        panel.find_best.allow(waiting if dataset else _("Changing this needs the training data."))

    def _current_stop_words(self) -> tuple[str, ...]:
        self._stop_words = self._panel.settings.tokenizing.stop_words or self._stop_words or bundled_stop_words()
        return self._stop_words

    def _switch_stop_words(self) -> None:
        words = self._current_stop_words()
        self._panel.change_splitting(stop_words=words if self._panel.use_stop_words.isChecked() else ())

    def _edit_stop_words(self) -> None:
        advice = _(
            "One word a line. These are left out of every text. Keep negations such as “not”: they carry meaning."
        )
        text = self._services.dialogs.typed_lines(_("Stop words"), advice, "\n".join(self._current_stop_words()))
        if text is not None:
            self._stop_words = entries(text)
            self._panel.change_splitting(stop_words=self._stop_words)

    def _edit_user_words(self) -> None:
        advice = _("One a line. Each stays one word, such as 机器学习 or C++. A jieba dictionary can be pasted here.")
        text = self._services.dialogs.typed_lines(
            _("My own words"), advice, "\n".join(self._panel.settings.tokenizing.user_words)
        )
        if text is not None:
            self._panel.change_splitting(user_words=entries(text))
