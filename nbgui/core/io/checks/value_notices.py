"""Says what was done to a column's cells, and asks where that was a guess."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from nbgui.core.contract.choices import DEFAULT_MISSING_MARKERS, DataChoices, Kind
from nbgui.core.contract.messages import Fix, Notice
from nbgui.core.data.cells.number_block import NumberCells
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.fixes import column_fix
from nbgui.core.data.table import Column
from nbgui.core.io.inference.columns import InferredColumn
from nbgui.core.io.inference.formats import is_sign
from nbgui.core.runtime.arrays import Flags, Ints

MARK_DOUBTS = {".": ("point_guessed", "use_comma", ","), ",": ("comma_guessed", "use_point", ".")}
"""For the decimal mark that was guessed: the notice, its fix, and the other mark."""
ORDER_DOUBTS = {True: ("day_first_guessed", "month_first"), False: ("month_first_guessed", "day_first")}

_MOST_EXAMPLES = 20
_MOST_OF_A_CODE = 8


def value_notices(
    columns: Iterable[InferredColumn], choices: DataChoices, positions: Ints, *, is_sample: bool = False
) -> list[Notice]:
    """Say how the used columns were read. Counts in a sample are left out, since the whole file's will differ."""
    columns = [inferred for inferred in columns if inferred.column.reading.used]
    used = [inferred for inferred in columns if not inferred.is_plain]
    notices = list(_format_notices(used, choices))
    notices += _marker_notices([inferred.column for inferred in columns], choices)
    notices += _form_notices([inferred.column for inferred in used], choices)
    notices += [notice for inferred in used for notice in _column_notices(inferred, choices, positions)]
    return condense_notices(map(_without_count, notices) if is_sample else notices)


def _without_count(notice: Notice) -> Notice:
    if "count" not in notice.parameters:
        return notice
    parameters = {name: value for name, value in notice.parameters.items() if name not in ("count", "row")}
    return Notice(f"{notice.code}_in_sample", parameters, notice.warning, notice.fixes)


def _form_notices(columns: list[Column], choices: DataChoices) -> Iterator[Notice]:
    """Name the columns that are read as ticks, as lists of options or as times."""
    readings = [column.reading for column in columns]
    if ticked := tuple(reading.name for reading in readings if reading.ticks):
        fix = column_fix("blank_is_unknown", choices, ticked, reads_ticks=False)
        yield Notice("ticks_as_answers", {"columns": ticked}, fixes=(fix,))
    if listed := tuple(reading.name for reading in readings if reading.option_separator):
        fix = column_fix("keep_cells_whole", choices, listed, splits_options=False)
        yield Notice("options_split", {"columns": listed}, fixes=(fix,))
    for unit in ("hours", "minutes"):
        if timed := tuple(reading.name for reading in readings if reading.number_format.time_unit == unit):
            yield Notice(f"times_as_{unit}", {"columns": timed})


def condense_notices(notices: Iterable[Notice]) -> list[Notice]:
    """Keep the first few notices of each code, and name the columns of the rest in one more."""
    kept: list[Notice] = []
    groups: dict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        groups[notice.code].append(notice)
        if len(groups[notice.code]) <= _MOST_OF_A_CODE or "column" not in notice.parameters:
            kept.append(notice)
    for group in groups.values():
        if (rest := group[_MOST_OF_A_CODE:]) and "column" in rest[0].parameters:
            columns = tuple(notice.parameters["column"] for notice in rest)
            more = Notice("likewise_in_columns", {"columns": columns}, rest[0].warning)
            kept.insert(kept.index(group[_MOST_OF_A_CODE - 1]) + 1, more)
    return kept


def examples_of(column: Column, rows: Flags) -> tuple[str, ...]:
    """Return the commonest cells among the marked rows."""
    distinct = Cells(column.store.at(np.flatnonzero(rows))).distinct
    commonest = np.argsort(-distinct.counts, kind="stable")[:_MOST_EXAMPLES]
    return tuple(dict.fromkeys(value.strip() for value in distinct.values.take(commonest).to_pylist()))


def unreadable_notice(column: Column, first_position: int, fixes: tuple[Fix, ...] = ()) -> Notice:
    parameters = {
        "column": column.reading.name,
        "count": int(column.unreadable.sum()),
        "values": examples_of(column, column.unreadable),
        "row": first_position + 1,
    }
    return Notice(column.type.unreadable_notice, parameters, True, fixes)


def _format_notices(columns: list[InferredColumn], choices: DataChoices) -> Iterator[Notice]:
    for mark, (code, fix, other) in MARK_DOUBTS.items():
        marked = [inferred for inferred in columns if inferred.column.reading.number_format.decimal_mark == mark]
        if doubtful := [inferred for inferred in marked if inferred.doubtful_number]:
            names = _names(doubtful)
            parameters = {"columns": names, "example": doubtful[0].doubtful_number}
            yield Notice(code, parameters, True, (column_fix(fix, choices, names, decimal_mark=other),))
        if mark == "," and (certain := _names(inferred for inferred in marked if not inferred.doubtful_number)):
            yield Notice("decimal_commas", {"columns": certain})
    for day_first, (code, fix) in ORDER_DOUBTS.items():
        if doubtful := [one for one in columns if one.doubtful_date and one.column.reading.day_first == day_first]:
            names = _names(doubtful)
            parameters = {"columns": names, "example": doubtful[0].doubtful_date}
            yield Notice(code, parameters, True, (column_fix(fix, choices, names, day_first=not day_first),))


