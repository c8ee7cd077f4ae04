"""Takes out the rows under the header that are not data, and keeps account of them."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.arrays import Flags, Ints
from nbgui.core.cells.numbers import NumberFormat
from nbgui.core.cells.store import Cells
from nbgui.core.cells.strings import flag_cells, is_among, is_blank, matches
from nbgui.core.choices import SPACES, ReadOptions, UnevenRows
from nbgui.core.messages import Fix, Notice, Refusal
from nbgui.core.reading.fixes import reading_fix
from nbgui.core.reading.grid import Batch, Grid

_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|summe|gesamt|[合总總共小] *[计計]|总和|汇总)( ?\(.*\))? ?[:：]?", re.I
)
_SUMMARY = re.compile(r"(average|mean|avg|count|平均值?|均值) ?[:：]?", re.I)
_SUBTOTAL = r"(?i)^ *(sub-? ?total|小 *[计計])[:： ]*$"
_NOTE = re.compile(r"```|# |//|\(?\d+ rows|(sources?|notes?|注|备注|说明|数据来源|资料来源|制表人?) ?[:：]", re.I)
_MOST_END_ROWS = 12
_MOST_EXAMPLES = 1000
_MOST_COLUMNS_SUMMED = 40


@dataclass
class _Found:
    count: int = 0
    examples: list[object] = field(default_factory=list)

    def add(self, examples: list[object]) -> None:
        self.count += len(examples)
        self.examples += examples[: _MOST_EXAMPLES - len(self.examples)]


class RowSieve:
    """Sifts the batches of one pass over a grid, in order."""

    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        self._grid, self._options = grid, options
        self._headers = 0
        self._notes, self._totals, self._uneven, self._unclosed, self._swallowing = (_Found() for _ in range(5))

    def sift(self, batch: Batch) -> list[pa.Array]:
        columns = batch.columns
        blank = _blank_in_all(columns, len(batch))
        dropped = blank.copy()
        if self._grid.keeps_blank_rows:
            filled = np.flatnonzero(~blank)
            dropped[: (filled[-1] if len(filled) else 0) if batch.is_last else len(batch)] = False
        if len(batch) and len(columns) > 1 and not self._options.keep_all_rows:
            self._drop_repeated_headers(columns, blank, dropped)
            self._drop_subtotals(columns, dropped)
            if batch.is_last:
                self._drop_end_rows(batch, blank, dropped)
        if batch.uneven_lines is not None:
            self._drop_comments(batch, dropped)
            uneven = (batch.uneven_lines > 0) & ~dropped
            self._uneven.add(batch.uneven_lines[uneven].tolist())
            if self._options.uneven_rows is not UnevenRows.KEEP:
                dropped |= uneven
        self._unclosed.add(batch.unclosed_lines.tolist())
        if self._uneven.count and self._options.uneven_rows is None and (batch.is_last or self._uneven.count > 100):
            raise self._uneven_refusal()
        return [column.filter(~dropped) for column in columns] if dropped.any() else columns

    def notices(self) -> list[Notice]:
        options = self._options
        keep = (reading_fix("keep_all_rows", options, keep_all_rows=True),)
        notices = []
        if self._headers:
            notices.append(Notice("repeated_header", {"count": self._headers}, fixes=keep))
        if self._notes.count:
            notices.append(Notice("note_rows", {"texts": tuple(self._notes.examples)}, fixes=keep))
        if self._totals.count:
            notices.append(Notice("total_rows", {"texts": tuple(self._totals.examples)}, fixes=keep))
        if self._uneven.count:
            skipped = options.uneven_rows is UnevenRows.SKIP
            code = "uneven_rows_skipped" if skipped else "uneven_rows_kept"
            parameters = {"count": self._uneven.count, "lines": tuple(self._uneven.examples)}
            notices.append(Notice(code, parameters, fixes=(self._uneven_fixes()[skipped],)))
        if self._unclosed.count:
            is_tabbed = self._grid.layout.separator == "\t"
            notices.append(Notice("unclosed_quote", {"lines": tuple(self._unclosed.examples)}, warning=not is_tabbed))
        return notices

    def _uneven_fixes(self) -> tuple[Fix, Fix]:
        return (
            reading_fix("skip_uneven_rows", self._options, uneven_rows=UnevenRows.SKIP),
            reading_fix("keep_uneven_rows", self._options, uneven_rows=UnevenRows.KEEP),
        )

    def _uneven_refusal(self) -> Refusal:
        fixes: tuple[Fix, ...] = self._uneven_fixes()
        if self._grid.layout.separator == "\t":
            fixes += (reading_fix("split_on_spaces", self._options, separator=SPACES),)
        lines = self._uneven.examples
        code = "uneven_row_with_quote" if lines[0] in self._unclosed.examples else "uneven_rows"
        width = sum(map(bool, self._grid.header.headings)) or self._grid.width
        return Refusal(code, fixes=fixes, line=lines[0], lines=tuple(lines), width=width)

    def _drop_repeated_headers(self, columns: list[pa.Array], blank: Flags, dropped: Flags) -> None:
        """And the section title above each."""
        named = [(place, text.strip()) for place, text in enumerate(self._grid.header.headings) if text.strip()]
        if len(named) < 2:
            return
        rows = None
        for place, heading in reversed(named):
            cells = columns[place] if rows is None else columns[place].take(rows)
            same = np.flatnonzero(flag_cells(cells, lambda values, text=heading: _equal_to(values, text)))  # type: ignore[misc]
            rows = same if rows is None else rows[same]
            if not len(rows):
                return
        assert rows is not None
        self._headers += len(rows)
        dropped[rows] = True
        filled = np.flatnonzero(~blank)
        above = filled[np.maximum(np.searchsorted(filled, rows) - 1, 0)]
        above = above[~dropped[above]]
        if len(columns) > 2:
            titles = above[_blank_in_all([column.take(above) for column in columns[1:]], len(above))]
            self._notes.add(columns[0].take(titles).to_pylist())
            dropped[titles] = True

    def _drop_subtotals(self, columns: list[pa.Array], dropped: Flags) -> None:
        first = columns[0]
        if self._grid.layout.separator is not None and not pa.types.is_dictionary(first.type) and len(first) > 5000:
            return
        for row in np.flatnonzero(flag_cells(first, lambda values: matches(values, _SUBTOTAL))):
            cells = _cells_of(columns, int(row))
            if not all(cells) and _are_figures(cells[1:]):
                self._totals.add([cells[0]])
                dropped[row] = True

    def _drop_comments(self, batch: Batch, dropped: Flags) -> None:
        assert batch.uneven_lines is not None
        if not self._options.keep_all_rows:
            is_marked = flag_cells(batch.columns[0], lambda values: matches(values, "^(# |```)"))
            comments = is_marked & (batch.uneven_lines > 0) & ~dropped
            self._notes.add(batch.columns[0].filter(comments).to_pylist())
            dropped |= comments

    def _drop_end_rows(self, batch: Batch, blank: Flags, dropped: Flags) -> None:
        """Totals and footnotes."""
        rows = np.flatnonzero(~dropped)
        for place in range(len(rows) - 1, max(len(rows) - _MOST_END_ROWS, 0), -1):
            row = rows[place]
            cells = _cells_of(batch.columns, row)
            filled = [cell for cell in cells if cell]
            is_short = batch.uneven_lines is not None and batch.uneven_lines[row] > 0
            is_prose = (
                len(cells) > 2 and not _are_figures(filled) and (is_short or (blank[row - 1] and " " in filled[0]))
            )
            if len(filled) == 1 and cells[0] and (_NOTE.match(cells[0]) or is_prose):
                self._notes.add([cells[0]])
            elif _is_total(cells, batch.columns, rows[:place]):
                self._totals.add([" ".join(filled[:4])])
            else:
                return
            dropped[row] = True


def _equal_to(values: pa.Array, heading: str) -> Flags:
    same = pc.binary_length(values).to_numpy() >= len(heading.encode())
    if same.any():
        same = is_among(pc.utf8_trim(values, " \t\ufeff"), (heading,))
    return np.asarray(same)


def _blank_in_all(columns: list[pa.Array], count: int) -> Flags:
    rows: Ints = np.flatnonzero(flag_cells(columns[-1], is_blank))
    for column in columns[:-1]:
        if not len(rows):
            break
        rows = rows[flag_cells(column.take(rows), is_blank)]
    blank = np.zeros(count, np.bool_)
    blank[rows] = True
    return blank


def _cells_of(columns: list[pa.Array], row: int) -> list[str]:
    return [column[row].as_py().strip() for column in columns]


def _are_figures(cells: list[str]) -> bool:
    return all(re.fullmatch(r"[-—–/]*|\W{0,3}\d[\d\s.,'eE+-]*\D{0,4}", cell) for cell in cells)


def _is_total(cells: list[str], columns: list[pa.Array], above: Ints) -> bool:
    place = next(place for place, cell in enumerate(cells) if cell)
    label = cells[place]
    is_total = _TOTAL.fullmatch(label) is not None
    if not (is_total or _SUMMARY.fullmatch(label)):
        return place > 0 and len(above) >= 5 and _are_figures(cells) and _sums(cells, columns, above) >= 2
    others = Cells(columns[place].take(above))
    if not _are_figures(cells[place + 1 :]) or label in map(
        str.strip, others.distinct.values.filter(others.distinct.counts > 0).to_pylist()
    ):
        return False
    among_numbers = np.isnan(others.numbers(NumberFormat())).mean() < 0.5
    return bool(among_numbers or not all(cells) or (is_total and (len(cells) > 2 or _sums(cells, columns, above))))


def _sums(cells: list[str], columns: list[pa.Array], above: Ints) -> int:
    """How many of the cells are the sum of several cells above them."""
    count = 0
    for cell, column in list(zip(cells, columns, strict=True))[:_MOST_COLUMNS_SUMMED]:
        total = Cells(pa.array([cell])).numbers(NumberFormat())[0]
        if np.isfinite(total):
            numbers = Cells(column.take(above)).numbers(NumberFormat())
            count += bool(
                np.count_nonzero(np.nan_to_num(numbers)) > 2 and total and np.isclose(np.nansum(numbers), total, 1e-4)
            )
    return count
