"""Parts the reasons of a ranked list into those that most of its rows share, and those that set each row apart."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Flags, Floats, Ints, count_codes
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.classify.reasons import find_reasons, in_words
from nbgui.presentation.language import _, ngettext

_LONGEST_LIST = 10_000
_SHORTEST_LIST = 5
_SPARE_REASONS = 30  # looked at beyond those that are asked for, since the shared ones come first
_MOST_NAMED = 5


def is_told_apart(listing: Listing) -> bool:
    """Whether it is a call list with reasons. A longer one is much of a file, and has little in common."""
    return listing.rank is not None and listing.reasons > 0 and (listing.top or np.inf) <= _LONGEST_LIST


def all_reasons(classified: Classified, rows: Ints, listing: Listing, progress: Progress) -> pa.Table:
    """Word many reasons for each row, the strongest first. Then come the same without numbers, and the strengths."""
    deeper = replace(listing, reasons=listing.reasons + _SPARE_REASONS)
    reasons = find_reasons(classified, rows, deeper, progress.part(0, 0.6))
    columns = in_words(classified, rows, reasons, progress.part(0.6, 0.8))
    columns += in_words(classified, rows, reasons, progress.part(0.8, 1), with_numbers=False)
    columns += map(pa.array, reasons.strengths)
    return pa.table(columns, [str(place) for place in range(len(columns))])


@dataclass(frozen=True)
class ListReasons:
    own: list[pa.StringArray]
    """A column for each reason asked for: what sets each row apart."""
    shared: pa.StringArray
    """For each row, its strongest among the others."""
    common: dict[str, int]
    """The reasons that most rows have, with how many do, the strongest first."""

    @classmethod
    def of(cls, worded: pa.Table, count: int) -> Self:
        """Part what `all_reasons` gives for the whole list.

        A row is set apart by a reason that at most half of the rows have, and next by a number that speaks more
        strongly than on average in the rows which share its reason.
        """
        depth, rows = worded.num_columns // 3, worded.num_rows
        said, general, strengths = (_end_to_end(worded.columns[start:][:depth]) for start in (0, depth, 2 * depth))
        kinds = general.dictionary_encode()
        codes = np.asarray(kinds.indices).reshape(depth, rows)
        is_reason = np.asarray(pc.not_equal(kinds.dictionary, ""))
        holders = count_codes(codes.ravel(), len(is_reason))
        is_common = is_reason & (2 * holders > rows) & (rows >= _SHORTEST_LIST)
        # A reason is the stronger, the sooner it comes in the more rows.
        weights = np.bincount(codes.ravel(), np.repeat(1 / np.arange(1, depth + 1), rows), len(is_reason))
        common = np.flatnonzero(is_common)[np.argsort(-weights[is_common], kind="stable")]
        has_number = np.asarray(pc.not_equal(said, general)).reshape(depth, rows)
        is_outstanding = has_number & _are_above_mean(np.asarray(strengths).reshape(depth, rows), codes, common)
        is_uncommon = (is_reason & ~is_common)[codes]
        own = _first(said, np.select([is_uncommon, is_outstanding], [2, 1]), count)
        shared = pc.binary_join_element_wise(*_first(said, is_common[codes].astype(np.intp), count), _("; "))
        has_only_shared = np.asarray(pc.equal(own[0], "")) & is_common[codes].any(0)
        own[0] = pc.if_else(has_only_shared, _("Only the shared reasons"), own[0])
        return cls(
            own,
            pc.utf8_rtrim(shared, _("; ")),
            dict(zip(kinds.dictionary.take(common).to_pylist(), holders[common].tolist(), strict=True)),
        )

    @property
    def sentence(self) -> str:
        if not self.common:
            return ""
        named = [
            ngettext("{reason} ({count:,} row)", "{reason} ({count:,} rows)", rows).format(
                reason=formats.shortened(reason, 80), count=rows
            )
            for reason, rows in self.common.items()
        ]
        items = _("; ").join(named[:_MOST_NAMED])
        if len(named) > _MOST_NAMED:
            items = _("{items} and {count:,} more").format(items=items, count=len(named) - _MOST_NAMED)
        return _("Most of these {rows:,} rows share: {reasons}. Each row's own reasons say what sets it apart.").format(
            rows=len(self.shared), reasons=items
        )


def _end_to_end(columns: list[pa.ChunkedArray]) -> pa.Array:
    return pa.concat_arrays([column.combine_chunks() for column in columns])


def _are_above_mean(strengths: Floats, codes: Ints, compared: Ints) -> Flags:
    """Mark the reasons of the `compared` kinds that are stronger than their kind on average."""
    is_above = np.zeros(codes.shape, bool)
    for kind in compared.tolist():
        is_above |= (codes == kind) & (strengths > strengths[codes == kind].mean(dtype=float))
    return is_above


def _first(said: pa.StringArray, priorities: Ints, count: int) -> list[pa.StringArray]:
    """Keep each row's first sentences by their (reasons, rows) priorities, but none whose priority is 0."""
    rows = priorities.shape[1]
    places = np.argsort(-priorities, axis=0, kind="stable")[:count] * rows + np.arange(rows)
    with_blank = pa.concat_arrays([said, strings_of([""])])
    return [with_blank.take(np.where(priorities.ravel()[column], column, len(said))) for column in places]
