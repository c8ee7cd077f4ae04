"""Guesses how the lines of a text file are cut into cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbgui.core.contract.choices import LINES, SPACES
from nbgui.core.contract.messages import Refusal
from nbgui.core.io.readers.records import Dialect, Records, split_records

# A comma is the likeliest to be there for another reason, so it loses a tie.
_USUAL = ("\t", ";", "|", ",")
_SENTENCE_ENDS = tuple(mark.encode() for mark in "。！？…")
_TAB_BY_SEPARATOR = re.compile(rb'\t"?[,;|]|[,;|]"?\t')
_PADDING = re.compile(rb'(?m)(?:^|[,;|])"? *+\t[\t ]*+|\t[\t ]*+"?(?=[,;|\r\n]|\Z)')
_SPELLED_OUT = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": SPACES, "spaces": SPACES}
_SPELLED_OUT |= {"line": LINES, "lines": LINES, "\\n": LINES, "bar": "|", "pipe": "|"}


@dataclass(frozen=True)
class SeparatorFit:
    """How well a separator cuts the first lines into a table."""

    separator: str
    width: int
    even: float
    """The share of lines that have `width` cells."""
    present: float
    """The share of lines that have more than one."""


def known_separator(written: str) -> str:
    separator = _SPELLED_OUT.get(written.lower(), written)
    if len(separator) != 1 or separator in '"\r\0' or not (separator.isascii() or separator.isprintable()):
        raise Refusal("unknown_separator", separator=written)
    return separator


def best_fit(head: bytes, quotes: bool, may_be_spaces: bool) -> SeparatorFit:
    """Find the likeliest separator, which is LINES if the text seems to be one column."""
    fits = [fit_of(head, Dialect(separator, quotes)) for separator in _USUAL if separator.encode() in head]
    if _tabs_are_padding(head):
        fits = [fit for fit in fits if fit.separator != "\t"]
    best = max((fit for fit in fits if fit.present >= 0.5), key=lambda fit: fit.even, default=None)
    unusual = ["，"] if best is None and not _is_chinese_prose(head, quotes) else []
    if may_be_spaces and (best is None or best.separator == "\t"):
        unusual.append(SPACES)
    for separator in unusual:
        fit = fit_of(head, Dialect(separator, quotes))
        if fit.even >= 0.8 and (best is None or fit.even > best.even):
            best = fit
    # A short table under several title lines.
    best = best or max(
        (fit for fit in fits if fit.width > 2 and fit.even > 0.2), key=lambda fit: fit.even, default=None
    )
    return best or SeparatorFit(LINES, 1, 1, 0)


def _is_chinese_prose(head: bytes, quotes: bool) -> bool:
    """Whether the full-width commas are punctuation: the lines end as sentences, or are pairs under one heading."""
    lines = [line for line in map(bytes.strip, head.splitlines()) if line]
    if sum(line.endswith(_SENTENCE_ENDS) for line in lines) > len(lines) / 2:
        return True
    counts = _cell_counts(split_records(head, Dialect("，", quotes)))[0]
    return bool(len(counts) and counts[0] == 1 and usual_width(counts.tolist()) == 2)


def _tabs_are_padding(head: bytes) -> bool:
    """Whether every tab is at the edge of a cell, where exports put one to stop a spreadsheet from reformatting it."""
    return b"\t" in head and bool(_TAB_BY_SEPARATOR.search(head)) and b"\t" not in _PADDING.sub(b"", head)


def fit_of(head: bytes, dialect: Dialect) -> SeparatorFit:
    counts, used = _cell_counts(split_records(head, dialect))
    if not (counts > 1).any():
        return SeparatorFit(dialect.separator, 1, 0, 0)
    width = usual_width(counts.tolist())
    even = (used <= width) & (counts >= width)
    # A header often lacks the separator that ends each row.
    even[0] |= counts[0] > 1 and counts[0] == used.max()
    return SeparatorFit(dialect.separator, width, float(even.mean()), float((counts > 1).mean()))


def usual_width(counts: Sequence[int]) -> int:
    """The commonest number of cells above one; of equals, the first."""
    return next((count for count, _ in Counter(counts).most_common() if count > 1), 1)


def dialect_for(head: bytes, separator: str, quotes: bool) -> Dialect:
    """Choose the quoting rules. In a tab file whose every line is a whole row, no cell spans lines."""
    if separator == "\t" and quotes and b'"' in head:
        bare = fit_of(head, Dialect(separator, quotes=False))
        if bare.even == 1 and len(split_records(head, Dialect(separator)).unclosed) + _spans_lines(head):
            return Dialect(separator, line_breaks_in_cells=False)
    return Dialect(separator, quotes)


def _spans_lines(head: bytes) -> bool:
    return len(split_records(head, Dialect("\t"))) < len(split_records(head, Dialect("\t", quotes=False)))


def _cell_counts(records: Records) -> tuple[np.ndarray, np.ndarray]:
    """For each line that is not blank, its number of cells, and that number without the blanks at its end."""
    used = records.used_widths()
    return np.diff(records.starts)[used > 0], used[used > 0]
