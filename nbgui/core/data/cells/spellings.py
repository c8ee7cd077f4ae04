"""Which spellings are one category, and what that category is called."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.numbers import PLAIN, NumberFormat, Numerals, floats_where, spelled
from nbgui.core.data.cells.strings import HAN, LETTERS, first_among, flags_of, matches, single_spaced, tidied
from nbgui.core.data.values import Categories
from nbgui.core.runtime.arrays import Flags, Ints

CODE = r"^0\d+$|^\d{16,}$"
"""Digits that a number would not keep."""

_BARE_NUMBER = r"^[+(-]?[\d.,' ]+([eE][+-]?\d+)?[)-]?$"
_STRAY_SHARE = 0.2
_WORD = f"[{LETTERS}]{{3}}|[{HAN}]|^(?i:no|ok|ja|si)$"


@dataclass(frozen=True)
class Spellings:
    labels: tuple[str, ...]
    """In natural order."""
    joined: tuple[tuple[str, str], ...]
    """Each stray spelling, and the label that it joins."""
    apart: tuple[str, ...]
    """Labels that differ from another by case or a final full stop only."""


def keys_of(values: pa.Array, style: NumberFormat | None) -> pa.StringArray:
    """Normalise values to keys; values with one key are one category. `style` is given for a numeric column."""
    keys = tidied(values)
    if style is None:
        return pc.replace_substring_regex(keys, r"^(-?(?:0|[1-9]\d*))[.,]00?$", r"\1")
    plain = matches(keys, r"^(0|-?[1-9]\d*)$") if style.scale_without_unit == 1 else np.zeros(len(keys), np.bool_)
    if plain.all():
        return keys
    numbers = Numerals.of(keys).read(style)
    return pc.if_else(np.isnan(numbers) | matches(keys, CODE), keys, spelled(numbers))


def choose_spellings(values: pa.Array, counts: Ints, style: NumberFormat | None, join: bool | None) -> Spellings:
    """Name the categories of a column with these distinct, filled `values`. `join` None joins only strays."""
    keys = keys_of(values, style)
    if keys.equals(values) and len(_loose_keys(keys).unique()) == len(keys):
        return Spellings(_in_order(keys), (), ())
    order = np.argsort(-counts, kind="stable")
    values, counts = values.take(order), counts[order]
    keys, firsts, groups = _group_keys(keys.take(order))
    totals = np.bincount(groups, counts, len(keys))
    typed = pc.utf8_normalize(single_spaced(values.take(firsts)), "NFC")
    labels = pc.if_else(matches(tidied(typed), _BARE_NUMBER), keys, typed)

    order = np.argsort(-totals, kind="stable")
    keys, labels, totals = keys.take(order), labels.take(order), totals[order]
    _, firsts, groups = _group_keys(_loose_keys(keys))
    leaders = firsts[groups]
    follows = (leaders != np.arange(len(keys))) & ~matches(keys, r"^\d+$")
    if not follows.any():
        return Spellings(_in_order(labels), (), ())
    strays = follows & (_are_strays(keys, totals, leaders) if join is None else join)
    apart = np.isin(groups, groups[follows & ~strays]) & ~strays
    joined = zip(labels.filter(strays).to_pylist(), labels.take(leaders[strays]).to_pylist(), strict=True)
    return Spellings(_in_order(labels.filter(~strays)), tuple(joined), _in_order(labels.filter(apart)))


def labels_for(values: pa.Array, known: pa.Array, style: NumberFormat | None, join: bool) -> pa.StringArray:
    """Give each value the known label that it is a spelling of, or else its own normalised form."""
    keys = keys_of(values, style)
    if not len(known):
        return keys
    # Labels that are bare numbers are written plainly, whatever the format of the file at hand.
    known_keys = keys_of(known, None)
    if style is not None:
        known_keys = pc.if_else(matches(known_keys, PLAIN), known_keys, keys_of(known, style))
    found = first_among(keys, known_keys)
    for loosen in (_strip_padding, _loose_keys) if join else ():
        if (found < 0).any():
            loose, firsts, groups = _group_keys(loosen(known_keys))
            only_holders = np.append(np.where(np.bincount(groups) == 1, firsts, -1), -1)
            found = np.where(found < 0, only_holders[first_among(loosen(keys), loose)], found)
    return pc.if_else(found < 0, keys, known.take(np.maximum(found, 0)))


def categories_of(codes: Ints, labels: pa.Array) -> Categories:
    """Build categories in natural order from codes into `labels`, which may repeat or be ""."""
    distinct = labels.unique()
    distinct = distinct.filter(pc.not_equal(distinct, ""))
    distinct = distinct.take(natural_order(distinct))
    return Categories(first_among(labels, distinct)[codes], distinct)


def natural_order(labels: pa.Array) -> Ints:
    """Return the sort order: numbers by value, then the rest alphabetically, with "a2" before "a10"."""
    if len(labels) < 2:
        return np.arange(len(labels))
    if flags_of(pc.ascii_is_decimal(labels)).all():
        numbers = labels.cast(pa.float64()).to_numpy()
        if len(set(numbers)) == len(labels):
            return np.argsort(numbers)
    padded = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_slice_codeunits(labels, 0, 80)), r"\d+", r"000000000\0")
    keys = {
        "number": floats_where(labels, matches(labels, PLAIN)),
        "words": pc.replace_substring_regex(padded, r"0*(\d{10,})", r"\1"),
        "label": labels,
    }
    order = pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys])
    return np.asarray(order.to_numpy(), np.int64)


def _in_order(labels: pa.Array) -> tuple[str, ...]:
    return tuple(labels.take(natural_order(labels)).to_pylist())


def _group_keys(keys: pa.Array) -> tuple[pa.Array, Ints, Ints]:
    """Return the distinct keys, the first index of each, and every key's index among them."""
    encoded = keys.dictionary_encode()
    groups = encoded.indices.to_numpy()
    return encoded.dictionary, np.unique(groups, return_index=True)[1], groups


def _strip_padding(keys: pa.Array) -> pa.Array:
    """Strip a final full stop, leading zeros, and the marks that make a spreadsheet keep those zeros."""
    keys = pc.replace_substring_regex(keys, r"""^="(.*)"$|^'([-=+@0].*)$""", r"\1\2")
    return pc.replace_substring_regex(keys, r"^0+(\d+)$|([^.。])[.。]$", r"\1\2")


def _loose_keys(keys: pa.Array) -> pa.Array:
    return _strip_padding(pc.utf8_lower(keys))


def _are_strays(keys: pa.Array, totals: np.ndarray, leaders: Ints) -> Flags:
    """Mark the keys that are misspellings of their leader, the commonest key like them.

    A word is the same word in any case. Codes (a and A, abc1 and ABC1) are the same only if one is rare.
    """
    is_code = matches(keys, r"[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z]\d")
    is_word = matches(keys, _WORD) & ~np.isin(leaders, leaders[is_code])
    same_letters = flags_of(pc.equal(_strip_padding(keys), _strip_padding(keys.take(leaders))))
    is_rare = totals <= _STRAY_SHARE * totals[leaders]
    # Where one pair of codes plainly differs on purpose, a rare pair does too.
    on_purpose = ~(is_word | same_letters | is_rare)
    return np.asarray(same_letters | is_word | (is_rare & ~on_purpose.any()))
