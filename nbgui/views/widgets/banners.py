"""The window's one banner, and those that wait behind it."""

from collections.abc import Callable, Sequence
from enum import IntEnum, auto

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from nbgui.presentation.formats import shortened
from nbgui.presentation.language import _
from nbgui.views import theme
from nbgui.views.theme import GAP, SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.basics import Button, Icon, Text, column, panel, row, scrolled
from nbgui.views.widgets.flow_layout import Flow

Actions = Sequence[tuple[str, Callable[[], object]]]

_LONGEST_BUTTON, _MOST_BESIDE_THE_TEXT = 60, 44  # characters
_MARGIN = 3  # pixels
_MOST_OF_THE_WINDOW = 0.6


class Urgency(IntEnum):
    """The order in which banners come to the front."""

    PROBLEM = auto()
    STORE_FAILURE = auto()
    OFFER = auto()
    PAGE = auto()
    GREETING = auto()
    NOTICE = auto()


class Banner(QFrame):
    def __init__(self, text: str, actions: Actions = (), *, warning: bool, folds: bool = False) -> None:
        """One that `folds` keeps low in front, by showing only the first of many buttons."""
        super().__init__()
        self.is_warning = warning
        self.setObjectName("notice")
        self.setProperty("warning", warning)
        self.text = Text(text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = [Button(shortened(label, _LONGEST_BUTTON), role="link") for label, _action in actions]
        for button, (_label, action) in zip(self.buttons, actions, strict=True):
            button.clicked.connect(lambda _checked=False, action=action: action())
        sign = Icon("warning", "warning", 16) if warning else Icon("info", "accent_text", 16)
        fit_beside = sum(len(label) for label, _action in actions) <= _MOST_BESIDE_THE_TEXT
        beside = self.buttons
        if not fit_beside:
            beside = self.buttons[:1] if folds else []
        below = self.buttons[len(beside) :]
        self.folded_buttons = below if folds else []
        flow = Flow(0)
        for button in below:
            flow.addWidget(button)
        self._below = panel(flow)
        body = column(row((self.text, 1), *beside), self._below, gap=0)
        layout = row(sign, (body, 1))
        layout.setContentsMargins(WIDE_GAP, SMALL_GAP, GAP, SMALL_GAP)
        self.setLayout(layout)
        self._below.setVisible(bool(below))

    def unfold(self, is_unfolded: bool) -> None:
        if self.folded_buttons:
            self._below.setVisible(is_unfolded)


class BannerSource(QWidget):
    """Takes no room where it is put. While that place is shown, its banners are in the window's `BannerStack`."""

    def __init__(self, urgency: Urgency = Urgency.PAGE) -> None:
        super().__init__()
        self.urgency = urgency
        self.banners: list[Banner] = []
        self._stack: BannerStack | None = None
        self.setFixedHeight(0)

    @property
    def banner(self) -> Banner | None:
        return self.banners[0] if self.banners else None

    def say(self, text: str, actions: Actions = (), *, warning: bool = True) -> None:
        """Have one banner or, without a text, none."""
        self.set_banners([Banner(text, actions, warning=warning)] if text else [])

    def set_banners(self, banners: list[Banner]) -> None:
        for banner in self.banners:
            banner.hide()
            banner.deleteLater()
        self.banners = banners
        for banner in banners:
            banner.setParent(self)
            banner.hide()
        if self._stack is not None:
            self._stack.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stack is None and (stack := self.window().findChild(BannerStack)) is not None:
            self._stack = stack
            stack.add(self)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._stack is not None and not event.spontaneous():
            self._stack.remove(self)
            self._stack = None


class BannerStack(QFrame):
    """Shows the most urgent banner, and the others when asked. It lies over the window, so nothing else moves."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("banners")
        self._sources: list[BannerSource] = []
        self._shown: list[Banner] = []
        self._place = QRect()
        self.more = Button(role="link")
        self.more.setCheckable(True)
        self.more.clicked.connect(self.refresh)
        self._list = column(gap=SMALL_GAP)
        self._content = panel(self._list)
        self._area = scrolled(self._content)
        self._area.setWidgetResizable(False)
        self._area.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._area.setMinimumHeight(1)
        layout = row((self._area, 1), self.more, gap=SMALL_GAP, margin=_MARGIN - 1)  # and the border
        layout.setAlignment(self.more, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        self.hide()

    @property
    def usual_height(self) -> int:
        """That of a banner of two lines."""
        return 2 * (self.fontMetrics().lineSpacing() + SMALL_GAP + _MARGIN) + 2

    def is_behind(self, button: QWidget) -> bool:
        """Whether a button belongs to a banner that is out of sight until `more` is pressed."""
        return not self.more.isChecked() and button in self._buttons_behind()

    def add(self, source: BannerSource) -> None:
        self._sources.append(source)
        self.refresh()

    def remove(self, source: BannerSource) -> None:
        self._sources.remove(source)
        self.more.setChecked(False)
        self.refresh()

    def stand_in(self, place: QRect) -> None:
        """Take this place in the window, and grow upwards from it when that is too low."""
        self._place = place
        self._fit()

    def refresh(self) -> None:
        banners = self._banners()
        has_more = len(banners) > 1 or bool(self._buttons_behind())
        is_open = self.more.isChecked() and has_more
        shown = banners if is_open else banners[:1]
        for banner in self._shown:
            if banner not in shown:
                self._list.removeWidget(banner)
                banner.hide()
        for place, banner in enumerate(shown):
            banner.unfold(is_open)
            if self._list.indexOf(banner) != place:
                self._list.insertWidget(place, banner)
                banner.show()
        self._shown = shown
        self.more.setChecked(is_open)
        self.more.setVisible(has_more)
        if has_more:
            self._name_more(banners[0], banners[1:])
        self.setVisible(bool(banners))
        self.raise_()
        QTimer.singleShot(0, self, self._fit)  # a layout does not notice a change made while it is at work

    def _banners(self) -> list[Banner]:
        sources = sorted(self._sources, key=lambda source: source.urgency)
        return [banner for source in sources for banner in source.banners]

    def _buttons_behind(self) -> list[Button]:
        banners = self._banners()
        folded = [button for banner in banners[:1] for button in banner.folded_buttons]
        return folded + [button for banner in banners[1:] for button in banner.buttons]

    def _name_more(self, front: Banner, behind: list[Banner]) -> None:
        is_open = self.more.isChecked()
        closed = _("More choices") if front.folded_buttons else _("{count:,} more").format(count=len(behind))
        self.more.setText(_("Show fewer") if is_open else closed)
        if not is_open and any(banner.is_warning for banner in behind):
            self.more.setIcon(theme.icon("warning", "warning"))
        else:
            self.more.setIcon(theme.icon("chevron-down" if is_open else "chevron-up", "accent_text"))

    def _fit(self) -> None:
        place = self._place
        most = round(place.bottom() * _MOST_OF_THE_WINDOW)
        self.more.setFixedHeight(self.usual_height - 2 * _MARGIN)
        width = place.width() - 2 * _MARGIN
        if not self.more.isHidden():
            width -= self.more.sizeHint().width() + SMALL_GAP
        if self._list.totalHeightForWidth(width) > most:
            width -= self._area.verticalScrollBar().sizeHint().width()
        height = max(self._list.totalHeightForWidth(width), 0)
        self._content.setFixedSize(max(width, 0), height)
        growth = max(min(height, most) + 2 * _MARGIN - place.height(), 0)
        self.setGeometry(place.adjusted(0, -growth, 0, 0))
        self.setProperty("raised", growth > 0)
        self.style().polish(self)
        self.changed.emit()
