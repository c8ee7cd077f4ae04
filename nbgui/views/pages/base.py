"""What the work pages share: they stand empty until there is something to show."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from nbgui.presentation.language import _
from nbgui.views.widgets.basics import Button, column, panel
from nbgui.views.widgets.notices import EmptyState, OrEmpty


class WorkPage(QWidget):
    open_requested = Signal()
    train_requested = Signal()

    def __init__(self, icon: str) -> None:
        super().__init__()
        self._open, self._train = Button(_("Open a file…"), "open", "primary"), Button(_("Train"), "play", "primary")
        self._open.clicked.connect(self.open_requested)
        self._train.clicked.connect(self.train_requested)
        self.empty = EmptyState(icon, "", "", self._open, self._train)

    def set_content(self, layout: QLayout) -> None:
        self._body = OrEmpty(panel(layout), self.empty)
        self.setLayout(column(self._body))

    def show_content(self) -> None:
        self._body.show_content(True)

    def ask_for_data(self, *, has_model: bool = False) -> None:
        advice = (
            _("A saved model holds no rows. Its tables are on the Model page, and it can classify.")
            if has_model
            else _("Open a table, drop one on this window, or pick a sample on the Welcome page.")
        )
        self._stand_empty(_("No data is open"), advice, self._open)

    def ask_for_model(self, *, has_data: bool, can_train: bool) -> None:
        self._train.setEnabled(can_train)
        advice = (
            _("Train one on the open data first.") if has_data else _("Open a table to train on, or a saved model.")
        )
        self._stand_empty(_("No model yet"), advice, self._train if has_data else self._open)

    def _stand_empty(self, title: str, advice: str, button: Button) -> None:
        self.empty.title.setText(title)
        self.empty.advice.setText(advice)
        for each in (self._open, self._train):
            each.setHidden(each is not button)
        self._body.show_content(False)
