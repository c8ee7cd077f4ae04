"""Keeps a copy of the open work on disk, and offers it back after a crash."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from nbgui.controllers.operations.model import read_model
from nbgui.controllers.services import Services
from nbgui.core.choices import MODEL_ENDING
from nbgui.core.messages import Notice
from nbgui.core.runtime.progress import Progress
from nbgui.models.preferences import Remembered
from nbgui.models.recovery import Recovery, Snapshot, write_snapshot
from nbgui.models.state import Lane, Model, State
from nbgui.presentation import names
from nbgui.presentation.language import _
from nbgui.views.widgets.notices import Actions
from nbgui.views.window import MainWindow

if TYPE_CHECKING:
    from nbgui.core.model.classifier import Classifier

_PAUSE_MILLISECONDS = 400


class RecoveryController(QObject):
    def __init__(self, window: MainWindow, recovery: Recovery, services: Services) -> None:
        super().__init__(window)
        self._window, self._recovery, self._services = window, recovery, services
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._write)
        if recovery.offer is not None:
            source = recovery.offer[1].source
            text = _("The program did not close properly last time. Your work on “{file}” can be restored.")
            restore = partial(services.model.before_losing, self._restore)
            actions: Actions = [(_("Restore"), restore), (_("Discard"), self._discard)]
            window.show_offer(text.format(file=names.source_name(source) if source else _("Model")), actions)
        services.workspace.watch(
            lambda state: (state.data, state.settings, state.validation, state.model, state.case), self._write_soon
        )

    def _write_soon(self, _state: State) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _write(self) -> None:
        state, folder = self._services.workspace.state, self._recovery.own
        if folder is None:
            return
        classifier = state.classifier
        path = folder.path / f"{state.parameters[0]}{MODEL_ENDING}"
        snapshot = _snapshot(state, path.name)

        def work(_progress: Progress) -> None:
            from nbgui.core.storage.model_file import save_model

            if classifier is not None and not path.exists():
                save_model(classifier, path)
            with suppress(OSError):
                write_snapshot(folder.path, snapshot)

        # A full disk must not interrupt the work that this only insures.
        self._services.runner.start("recovery", work, lambda _done: None, refused=lambda _notice: None)

    def _restore(self) -> None:
        if self._recovery.offer is None:
            return
        folder, snapshot = self._recovery.offer
        if snapshot.model_file is None:
            self._restore_data(snapshot, None)
            return

        def without_model(notice: Notice) -> None:
            self._restore_data(snapshot, None)
            self._services.workspace.report(notice)

        work = partial(read_model, folder.path / Path(snapshot.model_file).name)
        done = partial(self._restore_data, snapshot)
        self._services.runner.start(Lane.DATA, work, done, label=_("Restoring…"), refused=without_model)

    def _restore_data(self, snapshot: Snapshot, classifier: Classifier | None) -> None:
        """The model comes back first, so that it is there even if its data file has gone."""
        workspace, source = self._services.workspace, snapshot.source
        if classifier is not None:
            classifier = classifier.with_settings(snapshot.model_settings or classifier.settings)
            workspace.open_model(classifier, None)
        if source is None or snapshot.remembered is None:
            self._finish(snapshot, classifier)
            return
        self._services.data.open(
            source, remembered=snapshot.remembered, then=partial(self._finish, snapshot, classifier)
        )

    def _finish(self, snapshot: Snapshot, classifier: Classifier | None) -> None:
        workspace, model = self._services.workspace, None
        if classifier is not None:
            dataset, remembered = workspace.state.dataset, snapshot.remembered
            unchanged = dataset is None or remembered is None or remembered.version == dataset.version
            data = workspace.state.data if snapshot.model_fits_data and unchanged else None
            model = Model(classifier, data, is_extended=snapshot.model_is_extended)
        workspace.restore(model, snapshot.settings, snapshot.validation, snapshot.case, snapshot.page)
        self._window.show_offer("")
        self._recovery.adopt_offer()

    def _discard(self) -> None:
        self._recovery.drop_offer()
        self._window.show_offer("")


def _snapshot(state: State, model_file: str) -> Snapshot | None:
    dataset, model = state.dataset, state.model
    if dataset is None and model is None:
        return None
    return Snapshot(
        source=dataset.source if dataset else None,
        remembered=Remembered(dataset.choices, dataset.version) if dataset else None,
        settings=state.settings,
        validation=state.validation,
        page=state.page,
        case=state.case,
        model_file=model_file if model else None,
        model_settings=model.classifier.settings if model else None,
        model_fits_data=model is not None and model.data == state.data,
        model_is_extended=model is not None and model.is_extended,
    )
