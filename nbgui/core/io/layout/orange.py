"""Orange's headers: rows of types and roles under the names, or both in each name, as in cD#species."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nbgui.core.contract.choices import Kind
from nbgui.core.io.layout.declared import declare
from nbgui.core.io.layout.header import Header, Row
from nbgui.core.io.layout.names import column_names

_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), Kind.NUMBER),
    **dict.fromkeys(("d", "discrete", "categorical"), Kind.CATEGORY),
    **dict.fromkeys(("s", "string", "text"), Kind.TEXT),
    **dict.fromkeys(("t", "time", ""), None),
}
_ROLE = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=.*")
_MARKED_NAME = re.compile(r"(?=[^#])([cmiw]?)([CDST]?)([cmiw]?)#(\S.*)")


def orange_header(rows: Sequence[Row]) -> Header | None:
    """Read the header if it is Orange's."""
    if len(rows) > 3 and len(rows[0]) > 1:
        width = len(rows[0])
        types, roles = ([*map(str.strip, row), *[""] * width][:width] for row in rows[1:3])
        if _are_types_and_roles(types, roles):
            # A list of its values also declares a category.
            kinds = [_KINDS.get(stated, Kind.CATEGORY) for stated in types]
            letters = ["".join(word[0] for word in cell.split() if "=" not in word) for cell in roles]
            return _header(rows[0], kinds, letters, first_data_row=3)
    found = [_MARKED_NAME.fullmatch(cell.strip()) if "#" in cell else None for cell in rows[0]]
    marks = [one for one in found if one]
    if len(marks) < 2 and not any(mark[1] for mark in marks):
        return None
    headings = [one[4] if one else cell for one, cell in zip(found, rows[0], strict=True)]
    kinds = [_KINDS[one[2].lower()] if one else None for one in found]
    return _header(headings, kinds, [one[1] + one[3] if one else "" for one in found], first_data_row=1)


def _are_types_and_roles(types: Row, roles: Row) -> bool:
    if not all(stated in _KINDS or " " in stated for stated in types):
        return False
    if not all(_ROLE.fullmatch(word) for cell in roles for word in cell.replace("\\ ", "_").split()):
        return False
    # Data can be single letters too, but then its next row is not mostly blank or spelled out.
    is_spelled_out = any(len(cell) > 1 for cell in roles)
    named_types = sum(stated in _KINDS for stated in types if stated)
    return is_spelled_out or (2 * named_types >= len(types) and all(types) and not all(roles))


def _header(headings: Row, kinds: Sequence[Kind | None], roles: Sequence[str], first_data_row: int) -> Header:
    """`roles` has the first letters of each column's roles."""
    names = column_names(headings)
    has_features = not all(roles)
    # Orange keeps a corpus's text among the columns that are only for show.
    unused = frozenset(
        name
        for name, kind, role in zip(names, kinds, roles, strict=True)
        if set(role) & set("iw") or ("m" in role and (has_features or kind is not Kind.TEXT))
    )
    target = next(
        (name for name, kind, role in zip(names, kinds, roles, strict=True) if "c" in role and kind is not Kind.NUMBER),
        None,
    )
    declared = replace(declare(headings, kinds), unused=unused, target=target)
    return Header(0, first_data_row, tuple(headings), declared=declared)
