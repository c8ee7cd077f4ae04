"""Long names are wrapped or numbered, and never cut to where two of them look alike."""

import pytest
from PySide6.QtGui import QFont

from nbgui.models.state import Page
from nbgui.presentation.grid import Grid, class_names, figures
from nbgui.self_test.driver import shown_cells
from nbgui.views.widgets.basics import Button
from nbgui.views.widgets.grid_painting import SWATCH_WIDTH
from nbgui.views.widgets.grid_view import GridView
from nbgui.views.wrapping import Wrapper

CLASSES = [f"Escalated to the {level} complaints committee" for level in ("local", "national", "regional")]
HEADING = "Days between the first contact and the reply"


@pytest.mark.parametrize("width", [330, 450, 900])
def test_a_table_shows_every_word_of_its_names_and_headings(application, qtbot, width):
    view = GridView()
    qtbot.addWidget(view)
    view.resize(width, 400)
    view.show()
    view.show_grid(Grid("", [class_names("Class", CLASSES), figures(HEADING, [1, 2, 3], str)]))
    view.fit_rows(9)
    application.processEvents()
    names, days = (view.table.columnWidth(field) - 2 * view.headings.padding for field in (0, 1))
    plain, strong = Wrapper(view.table.font()), Wrapper(view.headings.strong_font)
    row_lines = view.table.itemDelegate().lines
    assert [" ".join(plain.wrapped(name, names - SWATCH_WIDTH, row_lines)) for name in CLASSES] == CLASSES
    assert " ".join(strong.wrapped(HEADING, days, view.headings.lines)) == HEADING
    assert view.table.rowHeight(0) >= row_lines * plain.metrics.height()
    assert view.table.viewport().height() >= 3 * view.table.rowHeight(0)
    if width != 450:  # there it depends on the system's font
        assert (row_lines == 1) == (width == 900)


@pytest.mark.parametrize("text", [HEADING, "从首次联系到收到答复之间相隔的天数", "unbroken_name_of_a_column"])
def test_the_least_width_holds_a_text_in_its_lines(application, text):
    wrapper = Wrapper(QFont())
    for lines in (1, 2, 3):
        width = wrapper.least_width(text, lines)
        assert width <= wrapper.width(text) and len(wrapper.lines(text, width + 1)) <= lines


def test_square_tables_number_long_classes(driver, write):
    driver.command("open", write("x,outcome / " + " / ".join(f"v{row % 3},{CLASSES[row % 3]}" for row in range(30))))
    driver.command("train")
    driver.go(Page.EVALUATE)
    matrix = driver.pages.evaluate.mistakes.matrix
    assert shown_cells(matrix)[1] == [f"2. {CLASSES[1]}", "·", "10", "·"]
    assert [(field.heading, field.full_heading) for field in matrix.grid.fields[1:]] == list(
        zip("123", CLASSES, strict=True)
    )


def test_a_long_figure_far_down_a_column_is_shown_whole(application, qtbot):
    view = GridView()
    qtbot.addWidget(view)
    view.show()
    counts = [123_456_789 * (row == 173) for row in range(400)]
    view.show_grid(Grid("", [figures(str(field), counts, "{:,.0f}".format) for field in range(40)]))
    application.processEvents()
    assert view.table.columnWidth(0) > Wrapper(view.table.font()).width("123,456,789")


@pytest.mark.parametrize(("spare", "is_above"), [(90, True), (500, False)])
def test_a_title_goes_above_tools_that_would_squeeze_it(application, qtbot, spare, is_above):
    tool = Button("Likely mislabelled rows of this table")
    view = GridView(tool)
    qtbot.addWidget(view)
    view.resize(tool.sizeHint().width() + spare, 400)
    view.show()
    view.show_grid(Grid(HEADING, [figures("Days", [1], str)]))
    application.processEvents()
    assert (view.title.geometry().bottom() < tool.y()) == is_above


@pytest.mark.parametrize(("count", "letters"), [(5, 9), (5, 12), (5, 20), (8, 12)])
def test_a_matrix_of_a_few_classes_does_not_scroll_sideways(driver, write, count, letters):
    names = [f"{first}ommunicationsdepartment"[:letters] for first in "ABCDEFGH"[:count]]
    driver.command(
        "open", write("x,class / " + " / ".join(f"v{row % count},{names[row % count]}" for row in range(80)))
    )
    driver.command("train")
    driver.go(Page.EVALUATE)
    driver.paint()
    assert driver.pages.evaluate.mistakes.matrix.table.horizontalScrollBar().maximum() == 0
