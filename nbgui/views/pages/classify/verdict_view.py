"""One case's answer, with its evidence and its calculation."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QTextEdit, QWidget

from nbgui.presentation.classify.verdict import Piece, Verdict
from nbgui.presentation.language import _
from nbgui.views import theme
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.widgets.basics import STRETCH, Button, Tabs, Text, Title, column, panel, row
from nbgui.views.widgets.fields import check_box
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.widgets.notices import EmptyState, OrEmpty

_MOST_BARS_SHOWN = 3
_MOST_TINTED_LINES = 3


class VerdictView(QWidget):
    def __init__(self, advice: str) -> None:
        super().__init__()
        self.verdict: Verdict | None = None
        self.answer, self.remarks, self.counterfactual = (
            Title("title"),
            Text(role="muted", wrap=True),
            Text(wrap=True),
        )
        self.bars = GridView(titled=False)
        self.bars.headings.hide()
        self.words, self.chart, self.skipped = QTextEdit(readOnly=True), ChartView(), Text(role="small", wrap=True)
        self.words.setAccessibleName(_("The text, with each word tinted by its pull"))
        self._key = Text(
            _("Tinted by the class it favours; underlined if against the answer; struck out if unknown."),
            "small",
            wrap=True,
        )
        self.table, self.calculation = QTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        self.table.setAccessibleName(_("The calculation as a table"))
        self.calculation.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.calculation.setAccessibleName(_("The calculation, step by step"))
        self.every_term, self._steps = check_box(_("Show the full arithmetic")), QStackedWidget()
        self._steps.addWidget(self.table)
        self._steps.addWidget(self.calculation)
        self.every_term.toggled.connect(self._steps.setCurrentIndex)
        self.copy = Button(_("Copy"), "copy", "link", tip=_("The table pastes into a document with its formatting."))
        self.copy.clicked.connect(self._copy)
        self.tabs = Tabs(
            (_("Evidence"), panel(column(self.words, self._key, (self.chart, 1), self.skipped, gap=4))),
            (_("Step by step"), panel(column((self._steps, 1), row(self.every_term, STRETCH, self.copy), gap=4))),
        )
        content = panel(column(self.answer, self.bars, self.remarks, self.counterfactual, (self.tabs, 1), gap=4))
        self._body = OrEmpty(content, EmptyState("classify", "", advice))
        self.setLayout(column(self._body))
        self._show_words(())

    def show_verdict(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        self._body.show_content(verdict is not None)
        if verdict is None:
            return
        self.answer.setText(verdict.answer)
        self.remarks.say(verdict.remarks)
        self.counterfactual.setText(" ")  # keeps its line until the new sentence comes
        self.bars.show_grid(verdict.bars)
        self.bars.fit_rows(_MOST_BARS_SHOWN)
        self._show_words(verdict.pieces)
        self.chart.show_figure(verdict.evidence)
        self.table.setHtml(verdict.table_html)
        self.skipped.say(verdict.skipped)
        position = self.calculation.verticalScrollBar().value()
        self.calculation.setPlainText(verdict.calculation)
        self.calculation.verticalScrollBar().setValue(position)

    def _copy(self) -> None:
        content = QMimeData()
        if self.every_term.isChecked() or self.verdict is None:
            content.setText(self.calculation.toPlainText())
        else:
            content.setText(self.verdict.table_text)
            content.setHtml(f'<html><head><meta charset="utf-8"></head><body>{self.verdict.table_html}</body></html>')
        QGuiApplication.clipboard().setMimeData(content)

    def _show_words(self, pieces: Sequence[Piece]) -> None:
        for widget in (self.words, self._key):
            widget.setVisible(bool(pieces))
        self.words.clear()
        cursor = QTextCursor(self.words.document())
        cursor.beginEditBlock()
        for piece in pieces:
            cursor.insertText(piece.text, _look(piece))
        cursor.endEditBlock()
        line = self.words.fontMetrics().lineSpacing() + 4
        lines = 1 + self.fontMetrics().horizontalAdvance(self.words.toPlainText()[:600]) // max(self.width() - 40, 1)
        self.words.setFixedHeight(min(lines + self.words.document().blockCount() - 1, _MOST_TINTED_LINES) * line + 12)


def _look(piece: Piece) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setFontUnderline(piece.is_against)
    look.setFontStrikeOut(piece.is_unknown)
    look.setForeground(theme.colour("muted" if piece.is_unknown else "text"))
    if piece.favours is not None:
        look.setBackground(theme.colour(piece.favours, 0.06 + 0.5 * piece.strength))
    return look
