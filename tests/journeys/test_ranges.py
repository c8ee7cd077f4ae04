"""One column is cut into the same ranges on every page."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from nbgui.core.contract.settings import Binning, CutOff, Family, Variant
from nbgui.models.state import Page
from nbgui.presentation.explore.columns import Bars
from nbgui.self_test.driver import shown_cells

CARS = Path(__file__).parents[1] / "core" / "project" / "saved" / "format-1" / "cars.nbproject"


@pytest.mark.parametrize("variant", [Variant.AUTO, Variant.STANDARD])
def test_data_explore_and_the_model_put_the_same_rows_between_the_same_edges(driver, write, variant):
    # Many rows lie on an edge. Explore cuts 150 rows into four ranges.
    numbers = (np.random.default_rng(0).normal(25, 7, 150) * 2).round() / 2
    driver.command("open", write("mpg,label / " + " / ".join(f"{x},{'AB'[n % 2]}" for n, x in enumerate(numbers))))
    sizes = np.bincount(np.searchsorted([21, 26, 31], numbers, "right")).tolist()
    assert np.isin([21, 26, 31], numbers).all()

    driver.go(Page.EXPLORE)
    tab = driver.pages.explore.columns
    driver.show_tab(driver.pages.explore.tabs, tab)
    driver.choose(tab.measure, Bars.RATES)
    *explored, _all_rows = shown_cells(tab.counts)
    assert [row[0] for row in explored] == ["< 21", "21 to 26", "26 to 31", "≥ 31"]
    assert [int(row[1]) for row in explored] == sizes

    settings = replace(driver.state.settings, variant=variant, binning=Binning(supervised=False, count=4))
    driver.studio.workspace.change_settings(replace(settings, families={"mpg": Family.BINNED}))
    driver.command("train")
    (counts,) = driver.state.classifier.statistics.terms[0]
    assert counts.axes[0].to_pylist() == ["< 21", "21 – 26", "26 – 31", "≥ 31"]
    assert counts.counts.sum(0).tolist() == sizes

    driver.go(Page.DATA)
    driver.select(driver.pages.data.columns, 0)
    driver.choose(driver.pages.data.ranges, 4)
    ranges = driver.state.dataset.table["mpg"].categories
    assert ranges.labels.equals(counts.axes[0])
    assert np.bincount(ranges.codes).tolist() == sizes


def test_a_project_of_release_2_keeps_the_ranges_that_its_model_and_cut_off_name(start_window, tmp_path):
    classes, project = ("< 23.2", "23.2 – 27.5", "≥ 27.5"), CARS
    for name in ("once", "twice"):
        driver = start_window()
        driver.command("open", project)
        assert not driver.problem and driver.state.model_is_current
        assert driver.state.runs[0].model.learned_from(driver.state.model.trained_on)
        assert driver.state.dataset.table["weight"].reading.range_edges == (1210, 1380, 1590)
        driver.command("train")
        classifier = driver.state.classifier
        assert classifier.classes == classes and classifier.statistics.class_weights.tolist() == [28, 32, 30]
        assert classifier.settings.decision.cut_off == CutOff(classes[2], 0.2)
        driver.command("save_project_as", project := tmp_path / f"{name}.nbproject")
        driver.close()
    driver = start_window()
    driver.command("open", project)
    driver.go(Page.DATA)
    driver.select(driver.pages.data.columns, 2)
    driver.choose(driver.pages.data.ranges, 3)
    assert driver.state.dataset.table["mpg"].reading.range_edges == (23.1, 27)
