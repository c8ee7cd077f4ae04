"""Short ways for the reader's tests to open data and look at it."""

import openpyxl
import pytest

from nbgui.core.contract.choices import OPENED, DataChoices, Join, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.open import open_dataset
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.wording import sentence


def source_of(data):
    """A path, or pasted text in which " / " separates lines."""
    return Source(text=data.replace(" / ", "\n")) if isinstance(data, str) else Source(str(data))


def saved(folder, text, name="data.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.replace(" / ", "\n").encode(encoding))
    return path


def with_class_file(path):
    return TableSource(OPENED), TableSource(Source(str(path)), join=Join(gives_class=True))


def stacked(*paths):
    return TableSource(OPENED), *(TableSource(Source(str(path))) for path in paths)


def joined(path, *ids):
    return TableSource(OPENED), TableSource(Source(str(path)), join=Join(*ids))


def opened(data, choices=None, **reading):
    return _worded(open_dataset(source_of(data), choices or DataChoices(ReadOptions(**reading)), Progress()))


def for_model(training, data, labelled=False, **reading):
    schema = training.schema
    needed = [column.name for column in schema.columns if column.used and column.name != schema.target]
    options = ReadOptions(**reading)
    return _worded(open_for_model(source_of(data), schema, options, Progress(), needed=needed, labelled=labelled))


def refusal(action, *arguments, **keywords):
    with pytest.raises(Refusal) as raised:
        action(*arguments, **keywords)
    found = raised.value.notice
    assert all(map(sentence, (found, *found.fixes)))
    return found


def column_of(cells, name="x", **choices):
    """A dataset of these cells beside a class."""
    lines = [f"{name}\tclass", *(f"{cell}\t{'ab'[row % 2]}" for row, cell in enumerate(cells))]
    return opened("\n".join(lines), DataChoices(ReadOptions(separator="\t", header_row=1), **choices))


def rows(dataset):
    return [list(row) for row in zip(*(one.cells.to_pylist() for one in dataset.table.columns.values()), strict=True)]


def names(dataset):
    return list(dataset.table.columns)


def cleaned(dataset, name="x"):
    return dataset.table[name].cleaned.to_pylist()


def codes(dataset):
    return [notice.code for notice in dataset.notices]


def notice(dataset, code):
    (found,) = (notice for notice in dataset.notices if notice.code == code)
    return found


def fix(message, code):
    return next(fix.choices for fix in message.fixes if fix.code == code)


def fixed(dataset, notice_code, fix_code):
    choices = fix(notice(dataset, notice_code), fix_code)
    return _worded(open_dataset(dataset.source, choices, Progress(), dataset))


def _worded(dataset):
    assert all(sentence(message) for notice in dataset.notices for message in (notice, *notice.fixes))
    return dataset


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    return book
