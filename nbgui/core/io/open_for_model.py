"""Opens a source to classify, to test on or to add to a model: its columns are read as the model's were."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace as replace_field
from functools import partial

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import LINES, DataChoices, Kind, ReadOptions, Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.derived import with_derived_columns
from nbgui.core.data.fixes import reading_fix
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.io.adapting import adapt_reading, adapt_to_typed_cells
from nbgui.core.io.checks.value_notices import condense_notices, unreadable_notice
from nbgui.core.io.combining.table import read_table
from nbgui.core.io.inference.formats import number_clues, proven_mark
from nbgui.core.io.layout import names
from nbgui.core.io.layout.declared import CLASS, TEXT
from nbgui.core.io.layout.header import Row
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.layout.row_source import Expectation
from nbgui.core.io.open import SourceDataset
from nbgui.core.io.streaming import read_values, streamed
from nbgui.core.runtime.parallel import abandonable, each_column
from nbgui.core.runtime.progress import Progress

_MOST_CELLS_JUDGED = 30
_MOST_ROWS_JUDGED = 5


@abandonable
def open_for_model(
    source: Source,
    schema: Schema,
    reading: ReadOptions,
    progress: Progress,
    *,
    needed: Sequence[str],
    labelled: bool = False,
    cells: RawTable | None = None,
) -> Dataset:
    """Open a source with a model's column readings. Raises `Refusal` if no column matches.

    The table keeps the source's columns and order, under the model's names where they match. `needed` are the model's
    predictors. A column that the model does not know is an unused ID. `cells`, from `read_cells_for_model`, stand in
    for the source, which is then not read.
    """
    raw = cells or read_cells_for_model(source, schema, reading, progress.part(0, 0.7), needed=needed)
    roles = _columns_from_elsewhere(raw, schema, reading)
    apart = (*roles.values(), raw.declared.file_column)
    own = {name: cells for name, cells in zip(raw.names, raw.columns, strict=True) if name not in apart}
    own_table = replace_field(raw, names=tuple(own), columns=tuple(own.values()))
    pairs, notices = _pair_columns(own_table, schema, reading, needed, _expectation(schema, needed))
    pairs |= roles
    raw = replace_field(raw, notices=(*raw.notices, *notices))
    return _as_the_models(source, raw, DataChoices(reading), schema, pairs, needed, labelled, progress.part(0.7, 1))


def read_cells_for_model(
    source: Source, schema: Schema, reading: ReadOptions, progress: Progress, *, needed: Sequence[str]
) -> RawTable:
    """Read a source's cells, finding its layout with the help of the model's columns."""
    return read_table(source, reading, progress, _expectation(schema, needed))


def read_for_model(
    dataset: SourceDataset, schema: Schema, progress: Progress, *, needed: Sequence[str], labelled: bool = True
) -> Dataset:
    """Read opened data, with its edits, as rows for a model that was trained elsewhere."""
    edited, choices = dataset.inference.edited, dataset.choices
    raw = replace_field(
        dataset.raw,
        names=tuple(edited.columns),
        headings=tuple(edited.columns),
        columns=tuple(evidence.cells for evidence in edited.columns.values()),
        positions=edited.positions,
        row_count=dataset.row_count,
        notices=(),
        stream=edited.stream if dataset.is_sample else None,
    )
    pairs, notices = _pair_columns(raw, schema, choices.reading, needed, _expectation(schema, needed))
    raw = replace_field(raw, notices=tuple(notices))
    kept = DataChoices(choices.reading, excluded_rows=choices.excluded_rows)
    return _as_the_models(dataset.source, raw, kept, schema, pairs, needed, labelled, progress)


def _columns_from_elsewhere(raw: RawTable, schema: Schema, reading: ReadOptions) -> dict[str, str]:
    """Map the model's class and its column of files to what a class file or the names of stacked files give."""
    declared = raw.declared
    if declared.target == declared.file_column:
        roles = {schema.target: declared.target}
    elif schema.file_column == schema.target:
        roles = {}
    else:
        roles = {schema.file_column: declared.file_column}
    if reading.has_class_file:
        roles[schema.target] = declared.target
    return {name: own for name, own in roles.items() if name is not None and own is not None}


def _expectation(schema: Schema, needed: Sequence[str]) -> Expectation:
    given, inputs = _given_columns(schema), set(schema.inputs_of(needed))
    known = [name for column in given for name in (column.name, column.source_name) if name]
    wants_documents = [column.kind for column in given if column.name in inputs] == [Kind.TEXT]
    classes = next(((*column.spellings, *column.labels) for column in given if column.name == schema.target), ())
    widths = (len(given), len(given) - 1)
    return Expectation(known, widths, len(inputs) == 1, wants_documents, partial(_is_case, schema), classes=classes)


