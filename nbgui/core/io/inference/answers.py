"""Recognises the answers of forms and checklists: a tick or a blank, and lists of ticked options."""

import re

import numpy as np
import pyarrow.compute as pc

from nbgui.core.data.cells.options import split_options
from nbgui.core.data.cells.store import Cells, Distinct, spread_rows
from nbgui.core.data.cells.strings import is_among, matches
from nbgui.core.data.cells.ticks import CHECK_MARKS, CROSSES, NO_WORDS, YES_WORDS
from nbgui.core.io.inference.kinds import KindEvidence
from nbgui.core.io.layout import names

_MOST_TICK_SPELLINGS = 8
_LEAST_UNTICKED_SHARE = 0.2
_SEPARATORS = (";", "┋", "|", "、", ",", "#")
_SAMPLE_ROWS = 2000
_MOST_OPTIONS = 100
_LONGEST_OPTION = 80


def guess_ticks(evidence: KindEvidence, markers: tuple[str, ...], is_class: bool) -> tuple[str, ...]:
    """Return the lower-case marks of a column of ticks and blanks, or nothing for any other column."""
    if len(evidence.sample.values) > _MOST_TICK_SPELLINGS:
        return ()
    distinct = evidence.cells.distinct
    is_empty = is_among(distinct.tidy, [""])
    is_mark = ~is_empty & ~is_among(distinct.tidy, markers) & (distinct.counts > 0)
    unticked = distinct.counts[is_empty].sum() / max(len(evidence.cells), 1)
    if not unticked or not 0 < is_mark.sum() <= _MOST_TICK_SPELLINGS:
        return ()
    marks = tuple(sorted(set(pc.utf8_lower(distinct.tidy.filter(is_mark)).to_pylist())))
    if set(marks) <= set(CHECK_MARKS) or set(marks) <= set(CROSSES):
        # One letter can be the name of the first class that someone has labelled.
        return () if is_class and marks in (("v",), ("*",)) else marks
    # In the class column, a word and blanks are the first few labels.
    if is_class or len(marks) > 1 or marks[0] in NO_WORDS:
        return ()
    # Survey tools write the option itself where it was ticked. A constant with a few gaps is no such column.
    is_option = re.search(r"[^\W\d]{2}|[^\W\x00-\x7f]", marks[0]) and (
        unticked >= _LEAST_UNTICKED_SHARE or marks[0] in evidence.name.lower()
    )
    return marks if marks[0] in YES_WORDS or (is_option and distinct.counts[is_mark].sum() > 1) else ()


def tick_labels(name: str) -> tuple[str, str]:
    """Return the words for no and yes, in the language of the heading."""
    return ("否", "是") if re.search("[\u3400-\u9fff]", name) else ("no", "yes")


def guess_option_separator(evidence: KindEvidence) -> str:
    """Return what stands between the options in cells like "Bus;Car", or "" if the cells are no such lists."""
    present = [mark for mark in _SEPARATORS if matches(evidence.sample.tidy, re.escape(mark)).sum() >= 2]
    if not present or names.names_text(evidence.name):
        return ""
    sample = Cells(evidence.cells.at(spread_rows(len(evidence.cells), _SAMPLE_ROWS))).distinct
    return next((mark for mark in present if _lists_options(sample, mark)), "")


def _lists_options(sample: Distinct, separator: str) -> bool:
    """Whether a few short parts recur in different company and places, unlike those of "Leeds, UK" or of prose."""
    owners, options = split_options(sample.tidy, separator)
    codes, count = options.codes, len(options.labels)
    if not count:
        return False
    is_shared = np.bincount(codes, minlength=count) > 1
    is_shared &= pc.utf8_length(options.labels).to_numpy() <= _LONGEST_OPTION
    # The rest may be what people wrote under "Other".
    if not 2 <= is_shared.sum() <= _MOST_OPTIONS or np.average(is_shared[codes], weights=sample.counts[owners]) < 0.8:
        return False
    is_first = np.diff(owners, prepend=-1) > 0
    is_alone = np.bincount(owners)[owners] == 1
    moves = np.intersect1d(codes[is_first], codes[~is_first])
    # A comma also joins the clauses of a stock remark, which never stand alone.
    least_alone = 2 if separator == "," else 0
    return bool(len(moves) >= is_shared.sum() / 3 and is_alone.sum() >= least_alone)
