"""What the user should know about a table before training on it. Nothing here is worse than linear."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.messages import Fix, Notice
from nbgui.core.data.cells.store import spread_rows
from nbgui.core.data.dataset import Schema
from nbgui.core.data.fixes import column_fix
from nbgui.core.data.repeats import repeated_rows
from nbgui.core.data.table import Column, Table
from nbgui.core.data.tag_lists import look_like_tags
from nbgui.core.io.checks.leaks import leak_notices
from nbgui.core.io.checks.screening import columns_to_check
from nbgui.core.io.checks.suspect_notices import suspect_notices
from nbgui.core.runtime.arrays import Flags, Ints, count_codes
from nbgui.core.runtime.progress import Progress

_SAMPLE_ROWS = 3000
_LEAST_ROWS = 20
"""In fewer, columns agree by chance."""
_NEARLY_EMPTY = 0.95
_RARE_CLASS_ROWS = 5
_MOST_ROWS_IN_A_FIX = 200_000


def health_notices(
    table: Table, schema: Schema, choices: DataChoices, is_sample: bool, progress: Progress
) -> list[Notice]:
    """Check the included rows for empty, constant, twin and leaking columns, rare classes and repeats."""
    if not len(table):
        return []
    predictors = [table[column.name] for column in schema.predictors]
    rows = spread_rows(len(table), _SAMPLE_ROWS)
    target = None if schema.target is None else table[schema.target]
    classes = None if target is None else target.categories.codes[rows]
    checked = columns_to_check(predictors, rows, classes, progress.part(0, 0.2))
    samples = {column: column.comparable(rows) for column in progress.part(0.2, 0.4).each(checked)}
    notices = list(_emptiness_notices(samples, len(table), choices))
    notices += suspect_notices(predictors, checked, table.positions, choices, progress.part(0.4, 0.5))
    if len(table) >= _LEAST_ROWS:
        notices += _twin_notices(samples, choices, progress.part(0.5, 0.6))
    originals = None
    if schema.weight is None and not is_sample and predictors:
        originals = _repeated_rows(table, schema.group, progress.part(0.6, 0.8))
    if target is not None and classes is not None:
        if len(table) >= _LEAST_ROWS:
            labels = target.categories.labels.to_pylist()
            classes = np.where(_are_first_of_kin(table, rows, schema.group, originals), classes, -1)
            notices += leak_notices(samples, classes, labels, choices, progress.part(0.8, 1))
        if not is_sample:
            notices += _class_size_notices(target, table.positions, choices)
    if originals is not None:
        notices.append(_repeats_notice(table.positions[originals != np.arange(len(table))], choices))
    return notices


def _are_first_of_kin(table: Table, rows: Ints, group: str | None, originals: Ints | None) -> Flags:
    """Mark one of the `rows` of each person, and one of each set of copies, since the others would give it away."""
    relations: list[np.ndarray] = [] if originals is None else [originals[rows]]
    if group is not None:
        relations.append(table[group].comparable(rows))
    is_first = np.ones(len(rows), np.bool_)
    for keys in relations:
        is_first &= np.isin(np.arange(len(rows)), np.unique(keys, return_index=True, equal_nan=False)[1])
    return is_first


def _leave_out_notice(code: str, names: Sequence[str], choices: DataChoices) -> Notice:
    return Notice(code, {"columns": tuple(names)}, fixes=(column_fix("leave_out", choices, names, used=False),))


def _emptiness_notices(samples: dict[Column, np.ndarray], row_count: int, choices: DataChoices) -> Iterator[Notice]:
    sparse, constant = [], []
    for column, sample in samples.items():
        filled = sample[~np.isnan(sample)]
        if len(filled) <= 0.2 * len(sample) and column.missing >= _NEARLY_EMPTY * row_count:
            sparse.append(column.reading.name)
        elif row_count > 1 and (filled == filled[:1]).all() and column.distinct == 1:
            constant.append(column.reading.name)
    if sparse:
        yield _leave_out_notice("nearly_empty_columns", sparse, choices)
    if constant:
        yield _leave_out_notice("constant_columns", constant, choices)


def _twin_notices(samples: dict[Column, np.ndarray], choices: DataChoices, progress: Progress) -> Iterator[Notice]:
    """Name columns that duplicate another, even with other labels or units."""
    groups: dict[bytes, list[Column]] = defaultdict(list)
    for column in progress.each(list(samples)):
        if (pattern := _pattern(column, samples[column])) is not None:
            groups[pattern].append(column)
    pairs = [(first.reading.name, twin.reading.name) for first, *twins in groups.values() for twin in twins]
    if pairs:
        originals, twins = zip(*pairs, strict=True)
        parameters = {"columns": twins, "originals": tuple(dict.fromkeys(originals))}
        yield Notice("twin_columns", parameters, True, (column_fix("leave_out", choices, twins, used=False),))


def _pattern(column: Column, sample: np.ndarray) -> bytes | None:
    """Fingerprint a column, ignoring its labels and scale. None if a match could be chance."""
    _, firsts, groups, counts = np.unique(sample, return_index=True, return_inverse=True, return_counts=True)
    if len(sample) - counts.max() < 10:
        return None
    if column.type.has_words:
        return "\n".join(pc.utf8_slice_codeunits(column.texts[:_SAMPLE_ROWS], 0, 40).to_pylist()).encode()
    if not column.type.has_labels and 4 * len(counts) > len(sample):
        low, high = np.nanmin(sample), np.nanmax(sample)
        return bytes(np.nan_to_num((sample - low) / (high - low), nan=-1).round(6).tobytes())
    return bytes(firsts[groups].tobytes()) if 2 * len(counts) <= len(sample) else None


def _class_size_notices(target: Column, positions: Ints, choices: DataChoices) -> Iterator[Notice]:
    codes, labels = target.categories.codes, target.categories.labels
    if target.missing:
        yield Notice("unlabelled_rows", {"count": target.missing, "row": int(positions[target.blank.argmax()]) + 1})
    sizes = count_codes(codes, len(labels))
    rare = np.flatnonzero((sizes > 0) & (sizes < _RARE_CLASS_ROWS))
    # A rare combination of tags is no rare class.
    if len(rare) and sizes.max() >= 3 * _RARE_CLASS_ROWS and not look_like_tags(target.categories):
        fixes = _exclusion_fixes("exclude_rare_classes", positions[np.isin(codes, rare)], choices)
        parameters = {"classes": tuple(labels.take(rare).to_pylist()), "least": _RARE_CLASS_ROWS}
        yield Notice("classes_with_few_rows", parameters, fixes=fixes)


def _repeated_rows(table: Table, group: str | None, progress: Progress) -> Ints | None:
    readings = [column.reading for column in table.columns.values()]
    has_text = any(reading.used and reading.type.has_words for reading in readings)
    # Cases with their own IDs may well measure the same, but they do not write the same text.
    names = [reading.name for reading in readings if reading.used or (not reading.type.is_evidence and not has_text)]
    if group is not None and group not in names:
        names.append(group)
    return repeated_rows(table, names, progress)


def _repeats_notice(repeats: Ints, choices: DataChoices) -> Notice:
    parameters = {"count": len(repeats), "row": int(repeats[0]) + 1}
    return Notice("repeated_rows", parameters, fixes=_exclusion_fixes("exclude_repeats", repeats, choices))


def _exclusion_fixes(code: str, positions: Ints, choices: DataChoices) -> tuple[Fix, ...]:
    if len(positions) > _MOST_ROWS_IN_A_FIX:
        return ()
    return (Fix(code, replace(choices, excluded_rows=choices.excluded_rows | frozenset(positions.tolist()))),)
