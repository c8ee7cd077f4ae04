"""Edits follow their rows into a changed source."""

import random

import pytest
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.data import limits
from nbgui.core.project.document.project import Project
from nbgui.core.project.editing import operations
from nbgui.core.project.editing.row_keys import keys_of
from nbgui.core.project.storing.sources import read_project_data
from nbgui.core.runtime.progress import Progress


def load(project, text):
    return read_project_data(project, Source(text=text.replace(" / ", "\n")), text, Progress())


def refreshed(old, new, choices, id_column=None):
    loaded = load(Project(choices=choices), old)
    keys = keys_of(loaded.dataset.raw, list(choices.touched_rows), id_column)
    return load(replace(loaded.project, row_keys=keys), new).project.choices


@pytest.mark.parametrize("seed", range(10))
def test_no_edit_is_lost_or_lands_on_another_row(seed):
    chance = random.Random(seed)
    lines = [f"{chance.choice('abc')},{chance.randrange(9)},{chance.choice('xy')}" for _row in range(60)]
    edits = {row: f"was {lines[row]}" for row in chance.sample(range(60), 25)}
    new = [*chance.sample(lines, 45), "d,1,x"]
    choices = DataChoices(target="class", edited_cells={"kind": edits})
    carried = refreshed(" / ".join(["kind,n,class", *lines]), " / ".join(["kind,n,class", *new]), choices)
    placed = carried.edited_cells["kind"]
    assert all(cell == f"was {new[row]}" for row, cell in placed.items())
    assert sorted([*placed.values(), *(edit.cells["kind"] for edit in carried.unplaced)]) == sorted(edits.values())
    free = {line for row, line in enumerate(new) if row not in placed}
    assert not free & {lines[edit.position] for edit in carried.unplaced}


def test_row_numbers_that_were_given_out_again_are_not_trusted():
    choices = DataChoices(excluded_rows=frozenset({0, 2}))
    carried = refreshed("no,x,class / 1,a,A / 2,b,B / 3,c,A", "no,x,class / 1,b,B / 2,c,A", choices, "no")
    assert carried.excluded_rows == {1} and [edit.position for edit in carried.unplaced] == [0]


def test_a_new_column_and_a_spreadsheets_number_format_do_not_hide_a_row():
    choices = DataChoices(excluded_rows=frozenset({0}))
    carried = refreshed("x,class / 1.50,A / 2.0,B / 10,A", "new,x,class / p,2,B / q,10,A / r,1.5,A", choices)
    assert carried.excluded_rows == {2}


def test_added_rows_stay_last_and_edits_to_a_column_that_is_gone_are_kept():
    choices = operations.add_rows(DataChoices(edited_cells={"y": {1: "new"}}), 2, {"x": ["z"], "class": ["B"]})
    carried = refreshed("id,x,y,class / k1,a,p,A / k7,b,q,B", "id,x,class / k7,b,B / k3,c,A / k1,a,A", choices, "id")
    assert carried.edited_cells == {"x": {3: "z"}, "class": {3: "B"}}
    assert [(edit.position, edit.cells) for edit in carried.unplaced] == [(0, {"y": "new"})]


def test_edits_follow_their_rows_through_a_file_too_large_to_hold(tmp_path, monkeypatch):
    for limit, size in {"LARGEST_HELD_BYTES": 1000, "SAMPLE_BYTES": 5000, "BLOCK_BYTES": 2**13}.items():
        monkeypatch.setattr(limits, limit, size)
    lines, path = [f"k{row},{row % 7},{'AB'[row % 2]}" for row in range(5000)], tmp_path / "large.csv"
    path.write_text("\n".join(["id,x,class", *lines]))
    loaded = read_project_data(Project(), Source(str(path)), "old", Progress())
    rows = loaded.dataset.table.positions[::20].tolist()
    choices, keys = DataChoices(excluded_rows=frozenset(rows)), keys_of(loaded.dataset.raw, rows, "id")
    path.write_text("\n".join(["id,x,class", *reversed(lines)]))
    project = replace(loaded.project, choices=choices, row_keys=keys)
    carried = read_project_data(project, Source(str(path)), "new", Progress())
    assert carried.dataset.is_sample and carried.project.choices.excluded_rows == {4999 - row for row in rows}