def _marker_notices(columns: list[Column], choices: DataChoices) -> Iterator[Notice]:
    coded = {name: choice.missing_codes for name, choice in choices.columns.items() if choice.missing_codes}
    sharing: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in (column.reading.name for column in columns if column.reading.name in coded):
        sharing[coded[name]].append(name)
    for codes, blanked in sharing.items():
        undo = (column_fix("keep_markers_as_values", choices, blanked, missing_codes=()),)
        if len(blanked) == 1:
            yield Notice("codes_blanked", {"column": blanked[0], "values": codes}, fixes=undo)
        else:
            yield Notice("shared_codes_blanked", {"columns": tuple(blanked), "values": codes}, fixes=undo)
    columns = [column for column in columns if column.reading.name not in coded]
    for are_categories in (False, True):
        names, count, values = [], 0, dict[str, None]()
        for column in columns:
            cells = column.store
            if (
                isinstance(cells, NumberCells)
                and column.reading.is_numeric
                and column.reading.missing_markers is DEFAULT_MISSING_MARKERS
            ):
                if cells.summary.marked and not are_categories:
                    names.append(column.reading.name)
                    count += cells.summary.marked
                    if len(names) <= _MOST_EXAMPLES:
                        values |= dict.fromkeys(examples_of(column, column.blank & ~cells.blank))
                continue
            has_words = column.type.has_labels and not column.reading.is_numeric
            if column.type.has_words or has_words != are_categories:
                continue
            if column.missing and (marked := column.blank & ~column.store.blank & ~column.unreadable).any():
                names.append(column.reading.name)
                count += int(marked.sum())
                values |= dict.fromkeys(examples_of(column, marked))
        if names:
            fixes: tuple[Fix, ...] = ()
            if are_categories:
                markers = tuple(marker for marker in columns[0].reading.missing_markers if marker not in values)
                fixes = (Fix("keep_markers_as_values", replace(choices, missing_markers=markers)),)
            yield Notice(
                "markers_blanked", {"columns": tuple(names), "count": count, "values": tuple(values)}, fixes=fixes
            )


def _column_notices(inferred: InferredColumn, choices: DataChoices, positions: Ints) -> Iterator[Notice]:
    column, name = inferred.column, inferred.column.reading.name
    reading = column.reading

    def fix(code: str, **changes: object) -> Fix:
        return column_fix(code, choices, [name], **changes)

    if column.unreadable.any():
        yield unreadable_notice(
            column, int(positions[column.unreadable.argmax()]), (fix("read_as_category", kind=Kind.CATEGORY),)
        )
    if reading.type.is_quantity and reading.number_format.unit:
        unit = reading.number_format.unit
        # Bare numbers beside "3 GB" may be in another unit.
        is_mixed = not is_sign(unit) and bool(np.nan_to_num(column.store.plain.numbers).any())
        yield Notice("unit_dropped", {"column": name, "unit": unit}, warning=is_mixed)
    if reading.number_format.scale_without_unit != 1:
        yield Notice("fractions_as_percent", {"column": name}, warning=True)
    if reading.number_format.reads_bounds and len((others := column.store.plain.others).values):
        bounds = others.numerals.is_bound & others.numerals.has_digits
        if bounds.any():
            values = tuple(others.tidy.filter(pa.array(bounds))[:_MOST_EXAMPLES].to_pylist())
            fixes = (fix("read_as_category", kind=Kind.CATEGORY), fix("blank_bounds", reads_bounds=False))
            yield Notice("bounds_as_numbers", {"column": name, "values": values}, True, fixes)
    if inferred.guess.is_mixed and not reading.kind_is_chosen and not reading.type.is_quantity:
        yield Notice("numbers_and_words", {"column": name}, True, (fix("read_as_number", kind=Kind.NUMBER),))
    if inferred.spellings is not None and inferred.spellings.joined:
        strays, labels = zip(*inferred.spellings.joined, strict=True)
        parameters = {"column": name, "strays": strays, "labels": tuple(dict.fromkeys(labels))}
        yield Notice("spellings_joined", parameters, fixes=(fix("keep_spellings_apart", join_spellings=False),))
    if inferred.spellings is not None and inferred.spellings.apart:
        parameters = {"column": name, "values": inferred.spellings.apart}
        yield Notice("spellings_apart", parameters, fixes=(fix("join_spellings", join_spellings=True),))


def _names(columns: Iterable[InferredColumn]) -> tuple[str, ...]:
    return tuple(inferred.column.reading.name for inferred in columns)
