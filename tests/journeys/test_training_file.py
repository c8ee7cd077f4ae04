"""A file's own classes give a fair accuracy only if the model has not learned from its rows."""

import numpy as np

from nbgui.models.state import Page


def patients(seed):
    random = np.random.default_rng(seed)
    ill = random.random(400) < 0.4
    levels = random.normal(1.5 * ill)
    lines = (
        f"{level:.4f},{'ill' if one else 'well'},p{row}"
        for row, (level, one) in enumerate(zip(levels, ill, strict=True))
    )
    return "level,state,patient / " + " / ".join(lines)


def test_the_training_file_is_called_optimistic_and_a_new_one_is_not(driver, write):
    driver.command("open", training := write(patients(1)))
    driver.command("train")
    driver.go(Page.CLASSIFY)
    page = driver.pages.classify
    driver.show_tab(page.tabs, page.batch)
    for path, is_seen in ((training, True), (write(patients(2), "new.csv"), False)):
        driver.click(page.batch.open, path)
        assert ("optimistic" in page.batch.counts.text()) == is_seen
    assert page.batch.results.grid.fields[5].heading == "patient"
    driver.show_tab(page.tabs, page.summary)
    driver.click(page.summary.model_only)
    assert "Rows expected" in [field.heading for field in page.summary.table.grid.fields]
