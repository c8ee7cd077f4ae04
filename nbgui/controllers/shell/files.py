"""Every way of opening and saving: menus, the Welcome page, drops and pastes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from nbgui.controllers.services import Services
from nbgui.core.choices import MODEL_ENDING, Source
from nbgui.core.messages import Notice
from nbgui.models.state import Lane, Page
from nbgui.presentation.language import _
from nbgui.presentation.samples import SAMPLES, Sample
from nbgui.views.dialogs import ANY_INPUT, MODEL, TABLES
from nbgui.views.pages.welcome import WelcomePage
from nbgui.views.widgets.basics import literal
from nbgui.views.window import MainWindow


class FilesController(QObject):
    brought_to_classify = Signal(object)
    """A source was dropped or pasted on the Classify page."""

    def __init__(self, window: MainWindow, welcome: WelcomePage, services: Services) -> None:
        super().__init__(window)
        self._services, self._welcome, self._commands = services, welcome, window.commands
        commands, dialogs = window.commands, services.dialogs
        commands.open.triggered.connect(lambda: self.open(dialogs.file_to_open(_("Open"), ANY_INPUT)))
        commands.open_folder.triggered.connect(lambda: self.open(dialogs.folder_to_open(_("Open a folder of texts"))))
        commands.open_model.triggered.connect(lambda: self._open_model(dialogs.file_to_open(_("Open model"), MODEL)))
        commands.paste.triggered.connect(self._paste)
        commands.save.triggered.connect(lambda: services.model.save())
        commands.save_as.triggered.connect(lambda: services.model.save(ask_name=True))
        commands.add_data.triggered.connect(self._add_data)
        commands.close.triggered.connect(lambda: services.model.before_losing(self._close))
        commands.recent.aboutToShow.connect(self._list_recent)
        for sample in SAMPLES:
            commands.samples.addAction(_(sample.title), partial(self._open_sample, sample))
        welcome.open.clicked.connect(commands.open.trigger)
        welcome.open_folder.clicked.connect(commands.open_folder.trigger)
        welcome.paste.clicked.connect(commands.paste.trigger)
        welcome.sample_chosen.connect(self._open_sample)
        welcome.recent_chosen.connect(self.open)
        # Later, or a question about the unsaved model would hold up the program that the file was dragged from.
        window.dropped.connect(lambda path: QTimer.singleShot(0, self, partial(self._drop, path)))
        services.workspace.watch(lambda state: (state.opening, state.message), self._show_recent, Page.WELCOME)

    def open(self, path: Path | None) -> None:
        if path is not None and path.suffix.lower() == MODEL_ENDING:
            self._open_model(path)
        elif path is not None:
            self._open_data(Source(str(path.absolute())))

    def _open_data(self, source: Source) -> None:
        self._services.model.before_losing(partial(self._services.data.open, source))

    def _open_model(self, path: Path | None) -> None:
        if path is not None:
            self._services.model.before_losing(partial(self._services.model.open, path.absolute()))

    def _open_sample(self, sample: Sample) -> None:
        data = self._services.data
        self._services.model.before_losing(partial(data.open, sample.source, settings=sample.settings, remember=False))

    def _add_data(self) -> None:
        if path := self._services.dialogs.file_to_open(_("Add data to this model"), TABLES):
            self._services.model.add_data(Source(str(path)))

    def _drop(self, path: Path) -> None:
        if path.suffix.lower() == MODEL_ENDING:
            self._open_model(path)
        else:
            self._bring(Source(str(path)))

    def _paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._bring(Source(text=text))
        else:
            self._services.workspace.report(Notice("clipboard_empty"))

    def _bring(self, source: Source) -> None:
        state = self._services.workspace.state
        if state.page is Page.CLASSIFY and state.model is not None:
            self.brought_to_classify.emit(source)
            return
        # Ctrl+V is easily pressed in a table, expecting it to fill cells.
        question, consequence = (
            _("Open the pasted cells instead of the open data?"),
            _("The open table will be closed."),
        )
        if source.text is None or state.dataset is None or self._services.dialogs.confirm(question, consequence):
            self._open_data(source)

    def _close(self) -> None:
        for lane in (Lane.DATA, Lane.TRAINING, Lane.VALIDATION, Lane.BATCH):
            self._services.runner.cancel(lane)
        self._services.workspace.close_all()

    def _show_recent(self, _state: object = None) -> None:
        self._welcome.show_recent(self._services.preferences.recent)

    def _list_recent(self) -> None:
        menu = self._commands.recent
        menu.clear()
        for path in self._services.preferences.recent:
            menu.addAction(literal(path), partial(self.open, Path(path)))
        menu.addSeparator()
        menu.addAction(_("Forget all files"), self._forget)

    def _forget(self) -> None:
        self._services.preferences.forget_files()
        self._show_recent()
