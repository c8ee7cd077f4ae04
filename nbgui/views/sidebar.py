"""The pages, in the order of the work."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame

from nbgui.models.state import Page
from nbgui.presentation.language import N_, _
from nbgui.views.theme import GAP
from nbgui.views.widgets.basics import STRETCH, Button, column

PAGE_NAMES = {
    Page.WELCOME: N_("Welcome"),
    Page.DATA: N_("Data"),
    Page.LABEL: N_("Label"),
    Page.EXPLORE: N_("Explore"),
    Page.MODEL: N_("Model"),
    Page.EVALUATE: N_("Evaluate"),
    Page.CLASSIFY: N_("Classify"),
}


class Sidebar(QFrame):
    page_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.places = {
            page: Button(f" {_(name)}", "home" if page is Page.WELCOME else page, "place")
            for page, name in PAGE_NAMES.items()
        }
        self.help = Button(f" {_('Help')}", "help", "place")
        for button in (*self.places.values(), self.help):
            button.setIconSize(QSize(18, 18))
        for page, button in self.places.items():
            button.setCheckable(True)
            button.clicked.connect(lambda _checked=False, page=page: self._choose(page))
        self.setLayout(column(*self.places.values(), STRETCH, self.help, gap=2, margin=GAP))
        self.setFixedWidth(self.sizeHint().width() + 2 * GAP)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_page(self, current: Page) -> None:
        for page, button in self.places.items():
            button.setChecked(page is current)

    def _choose(self, page: Page) -> None:
        self.show_page(page)
        self.page_chosen.emit(page)
