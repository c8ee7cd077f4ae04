"""The help, in a window that can stay open beside the work."""

from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from nbgui.presentation.help_text import help_html
from nbgui.presentation.language import _
from nbgui.views.widgets.basics import column


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text = QTextBrowser()
        self.text.setAccessibleName(_("How it works"))
        self.text.document().setDocumentMargin(20)
        self.text.setHtml(help_html())
        self.setWindowTitle(_("How it works"))
        self.setLayout(column(self.text))
        self.resize(760, 620)
