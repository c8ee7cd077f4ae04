"""Finds the header among a source's first rows, under any titles and above any units."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from nbgui.core.contract.choices import SPREADSHEET_ERRORS, ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.cells.numbers import NO_NUMBER
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.declared import Declared
from nbgui.core.io.layout.names import is_usual_heading, name_key, names_the_class

Row = Sequence[str]

HEAD_ROWS = 200
_MOST_TITLE_ROWS = 50
_MOST_CELLS_OF_A_DETAIL = 3
_MOST_DETAILS_ALIKE = 4
_MOST_SUMMARY_ROWS = 15
_PLACEHOLDER = re.compile(r"(?i)(column|col|field|spalte|colonne|columna|unnamed:|列|字段|欄)[ _]?\d+")
_MOST_COLUMNS_JUDGED = 60
_MOST_VALUES_JUDGED = 20
_UNSIGNED = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_NUMERIC = re.compile(r"[-+−(<>$€£¥￥ ]*[.,]?\d[\d.,:/' \xa0\u202fTZeE+年月日-]*(%|\)| ?[^\W\d]{1,3}| ?[€$°])?")
_DATE = re.compile(r"(19|20)\d\d[-/.年]\d|\d[-/. ,]+([A-Za-z]{3,9}[-/. ,]+)?(19|20)\d\d\b")
_RULE = re.compile(r":?[-=+]*:?")
_UNIT = re.compile(r"[(\[（].*[)\]）]|units?|单位.*")


@dataclass(frozen=True)
class Header:
    row: int | None
    """Where the headings are among the rows, from 0; None if there are none."""
    first_data_row: int
    headings: tuple[str, ...]
    notices: tuple[Notice, ...] = ()
    declared: Declared = field(default_factory=Declared)


class _Body:
    """A summary of each column's cells, to judge whether another row is data or headings."""

    def __init__(self, rows: Sequence[Row]) -> None:
        width = max(map(len, rows), default=0)
        half = _MOST_COLUMNS_JUDGED // 2
        indices = range(width) if width <= 2 * half else [*range(half), *range(width - half, width)]
        self._values = {
            index: Counter(row[index] for row in rows if index < len(row) and row[index]) for index in indices
        }
        self.numeric = {index for index, values in self._values.items() if _are_numeric(values)}

    def votes(self, row: Row) -> list[float]:
        """Score each informative cell: above 0 if it looks like a heading, below 0 if like data."""
        votes = (
            self._vote(index, row[index]) for index in self._values if index < len(row) and _says_something(row[index])
        )
        return [vote for vote in votes if vote]

    def _vote(self, index: int, cell: str) -> float:
        values = self._values[index]
        if index in self.numeric:
            return -1 if _NUMERIC.fullmatch(cell) else 1
        if values[cell] <= 1 and len(cell) > 1 and names_the_class(cell):
            # It outweighs headings that are values too, as "fever" over a column of "fever" and blanks.
            return _MOST_COLUMNS_JUDGED
        if cell in values:
            return -1
        if is_usual_heading(cell):
            return 1
        if values.total() >= 3 * len(values) > 0:
            return 0.5
        usual_length = np.median([len(value) for value in values]) if values else 0
        return -0.6 if usual_length >= 8 and len(cell) >= max(0.6 * usual_length, 10) else 0


def find_header(rows: Sequence[Row], width: int, options: ReadOptions, known_row: int | None = None) -> Header:
    """Find the header row, or decide that there is none.

    `width` is the usual number of cells in a row. `known_row` is where a model's column names were seen.
    """
    stripped = [[cell.strip() for cell in row] for row in rows]
    filled = [index for index, row in enumerate(stripped) if any(row)]
    if options.header_row == 0:
        return Header(None, 0, ())
    if options.header_row is not None:
        if options.header_row - 1 not in filled:
            raise Refusal("no_such_header_row", row=options.header_row)
        return _header_at(options.header_row - 1, rows, stripped, options)
    if known_row is None and any(_is_import_ids(row) for row in stripped[1:3]):
        known_row = 0
    start = known_row if known_row is not None else _start_of_table(stripped, filled, width)
    votes = _header_votes(stripped, start)
    if known_row is None and sum(votes) < 0 and _is_short_header(stripped, start - 1):
        start, votes = start - 1, [1]
    if known_row is None and (sum(votes) < 0 or (width == 1 and sum(votes) == 0 and options.has_class_file)):
        fix = reading_fix("use_as_header", options, {"row": start + 1}, header_row=start + 1)
        notice = Notice("no_header", warning=max(votes, default=0) >= 1, fixes=(fix,))
        return Header(None, start, (), (*_title_notices(stripped, start, options), notice))
    if known_row is None:
        start = _row_of_names(stripped, start)
    header = _header_at(start, rows, stripped, options)
    notices = [*_title_notices(stripped, start, options), *header.notices]
    if known_row is None and sum(votes) < 1 and len(filled) > 10:
        fix = reading_fix("read_without_header", options, header_row=0)
        notices.append(Notice("header_in_doubt", {"headings": tuple(stripped[start])}, fixes=(fix,)))
    return Header(start, header.first_data_row, header.headings, tuple(notices))


