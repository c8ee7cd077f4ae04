"""Messages in place: notices with their fixes, and what an empty page says."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from nbgui.core.contract.messages import Notice
from nbgui.presentation.formats import shortened
from nbgui.presentation.wording import sentence
from nbgui.views.theme import GAP, SMALL_GAP, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Icon, Text, clear, column, panel, row, scrolled

Actions = Sequence[tuple[str, Callable[[], object]]]

_MOST_NOTICES = 30


class Banner(QFrame):
    def __init__(self, text: str, actions: Actions = (), *, warning: bool) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setProperty("warning", warning)
        self.text = Text(text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = [Button(shortened(label, 44), role="link") for label, _action in actions]
        for button, (_label, action) in zip(self.buttons, actions, strict=True):
            button.clicked.connect(lambda _checked=False, action=action: action())
        sign = Icon("warning", "warning", 16) if warning else Icon("info", "accent_text", 16)
        # Beside the text there is room for about one long button.
        beside = sum(len(label) for label, _action in actions) <= 44
        body = row((self.text, 1), *self.buttons) if beside else column(self.text, row(*self.buttons, STRETCH), gap=2)
        layout = row(sign, (body, 1))
        layout.setContentsMargins(WIDE_GAP, 6, GAP, 6)
        self.setLayout(layout)


class NoticeList(QWidget):
    """As high as its notices, up to a limit past which it scrolls. Takes no room when empty."""

    fix_chosen = Signal(object)

    def __init__(self, most_height: int = 132) -> None:
        super().__init__()
        self._most_height = most_height
        self._shown: tuple[Notice, ...] = ()
        self._list = column(gap=SMALL_GAP)
        self._content = panel(self._list)
        self._area = scrolled(self._content)
        self._area.setWidgetResizable(False)
        self.setLayout(column(self._area))
        self.hide()

    @property
    def banners(self) -> list[Banner]:
        return [banner for banner in self.findChildren(Banner) if not banner.isHidden()]

    def show_notices(self, notices: Sequence[Notice]) -> None:
        if tuple(notices) == self._shown:
            return
        self._shown = tuple(notices)
        clear(self._list)
        for notice in notices[:_MOST_NOTICES]:
            fixes = [(sentence(fix), partial(self.fix_chosen.emit, fix.choices)) for fix in notice.fixes]
            banner = Banner(sentence(notice), fixes, warning=notice.warning)
            self._list.addWidget(banner)
            banner.show()
        self.setVisible(bool(notices))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            QTimer.singleShot(0, self, self._fit)  # a layout does not notice a change made while it is at work

    def _fit(self) -> None:
        width = self.width()
        if self._list.totalHeightForWidth(width) > self._most_height:
            width -= self._area.verticalScrollBar().sizeHint().width()
        height = max(self._list.totalHeightForWidth(width), 0)
        self._content.setFixedSize(width, height)
        self.setFixedHeight(min(height, self._most_height))


class EmptyState(QWidget):
    """Says what to do next, with the button that does it."""

    def __init__(self, icon: str, title: str, advice: str = "", *buttons: Button) -> None:
        super().__init__()
        self.title, self.advice = Text(title, "title", wrap=True), Text(advice, "muted", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture, actions = row(STRETCH, Icon(icon, "faint", 40), STRETCH), row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, picture, self.title, self.advice, actions, STRETCH, margin=WIDE_GAP))


class OrEmpty(QStackedWidget):
    """Some content, or what stands in for it."""

    def __init__(self, content: QWidget, empty: QWidget) -> None:
        super().__init__()
        self.addWidget(empty)
        self.addWidget(content)

    def show_content(self, has_content: bool) -> None:
        self.setCurrentIndex(int(has_content))
