"""Edits follow their rows into a changed source."""

import random
from hashlib import blake2b

import pytest
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, Source
from nbgui.core.contract.edits import AddedColumn, RowKey
from nbgui.core.data import limits
from nbgui.core.project.document.project import Project
from nbgui.core.project.editing import operations
from nbgui.core.project.editing.row_keys import complete_keys, keys_of
from nbgui.core.project.storing.sources import read_project_data
from nbgui.core.runtime.progress import Progress


def load(project, text):
    return read_project_data(project, Source(text=text.replace(" / ", "\n")), text, Progress())


def refreshed(old, new, choices, id_column=None):
    loaded = load(Project(choices=choices), old)
    keys = complete_keys(loaded.dataset, choices.touched_rows, {})
    keys = {row: replace(key, id_column=id_column or key.id_column) for row, key in keys.items()}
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


WORDS = [
    "soup",
    "cold",
    "late",
    "driver",
    "great",
    "tasty",
    "box",
    "again",
    "really",
    "warm",
    "wrong",
    "order",
    "quick",
    "the",
    "my",
    "and",
    "food",
    "fresh",
]
NUMBERINGS = (lambda n: f"{n + 2}", lambda n: f"Q{n + 1:03}", lambda n: f"2024-{1000 + 10 * n}")


class ChangingTable:
    """A table that is changed at random. Each row knows which one it is, and the file does not."""

    def __init__(self, seed):
        self.chance, self.made = random.Random(seed), 0
        self.numbering = self.chance.choice(NUMBERINGS)
        self.names = [*self.chance.choice([["No"], ["code"], []]), "comment", "day", "amount", "town"]
        self.rows = [self.new_row() for _row in range(self.chance.choice([40, 150, 400]))]

    def new_row(self):
        self.made += 1
        cells = {name: self.cell(name) for name in ("comment", "day", "amount", "town", "extra")}
        code = f"T{self.made * 7919 % 100003}"
        return {"is": f"row{self.made}", "No": self.numbering(self.made - 1), "code": code, **cells}

    def cell(self, name):
        chance = self.chance
        if name == "comment":
            return " ".join(chance.choices(WORDS, k=8))
        if name == "day":
            return f"{chance.randint(2001, 2024)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        return f"{chance.randrange(10**5) / 100}" if name == "amount" else chance.choice(["York", "Hull", "Ayr"])

    def text(self):
        return " / ".join([",".join(self.names), *(",".join(row[name] for name in self.names) for row in self.rows)])

    def delete(self):
        for _row in range(self.chance.choice([1, 1, 8])):
            self.rows.pop(self.chance.randrange(len(self.rows)))

    def insert(self):
        for _row in range(self.chance.choice([1, 30])):
            self.rows.insert(self.chance.randint(0, len(self.rows)), self.new_row())

    def sort(self):
        name = self.chance.choice(self.names)
        self.rows.sort(key=lambda row: row[name])

    def renumber(self):
        for number, row in enumerate(self.rows):
            row["No"] = self.numbering(number)

    def edit(self):
        for row in self.chance.sample(self.rows, 4):
            name = self.chance.choice([name for name in self.names if name in ("day", "amount", "town")])
            row[name] = self.cell(name)

    def add_column(self):
        if "extra" not in self.names:
            self.names.insert(self.chance.randint(1, len(self.names)), "extra")

    def drop_column(self):
        if len(spare := [name for name in self.names if name in ("day", "amount", "town")]) > 1:
            self.names.remove(self.chance.choice(spare))

    def replace_wholly(self):
        self.rows = [self.new_row() | {"No": row["No"], "code": row["code"]} for row in self.rows]


