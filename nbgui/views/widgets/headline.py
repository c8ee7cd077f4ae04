"""How good the model is, in a sentence; or why that is not known."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nbgui.views.widgets.basics import Button, Text, column, row


class Headline(QWidget):
    def __init__(self, detail_lines: int = 1) -> None:
        """Room is kept for `detail_lines`, so that what is below stays in place when the result comes."""
        super().__init__()
        self.sentence = Text(role="title", wrap=True)
        self.detail = Text(role="muted", wrap=True)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.detail.setMinimumHeight(detail_lines * self.fontMetrics().lineSpacing())
        self.action = Button()
        self.setLayout(row((column(self.sentence, self.detail, gap=0), 1), self.action))

    def say(self, sentence: str, detail: str, action: str = "", *, warning: bool = False) -> None:
        self.sentence.setText(sentence)
        self.detail.setText(detail)
        self.detail.setProperty("role", "warning" if warning else "muted")
        self.detail.style().polish(self.detail)
        self.action.setText(action)
        self.action.setAccessibleName(action)
        self.action.setVisible(bool(action))
