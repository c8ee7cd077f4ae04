"""The shell: sidebar, header, the current page and the status bar."""

from pathlib import Path

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QWidget

from nbgui.models.state import Page
from nbgui.presentation.language import _
from nbgui.views.menus import Commands
from nbgui.views.sidebar import PAGE_NAMES, Sidebar
from nbgui.views.theme import GAP, MARGIN, SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.banners import Actions, Banner, BannerSource, BannerStack, Urgency
from nbgui.views.widgets.basics import STRETCH, Button, OneLine, column, panel, row

_PROGRESS_STEPS = 1000
_STATUS_WIDTH = 280  # pixels beside a banner


class MainWindow(QMainWindow):
    page_chosen = Signal(object)
    dropped = Signal(object)
    close_requested = Signal()
    activated = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.may_close = False
        self.banners = BannerStack(self)
        self.commands, self.sidebar = Commands(self), Sidebar()
        self.title, self.summary = OneLine(role="title"), OneLine(role="muted")
        tip = _("Your work is stored on this computer as you go. A project is one file with all of it, data included.")
        self.report, self.save = Button(_("Report"), "report"), Button(_("Save project"), "save", tip=tip)
        self.train = Button(_("Train"), "play", "primary")
        self.tools = row()
        """For controls that several pages share."""
        buttons = (self.report, self.save, self.train)
        self.header = panel(row(self.title, (self.summary, 1), self.tools, *buttons, gap=WIDE_GAP))
        self._problems, self._offers = BannerSource(Urgency.PROBLEM), BannerSource(Urgency.OFFER)
        self._failures = BannerSource(Urgency.STORE_FAILURE)
        # Plain holders rather than a stack, whose size would be that of its largest page.
        self._holders = {page: panel(column()) for page in Page}
        holders = [(holder, 1) for holder in self._holders.values()]
        pages = column(*holders, self._problems, self._failures, self._offers, gap=0)
        body = column(self.header, (pages, 1), gap=GAP + 2)
        body.setContentsMargins(MARGIN, WIDE_GAP, MARGIN, GAP)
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

    @property
    def problem(self) -> Banner | None:
        return self._problems.banner

    @property
    def offer(self) -> Banner | None:
        return self._offers.banner

    @property
    def store_failure(self) -> Banner | None:
        return self._failures.banner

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
        self._problems.say(text, actions)

    def show_offer(self, text: str, actions: Actions = (), *, warning: bool = False, can_wait: bool = False) -> None:
        """Show a banner that, unlike a problem, stays until it is answered. One that `can_wait` follows the page's."""
        self._offers.urgency = Urgency.GREETING if can_wait else Urgency.OFFER
        self._offers.say(text, actions, warning=warning)

    def show_store_failure(self, text: str, actions: Actions) -> None:
        self._failures.say(text, actions)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        height = self.banners.usual_height
        self.banners.stand_in(QRect(SMALL_GAP, self.height() - height, self.width() - _STATUS_WIDTH, height))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()

    def show_job(self, label: str, fraction: float) -> None:
        """Show a job in the status bar. An empty label hides it."""
        self.job.setText(f"{label} {fraction:.0%}" if fraction else label)
        self.progress.setValue(int(fraction * _PROGRESS_STEPS))
        self._running.setVisible(bool(label))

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
        self.job, self.progress, self.cancel = OneLine(role="muted"), QProgressBar(), Button(_("Cancel"), role="link")
        self.progress.setRange(0, _PROGRESS_STEPS)
        self.progress.setTextVisible(False)
        self.progress.setAccessibleName(_("Progress"))
        self._running = panel(row((column(STRETCH, self.job, self.progress, STRETCH, gap=2), 1), self.cancel))
        self._running.setFixedWidth(_STATUS_WIDTH - 2 * MARGIN)
        self._under_banners = panel(row(self.notices))
        self._status = panel(row(self._under_banners, (self.message, 1), self._running, gap=0))
        self.statusBar().setFixedHeight(self.banners.usual_height + 1)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self._status, 1)
        self.banners.changed.connect(self._make_room_for_banners)

    def _make_room_for_banners(self) -> None:
        has_banner = not self.banners.isHidden()
        self._under_banners.setHidden(has_banner)
        self._status.setContentsMargins(self.banners.width() + SMALL_GAP if has_banner else GAP, 0, GAP, 0)
