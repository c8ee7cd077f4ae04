import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.presentation.figures import Axis, Boxes, Dots, Figure, class_legend, row_axis
from nbgui.views.charts.chart_view import ChartView, picture

NAMES = [f"the class with the long name {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]


@pytest.fixture
def shown(application, qtbot):
    def show(figure):
        qtbot.addWidget(chart := ChartView())
        chart.resize(600, 300)
        chart.show_figure(figure)
        chart.show()
        application.processEvents()
        return chart

    return show


def dots(count):
    return [Dots(np.arange(count, dtype=float), np.arange(count, dtype=float), 0)]


def test_long_names_are_written_whole_in_legends_and_on_both_axes(application):
    across, up = Axis("x", list(enumerate(NAMES[:5])), (-0.5, 4.5)), row_axis("y", NAMES[:5])
    svg = picture(Figure("", across, up, dots(5), class_legend(NAMES)), 700, 500, svg=True).decode()
    assert "…" not in svg and all(name in svg for name in NAMES)


def test_a_title_is_wrapped_to_the_length_of_its_axis(application):
    title = "How often the answer was really right"
    svg = picture(Figure("", Axis("x"), Axis(title), dots(2)), 400, 200, svg=True).decode()
    assert title not in svg and all(word in svg for word in title.split())


def test_the_top_band_stays_while_the_rest_scrolls(shown, qtbot):
    chart = shown(Figure("", Axis("x"), row_axis("y", NAMES), dots(26), least_height=1300, fixed_above=1.5))
    assert not chart.band.isVisible()
    qtbot.waitUntil(lambda: chart.area.verticalScrollBar().maximum() > 500)
    chart.area.verticalScrollBar().setValue(500)
    assert chart.band.isVisible() and chart.band.y() == 0
    assert chart.canvas.pixel_at(0, 1).y() < chart.band.height() < chart.canvas.pixel_at(0, 2).y()


def test_a_click_on_a_box_reports_its_key(shown, qtbot):
    left = np.array([0.0, 2])
    chart = shown(
        Figure("", Axis("x"), Axis("y"), [Boxes(left, left + 1, 0 * left, left + 1, 0, keys=np.array([7, 8]))])
    )
    with qtbot.waitSignal(chart.point_chosen) as chosen:
        QTest.mouseClick(chart.canvas.viewport(), Qt.MouseButton.LeftButton, pos=chart.canvas.pixel_at(2.5, 1))
    assert chosen.args == [8]


def test_a_chart_copies_as_a_picture(shown, application):
    shown(Figure("", Axis("x"), Axis("y"), dots(3))).copy_action.trigger()
    assert application.clipboard().image().width() >= 720
    application.clipboard().clear()


def test_a_span_may_hold_numpy_numbers(application):
    span = tuple(np.array([-2.0, 2]))
    assert "−1" in picture(Figure("", Axis("x", span=span), Axis("y", span=span), dots(2)), 400, 300, svg=True).decode()


@pytest.mark.parametrize(("span", "label"), [((1978, 2010), "2000"), ((0, 12_000), "4,000")])
def test_an_axis_groups_thousands_only_if_it_cannot_be_of_years(application, span, label):
    svg = picture(Figure("", Axis("x", span=span), Axis("y"), dots(2)), 700, 300, svg=True).decode()
    assert f">{label}<" in svg
