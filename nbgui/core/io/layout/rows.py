"""Takes out the rows under the header that are not data, and keeps account of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.choices import LINES, SPACES, ReadOptions, UnevenRows
from nbgui.core.contract.messages import Fix, Notice, Refusal
from nbgui.core.data.cells.column_block import Columns
from nbgui.core.data.cells.strings import flag_cells, is_among, is_blank, matches
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.layout.footers import are_figures, cells_of, footers, is_total_on_top
from nbgui.core.io.layout.header import looks_like_headings
from nbgui.core.io.layout.row_source import Flaws, RowBatch, RowSource
from nbgui.core.io.layout.runaway_quotes import first_runaway_row
from nbgui.core.runtime.arrays import Flags, Ints

_SUBTOTAL = r"(?i)^ *(sub-? ?total|小 *[计計])[:： ]*$"
_COMMENT = "^(# |```)"
_MOST_EXAMPLES = 1000
_ENOUGH_UNEVEN_TO_REFUSE = 100
_MOST_GAPS_JUDGED, _MOST_COLUMNS_JUDGED, _ROWS_COMPARED = 5, 20, 30
_MOST_PADDING = 40
_PADDING = " \t\ufeff"


@dataclass
class _Examples:
    count: int = 0
    examples: tuple[object, ...] = ()

    def add(self, examples: list[object]) -> None:
        self.count += len(examples)
        self.examples += tuple(examples[: _MOST_EXAMPLES - len(self.examples)])


@dataclass(frozen=True)
class _SecondTable:
    rows_above: int
    headings_row: int
    """From 1; a title may stand before it."""
    headings: tuple[str, ...]


class DataRowSieve:
    """Drops the rows that are not data from the batches of one pass, in order, and reports them."""

    def __init__(self, source: RowSource, options: ReadOptions) -> None:
        self._source, self._options = source, options
        self._headings = [(index, text.strip()) for index, text in enumerate(source.header.headings) if text.strip()]
        self._is_for_a_model = bool(source.expected_widths)
        self._rows = self._headers = 0
        self._runaway_row: int | None = None
        self._changed_header: int | None = None
        self._second_table: _SecondTable | None = None
        self._cut_off = 0
        self.empty_rows = 0
        """How many records between data rows have their separators but no value."""
        self._empty_since_data = 0
        self._notes, self._totals, self._uneven, self._odd_ends, self._unclosed = (_Examples() for _ in range(5))

    def filter(self, batch: RowBatch) -> Columns:
        columns = batch.columns
        ends_blank = np.flatnonzero(flag_cells(columns[-1], is_blank))
        blank = np.zeros(len(batch), np.bool_)
        blank[_blank_in_all(columns[:-1], ends_blank)] = True
        dropped = blank.copy()
        if self._source.keeps_blank_rows:
            dropped[: np.flatnonzero(~blank).max(initial=0) if batch.is_last else len(batch)] = False
        if len(batch) and len(columns) > 1 and not self._options.keep_all_rows:
            self._drop_repeated_headers(columns, blank, dropped)
            self._drop_subtotals(columns, ends_blank, dropped)
            if batch.is_last:
                self._drop_footers(batch, blank, dropped)
            if not self._rows:
                self._drop_total_on_top(batch, dropped)
            self._second_table = self._second_table or self._find_second_table(batch, blank, dropped)
        if batch.flaws is not None:
            self._drop_uneven(columns, self._without_short_last_rows(batch, batch.flaws, dropped), dropped)
        is_enough = batch.is_last or self._uneven.count > _ENOUGH_UNEVEN_TO_REFUSE
        if self._uneven.count and self._options.uneven_rows is None and is_enough:
            raise self._uneven_refusal()
        if self._options.last_row is not None:
            beyond = np.flatnonzero(~dropped)[max(self._options.last_row - self._rows, 0) :]
            dropped[beyond] = True
            self._cut_off += len(beyond)
        if len(columns) > 1:
            self._count_empty(blank if batch.flaws is None else blank & ~batch.flaws.ends_oddly, dropped)
        if dropped.any():
            columns = [column.filter(~dropped) for column in columns]
        if batch.spans_lines and len(columns) > 1 and self._runaway_row is None:
            row = first_runaway_row(columns, self._source.layout.separator or LINES)
            self._runaway_row = None if row is None else self._rows + row
        self._rows += len(columns[0])
        return columns

    def notices(self) -> Iterator[Notice]:
        options = self._options
        keep = (reading_fix("keep_all_rows", options, keep_all_rows=True),)
        if self._headers:
            yield Notice("repeated_header", {"count": self._headers}, fixes=keep)
        if self._changed_header is not None:
            yield Notice("header_changes", {"row": self._changed_header + 1}, warning=True)
        elif (second := self._second_table) is not None and not self._cut_off:
            fix = reading_fix("keep_first_table", options, last_row=second.rows_above)
            yield Notice("second_table", {"row": second.headings_row, "headings": second.headings}, True, (fix,))
        if self._cut_off:
            fix = reading_fix("read_every_row", options, last_row=None)
            yield Notice("rows_cut_off", {"row": options.last_row, "count": self._cut_off}, fixes=(fix,))
        if self._notes.count:
            yield Notice("note_rows", {"texts": self._notes.examples}, fixes=keep)
        if self._totals.count:
            yield Notice("total_rows", {"texts": self._totals.examples}, fixes=keep)
        if self._uneven.count:
            skipped = options.uneven_rows is UnevenRows.SKIP
            parameters = {"count": self._uneven.count, "lines": self._uneven.examples}
            code = "uneven_rows_skipped" if skipped else "uneven_rows_kept"
            yield Notice(code, parameters, fixes=(self._uneven_fixes()[skipped],))
        if self._odd_ends.count:
            yield Notice("odd_line_ends", {"lines": self._odd_ends.examples}, warning=True)
        if self._unclosed.count:
            is_tabbed = self._source.layout.separator == "\t"
            yield Notice("unclosed_quote", {"lines": self._unclosed.examples}, warning=not is_tabbed)
        if self._runaway_row is not None:
            fix = reading_fix("ignore_quotes", options, quotes=False)
            yield Notice("rows_inside_cell", {"row": self._runaway_row + 1}, True, (fix,))

    def _count_empty(self, is_empty: Flags, dropped: Flags) -> None:
        if dropped.all():
            self._empty_since_data += int(is_empty.sum()) if self._rows else 0
            return
        first = 0 if self._rows else int(dropped.argmin())
        end = len(dropped) - int(dropped[::-1].argmin())
        self.empty_rows += self._empty_since_data + int(is_empty[first:end].sum())
        self._empty_since_data = int(is_empty[end:].sum())

    def _uneven_fixes(self) -> tuple[Fix, Fix]:
        return (
            reading_fix("skip_uneven_rows", self._options, uneven_rows=UnevenRows.SKIP),
            reading_fix("keep_uneven_rows", self._options, uneven_rows=UnevenRows.KEEP),
        )

    def _uneven_refusal(self) -> Refusal:
        fixes: tuple[Fix, ...] = self._uneven_fixes()
        if self._source.layout.separator == "\t":
            fixes += (reading_fix("split_on_spaces", self._options, separator=SPACES),)
        elif self._uneven.count > self._rows / 4:
            fixes += (reading_fix("read_as_lines", self._options, separator=LINES),)
        lines = self._uneven.examples
        code = "uneven_row_with_quote" if lines[0] in self._unclosed.examples else "uneven_rows"
        return Refusal(code, fixes=fixes, line=lines[0], lines=lines, width=len(self._headings) or self._source.width)

    def _without_short_last_rows(self, batch: RowBatch, flaws: Flaws, dropped: Flags) -> Flaws:
        """Accept lines of a single cell at the end of a file to classify. Each is a note or a sparse row."""
        if not (self._is_for_a_model and batch.is_last and flaws.is_uneven.any()):
            return flaws
        is_single = np.zeros(len(batch), np.bool_)
        is_single[_blank_in_all(batch.columns[1:], np.arange(len(batch)))] = True
        whole = np.flatnonzero(~is_single & ~dropped)
        if len(batch.columns) < 2 or not len(whole):
            return flaws
        return replace(flaws, is_uneven=flaws.is_uneven & (np.arange(len(batch)) <= whole[-1]))

    def _drop_uneven(self, columns: Columns, flaws: Flaws, dropped: Flags) -> None:
        uneven = flaws.is_uneven & ~dropped
        if uneven.any() and not self._options.keep_all_rows:
            comments = uneven & flag_cells(columns[0], partial(matches, pattern=_COMMENT))
            self._notes.add(columns[0].filter(comments).to_pylist())
            dropped |= comments
            uneven &= ~comments
        self._uneven.add(flaws.lines[uneven].tolist())
        self._odd_ends.add(flaws.lines[flaws.ends_oddly & ~dropped].tolist())
        self._unclosed.add(flaws.unclosed_lines.tolist())
        if self._options.uneven_rows is not UnevenRows.KEEP:
            dropped |= uneven

    @cached_property
    def _is_heading(self) -> Callable[[pa.Array], Flags]:
        headings = {heading.lower() for _, heading in self._headings}
        sizes = list(map(len, map(str.encode, headings)))
        return partial(_is_heading, headings, (min(sizes), max(sizes)))

    def _drop_repeated_headers(self, columns: Columns, blank: Flags, dropped: Flags) -> None:
        """Drop rows that repeat the header, and the section title above each."""
        if len(self._headings) < 2:
            return
        is_heading = self._is_heading
        rows = np.flatnonzero(flag_cells(columns[self._headings[-1][0]], is_heading))
        is_same = np.ones(len(rows), np.bool_)
        for index, heading in self._headings:
            if not len(rows):
                return
            cells = pc.utf8_trim(columns[index].take(rows).cast(pa.string()), _PADDING)
            still = is_heading(cells)
            rows, is_same = rows[still], (is_same & is_among(cells, [heading]))[still]
        others, rows = rows[~is_same], rows[is_same]
        # Under one-letter headings, such a row is more likely data.
        if len(others) and self._changed_header is None and max(len(text) for _, text in self._headings) > 1:
            cells = cells_of(columns, int(others[0]))
            if len({cells[index].lower() for index, _ in self._headings}) == len(self._headings):
                self._changed_header = self._rows + int(np.count_nonzero(~dropped[: others[0]]))
        self._headers += len(rows)
        dropped[rows] = True
        if len(columns) > 2:
            filled = np.flatnonzero(~blank)
            above = filled[np.maximum(np.searchsorted(filled, rows) - 1, 0)]
            titles = _blank_in_all(columns[1:], above[~dropped[above]])
            self._notes.add(columns[0].take(titles).to_pylist())
            dropped[titles] = True

    def _find_second_table(self, batch: RowBatch, blank: Flags, dropped: Flags) -> _SecondTable | None:
        """Find new headings after an empty row, or after an empty row and a title."""
        gaps = blank[:-1] if batch.flaws is None else blank[:-1] | (np.diff(batch.flaws.lines) > 1)
        starts = np.flatnonzero(gaps & ~blank[1:])[:_MOST_GAPS_JUDGED] + 1
        judged = batch.columns[:_MOST_COLUMNS_JUDGED]
        for start in starts.tolist():
            above = np.flatnonzero(~dropped[:start])
            rows = [cells_of(judged, row) for row in above[-_ROWS_COMPARED:].tolist()]
            row = start + (start + 1 < len(blank) and sum(map(bool, cells_of(judged, start))) == 1)
            if len(rows) > 2 and not dropped[row] and looks_like_headings(headings := cells_of(judged, row), rows):
                above_all = self._rows + len(above)
                title = int(row > start and not dropped[start])
                return _SecondTable(above_all, above_all + title + 1, tuple(filter(None, headings)))
        return None

    def _drop_subtotals(self, columns: Columns, unlabelled: Ints, dropped: Flags) -> None:
        rows = np.union1d(unlabelled, np.flatnonzero(flag_cells(columns[1], is_blank)))
        if not len(rows):
            return
        for row in rows[flag_cells(columns[0].take(rows), partial(matches, pattern=_SUBTOTAL))].tolist():
            label, *figures = cells_of(columns, row)
            if any(figures) and are_figures(figures):
                self._totals.add([label])
                dropped[row] = True

    def _drop_total_on_top(self, batch: RowBatch, dropped: Flags) -> None:
        rows = np.flatnonzero(~dropped)
        if is_total_on_top(batch, rows, named_only=self._is_for_a_model):
            filled = list(filter(None, cells_of(batch.columns, int(rows[0]))))
            self._totals.add([" ".join(filled[:4])])
            dropped[rows[0]] = True

    def _drop_footers(self, batch: RowBatch, blank: Flags, dropped: Flags) -> None:
        for row, is_total in footers(batch, np.flatnonzero(~dropped), blank, totals_only=self._is_for_a_model):
            filled = list(filter(None, cells_of(batch.columns, row)))
            (self._totals if is_total else self._notes).add([" ".join(filled[:4])])
            dropped[row] = True


def _is_heading(headings: set[str], sizes: tuple[int, int], values: pa.Array) -> Flags:
    """Which values are among the lower-case `headings`. Those outside their `sizes` in bytes are not read."""
    lengths = pc.binary_length(values).to_numpy()
    found = np.asarray((lengths >= sizes[0]) & (lengths <= sizes[1] + _MOST_PADDING))
    if found.any():
        found[found] = is_among(pc.utf8_lower(pc.utf8_trim(values.filter(found), _PADDING)), headings)
    return found


def _blank_in_all(columns: Columns, rows: Ints) -> Ints:
    for column in columns:
        if not len(rows):
            break
        rows = rows[flag_cells(column.take(rows), is_blank)]
    return rows
