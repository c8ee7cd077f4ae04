"""The Data page's offer to label rows that have no class."""

from PySide6.QtCore import Signal

from nbgui.presentation.language import _
from nbgui.views.widgets.banners import BannerSource


class LabelOffer(BannerSource):
    accepted = Signal()

    def show_offer(self, text: str) -> None:
        if text != (self.banner.text.text() if self.banner else ""):
            self.say(text, [(_("Label the rows"), self.accepted.emit)], warning=False)
