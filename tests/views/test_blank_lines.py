from PySide6.QtGui import QFont, QFontMetrics

from nbgui.presentation.formats import shortened
from nbgui.views.widgets.grid_painting import _fitted
from nbgui.views.wrapping import Wrapper


def test_a_text_that_starts_with_blank_lines_is_shown_from_its_first_word(qapp):
    text = "\r\n" * 300 + "Dear\r\nteam"
    assert _fitted(QFontMetrics(QFont()), text, 300) == shortened(text) == "Dear team"
    assert Wrapper(QFont()).lines(text, 300) == ["Dear team"]
