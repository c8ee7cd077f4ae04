"""Names the numbers that look like codes for "no answer" or like slips, and offers to blank them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from nbgui.core.contract.messages import Fix, Notice
from nbgui.core.data.cells.store import Cells
from nbgui.core.data.suspects import USUAL_CODES, Suspects, codes_off_the_scale, find_suspects
from nbgui.core.data.table import Column
from nbgui.core.io.checks.value_notices import condense_notices
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.parallel import each_column
from nbgui.core.runtime.progress import Progress

_MOST_SUSPECTS = 1000
_FEWEST_SHARING = 3
_MOST_ANSWERS = 30
_FIRST_ROWS = 200


def suspect_notices(
    predictors: Sequence[Column], checked: Sequence[Column], positions: Ints, choices: DataChoices, progress: Progress
) -> list[Notice]:
    """Give one notice for the codes that several columns share, and one for each of the `checked` that has others."""
    suspects = dict(zip(checked, each_column(_suspects_of, checked, len(positions), progress), strict=True))
    shared = _shared_codes(predictors, suspects)
    own = [column for column, found in suspects.items() if found.wild or set(found.codes) - shared.get(column, set())]
    notices = condense_notices(_own_notice(column, suspects[column], positions, choices) for column in own)
    if shared:
        cells = {column.reading.name: _written(codes) for column, codes in shared.items()}
        parameters = {"columns": tuple(cells), "values": _written(set().union(*shared.values()))}
        notices.insert(0, Notice("shared_codes", parameters, True, (_blanking("blank_in_all", cells, choices),)))
    return notices


def _suspects_of(column: Column) -> Suspects:
    suspects = find_suspects(column.numbers) if column.reading.is_numeric else Suspects()
    # Among numbered categories, a far number is only one more category.
    return suspects if column.type.is_quantity or suspects.codes else Suspects()


def _shared_codes(columns: Sequence[Column], suspects: Mapping[Column, Suspects]) -> dict[Column, set[float]]:
    """Find the codes that lie off the scale of several questions, however near. In one alone that proves nothing."""
    scales = {column: _scale(column, column in suspects) for column in columns if column.reading.is_numeric}
    off_scale = {scale: codes for scale in set(scales.values()) if (codes := codes_off_the_scale(scale))}
    found = defaultdict(set, {column: set(off_scale[scale]) for column, scale in scales.items() if scale in off_scale})
    for column, far in suspects.items():
        found[column].update(far.codes)
    uses = Counter(code for codes in found.values() for code in codes)
    # Among very many counts, a few have a lone 9 by chance.
    fewest_of_positive = max(_FEWEST_SHARING, sum(map(bool, scales.values())) / 10)
    common = {code for code, count in uses.items() if count >= (_FEWEST_SHARING if code < 0 else fewest_of_positive)}
    if not common:
        return {}
    # Once -1 is known for a code, it is one beside 0 and 1 too.
    negative = {code for code in common if code < 0}
    for column, scale in scales.items():
        if set(scale) - negative == {0, 1}:
            found[column] |= negative & set(scale)
    return {column: found[column] & common for column in columns if found[column] & common}


def _scale(column: Column, is_checked: bool) -> tuple[float, ...]:
    """The ascending values of a column of few whole numbers; none for any other."""
    if column.type.has_labels:
        return _numbers_of(column.reading.spellings) if len(column.reading.spellings) <= _MOST_ANSWERS else ()
    if not is_checked:
        return ()
    first = column.numbers[:_FIRST_ROWS]
    if (first % 1 > 0).any() or len(np.unique(first)) > _MOST_ANSWERS:
        return ()
    if not USUAL_CODES.intersection((np.fmin.reduce(column.numbers), np.fmax.reduce(column.numbers))):
        return ()
    return tuple(np.unique(column.numbers[~column.blank]).tolist())


@lru_cache(maxsize=256)  # the columns of a wide table have the same few labels
def _numbers_of(labels: tuple[str, ...]) -> tuple[float, ...]:
    are_whole = all(label.removeprefix("-").isdecimal() for label in labels)
    return tuple(sorted(map(float, labels))) if are_whole else ()


def _written(codes: set[float]) -> tuple[str, ...]:
    return tuple(f"{code:.15g}" for code in sorted(codes))


def _own_notice(column: Column, suspects: Suspects, positions: Ints, choices: DataChoices) -> Notice:
    name, rows = column.reading.name, np.flatnonzero(suspects.mask(column.numbers))
    values = tuple(dict.fromkeys(Cells(column.store.at(rows)).distinct.tidy[:_MOST_SUSPECTS].to_pylist()))
    parameters = {"column": name, "values": values, "row": int(positions[rows[0]]) + 1}
    fix = _blanking("blank_suspects", {name: values}, choices)
    return Notice("wild_values" if suspects.wild else "suspect_codes", parameters, True, (fix,))


def _blanking(code: str, cells: Mapping[str, tuple[str, ...]], choices: DataChoices) -> Fix:
    columns = dict(choices.columns)
    for name, values in cells.items():
        earlier = columns.get(name, ColumnChoice())
        columns[name] = replace(earlier, missing_codes=(*earlier.missing_codes, *values))
    return Fix(code, replace(choices, columns=columns))