def row_holding(names: Sequence[str], rows: Sequence[Row]) -> int | None:
    """Find the first row that is plainly a header with some of these names."""
    keys = set(map(name_key, names))
    stripped = [[cell.strip() for cell in row] for row in rows]
    best, found = 0, set[str]()
    for index, row in enumerate(stripped[:_MOST_TITLE_ROWS]):
        if min(len(row), len(keys)) > len(found):  # else it cannot hold more of the names
            held = {name_key(cell) for cell in row if 0 < len(cell) < 1000} & keys
            best, found = (index, held) if len(held) > len(found) else (best, found)
    if not found:
        return None
    if 2 * len(found) > _filled_count(stripped[best]):
        # In a list of single words, one further down may happen to be a column's name.
        below_others = len(stripped[best]) == 1 and best > 0 and (any(stripped[best - 1]) or best > 2)
        return None if below_others else best
    is_first_so_wide = all(_filled_count(row) < _filled_count(stripped[best]) for row in stripped[:best])
    return best if (is_first_so_wide or len(found) > 1) and sum(_header_votes(stripped, best)) >= 0 else None


def looks_like_headings(row: Row, rows: Sequence[Row]) -> bool:
    """Whether `row` looks like headings, compared with these rows of data."""
    votes = _Body(rows).votes(row)
    return _filled_count(row) > 1 and sum(votes) >= 1 and min(votes) > 0


def _is_a_table(rows: Sequence[Row]) -> bool:
    """Whether the rows are a header with data, rather than a list of export details."""
    return len(rows) > _MOST_DETAILS_ALIKE and looks_like_headings(rows[0], rows[1:])


def _start_of_table(rows: Sequence[Row], filled: Sequence[int], width: int) -> int:
    """Find the table's first row, under any titles, placeholder names or small summary table."""
    start = _first_table_row(rows, filled, width)
    later = [index for index in filled if index > start]
    if len(later) > 2 and width > 1 and _is_placeholder_header(rows[start]):
        below = _first_table_row(rows, later, width)
        if _is_plain_header(rows, below):
            start = below
    for index in [index for index in filled if index > start][:_MOST_SUMMARY_ROWS]:
        above = [row for row in rows[start:index] if _filled_count(row) > 1]
        if above and _is_header_under_summary(rows, index, above):
            return index
    return start


def _is_placeholder_header(row: Row) -> bool:
    """Whether these are the names that a program gives columns, as Power Query's Column1, Column2."""
    return 2 * sum(bool(_PLACEHOLDER.fullmatch(cell)) for cell in row) > len(row)


def _is_plain_header(rows: Sequence[Row], index: int) -> bool:
    votes = _header_votes(rows, index)
    return sum(votes) >= 1 and min(votes) > 0


def _is_header_under_summary(rows: Sequence[Row], index: int, summary: Sequence[Row]) -> bool:
    """Whether a much longer table with other headings starts here, set apart by a gap, a title or its width."""
    row, size = rows[index], _filled_count(rows[index])
    is_apart = _filled_count(rows[index - 1]) <= 1 or size > max(map(_filled_count, summary))
    if size < 2 or not is_apart or row == summary[0]:
        return False
    below = [other for other in rows[index + 1 :] if any(other)]
    if len(below) < 2 * len(summary) or not _is_plain_header(rows, index):
        return False
    # Under a header and a row of units or group names, the rows above would be no table of their own.
    return (
        len(summary) > 1
        and any(_NUMERIC.fullmatch(cell) for other in summary[1:] for cell in other)
        and sum(_header_votes(rows, index)) >= 1.5
    )


def _is_import_ids(row: Row) -> bool:
    """Whether this is the last of Qualtrics' header rows."""
    return bool(row) and row[0].startswith('{"ImportId"')