def _as_the_models(
    source: Source,
    raw: RawTable,
    choices: DataChoices,
    schema: Schema,
    pairs: Mapping[str, str],
    needed: Sequence[str],
    labelled: bool,
    progress: Progress,
) -> Dataset:
    """Read the paired columns as the model's were read, and derive what the model derived."""
    wanted = {*needed, *(name for name in (schema.target, schema.weight) if name and labelled)}
    # A file that the product exported may hold a derived column itself.
    readings = {
        column.name: replace(column, derivation=None) if column.derivation else column for column in schema.columns
    }
    table, found = _read_columns(raw, choices.reading, readings, pairs, {*wanted, *schema.inputs_of(wanted)}, progress)
    computed = [column for column in schema.columns if column.derivation and column.name not in pairs]
    table = replace_field(table, columns=with_derived_columns(table.columns, computed))
    if labelled and schema.target not in table.columns:
        raise Refusal("class_column_missing", column=schema.target, columns=raw.names)
    absent = schema.inputs_of(name for name in needed if name not in table.columns)
    found[:0] = _missing_notices([name for name in absent if name not in pairs], schema)
    roles = (name if name in table.columns else None for name in (schema.target, schema.weight, schema.group))
    return Dataset(
        source,
        choices,
        raw.layout,
        raw.sheets,
        Schema(tuple(column.reading for column in table.columns.values()), *roles),
        table,
        is_sample=raw.stream is not None,
        row_count=raw.row_count,
        notices=(*raw.notices, *found),
        stream=raw.stream and partial(streamed, raw.stream, table),
    )


def _missing_notices(missing: Sequence[str], schema: Schema) -> list[Notice]:
    joined = schema.joined_among(missing)
    notices = [Notice("join_needed", {"columns": columns, "id": by}, warning=True) for by, columns in joined.items()]
    if others := tuple(name for name in missing if not any(name in columns for columns in joined.values())):
        notices.insert(0, Notice("columns_missing", {"columns": others}, warning=True))
    return notices


def table_of_cells(schema: Schema, cells: Mapping[str, Sequence[str]]) -> Table:
    """Build a table from typed cases: `cells` has equally many cells for each column that it names."""
    columns = {}
    for reading in schema.columns:
        if reading.name in cells:
            typed = Cells(strings_of(cell.encode(errors="replace").decode() for cell in cells[reading.name]))
            columns[reading.name] = Column(adapt_to_typed_cells(reading, typed), typed)
    return Table(with_derived_columns(columns, schema.columns), np.arange(len(next(iter(cells.values()), ()))))


def _read_columns(
    raw: RawTable,
    options: ReadOptions,
    readings: Mapping[str, ColumnReading],
    pairs: Mapping[str, str],
    wanted: Container[str],
    progress: Progress,
) -> tuple[Table, list[Notice]]:
    model_names = {own: name for name, own in pairs.items()}
    # An extra column must not pass for one of the model's, as a generated name could.
    extras = [own for own in raw.names if own not in model_names]
    model_names |= zip(extras, names.column_names([*readings, *extras])[len(readings) :], strict=True)
    keys = [model_names[own] for own in raw.names]
    headings = raw.headings if raw.layout.header_row != 0 else keys
    if (files := model_names.get(raw.declared.file_column or "")) and files not in wanted:
        by_file = ColumnReading(files, Kind.CATEGORY, used=False, order=raw.declared.files, names_the_file=True)
        readings = {**readings, files: by_file}
    columns = [
        Column(readings.get(name) or ColumnReading(name, Kind.ID, used=False), cells, heading)
        for name, cells, heading in zip(keys, raw.columns, headings, strict=True)
    ]
    numeric = [column.store for column in columns if column.reading.name in wanted and column.reading.is_numeric]
    clues = each_column(number_clues, numeric, len(raw.positions), progress.part(0, 0.6))
    file_mark = "." if raw.declared.has_typed_numbers else proven_mark(clues)

    def read(column: Column) -> tuple[Column, list[Notice]]:
        if column.reading.name not in wanted:
            return column, []
        reading, notices = adapt_reading(column.reading, column.store, options, file_mark)
        column = read_values(column.read_as(reading))
        if raw.stream is None and column.unreadable.any():
            notices.append(unreadable_notice(column, int(column.unreadable.argmax())))
        return column, notices

    results = each_column(read, columns, len(raw.positions), progress.part(0.6, 1))
    table = Table({column.reading.name: column for column, _ in results}, raw.positions)
    return table, condense_notices(notice for _, notices in results for notice in notices)


