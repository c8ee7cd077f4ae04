"""Formulas that find a column by its heading, and read the times, dates and percentages that are pasted in it."""

from collections import Counter
from collections.abc import Sequence

from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from nbgui.core.data.table import ColumnReading
from nbgui.core.io.layout.names import name_key
from nbgui.core.model.classifier import Classifier
from nbgui.presentation.language import _
from nbgui.presentation.scorer.sheets import Cell, Formula, TableSheet, Workings, literal, quoted

SPARE_COLUMNS = 3
"""Room for columns that the training file did not have."""

_MOST_COLUMNS = 4000
_DATE_MARKS = "-/.年月日T"
_PART_WIDTH = 30


def front_columns(classifier: Classifier) -> list[str]:
    """The first sheet's headings: all the training file's, so that its rows can be pasted as they are."""
    # The column that names stacked files is in none of them.
    columns = [one for one in classifier.schema.columns if not one.names_the_file or one.name in classifier.columns]
    names = [column.name for column in columns if column.derivation is None]
    return names if len(names) <= _MOST_COLUMNS else list(input_columns(classifier))


def input_columns(classifier: Classifier) -> tuple[str, ...]:
    """The columns that are read: the model's, with each calculated one replaced by those that it comes from."""
    return classifier.schema.inputs_of(classifier.columns)


class FrontSheet:
    """Refers to the first sheet by position and heading, so that sorting, cutting or pasting there breaks nothing."""

    def __init__(self, sheet: str, classifier: Classifier, values: TableSheet) -> None:
        self.width = len(front_columns(classifier)) + SPARE_COLUMNS
        self.area = f"{quote_sheetname(sheet)}!$A:${xl_col_to_name(self.width - 1)}"
        self._rows = {name: row for row, name in enumerate(input_columns(classifier))}
        readings = {column.name: column for column in classifier.schema.columns}
        headings = [_("Column"), _("Its other name"), _("Its place on the first sheet")]
        self._places = values.next_table(len(self._rows))
        uses = Counter(map(name_key, readings))
        rows: list[list[Cell]] = []
        for name, row in self._rows.items():
            place = self._place(row, is_exact=uses[name_key(name)] > 1 or not name.strip("_-."))
            rows.append([name, readings[name].source_name or name, Formula(place)])
        values.add(headings, rows)

    def cell(self, name: str) -> str:
        """The row's cell in that column; an error if the column is missing."""
        return f"INDEX({self.area},ROW(),{self._place_of(name)})"

    def column(self, name: str) -> str:
        return f"INDEX({self.area},0,{self._place_of(name)})"

    def heading(self, name: str) -> str:
        return self._places.cell(self._rows[name], 0)

    def is_missing(self, name: str) -> str:
        return f"ISERROR({self._place_of(name)})"

    def _place_of(self, name: str) -> str:
        return self._places.cell(self._rows[name], 2)

    def _place(self, row: int, is_exact: bool) -> str:
        """Find the first column of that name, since a narrower paste leaves old headings at its right.

        Unless `is_exact`, case, spaces and punctuation are ignored. MATCH would take a * for a wildcard.
        """
        headings, name, other = f"INDEX({self.area},1,0)", self._places.cell(row, 0), self._places.cell(row, 1)
        if is_exact:
            tests = [f"EXACT({headings},{one})" for one in (name, other)]
        else:
            tests = [f"{_key(headings)}={_key(one)}" for one in (name, other)]
        place, end = "NA()", self.width + 1
        for test in reversed(tests):
            from_end = f"SUMPRODUCT(MAX(({test})*({end}-COLUMN({headings}))))"
            place = f"IF({from_end}>0,{end}-{from_end},{place})"
        return place


def pasted_scale(reading: ColumnReading, front: FrontSheet, values: TableSheet) -> str | None:
    """A formula for what a number in the sheet must be multiplied by, if the column is of times or percentages."""
    style, cell = reading.number_format, front.cell(reading.name)
    if style.time_unit == "hours":
        return "24"
    if style.time_unit is None and style.unit != "%":
        return None
    middle = Formula(f"IFERROR(ABS(MEDIAN({front.column(reading.name)})),0)")
    size = values.add([_("{column}: size of the pasted numbers").format(column=reading.name)], [[middle]]).cell(0, 0)
    usual = 10 ** (reading.magnitude or 0)
    if style.time_unit == "minutes":
        # A spreadsheet takes 3:25 for hours and minutes, and 0:03:25 for what it is.
        are_hours = f"{size}>{literal(usual / (24 * 1440) ** 0.5)}"
        return f"IF(AND({are_hours},MOD(ROUND({cell}*86400,0),60)=0),24,1440)"
    # 54% is 0.54, also where only values were pasted. But a plain 54 among others of that size is 54%.
    is_percent = f'IFERROR(LEFT(CELL("format",{cell}),1),"")="P"'
    return f"IF(OR({is_percent},{size}<={literal(max(usual / 10, 1))}),100,1)"


def add_day(reading: ColumnReading, cell: str, text: str, workings: Workings) -> str:
    """Add the workings of a date, 20230403 and dates in text too. The cell returned is "" if there is none."""
    name = reading.name
    spaced = _substituted(text, _DATE_MARKS, " ")
    padded = workings.add(name, f'SUBSTITUTE(TRIM({spaced})," ",REPT(" ",{_PART_WIDTH}))')
    parts = [f'IFERROR(VALUE(TRIM(MID({padded},{1 + at * _PART_WIDTH},{_PART_WIDTH}))),"?")' for at in range(3)]
    first, second, third = workings.add_block([(name, part) for part in parts])[0]
    day, month = (first, second) if reading.day_first else (second, first)
    year = f"{third}+IF({third}<50,2000,IF({third}<100,1900,0))"
    year_last = f"IF({month}>12,DATE({year},{day},{month}),DATE({year},{month},{day}))"
    in_parts = f"IF({first}+0>31,DATE({first},{second},{third}),{year_last})"
    in_digits = f"DATE(INT({first}/10000),MOD(INT({first}/100),100),MOD({first},100))"
    in_text = f"IFERROR(IF({first}+0>9999,{first},{in_parts}),DATEVALUE({text}))"
    formula = f"IF(IFERROR({first}+0>1E7,FALSE),{in_digits},IF(ISNUMBER({cell}),INT({cell}),{in_text}))"
    return workings.add(_("{column} as a date").format(column=name), f'IF({text}="","",IFERROR({formula},""))')


def _key(text: str) -> str:
    return _substituted(f"CLEAN({text})", " _-.", "")


def _substituted(text: str, marks: Sequence[str], replacement: str) -> str:
    for mark in marks:
        text = f"SUBSTITUTE({text},{quoted(mark)},{quoted(replacement)})"
    return text
