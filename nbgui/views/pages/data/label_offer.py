"""The Data page's offer to label rows that have no class."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbgui.presentation.language import _
from nbgui.views.widgets.basics import clear, column
from nbgui.views.widgets.notices import Banner


class LabelOffer(QWidget):
    accepted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.banner: Banner | None = None
        self._holder = column()
        self.setLayout(self._holder)
        self.hide()

    def show_offer(self, text: str) -> None:
        """Takes no room without a text."""
        if text != (self.banner.text.text() if self.banner else ""):
            clear(self._holder)
            self.banner = Banner(text, [(_("Label the rows"), self.accepted.emit)], warning=False) if text else None
            if self.banner is not None:
                self._holder.addWidget(self.banner)
            self.setVisible(bool(text))
