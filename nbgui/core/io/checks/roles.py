"""Says which columns are left out, and whether the class column can serve as one."""

from collections.abc import Container, Iterator
from dataclasses import replace

from msgspec.structs import replace as replace_choice

from nbgui.core.contract.choices import NO_CLASS, NO_GROUP, ColumnChoice, DataChoices, Kind
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Fix, Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.fixes import column_fix
from nbgui.core.data.table import Column
from nbgui.core.data.tag_lists import combine_few_tags, count_tags, look_like_tags
from nbgui.core.io.inference.columns import InferredColumn
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.inference.target import TargetGuess
from nbgui.core.io.layout import names

_MOST_IDS_WITH_FIXES = 8
_FEW_CLASSES = 10
_MOST_NUMBERED_CLASSES = 30
_MOST_SPELLINGS_OF_A_CLASS = 10


def unused_notices(schema: Schema, choices: DataChoices, declared_unused: Container[str]) -> Iterator[Notice]:
    """Name the columns that were left out as IDs, as empty, or because the file says so."""
    unused = [reading for reading in schema.columns if not reading.used and reading.name != schema.group]
    unused = [reading for reading in unused if not reading.names_the_file]
    unasked = [reading.name for reading in unused if choices.columns.get(reading.name, ColumnChoice()).used is None]
    if declared := tuple(name for name in unasked if name in declared_unused):
        fix = column_fix("use_anyway", choices, declared, used=True)
        yield Notice("declared_left_out", {"columns": declared}, fixes=(fix,))
    unused = [reading for reading in unused if not reading.kind_is_chosen and reading.name not in declared_unused]
    ids = [reading for reading in unused if reading.kind is Kind.ID]
    for reading in ids[:_MOST_IDS_WITH_FIXES]:
        kinds = (Kind.NUMBER if reading.is_numeric else Kind.TEXT, Kind.CATEGORY)
        fixes = (column_fix(f"read_as_{kind}", choices, [reading.name], kind=kind) for kind in kinds)
        yield Notice("id_left_out", {"column": reading.name}, fixes=tuple(fixes))
    if more := tuple(reading.name for reading in ids[_MOST_IDS_WITH_FIXES:]):
        yield Notice("likewise_in_columns", {"columns": more})
    others = {reading.name for reading in unused if reading.kind is not Kind.ID}
    if empty := tuple(name for name in unasked if name in others):
        yield Notice("empty_left_out", {"columns": empty}, fixes=(column_fix("use_anyway", choices, empty, used=True),))


def role_notices(schema: Schema, choices: DataChoices, guess: TargetGuess | None) -> Iterator[Notice]:
    """Name a class column whose guess is doubtful, and a group column that was guessed."""
    if guess is not None and guess.rivals:
        fixes = tuple(
            Fix("predict_column", replace_choice(choices, target=one), {"column": one}) for one in guess.rivals
        )
        if guess.name is None:
            yield Notice("no_class_guessed", fixes=fixes)
        else:
            keep = Fix("keep_class", replace_choice(choices, target=guess.name), {"column": guess.name})
            none = Fix("no_class", replace_choice(choices, target=NO_CLASS))
            yield Notice("class_in_doubt", {"column": guess.name, "others": guess.rivals}, True, (keep, *fixes, none))
    if schema.group is not None and choices.group is None:
        ungrouped = replace_choice(choices, group=NO_GROUP)
        fixes = (
            column_fix("use_to_predict", ungrouped, [schema.group], used=True),
            column_fix("do_not_group", ungrouped, [schema.group], used=False),
        )
        yield Notice("group_guessed", {"column": schema.group}, fixes=fixes)


def with_guessed_class_named(dataset: Dataset) -> Dataset:
    """Add a notice that names a class column that nobody chose, for a front end that does not show it."""
    is_named = any(notice.code == "class_in_doubt" for notice in dataset.notices)
    if dataset.schema.target is None or dataset.choices.target is not None or is_named:
        return dataset
    return replace(dataset, notices=(Notice("class_guessed", {"column": dataset.schema.target}), *dataset.notices))


def refuse_plainly_too_many_classes(evidence: KindEvidence, choices: DataChoices) -> None:
    """Refuse a class column with far too many values, before time goes into joining its spellings."""
    values = evidence.cells.distinct.values
    is_cut = choices.columns.get(evidence.name, ColumnChoice()).ranges
    if len(values) > _MOST_SPELLINGS_OF_A_CLASS * limits.MAX_CLASSES and not is_cut and not combine_few_tags(values):
        raise _too_many(evidence.name, len(values), evidence.may_be_numbers, choices)


def class_notices(inferred: InferredColumn, choices: DataChoices) -> Iterator[Notice]:
    """Warn of a measurement used as the class, and refuse more classes or tags than the limit."""
    column, name, count = inferred.column, inferred.column.reading.name, inferred.column.distinct
    is_number = inferred.guess.kind is Kind.NUMBER and not column.reading.range_edges
    if count > limits.MAX_CLASSES:
        if is_number or not _lists_tags(column, choices):
            raise _too_many(name, count, is_number, choices)
        if not combine_few_tags(column.categories.labels):
            raise Refusal("tag_limit", column=name, count=len(count_tags(column.categories)), limit=limits.MAX_TAGS)
    if is_number and count > _FEW_CLASSES:
        seldom_repeats = 3 * count > len(column.store) - column.missing
        has_many = count > _MOST_NUMBERED_CLASSES and not names.names_the_class(name)
        if seldom_repeats or has_many or (column.numbers % 1 > 0).any():
            yield Notice("class_is_measurement", {"column": name, "count": count}, True, _range_fixes(name, choices))


def _lists_tags(column: Column, choices: DataChoices) -> bool:
    chosen = choices.label_notes.get(column.reading.name, LabelNotes()).has_tags
    return look_like_tags(column.categories) if chosen is None else chosen


def _too_many(name: str, count: int, is_number: bool, choices: DataChoices) -> Refusal:
    fixes = _range_fixes(name, choices) if is_number else ()
    return Refusal("class_limit", fixes=fixes, column=name, count=count, limit=limits.MAX_CLASSES)


def _range_fixes(name: str, choices: DataChoices) -> tuple[Fix, ...]:
    return tuple(
        replace(column_fix("cut_into_ranges", choices, [name], ranges=count), parameters={"count": count})
        for count in (2, 3, 5)
    )
