"""The running program: what lasts, and the window that is built over it."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QLibraryInfo, QLocale, QObject, QSize, QTimer, QTranslator
from PySide6.QtGui import QAction, QFileOpenEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from nbgui import __version__
from nbgui.controllers.services import Services
from nbgui.controllers.shell.errors import ErrorReporter
from nbgui.controllers.shell.files import FilesController
from nbgui.controllers.shell.frame import ShellController
from nbgui.controllers.shell.project import ProjectController
from nbgui.controllers.shell.recent import RecentController
from nbgui.core.runtime.freezing import freeze_libraries
from nbgui.core.runtime.progress import Progress
from nbgui.models.preferences import Preferences
from nbgui.models.state import Lane, Page
from nbgui.models.workspace import Workspace
from nbgui.presentation.language import LANGUAGES, _, current_language, system_language, use_language
from nbgui.views import theme
from nbgui.views.dialogs import Dialogs
from nbgui.views.pages.welcome import WelcomePage
from nbgui.views.window import MainWindow
from nbgui.workers.runner import JobRunner

if TYPE_CHECKING:
    from nbgui.app.pages import Pages

_FIRST_SIZE, _FRAME = QSize(1360, 840), QSize(8, 40)
_LIBRARIES = (
    "nbgui.presentation.report.content",
    "nbgui.presentation.classify.verdict",
    "nbgui.core.workflows.additions",
    "nbgui.core.storage.model_file",
    "nbgui.core.project.storing.opening",
    "nbgui.core.project.storing.saving",
    "nbgui.core.project.editing.taught",
    "nbgui.models.records",
    "scipy.optimize",
    "rjieba",
)


class Studio(QObject):
    """A new language or theme builds a new window over the same workspace."""

    def __init__(
        self, application: QApplication, folder: Path, make_dialogs: Callable[[QWidget, Path], Dialogs] = Dialogs
    ) -> None:
        super().__init__()
        self._application, self._make_dialogs, self._translator = application, make_dialogs, QTranslator(self)
        self.workspace, self.runner, self.preferences = Workspace(), JobRunner(), Preferences(folder)
        self.errors = ErrorReporter(folder / "errors.log")
        self.pages: Pages | None = None
        self.is_closed = False
        self.is_ready = False
        """Every page has been built."""
        self.runner.changed.connect(self._note_jobs)
        self.runner.refused.connect(self.workspace.report)
        self.runner.crashed.connect(self.report_error)
        application.styleHints().colorSchemeChanged.connect(self._follow_preferences)
        theme.load_chinese_font()
        application.setWindowIcon(theme.application_icon())
        self._build_window()
        application.processEvents()  # the window is drawn before any large library is loaded
        self.runner.start_first(_load_libraries, lambda _loaded: self._load_charts())
        self._project.offer_unfinished_work()

    @property
    def looks_as_preferred(self) -> bool:
        """Whether the window has the chosen language and theme, which wait for running jobs."""
        return (self._wanted_language(), theme.wanted(self._preference("theme"))) == (
            current_language(),
            theme.current(),
        )

    def report_error(self, error: BaseException) -> None:
        self.errors.report(error, self.services.dialogs)

    def shut_down(self) -> None:
        """Cancel the jobs, store the work, and close without a question."""
        self.is_ready, self.is_closed = False, True
        self.runner.close()
        self.services.storing.end_session()
        self._retire_window()
        self.preferences.flush()
        self._application.styleHints().colorSchemeChanged.disconnect(self._follow_preferences)

    def _build_window(self) -> None:
        language = self._wanted_language()
        use_language(language)
        self._application.removeTranslator(self._translator)
        if self._translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
            self._application.installTranslator(self._translator)
        theme.apply(self._application, theme.wanted(self._preference("theme")))
        self.window, self.welcome = (window := MainWindow()), WelcomePage()
        folder = Path(self.preferences.get("folder", str, str(Path.home())))
        self.services = Services(self.workspace, self.runner, self.preferences, self._make_dialogs(window, folder))
        window.add_page(Page.WELCOME, self.welcome)
        self.files = FilesController(window, self.welcome, self.services)
        ShellController(window, self.services)
        self._project = ProjectController(window, self.services)
        self._recent = RecentController(window, self.welcome, self.services, self.files.open)
        window.close_requested.connect(self._ask_to_quit)
        window.commands.help.triggered.connect(self._show_help)
        window.commands.about.triggered.connect(self._show_about)
        for name, group in (("theme", window.commands.themes), ("language", window.commands.languages)):
            group.triggered.connect(partial(self._prefer, name))
            for action in group.actions():
                action.setChecked(action.data() == self._preference(name))
        if not window.restoreGeometry(self._saved_layout("window")):
            window.resize((window.screen().availableSize() - _FRAME).boundedTo(_FIRST_SIZE))
        window.show()

    def _load_charts(self) -> None:
        import_module("nbgui.views.charts.canvas")  # in a turn of the event loop of its own
        QTimer.singleShot(0, self.window, self._build_pages)

    def _build_pages(self) -> None:
        from nbgui.app.pages import Pages

        freeze_libraries()
        self._project.start()
        self._recent.start()
        self.pages = Pages(self.window, self.files, self.services)
        self._build_next(self.pages.build())

    def _build_next(self, steps: Iterator[QWidget]) -> None:
        """Build one page at each turn of the event loop."""
        if (page := next(steps, None)) is None:
            self.is_ready = True
            self._follow_preferences()
            return
        for splitter in _named_splitters(page):
            splitter.restoreState(self._saved_layout(splitter.objectName()))
        QTimer.singleShot(0, self.window, partial(self._build_next, steps))

    def _retire_window(self) -> None:
        window = self.window
        layouts = {
            splitter.objectName(): splitter.saveState()
            for splitter in _named_splitters(window)
            if any(splitter.sizes())
        }
        for name, layout in (layouts | {"window": window.saveGeometry()}).items():
            self.preferences.set(f"layout/{name}", bytes(layout.data()))
        self.preferences.set("folder", str(self.services.dialogs.folder))
        self.workspace.forget_watchers()
        self.workspace.dismiss_problem()  # its buttons lead to this window
        window.may_close = True
        window.close()
        window.deleteLater()

    def _saved_layout(self, name: str) -> QByteArray:
        return QByteArray(self.preferences.get(f"layout/{name}", bytes, b""))

    def _preference(self, name: str) -> str:
        return self.preferences.get(name, str, "system")

    def _wanted_language(self) -> str:
        chosen = self._preference("language")
        return chosen if chosen in LANGUAGES else system_language(QLocale.system().uiLanguages()[0])

    def _prefer(self, name: str, action: QAction) -> None:
        self.preferences.set(name, action.data())
        QTimer.singleShot(0, self, self._follow_preferences)

    def _follow_preferences(self) -> None:
        """Rebuild the window in a new language or theme, once no job or dialog could report to the old one."""
        if not self.is_ready or self.looks_as_preferred:
            return
        is_working = self.workspace.state.busy - {Lane.VALIDATION} or self.runner.is_running("checking")
        if is_working or self._application.activeModalWidget():
            QTimer.singleShot(200, self, self._follow_preferences)
            return
        self.is_ready = False
        self._application.setQuitOnLastWindowClosed(False)
        self._retire_window()
        self.runner.cancel_all()  # only now, or the old controllers would start new jobs as these end
        self._build_window()
        self._application.setQuitOnLastWindowClosed(True)
        self._build_pages()

    def _note_jobs(self) -> None:
        self.workspace.set_busy(frozenset(job.lane for job in self.runner.labelled_jobs))

    def _ask_to_quit(self) -> None:
        """Quit at the next turn of the event loop, as a window cannot be closed within its own close event."""
        QTimer.singleShot(0, self.window, self._quit_unless_work_is_lost)

    def _quit_unless_work_is_lost(self) -> None:
        question, consequence = _("Quit while a file is being written?"), _("That file will not be saved.")
        if not self.services.exports.is_running or self.services.dialogs.confirm(question, consequence):
            self.services.opening.before_closing(self.shut_down)

    def _show_help(self) -> None:
        from nbgui.views.help_window import HelpWindow

        (self.window.findChild(HelpWindow) or HelpWindow(self.window)).show()

    def _show_about(self) -> None:
        about = _("Version {version}. It works on this computer alone, and never uses the network.")
        self.services.dialogs.about(about.format(version=__version__))


class FileOpener(QObject):
    """macOS names the file to open in an event, not in an argument."""

    def __init__(self, application: QApplication, studio: Studio) -> None:
        super().__init__(application)
        self._studio = studio
        application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._studio.files.open(Path(event.file()))
        return False


def _load_libraries(_progress: Progress) -> None:
    """Import the engine on a worker. None of it may import Qt, whose classes are set up without a lock."""
    from nbgui.core.runtime.arrow_start import start_arrow_without_pandas

    start_arrow_without_pandas()
    for module in _LIBRARIES:
        import_module(module)


def _named_splitters(parent: QWidget) -> list[QSplitter]:
    return [splitter for splitter in parent.findChildren(QSplitter) if splitter.objectName()]
