"""Compares IDs as people write them, and guesses which columns of two tables hold the same ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.store import Cells, spread_rows
from nbgui.core.data.cells.strings import first_among, flags_of, in_one_piece, is_among, matches, strings_of, tidied
from nbgui.core.io.layout import names
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.runtime.arrays import Ints, count_codes
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_SAMPLE_ROWS = 1000
_MOST_COLUMNS = 100
_LONGEST_ID = 200
_SHARES = 10
_NO_ID = ("?", "-", "n/a", "#n/a", "nan", "null", "\\n")
_WHOLE_NUMBER = r"^0*(\d+?)(\.0+)?$"


def plain_ids(cells: Cells) -> pa.StringArray:
    """Write each ID in one way: without outer spaces, in lower case, and 007 or 7.0 as 7. A blank stays ""."""
    if pa.types.is_dictionary(cells.strings.type):
        return plain_ids(Cells(cells.distinct.values)).take(cells.distinct.codes)
    ids = in_one_piece(cells.strings)
    is_simple = flags_of(pc.ascii_is_alnum(ids)).all()
    ids = pc.ascii_lower(ids) if is_simple else pc.utf8_lower(tidied(ids))
    may_be_padded = flags_of(pc.starts_with(ids, "0"))
    if not is_simple:
        may_be_padded = may_be_padded | flags_of(pc.ends_with(ids, "0"))
    if may_be_padded.any():
        unpadded = pc.replace_substring_regex(ids.filter(may_be_padded), _WHOLE_NUMBER, r"\1")
        ids = pc.replace_with_mask(ids, may_be_padded, unpadded)
    is_blank = is_among(ids, _NO_ID)
    return pc.if_else(is_blank, "", ids) if is_blank.any() else ids


def look_up(wanted: pa.StringArray, known: pa.StringArray) -> tuple[Ints, Ints]:
    """Find the first row of `known` that has each wanted ID, or -1; and the first that has each of its own.

    The IDs are shared out by their last character: small hash tables are twice as fast, and run on every core.
    """
    rows, firsts = np.full(len(wanted), -1), np.arange(len(known))
    our_shares, their_shares = in_parallel(_shares, (wanted, known))

    def look_up_share(share: int) -> None:
        ours, theirs = our_shares[share], their_shares[share]
        values = known.take(theirs)
        found = first_among(wanted.take(ours), values)
        rows[ours] = np.append(theirs, -1)[found]
        if np.count_nonzero(np.bincount(found[found >= 0])) < len(theirs):  # or else none is a repeat
            firsts[theirs] = theirs[first_among(values, values)]

    list(in_parallel(look_up_share, range(_SHARES)))
    return rows, firsts


def _shares(ids: pa.StringArray) -> list[Ints]:
    """Return the ascending rows of each share."""
    offsets = np.frombuffer(ids.buffers()[1], np.int32)[ids.offset : ids.offset + len(ids) + 1]
    characters = np.frombuffer(ids.buffers()[2] or b"\0", np.uint8)
    shares = np.where(np.diff(offsets) > 0, characters.take(offsets[1:] - 1, mode="clip") % _SHARES, 0)
    ends = np.cumsum(count_codes(shares, _SHARES))
    return np.split(np.argsort(shares, kind="stable"), ends[:-1])


def counts_the_rows(cells: Cells) -> bool:
    """Whether the cells run 1, 2, 3 or 0, 1, 2, which says where a row is and not which it is."""
    if len(cells) and cells.strings[0].as_py() not in ("0", "1"):
        return False
    first = cells.strings[:_SAMPLE_ROWS].to_pylist()
    return any(first == [str(start + row) for row in range(len(first))] for start in (0, 1))


class _Sample(NamedTuple):
    name: str
    cells: Cells
    ids: pa.StringArray
    """The distinct ones among some of its rows."""
    distinct_share: float
    """Of those rows, if they are filled."""

    @property
    def is_varied(self) -> bool:
        return self.distinct_share > 0.5

    @property
    def is_unique(self) -> bool:
        return self.distinct_share > 0.95


class _Pair(NamedTuple):
    ours: _Sample
    theirs: _Sample
    has_same_name: bool


def guess_ids(ours: RawTable, theirs: RawTable, progress: Progress) -> tuple[str, str] | None:
    """Find the column of each table whose values the other shares most. None if no pair is plausible."""
    our_samples, pairs = list(_samples(ours)), []
    wanted = pa.concat_arrays([strings_of([]), *(sample.ids for sample in our_samples)])
    for other in progress.each(list(_samples(theirs))):
        if not (other.is_varied or names.names_an_id(other.name)):
            continue
        ids = plain_ids(other.cells)
        shared = ids.filter(pc.is_in(ids, wanted))
        for own in our_samples:
            pair = _Pair(own, other, names.name_key(own.name) == names.name_key(other.name))
            if _is_plausible(pair, int(flags_of(pc.is_in(own.ids, shared)).sum())):
                pairs.append(pair)
    if len(pairs) > 1:
        counts = [_shared_count(pair) for pair in progress.each(pairs)]
        ranks = [(2 * count >= max(counts), *_rank(pair), count) for pair, count in zip(pairs, counts, strict=True)]
        pairs = [pairs[ranks.index(max(ranks))]]
    return (pairs[0].ours.name, pairs[0].theirs.name) if pairs else None


def _samples(table: RawTable) -> Iterator[_Sample]:
    """Sample the columns that could hold IDs: not measurements, long texts or the names of the files."""
    rows = spread_rows(len(table.positions), _SAMPLE_ROWS)
    columns = sorted(zip(table.names, table.columns, strict=True), key=lambda pair: not names.names_an_id(pair[0]))
    for name, cells in columns[:_MOST_COLUMNS]:
        sample = in_one_piece(cells.at(rows))
        is_measured = matches(sample, r"^-?\d+\.\d*[1-9]\d*$").mean() > 0.5 and not names.names_an_id(name)
        if is_measured or name == table.declared.file_column or sample.nbytes > _LONGEST_ID * len(sample):
            continue
        ids = plain_ids(Cells(sample))
        ids = ids.filter(pc.not_equal(ids, ""))
        if len(distinct := ids.unique()):
            yield _Sample(name, cells, distinct, len(distinct) / len(ids))


def _is_plausible(pair: _Pair, found: int) -> bool:
    """Whether it is no accident that so many of our sampled values are among theirs."""
    if not found:
        return False
    own, other = pair.ours, pair.theirs
    is_named_so = names.names_an_id(own.name) or names.names_a_code(own.name)
    if pair.has_same_name and (is_named_so or own.is_varied):
        return True
    has_most_of_theirs = found / len(own.ids) * len(own.cells) >= 0.7 * len(other.cells)
    are_numbers = flags_of(pc.ascii_is_decimal(own.ids)).all()
    if are_numbers and not (is_named_so or pair.has_same_name):
        # Ages and counts are among any long run of numbers, so ours must hold nearly all of theirs.
        if own.is_unique and other.is_unique and not counts_the_rows(own.cells):
            return has_most_of_theirs
        return found >= 0.8 * len(own.ids) and found >= 0.8 * len(other.ids)
    if own.is_varied and found > 2 and (not are_numbers or has_most_of_theirs):
        return True
    return 2 * found >= min(len(own.ids), len(other.ids))


def _shared_count(pair: _Pair) -> int:
    return int(flags_of(pc.is_in(plain_ids(pair.ours.cells).unique(), plain_ids(pair.theirs.cells))).sum())


def _rank(pair: _Pair) -> tuple[bool, ...]:
    """Rank row numbers last, since two files in different orders both have them."""
    are_positions = counts_the_rows(pair.ours.cells) and counts_the_rows(pair.theirs.cells)
    is_named_so = any(names.names_an_id(one.name) for one in (pair.ours, pair.theirs))
    return not are_positions, pair.has_same_name, is_named_so
