"""Stores the work as it changes, and makes the offers about it: to resume, to start afresh and to refresh."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import Source
from nbgui.core.contract.messages import Notice
from nbgui.models.state import Page, State, document_parts
from nbgui.presentation.language import _
from nbgui.presentation.samples import SAMPLES
from nbgui.presentation.wording import sentence
from nbgui.presentation.work_names import work_name
from nbgui.views.dialogs import TABLES
from nbgui.views.widgets.banners import Actions
from nbgui.views.window import MainWindow

if TYPE_CHECKING:
    from nbgui.core.project.storing.work_info import WorkInfo

_RESUMED = ("work_resumed", "data_refreshed", "work_refreshed", "work_copied")


class ProjectController(QObject):
    def __init__(self, window: MainWindow, services: Services) -> None:
        super().__init__(window)
        self._window, self._services = window, services
        self._source_watcher = QFileSystemWatcher(self)
        commands, storing, watch = window.commands, services.storing, services.workspace.watch
        commands.save_project.triggered.connect(lambda: storing.save_project())
        commands.save_project_as.triggered.connect(lambda: storing.save_project(ask_name=True))
        commands.refresh.triggered.connect(lambda: services.opening.refresh())
        commands.replace_data.triggered.connect(self._replace_data)
        commands.train.triggered.connect(self._carry_on)
        self._source_watcher.fileChanged.connect(self._check_source)
        self._source_watcher.directoryChanged.connect(self._check_source)
        window.activated.connect(self._check_source)
        watch(
            lambda state: (state.session, state.dataset, state.model, *document_parts(state).values()),
            lambda _state: storing.store(),
        )
        watch(lambda state: (state.offer,), self._show_offer)
        watch(lambda state: (state.store_failure,), self._show_store_failure)

    def start(self) -> None:
        """Begin what needs the engine. Jobs wait for it, so call this once its loading has been started."""
        self._services.workspace.watch(lambda state: (state.session, state.source), self._check_source)

    def offer_unfinished_work(self) -> None:
        """Offer the latest work of a window that did not close properly."""
        workspace = self._services.workspace

        def offer(info: WorkInfo | None) -> None:
            if info is not None and workspace.state.session is None:
                workspace.make_offer(
                    Notice("work_unfinished", {"file": work_name(info), "work": info.id, "page": info.page}, True)
                )

        store = self._services.opening.automatic_store
        self._services.runner.start("unfinished work", lambda _progress: store().unfinished(), offer)

    def _show_offer(self, state: State) -> None:
        offer = state.offer
        if offer is None:
            self._window.show_offer("")
        else:
            can_wait = offer.code == "work_resumed"
            self._window.show_offer(sentence(offer), self._answers(offer), warning=offer.warning, can_wait=can_wait)

    def _answers(self, offer: Notice) -> Actions:
        opening, workspace = self._services.opening, self._services.workspace
        work_id, dismiss = str(offer.parameters.get("work")), partial(workspace.make_offer, None)
        afresh = (_("Start afresh"), partial(opening.before_closing, self._start_afresh))
        bring_over = partial(self._resume, work_id, source=Source(workspace.state.data_path))
        answer: tuple[str, Callable[[], object]]
        match offer.code:
            case "work_unfinished":
                work_pages = (page for page in Page if page is not Page.WELCOME)
                page = next((page for page in work_pages if page == offer.parameters["page"]), Page.DATA)
                return [
                    (_("Restore"), partial(self._resume, work_id, page)),
                    (_("Not now"), partial(self._decline, work_id)),
                ]
            case code if code in _RESUMED and workspace.state.data_path is not None:
                answer = afresh
            case "other_data_opened":
                answer = (_("Use its settings and models"), bring_over)
            case "work_started_afresh" | "project_as_saved" if replaced := workspace.state.replaced_work:
                answer = (_("Go back to it"), partial(self._resume, replaced))
            case "other_work" if workspace.state.data_path is not None:
                return [(_("Open that work"), partial(self._resume, work_id)), afresh, (_("Dismiss"), dismiss)]
            case "project_resumed":
                answer = (_("Open it as it was saved"), partial(opening.before_closing, self._open_as_saved))
            case "source_has_changed":
                answer = (_("Refresh"), opening.refresh)
            case "similar_work":
                answer = (_("Bring them over"), bring_over)
            case _:
                return [(_("Dismiss"), dismiss)]
        return [answer, (_("Dismiss"), dismiss)]

    def _carry_on(self) -> None:
        """Training on resumed work answers the offer to start afresh."""
        offer = self._services.workspace.state.offer
        if offer is not None and offer.code in (*_RESUMED, "project_resumed"):
            self._services.workspace.make_offer(None)

    def _show_store_failure(self, state: State) -> None:
        storing = self._services.storing
        actions: Actions = [
            (_("Save project…"), partial(storing.save_project, ask_name=True)),
            (_("Try again"), storing.store),
        ]
        self._window.show_store_failure(sentence(state.store_failure) if state.store_failure else "", actions)

    def _resume(self, work_id: str, page: Page = Page.DATA, source: Source | None = None) -> None:
        opening = self._services.opening
        opening.before_closing(partial(opening.open_work, work_id, source, page))

    def _decline(self, work_id: str) -> None:
        self._services.workspace.make_offer(None)
        store = self._services.opening.automatic_store
        self._services.runner.start("declining", lambda _progress: store().mark_closed(work_id), lambda _done: None)

    def _start_afresh(self) -> None:
        source = Source(self._services.workspace.state.data_path)
        sample = next((sample for sample in SAMPLES if sample.source == source), None)
        settings = sample.settings if sample else None
        self._services.opening.open_data(source, settings=settings, is_sample=sample is not None, resume=False)

    def _open_as_saved(self) -> None:
        session = self._services.workspace.state.session
        if session is not None and session.info.project_file is not None:
            self._services.opening.open_project(Path(session.info.project_file.path), resume=False)

    def _replace_data(self) -> None:
        if path := self._services.dialogs.file_to_open(_("The newer version of the data"), TABLES):
            self._services.opening.refresh(Source(str(path.absolute())))

    def _check_source(self, _cause: object = None) -> None:
        """Offer to refresh if the source's content is no longer what was read."""
        workspace, watcher = self._services.workspace, self._source_watcher
        session, dataset = workspace.state.session, workspace.state.dataset
        # A program that saves by replacing the file ends the watch on it, so it is renewed each time.
        if watched := [*watcher.files(), *watcher.directories()]:
            watcher.removePaths(watched)
        if session is None or dataset is None or not dataset.paths:
            return
        if present := [path for path in dataset.paths if Path(path).exists()]:
            watcher.addPaths(present)

        def offer(file: str | None) -> None:
            if file is not None and workspace.state.session is session:
                workspace.make_offer(Notice("source_has_changed", {"file": file}, warning=True))

        self._services.runner.start("checking the source", session.changed_source, offer)
