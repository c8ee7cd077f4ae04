"""Formulas that read a typed cell as the model reads it: as a number, or as the index of a value, bin or date part."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from nbgui.core.contract.edits import Operation
from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.numbers import NO_NUMBER, NumberFormat
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.cells.ticks import CHECK_MARKS, CROSSES, NO_WORDS, YES_WORDS
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.data.values import positions_in
from nbgui.core.features.features import BinsOf, BlankOf, CategoryOf, DiscreteFeature, NumberOf, Unit
from nbgui.core.features.limits import Limits
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.arrays import Ints
from nbgui.presentation.feature_names import feature_name, value_names
from nbgui.presentation.language import _
from nbgui.presentation.scorer.sheets import Cell, Formula, SheetTable, TableSheet, Workings, literal, quoted
from nbgui.presentation.scorer.typed_cells import FrontSheet, add_day, pasted_scale

_SIGNS = {Operation.SUM: "+", Operation.DIFFERENCE: "-", Operation.PRODUCT: "*", Operation.RATIO: "/"}


@dataclass(frozen=True)
class Levels:
    """The levels that one axis of a lookup table has in the workbook. The last is for a blank or unseen value."""

    names: list[str]
    sources: Ints
    """Each level's index among the labels of the model's table, and -1 for a value that it does not know."""
    cell: str
    """Holds the row's level, counted from 1."""


