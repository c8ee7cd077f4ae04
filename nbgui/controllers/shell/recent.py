"""The one list of recent files and earlier work, on the Welcome page and in the File menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.models.state import Page
from nbgui.presentation.language import _
from nbgui.presentation.work_names import RecentItem, recent_items
from nbgui.views.pages.welcome import WelcomePage
from nbgui.views.widgets.basics import literal
from nbgui.views.window import MainWindow

if TYPE_CHECKING:
    from nbgui.core.project.storing.work_info import WorkInfo


class RecentController(QObject):
    def __init__(
        self, window: MainWindow, welcome: WelcomePage, services: Services, open_file: Callable[[Path], None]
    ) -> None:
        super().__init__(window)
        self._commands, self._welcome, self._services, self._open_file = window.commands, welcome, services, open_file
        self._listing: list[WorkInfo] = []
        self._commands.forget.triggered.connect(self._forget)
        self._commands.recent.aboutToShow.connect(self._fill_menu)
        welcome.recent_chosen.connect(self._open)
        services.workspace.watch(lambda state: (state.opening, state.message), self._fill_welcome, Page.WELCOME)

    def start(self) -> None:
        """Begin what needs the engine. Until then the list has only the files."""
        self._services.workspace.watch(lambda state: (state.session, state.page is Page.WELCOME), self._list_work)

    def _list_work(self, _cause: object = None) -> None:
        store = self._services.opening.automatic_store
        self._services.runner.start("listing work", lambda _progress: store().listing(), self._accept)

    def _accept(self, listing: list[WorkInfo]) -> None:
        self._listing = listing
        self._fill_welcome()

    def _items(self) -> list[RecentItem]:
        session, works = self._services.workspace.state.session, self._listing
        if session is not None and session.work is not None:
            works = [session.info, *(info for info in works if info.id != session.info.id)]
        return recent_items(self._services.preferences.opening_times, works)

    def _fill_welcome(self, _state: object = None) -> None:
        self._welcome.show_recent(self._items())

    def _fill_menu(self) -> None:
        menu = self._commands.recent
        menu.clear()
        for item in self._items():
            menu.addAction(literal(item.title), partial(self._open, item))
        menu.addSeparator()
        menu.addAction(self._commands.forget)

    def _open(self, item: RecentItem) -> None:
        opening = self._services.opening
        if item.path is not None and (item.work is None or (item.opens_with_file and Path(item.path).exists())):
            self._open_file(Path(item.path))
        elif item.work is not None:
            opening.before_closing(partial(opening.open_work, item.work))

    def _forget(self) -> None:
        question = _("Forget all files and the work on them?")
        consequence = _(
            "The edits, labels, models and history that were stored automatically are deleted for good. "
            "Your own files, saved projects and whatever is open stay as they are."
        )
        if not self._services.dialogs.confirm(question, consequence):
            return
        self._services.preferences.forget_files()
        self._fill_welcome()
        store = self._services.opening.automatic_store
        self._services.runner.start("forgetting", lambda _progress: store().forget_all(), self._list_work)