def _pair_columns(
    raw: RawTable, schema: Schema, options: ReadOptions, needed: Sequence[str], expected: Expectation
) -> tuple[dict[str, str], list[Notice]]:
    """Map the model's column names to the source's, by name or else by position."""
    has_header, derived_too = raw.layout.header_row != 0, needed
    needed = schema.inputs_of(needed)
    if raw.declared.is_documents and expected.wants_documents:
        roles = {needed[0]: TEXT, schema.target: CLASS}
        return {name: own for name, own in roles.items() if name is not None and own in raw.names}, []
    if has_header:
        pairs = _pair_by_name(schema, raw.names)
        if any(name in pairs for name in (*needed, *derived_too)):
            return pairs, []
    if len(raw.names) == 1 and expected.wants_documents and (not has_header or options.header_row):
        first = raw.columns[0].strings[0].as_py()
        if options.header_row is None and names.is_usual_heading(first):
            fix = reading_fix("use_as_header", options, {"row": 1}, header_row=1)
            return {needed[0]: raw.names[0]}, [Notice("first_line_classified", {"line": first}, True, (fix,))]
        return {needed[0]: raw.names[0]}, []
    if not has_header or all(map(names.is_generated, needed)):
        first_rows = list(zip(*(cells.strings[:_MOST_ROWS_JUDGED].to_pylist() for cells in raw.columns), strict=True))
        for order in _orders(schema, len(raw.names)):
            if options.header_row == 0 or any(_fit(order, row) is not False for row in first_rows):
                pairs = {reading.name: name for reading, name in zip(order, raw.names, strict=True)}
                return pairs, [Notice("matched_by_position", {"columns": tuple(pairs)})]
    fixes = []
    if expected.wants_documents and raw.layout.separator is not None:
        fixes.append(reading_fix("read_as_lines", options, separator=LINES, header_row=0))
    if has_header and any(_orders(schema, len(raw.names))):
        fixes.append(reading_fix("read_without_header", options, header_row=0))
    if has_header and names.matched(schema.joined_among(needed), raw.names):
        return _pair_by_name(schema, raw.names), []  # it has only the IDs, and a notice asks for the join
    if has_header:
        raise Refusal("no_column_matches", fixes=tuple(fixes), needed=tuple(needed), columns=raw.names)
    raise Refusal(
        "no_position_matches",
        fixes=tuple(fixes),
        needed=tuple(needed),
        count=len(raw.names),
        expected=len(_given_columns(schema)),
    )


def _pair_by_name(schema: Schema, present: Sequence[str]) -> dict[str, str]:
    """Match a renamed column by either of its names, trying first the kind of name that matches more columns."""
    own = {column.name: column.name for column in schema.columns}
    original = {column.source_name or column.name: column.name for column in schema.columns}
    if own == original:
        return names.matched(own, present)
    pairs: dict[str, str] = {}
    for known in sorted((original, own), key=lambda known: -len(names.matched(known, present))):
        wanted = [name for name in known if known[name] not in pairs]
        found = names.matched(wanted, [name for name in present if name not in pairs.values()])
        pairs |= {known[name]: heading for name, heading in found.items()}
    return pairs


def _given_columns(schema: Schema) -> list[ColumnReading]:
    return [column for column in schema.columns if column.derivation is None]


def _orders(schema: Schema, width: int) -> Iterator[Sequence[ColumnReading]]:
    """Yield the column orders that a headerless source of this width can have: with the class, or without."""
    given = _given_columns(schema)
    for order in (given, [reading for reading in given if reading.name != schema.target]):
        if len(order) == width:
            yield order


def _is_case(schema: Schema, row: Row) -> bool:
    """Whether a row holds values of the model's columns, in the model's order."""
    widths = {len(row), len(row) - (not row[-1].strip())}
    return any(_fit(order, row[: len(order)]) for width in widths for order in _orders(schema, width))


def _fit(order: Sequence[ColumnReading], row: Row) -> bool | None:
    """Whether at least half of the cells that can be checked are values that the model can read. None if none can."""
    verdicts = []
    for reading, cell in list(zip(order, row, strict=True))[:_MOST_CELLS_JUDGED]:
        if reading.used and not reading.type.has_words and not reading.option_separator and cell.strip():
            cells = Cells(strings_of([cell]))
            reading = adapt_reading(reading, cells)[0]
            column = Column(replace(reading, kind=Kind.NUMBER) if reading.is_numeric else reading, cells)
            if column.type.has_labels and not reading.range_edges and not column.missing:
                verdicts.append(column.cleaned[0].as_py() in reading.labels)
            elif column.unreadable[0] or not column.missing:
                verdicts.append(not column.unreadable[0])
    return 2 * sum(verdicts) >= len(verdicts) if verdicts else None
