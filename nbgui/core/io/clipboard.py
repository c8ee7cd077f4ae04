"""A table as the text that a spreadsheet pastes."""

import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.export import Sheet, escape_formulas


def pasteable(sheet: Sheet) -> str:
    """Tabs between cells. A single cell goes without its heading."""
    ((table, progress),) = sheet.batches
    columns = [_cells(column.combine_chunks()) for column in progress.each(table.columns)]
    lines = pc.binary_join_element_wise(*columns, "\t")
    if table.num_columns * len(table) != 1:
        lines = pa.concat_arrays([strings_of(["\t".join(_cells(strings_of(table.column_names)).to_pylist())]), lines])
    return str(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_py())


def _cells(values: pa.Array) -> pa.StringArray:
    cells = escape_formulas(values).cast(pa.string()).fill_null("")
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, '^"|[\t\r\n]'), quoted, cells)