@pytest.mark.parametrize("seed", range(60))
def test_through_random_changes_no_label_is_on_a_wrong_row_and_none_is_lost_whose_row_is_there(seed):
    source = ChangingTable(seed)
    chance = source.chance
    rows = chance.sample(range(len(source.rows)), chance.choice([3, 30]))
    labels = {row: source.rows[row]["is"] for row in rows}
    choices = DataChoices(target="town", added_columns=(AddedColumn("label"),), edited_cells={"label": labels})
    loaded = load(Project(choices=choices), source.text())
    changes = [source.delete, source.insert, source.sort, source.renumber, source.edit]
    changes += [source.add_column, source.drop_column]
    for round_ in range(3):
        is_replaced = round_ == 2 and seed % 3 == 0
        for change in [source.replace_wholly] if is_replaced else chance.sample(changes, chance.randint(1, 4)):
            change()
        keys = complete_keys(loaded.dataset, loaded.project.choices.touched_rows, loaded.project.row_keys)
        loaded = load(replace(loaded.project, row_keys=keys), source.text())
        carried = loaded.project.choices
        expected = {place: row["is"] for place, row in enumerate(source.rows) if row["is"] in labels.values()}
        assert carried.edited_cells.get("label", {}) == expected
        assert {edit.cells["label"] for edit in carried.unplaced} == set(labels.values()) - set(expected.values())
        assert loaded.carried is None or loaded.carried.is_same_data != is_replaced


def survey(seed, count=300):
    chance = random.Random(seed)
    return [",".join(chance.choices("abc", k=3)) for _row in range(count)]


def numbered(lines, header="no,q1,q2,q3"):
    return " / ".join([header, *(f"{number},{line}" for number, line in enumerate(lines, 1001))])


def test_rows_that_often_repeat_follow_their_order_and_do_not_pass_for_another_months():
    lines, choices = survey(0), DataChoices(excluded_rows=frozenset(range(0, 300, 7)))
    carried = refreshed(numbered(lines), numbered(lines[:100] + lines[101:]), choices)
    assert carried.excluded_rows == {row - (row > 100) for row in choices.excluded_rows}
    assert not refreshed(numbered(lines), numbered(survey(1)), choices).excluded_rows


def test_a_time_of_export_and_a_new_heading_do_not_hide_the_rows():
    source = ChangingTable(1)
    comments, choices = [row["comment"] for row in source.rows], DataChoices(excluded_rows=frozenset({3}))
    old = " / ".join(["comment,exported", *(f"{one},May {n % 9}" for n, one in enumerate(comments))])
    new = " / ".join(["comment,exported", *(f"{one},June {n % 9}" for n, one in enumerate(comments[1:]))])
    assert refreshed(old, new, choices).excluded_rows == {2}
    assert refreshed(old, new.replace("comment,", "remark,"), choices).excluded_rows == {2}


def as_released(old, rows):
    """The keys that project format 1 has for a table whose first column is its ID."""
    header, *lines = (line.split(",") for line in old.split(" / "))
    contents = {row: "\x1f".join(lines[row][1:]) for row in rows}
    return {
        row: RowKey(
            header[0], lines[row][0], blake2b(text.encode(), digest_size=8).hexdigest(), text[:32].replace("\x1f", ", ")
        )
        for row, text in contents.items()
    }


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda lines: numbered(lines[:3] + lines[4:], "no,comment,town"), set(range(19))),
        (lambda lines: numbered([line.split(",")[0] for line in lines], "no,comment"), set(range(20))),
        (lambda lines: numbered([f"so {line}" for line in lines[::-1]], "no,comment,town"), set()),
    ],
)
def test_the_keys_of_format_1_follow_their_rows(change, expected):
    source = ChangingTable(1)
    lines = [f"{row['comment']},{row['town']}" for row in source.rows]
    old = numbered(lines, "no,comment,town")
    loaded = load(Project(choices=DataChoices(excluded_rows=frozenset(range(20)))), old)
    carried = load(replace(loaded.project, row_keys=as_released(old, range(20))), change(lines)).project.choices
    assert carried.excluded_rows == expected