def _first_table_row(rows: Sequence[Row], filled: Sequence[int], width: int) -> int:
    if width == 1:
        return filled[0]
    later = [rows[index] for index in filled[len(filled) // 2 :]]
    judged = range(min(width, _MOST_COLUMNS_JUDGED))
    solid = [index for index in judged if 2 * sum(index < len(row) and bool(row[index]) for row in later) > len(later)]

    def is_full(row: Row) -> bool:
        # The heading over row numbers is often blank.
        cells = sum(index < len(row) and bool(row[index] or (index == 0 and row[-1])) for index in solid)
        return 2 * cells > len(solid) or not solid

    candidates = filled[:_MOST_TITLE_ROWS]
    start = next((index for index in candidates if is_full(rows[index]) and not _is_comment(rows, index)), filled[0])
    for index in candidates:
        if index > start:
            details = [row for row in rows[start:index] if any(row)]
            if max(map(_filled_count, details)) > _MOST_CELLS_OF_A_DETAIL or _is_a_table(details):
                break
            if is_full(rows[index]) and _is_header_under_details(rows, index, details):
                start = index
    # A first row with many blanks is still data.
    while (before := start - 1) in filled and len(rows[before]) == width > 1 and _is_sparse_data(rows, before):
        start = before
    return start


def _is_header_under_details(rows: Sequence[Row], index: int, details: Sequence[Row]) -> bool:
    """Whether this row is a header, set apart from export details that are as wide as the table."""
    row = rows[index]
    is_apart = not any(rows[index - 1]) or all(len(detail) != len(row) for detail in details)
    is_wider = _filled_count(row) > max(map(_filled_count, details))
    if row == details[0] or not (is_apart or is_wider):
        return False
    votes = _header_votes(rows, index)
    if not votes or min(votes) < 0 or sum(votes) < 1:
        return False
    # Rows of data above show that the table has begun already.
    judge = _Body(rows[index + 1 :])
    above = [judge.votes(detail) if len(detail) == len(row) else [] for detail in details[1:] or details]
    return not all(votes and max(votes) < 0 for votes in above) or (is_wider and len(details) == 1)


def _filled_count(row: Row) -> int:
    return len(row) - row.count("")


def _is_short_header(rows: Sequence[Row], index: int) -> bool:
    """Whether this row holds column names, although the rows below all have more cells."""
    if index < 0 or not 1 < len(rows[index]) < len(rows[index + 1]):
        return False
    return all(cell and not _NUMERIC.fullmatch(cell) for cell in rows[index]) and not _is_comment(rows, index)


def _is_comment(rows: Sequence[Row], index: int) -> bool:
    following = rows[index + 1] if index + 1 < len(rows) else rows[index]
    is_marked = rows[index][0].startswith(("# ", "//", "```"))
    return is_marked and (len(following) != len(rows[index]) or following[0].startswith("# "))


def _is_sparse_data(rows: Sequence[Row], index: int) -> bool:
    votes = _header_votes(rows, index)
    return sum(votes) < 0 and min(votes) <= -1 and sum(_header_votes(rows, index + 1)) < 0


def _header_votes(rows: Sequence[Row], index: int) -> list[float]:
    below = [row for row in rows[index + 1 :] if any(row)]
    # A header may be repeated further down, but a row that comes again at once, or often, is data.
    body = [row for row in below if row != rows[index]]
    if rows[index] in below[:1] or 3 * len(body) < 2 * len(below):
        body = below
    if body and _counts_up(rows[index]) and not any(map(_counts_up, body[:3])):
        return [1]
    return _Body(body).votes(rows[index])


def _counts_up(row: Row) -> bool:
    """Whether the row's numbers rise like headings: 0, 1, 2, or years, or wavelengths."""
    numbers = list(map(float, filter(_UNSIGNED.fullmatch, row)))
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if len(numbers) >= 12:
        return min(steps) > 0
    return steps == {1} and ((len(numbers) >= 3 and numbers[0] == 0) or len(numbers) >= 5 or 1900 < numbers[0] < 2100)


def _row_of_names(rows: Sequence[Row], start: int) -> int:
    """Choose the lower row of a two-row header if the upper one only names groups of columns."""
    if not _is_second_header(rows, start + 1):
        return start
    upper, lower = ({cell for cell in row if cell and not _UNIT.fullmatch(cell)} for row in rows[start : start + 2])
    pairs = list(zip(*rows[start : start + 2], strict=False))
    fills_gaps = any(below in lower and not over for over, below in pairs[1:])
    return start + 1 if len(lower) > len(upper) or fills_gaps else start


def _is_second_header(rows: Sequence[Row], index: int) -> bool:
    if any(map(_is_import_ids, rows[index : index + 2])):
        return True
    body = [row for row in rows[index + 1 :] if any(row) and row != rows[index - 1]]
    if len(body) < 2 or not any(rows[index]):
        return False
    if all(_RULE.fullmatch(cell) for cell in rows[index]):
        return True
    if any(
        _NUMERIC.fullmatch(cell) and _NUMERIC.fullmatch(below)
        for cell, below in zip(rows[index], body[0], strict=False)
    ):
        return False
    judge = _Body(body)
    votes = judge.votes(rows[index])
    if not votes or min(votes) <= -1:
        return False
    cells, above = list(filter(_says_something, rows[index])), rows[index - 1]
    words = [rows[index][column] for column in judge.numeric if column < len(rows[index]) and rows[index][column]]
    if any(word in row for word in words for row in body[1:]):
        return False
    has_gaps_above = len(set(above) - {""}) < len(set(cells))
    looks_like_units = all(_UNIT.fullmatch(cell) for cell in cells) or (len(cells) == len(words) < len(above) - 1)
    # Survey tools put each question under its short name.
    is_all_new = sum(vote > 0 for vote in votes) >= max(2, len(cells) / 2) and sum(votes) >= 1
    return len(words) >= 2 or looks_like_units or is_all_new or (has_gaps_above and sum(votes) >= 1)


def _header_at(index: int, rows: Sequence[Row], stripped: Sequence[Row], options: ReadOptions) -> Header:
    headings = list(rows[index])
    above = stripped[index - 1] if index else ()
    if _filled_count(above) > 1 and len(above) == len(headings) and not _is_title(above):
        headings = _with_groups(headings, above)
    first, notices = index + 1, []
    while not options.keep_all_rows and first <= index + 2 and first < len(rows) and _is_second_header(stripped, first):
        cells = tuple(cell for cell in stripped[first] if cell)
        fixes = (
            reading_fix("keep_all_rows", options, keep_all_rows=True),
            reading_fix("use_as_header", options, {"row": first + 1}, header_row=first + 1),
        )
        notices.append(Notice("units_row", {"row": first + 1, "cells": cells}, fixes=fixes))
        first += 1
    return Header(index, first, tuple(headings), tuple(notices))


def _is_title(row: Row) -> bool:
    """Whether the row is a caption and its value, as "Updated:" and a date, and so names no groups of columns."""
    cells = list(filter(None, row))
    is_captioned = [cell.endswith((":", "：")) for cell in cells] == [True, False]
    # Dates can name groups too, but then there are several.
    return is_captioned or sum(bool(_DATE.search(cell)) for cell in cells) == 1


def _with_groups(headings: Sequence[str], above: Row) -> list[str]:
    """Qualify blank and repeated headings with the group name in the row above, where that tells them apart."""
    groups: list[str] = []
    for over in above:
        groups.append(over or (groups[-1] if groups else ""))
    groups_of: dict[str, set[str]] = defaultdict(set)
    for heading, group in zip(headings, groups, strict=True):
        groups_of[heading.strip()].add(group)
    named = []
    for heading, over, group in zip(headings, above, groups, strict=True):
        if not heading.strip():
            named.append(over)
        else:
            named.append(f"{group} {heading.strip()}".strip() if len(groups_of[heading.strip()]) > 1 else heading)
    return named


def _title_notices(rows: Sequence[Row], start: int, options: ReadOptions) -> list[Notice]:
    titles = [index for index in range(start) if any(rows[index]) and not rows[index][0].lower().startswith("sep=")]
    if not titles:
        return []
    first = titles[0] + 1
    texts = tuple(" ".join(filter(None, rows[index])) for index in titles)
    fix = reading_fix("use_as_header", options, {"row": first}, header_row=first)
    return [Notice("title_rows", {"row": start + 1, "texts": texts}, fixes=(fix,))]


def _says_something(cell: str) -> bool:
    return len(cell) > 12 or (cell.lower() not in NO_NUMBER and cell not in SPREADSHEET_ERRORS)


def _are_numeric(values: Counter[str]) -> bool:
    counts = [
        (count, bool(_NUMERIC.fullmatch(value[:60])))
        for value, count in values.most_common(_MOST_VALUES_JUDGED)
        if _says_something(value)
    ]
    return sum(count for count, numeric in counts if numeric) > 0.7 * sum(count for count, _ in counts)