class Inputs:
    """Adds each way of reading a column to the workings once, however many tables use it."""

    def __init__(self, classifier: Classifier, front: FrontSheet, workings: Workings, values: TableSheet) -> None:
        self.front, self._workings, self._values = front, workings, values
        self.readings = {one.name: one for one in classifier.schema.columns}
        self.choices: dict[str, str] = {}
        """For a category, the range of its values."""
        self.unknown: dict[str, str] = {}
        """For each column, a condition that its cell is filled but gives no evidence."""
        self._typed = cache(self._cell)
        self.text = cache(self._text)
        self._day = cache(self._day_number)
        self._number = cache(self._plain_number)
        self._limited = cache(self._limited_number)
        self._category = cache(self._category_level)
        self._bin = cache(self._bin_level)

    def number(self, feature: NumberOf) -> str:
        """The cell that holds the number, or "" for a blank."""
        return self._number(feature.column) if feature.limits is None else self._limited(feature.column, feature.limits)

    def levels(self, feature: DiscreteFeature, known: pa.StringArray) -> Levels:
        """The levels of a feature in a table that knows those labels."""
        if isinstance(feature, BlankOf):
            names = [*value_names(feature, known).to_pylist(), _("unknown")]
            return Levels(names, np.array([0, 1, -1]), self._blank_level(feature))
        reading = self.readings[feature.column]
        labels = known
        if isinstance(feature, CategoryOf) and not reading.range_edges:
            cell = self._category(feature.column, tuple(known.to_pylist()))
        else:
            empty = Table({feature.column: Column(reading, strings_of([]))}, np.zeros(0, np.intp))
            labels = feature.read(Cases(empty)).labels
            cell = self._ordered_level(feature, len(labels) + 1)
        self.unknown.setdefault(feature.column, f'AND({cell}={len(labels) + 1},{self.text(feature.column)}<>"")')
        names = [*value_names(feature, labels).to_pylist(), _("(blank or never seen)")]
        return Levels(names, np.append(positions_in(known, labels), -1), cell)

    def _blank_level(self, feature: BlankOf) -> str:
        """1 if filled and 2 if blank. It is 3 if the cell cannot be read, or if no row has the column."""
        name = feature.column
        reading, text = self.readings[name], self.text(name)
        markers = [marker for marker in reading.missing_markers if marker not in reading.spellings]
        tests = [f"EXACT({text},{quoted(marker)})" for marker in ("", *markers)]
        filled = "1"
        if reading.type.has_scale or reading.is_numeric:
            tests += [f"EXACT(LOWER({text}),{quoted(word)})" for word in NO_NUMBER if word]
        if reading.type.has_scale or reading.range_edges:
            value = self._day(name) if reading.type.is_time else self._number(name)
            filled = f'IF({value}="",3,1)'
        is_lacking = f"IF({self.front.is_missing(name)},TRUE,COUNTA({self.front.column(name)})<2)"
        level = f"IF({is_lacking},3,IF(OR({','.join(tests)}),2,{filled}))"
        return self._workings.add(_level_heading(feature_name(feature)), level)

    def _cell(self, name: str) -> str:
        """The typed cell or, for a calculated column, a cell that calculates it."""
        derivation = self.readings[name].derivation
        if derivation is None:
            return self.front.cell(name)
        first, last = derivation.operands[0], derivation.operands[-1]
        if derivation.operation is Operation.LENGTH:
            formula = f'IF({self.text(first)}="","",LEN({self.text(first)}))'
        elif derivation.operation is Operation.DAYS_BETWEEN:
            start, end = self._day(first), self._day(last)
            formula = f'IF(OR({start}="",{end}=""),"",{end}-{start})'
        else:
            left, right = self._number(first), self._number(last)
            formula = f'IF(OR({left}="",{right}=""),"",ROUND({left}{_SIGNS[derivation.operation]}{right},12))'
        return self._workings.add(name, f'IFERROR({formula},"")')

    def _day_number(self, name: str) -> str:
        return add_day(self.readings[name], self._typed(name), self.text(name), self._workings)

    def _text(self, name: str) -> str:
        return self._workings.add(name, f'IFERROR(TRIM(SUBSTITUTE({self._typed(name)}&"",CHAR(9)," ")),"")')

    def _plain_number(self, name: str) -> str:
        reading, typed, text = self.readings[name], self._typed(name), self.text(name)
        heading = _("{column} as a number").format(column=name)
        if reading.ticks:
            level = self._category(name, reading.spellings)
            return self._workings.add(heading, f'IF({level}>2,"",{level}-1)')
        style = reading.number_format
        bare = text
        for mark in filter(None, (style.unit, *("<>≤≥=+" if style.reads_bounds else ""))):
            bare = f'SUBSTITUTE({bare},{quoted(mark)},"")'
        number = f"VALUE({bare})"
        if style.time_unit is not None:
            has_seconds = f'ISNUMBER(FIND(":",{text},FIND(":",{text})+1))'
            per_day = f"IF({has_seconds},1440,24)" if style.time_unit == "minutes" else "24"
            number += f'*IF(ISNUMBER(FIND(":",{text})),{per_day},1)'
        elif (style.scale_with_unit, style.scale_without_unit) != (1, 1):
            has_unit = f"ISNUMBER(FIND({quoted(style.unit or '%')},{text}))"
            number += f"*IF({has_unit},{literal(style.scale_with_unit)},{literal(style.scale_without_unit)})"
        scale = None if reading.derivation else pasted_scale(reading, self.front, self._values)
        number = f"IF(ISNUMBER({typed}),{typed if scale is None else f'{typed}*{scale}'},{number})"
        if scale is not None:  # or 7% lands just beside an edge at 7
            number = f"ROUND({number},10)"
        cell = self._workings.add(heading, f'IF({text}="","",IFERROR({number},""))')
        markers = Cells(strings_of(reading.missing_markers)).numbers(style)
        if codes := markers[~np.isnan(markers)].tolist():
            cell = self._workings.add(heading, f'IF({_is_among(cell, codes)},"",{cell})')
        return cell

    def _limited_number(self, name: str, limits: Limits) -> str:
        number = self._number(name)
        is_wild = f"OR({number}<{literal(limits.low)},{number}>{literal(limits.high)})"
        wild = f'IF({_is_among(number, list(limits.codes))},{number},"")' if limits.codes else '""'
        clipped = f"MIN(MAX({number},{literal(limits.floor)}),{literal(limits.ceiling)})"
        heading = _("{column} within its trusted range").format(column=name)
        return self._workings.add(heading, f'IF({number}="","",IF({is_wild},{wild},{clipped}))')

    def _ordered_level(self, feature: DiscreteFeature, blank: int) -> str:
        name = feature.column
        if isinstance(feature, BinsOf):
            is_below = "<=" if feature.start_at_edges else "<"
            return self._bin(name, self.number(feature.numbers), feature.edges, is_below)
        if isinstance(feature, CategoryOf):
            return self._bin(name, self._number(name), self.readings[name].range_edges, "<=")
        day = self._day(name)
        part = f"MONTH({day})" if feature.unit is Unit.MONTH else f"WEEKDAY({day},2)"
        return self._workings.add(
            _level_heading(feature_name(feature)), f'IF({day}="",{blank},IFERROR({part},{blank}))'
        )

    def _bin_level(self, name: str, number: str, edges: tuple[float, ...], is_below: str) -> str:
        level = "1"
        if edges:
            table = self._values.add(
                [_("{column}: edges of its ranges").format(column=name)], [[edge] for edge in edges]
            )
            level += f"+SUMPRODUCT(--({table.column(0)}{is_below}{number}))"
        return self._workings.add(_level_heading(name), f'IF({number}="",{len(edges) + 2},{level})')

    def _category_level(self, name: str, labels: tuple[str, ...]) -> str:
        """Match a label exactly, else as a number, else in lower case where the model would."""
        reading, text, unknown = self.readings[name], self.text(name), len(labels) + 1
        if not labels:
            return "1"
        is_numeric = (reading.is_numeric or reading.type.is_quantity) and not reading.ticks
        written = list(dict.fromkeys([*labels, *(old for old, _new in reading.renamed_values)]))
        numbers = Cells(strings_of(written)).numbers(NumberFormat(unit=reading.number_format.unit)).tolist()
        rows: list[list[Cell]] = [
            [label, level, number if is_numeric and np.isfinite(number) else None]
            for label, level, number in zip(written, _levels_of(reading, labels, written), numbers, strict=True)
        ]
        headings = [name, _("Level")]
        if is_numeric:
            headings.append(_("As a number"))
        table = self._values.add(headings, rows)
        self.choices.setdefault(name, table.column(0, len(labels)))
        matches = [f"SUMPRODUCT(EXACT({table.column(0)},{text})*{table.column(1)})"]
        if is_numeric:
            number = self._number(name)
            matches.append(f'IF({number}="",0,IFERROR(INDEX({table.column(1)},MATCH({number},{table.column(2)},0)),0))')
        elif any(character.isdigit() for label in written for character in label):
            matches.append(self._match_converted(name, table, len(rows)))
        if spellings := _loose_spellings(reading, labels):
            loose = self._values.add([_("{column}: other spellings").format(column=name), _("Level")], spellings)
            matches.append(f"SUMPRODUCT(EXACT({loose.column(0)},LOWER({text}))*{loose.column(1)})")
        level = str(unknown)
        for match in reversed(matches):
            level = f"IF({match}>0,{match},{level})"
        blank = _levels_of(reading, labels, [""])[0] or unknown
        return self._workings.add(_level_heading(name), f'IF({text}="",{blank},{level})')

    def _match_converted(self, name: str, labels: SheetTable, count: int) -> str:
        """Match a label that the spreadsheet has turned into a number, as it does 09:00, 10% and 1-2."""
        rows = [[Formula(f'IFERROR(ROUND(VALUE({labels.cell(row, 0)}),9),"")')] for row in range(count)]
        numbers = self._values.add([_("{column} as a number").format(column=name)], rows).column(0)
        typed = self._typed(name)
        return f"IF(ISNUMBER({typed}),IFERROR(INDEX({labels.column(1)},MATCH(ROUND({typed},9),{numbers},0)),0),0)"


