"""Release 2.0 kept a class file among the reading options, and its cells as the table's last column."""

from pathlib import Path

from msgspec.structs import replace

from nbgui.core.contract.choices import OPENED, Join, ReadOptions, Source, TableSource
from nbgui.core.project.storing.class_files import with_class_files_listed
from nbgui.core.project.storing.standalone import SavedProject
from nbgui.core.runtime.json_text import from_json
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import cleaned, codes, names

SAVED = Path(__file__).parent / "saved" / "format-1" / "class-file.nbproject"


def test_a_project_with_a_class_file_opens_whole_without_its_files():
    project = SavedProject.load(SAVED)
    dataset = project.dataset(Progress())
    assert (dataset.schema.target, dataset.row_count) == ("label", 40) and "joined_by_position" in codes(dataset)
    assert cleaned(dataset, "label") == ["high" if amount > 50 else "low" for amount in dataset.table["amount"].numbers]
    assert list(project.model(Progress()).classes) == ["high", "low"]
    reading = dataset.choices.reading
    alone = project.dataset(Progress(), replace(dataset.choices, reading=reading.with_sources(reading.sources[:1])))
    assert names(alone) == ["id", "amount", "town"]


def test_reading_options_keep_their_meaning():
    text = '{"encoding": "cp950", "class_file": "C:\\\\y.csv", "keep_all_rows": false}'
    assert from_json(with_class_files_listed(text), ReadOptions).sources == (
        TableSource(OPENED, ReadOptions("cp950")),
        TableSource(Source("C:\\y.csv"), join=Join(gives_class=True)),
    )
    assert with_class_files_listed('{"class_file": "a cell"}') == '{"class_file": "a cell"}'
