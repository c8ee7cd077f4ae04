"""What Windows does differently: a file that is open can be neither replaced nor deleted."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows guards open files")


def test_exporting_over_an_open_file_names_the_cause_and_keeps_the_file(driver, tmp_path):
    driver.open_sample("tennis.csv")
    (path := tmp_path / "open in Excel.csv").write_bytes(b"old")
    with path.open("rb"):
        driver.command("export_data", path)
    assert "open in another program" in driver.problem
    assert path.read_bytes() == b"old" and not list(tmp_path.glob("*.partial"))


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".nbmodel", ".nbproject"])
def test_a_file_that_the_window_shows_is_free_for_other_programs(driver, tmp_path, ending):
    driver.open_sample("tennis.csv")
    driver.command("train")
    saving = {".nbmodel": "export_model", ".nbproject": "save_project"}.get(ending, "export_data")
    driver.command(saving, path := tmp_path / f"work{ending}")
    driver.command("close")
    driver.command("open", path)
    assert not driver.problem
    assert path.rename(path.with_stem("moved")).exists()
