"""Every way of opening and saving: menus, the Welcome page, drops and pastes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import MODEL_ENDING, PROJECT_ENDING, DataChoices, Source
from nbgui.core.contract.messages import Notice
from nbgui.core.project.editing.source_list import opened_together
from nbgui.models.state import Page
from nbgui.presentation.language import _
from nbgui.presentation.samples import SAMPLES, Sample
from nbgui.views.dialogs import ANY_INPUT, MODEL, TABLES
from nbgui.views.pages.welcome import WelcomePage
from nbgui.views.window import MainWindow


class FilesController(QObject):
    brought_to_classify = Signal(object, object)
    """A source, with the choices that it is read by, was dropped or pasted on the Classify page."""

    def __init__(self, window: MainWindow, welcome: WelcomePage, services: Services) -> None:
        super().__init__(window)
        self._services = services
        self.paste_into_table: Callable[[str], bool] = lambda _text: False
        """Set by the Data page. It returns whether the open table took the text."""
        commands, dialogs = window.commands, services.dialogs
        commands.open.triggered.connect(lambda: self._open_all(dialogs.files_to_open(_("Open"), ANY_INPUT)))
        commands.open_folder.triggered.connect(
            lambda: self.open(dialogs.folder_to_open(_("Open a folder of tables or of texts")))
        )
        commands.paste.triggered.connect(self._paste)
        commands.export_model.triggered.connect(lambda: services.model.export())
        commands.add_data.triggered.connect(self._add_data)
        commands.close.triggered.connect(lambda: services.opening.before_closing(services.opening.close))
        commands.new_table.triggered.connect(lambda: services.opening.before_closing(services.opening.new_table))
        commands.test_model.triggered.connect(self._test_model)
        for sample in SAMPLES:
            commands.samples.addAction(_(sample.title), partial(self._open_sample, sample))
        welcome.open.clicked.connect(commands.open.trigger)
        welcome.open_folder.clicked.connect(commands.open_folder.trigger)
        welcome.paste.clicked.connect(commands.paste.trigger)
        welcome.new_table.clicked.connect(commands.new_table.trigger)
        welcome.sample_chosen.connect(self._open_sample)
        # Later, or a question about the unsaved model would hold up the program that the file was dragged from.
        window.dropped.connect(lambda paths: QTimer.singleShot(0, self, partial(self._drop, paths)))

    def open(self, path: Path | None) -> None:
        """Open a model, a project or data, as the file's ending says."""
        if path is None:
            return
        opening, path = self._services.opening, path.absolute()
        by_ending = {MODEL_ENDING: opening.open_model, PROJECT_ENDING: opening.open_project}
        if open_file := by_ending.get(path.suffix.lower()):
            opening.before_closing(partial(open_file, path))
        else:
            self._open_data(Source(str(path)))

    def _open_all(self, paths: list[Path] | None) -> None:
        """Open several data files as one table."""
        if paths and len(tables := _data_among(paths)) > 1:
            source, reading = opened_together(tables)
            self._open_data(source, DataChoices(reading))
        elif paths:
            self.open(paths[0])

    def _open_data(self, source: Source, choices: DataChoices | None = None) -> None:
        self._services.opening.before_closing(partial(self._services.opening.open_data, source, choices))

    def _open_sample(self, sample: Sample) -> None:
        opening = self._services.opening
        page = Page.LABEL if sample.is_unlabelled else Page.DATA
        opening.before_closing(
            partial(opening.open_data, sample.source, settings=sample.settings, is_sample=True, page=page)
        )

    def _test_model(self) -> None:
        if path := self._services.dialogs.file_to_open(_("The model to test on this data"), MODEL):
            self._services.model.open_beside(path.absolute())

    def _add_data(self) -> None:
        if path := self._services.dialogs.file_to_open(_("Add data to this model"), TABLES):
            self._services.teaching.add_data(Source(str(path.absolute())))

    def _drop(self, paths: list[Path]) -> None:
        if self._is_classifying and (tables := _data_among(paths)):
            source, reading = opened_together(tables)
            self.brought_to_classify.emit(source, DataChoices(reading))
        else:
            self._open_all(paths)

    def _paste(self) -> None:
        state, text = self._services.workspace.state, QGuiApplication.clipboard().text()
        if not text.strip():
            self._services.workspace.report(Notice("clipboard_empty"))
        elif self._is_classifying:
            self.brought_to_classify.emit(Source(text=text), None)
        elif not (state.page is Page.DATA and state.dataset is not None and self.paste_into_table(text)):
            self._open_pasted(text)

    def _open_pasted(self, text: str) -> None:
        state = self._services.workspace.state
        question = _("Open the pasted cells instead of the open data?")
        consequence = _("The open table will be closed. Your work on it is kept.")
        if state.dataset is None or state.page is Page.WELCOME or self._services.dialogs.confirm(question, consequence):
            self._open_data(Source(text=text))

    @property
    def _is_classifying(self) -> bool:
        state = self._services.workspace.state
        return state.page is Page.CLASSIFY and state.model is not None


def _data_among(paths: list[Path]) -> list[Source]:
    return [Source(str(path.absolute())) for path in paths if path.suffix.lower() not in (MODEL_ENDING, PROJECT_ENDING)]
