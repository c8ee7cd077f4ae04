"""The shell: sidebar, header, the current page and the status bar."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QProgressBar, QWidget

from nbgui.models.state import Page
from nbgui.presentation.language import _
from nbgui.views.menus import Commands
from nbgui.views.sidebar import PAGE_NAMES, Sidebar
from nbgui.views.theme import GAP, MARGIN, WIDE_GAP
from nbgui.views.widgets.basics import Button, OneLine, Text, clear, column, panel, row
from nbgui.views.widgets.notices import Actions, Banner

_PROGRESS_STEPS = 1000


class MainWindow(QMainWindow):
    page_chosen = Signal(object)
    dropped = Signal(object)
    close_requested = Signal()
    activated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.may_close = False
        self.problem: Banner | None = None
        self.offer: Banner | None = None
        self.store_failure: Banner | None = None
        self.commands, self.sidebar = Commands(self), Sidebar()
        self.title, self.summary = OneLine(role="title"), OneLine(role="muted")
        tip = _("Your work is stored on this computer as you go. A project is one file with all of it, data included.")
        self.report, self.save = Button(_("Report"), "report"), Button(_("Save project"), "save", tip=tip)
        self.train = Button(_("Train"), "play", "primary")
        self.tools = row()
        """For controls that several pages share."""
        buttons = (self.report, self.save, self.train)
        self.header = panel(row(self.title, (self.summary, 1), self.tools, *buttons, gap=WIDE_GAP))
        self._problems, self._offers, self._failures = column(), column(), column()
        # Plain holders rather than a stack, whose size would be that of its largest page.
        self._holders = {page: panel(column()) for page in Page}
        body = column(
            self.header,
            self._failures,
            self._offers,
            self._problems,
            *((holder, 1) for holder in self._holders.values()),
            gap=GAP + 2,
        )
        body.setContentsMargins(MARGIN, WIDE_GAP, MARGIN, WIDE_GAP)
        self.setCentralWidget(panel(row(self.sidebar, (body, 1), gap=0)))
        self._build_status_bar()
        self.setAcceptDrops(True)
        self.setMinimumSize(960, 560)

        self.sidebar.page_chosen.connect(self.page_chosen)
        for number, (page, name) in enumerate(PAGE_NAMES.items()):
            action = self.commands.view.addAction(_(name))
            action.setShortcut(f"Ctrl+{number}")
            action.triggered.connect(lambda _checked=False, page=page: self.page_chosen.emit(page))
        commands = self.commands
        for button, action in (
            (self.train, commands.train),
            (self.save, commands.save_project),
            (self.report, commands.report),
            (self.cancel, commands.cancel),
            (self.sidebar.help, commands.help),
        ):
            button.clicked.connect(action.trigger)

    def add_page(self, page: Page, widget: QWidget) -> None:
        layout = self._holders[page].layout()
        assert layout is not None
        layout.addWidget(widget)

    def show_page(self, current: Page) -> None:
        self.sidebar.show_page(current)
        self.header.setHidden(current is Page.WELCOME)
        is_in_sidebar = self.sidebar.isAncestorOf(self.focusWidget() or self)
        for page in sorted(Page, key=lambda page: page is current):
            self._holders[page].setVisible(page is current)
        (self.sidebar.places[current] if is_in_sidebar else self._holders[current]).setFocus()

    def show_problem(self, text: str, actions: Actions = ()) -> None:
        self.problem = _show_banner(self._problems, text, actions)

    def show_offer(self, text: str, actions: Actions = (), *, warning: bool = False) -> None:
        """Show a banner that, unlike a problem, stays until it is answered."""
        self.offer = _show_banner(self._offers, text, actions, warning=warning)

    def show_store_failure(self, text: str, actions: Actions) -> None:
        self.store_failure = _show_banner(self._failures, text, actions)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()

    def show_job(self, label: str, fraction: float) -> None:
        """Show a job in the status bar. An empty label hides it."""
        self.job.setText(f"{label} {fraction:.0%}" if fraction else label)
        self.progress.setValue(int(fraction * _PROGRESS_STEPS))
        for widget in (self.job, self.progress, self.cancel):
            widget.setVisible(bool(label))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close)
        if not self.may_close:
            self.close_requested.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.dropped.emit(list(map(Path, paths)))

    def _build_status_bar(self) -> None:
        self.notices, self.message = Button(role="link"), OneLine(role="muted")
        self.job, self.progress, self.cancel = Text(role="muted"), QProgressBar(), Button(_("Cancel"), role="link")
        self.progress.setRange(0, _PROGRESS_STEPS)
        self.progress.setTextVisible(False)
        self.progress.setFixedWidth(160)
        self.progress.setAccessibleName(_("Progress"))
        line = row(self.notices, (self.message, 1), self.job, self.progress, self.cancel)
        line.setContentsMargins(GAP, 0, GAP, 0)
        status = panel(line)
        status.setFixedHeight(self.cancel.sizeHint().height())
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(status, 1)


def _show_banner(place: QLayout, text: str, actions: Actions, *, warning: bool = True) -> Banner | None:
    clear(place)
    if not text:
        return None
    place.addWidget(banner := Banner(text, actions, warning=warning))
    return banner