def _loose_spellings(reading: ColumnReading, labels: tuple[str, ...]) -> list[list[Cell]]:
    """Lower-case spellings with their levels. The model's own reading decides which of them count."""
    stems = [
        *labels,
        *(old for old, _new in reading.renamed_values),
        *(label.lstrip("0") for label in labels if label.isdigit()),
    ]
    if reading.ticks:
        stems += [*reading.ticks, *CHECK_MARKS, *CROSSES, *YES_WORDS, *NO_WORDS]
    lower = list(dict.fromkeys(stem.lower() for stem in stems if stem))
    levels = _levels_of(reading, labels, lower)
    in_capitals = _levels_of(reading, labels, [spelling.upper() for spelling in lower])
    found = zip(lower, levels, in_capitals, strict=True)
    return [[spelling, level] for spelling, level, other in found if level and level == other]


def _levels_of(reading: ColumnReading, labels: tuple[str, ...], cells: list[str]) -> list[int]:
    """Each cell's index among the labels, counted from 1; 0 for none."""
    values = Column(reading, strings_of(cells)).categories
    return list((np.append(positions_in(strings_of(labels), values.labels), -1)[values.codes] + 1).tolist())


def _is_among(cell: str, numbers: list[float]) -> str:
    return "OR(" + ",".join(f"{cell}={literal(number)}" for number in numbers) + ")"


def _level_heading(name: str) -> str:
    return _("{column}: level").format(column=name)
