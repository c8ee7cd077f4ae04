"""Messages in place: notices with their fixes, and what an empty page says."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.core.contract.messages import Notice
from nbgui.presentation.wording import sentence
from nbgui.views.theme import WIDE_GAP
from nbgui.views.widgets.banners import Banner, BannerSource, Urgency
from nbgui.views.widgets.basics import STRETCH, Button, Icon, Text, column, row

_MOST_NOTICES = 30


class NoticeList(BannerSource):
    """A banner for each notice, warnings first."""

    fix_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(Urgency.NOTICE)
        self._shown: tuple[Notice, ...] = ()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        if tuple(notices) != self._shown:
            self._shown = tuple(notices)
            in_order = sorted(notices, key=lambda notice: not notice.warning)
            self.set_banners([self._banner_of(notice) for notice in in_order[:_MOST_NOTICES]])

    def _banner_of(self, notice: Notice) -> Banner:
        fixes = [(sentence(fix), partial(self.fix_chosen.emit, fix.choices)) for fix in notice.fixes]
        return Banner(sentence(notice), fixes, warning=notice.warning, folds=True)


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
