"""Infers a wide table's categories once for each set of words, since genotypes or answers recur in every column."""

from collections.abc import Callable

from msgspec.structs import replace

from nbgui.core.data.table import Column
from nbgui.core.io.inference.columns import InferredColumn
from nbgui.core.io.inference.kinds import KindEvidence

# Within these, a column is a category whatever its name and however its rows are shared among the words.
_MOST_WORDS, _LONGEST_WORD_BYTES, _FEWEST_ROWS_PER_WORD = 20, 11, 4


class AlikeColumns:
    """Remembers the columns of a few short words. It is only for those about which nothing was chosen or declared."""

    def __init__(self, markers: tuple[str, ...]) -> None:
        self._blanks = {"", *markers}
        self._by_values: dict[frozenset[str], InferredColumn] = {}

    def infer(
        self, evidence: KindEvidence, heading: str | None, afresh: Callable[[], InferredColumn]
    ) -> InferredColumn:
        """Return what `afresh` would, without calling it if an earlier column had the same values."""
        values = self._few_words(evidence)
        if values is None:
            return afresh()
        if (earlier := self._by_values.get(values)) is not None:
            reading = replace(earlier.column.reading, name=evidence.name)
            return replace(earlier, column=Column(reading, evidence.cells, heading))
        inferred = afresh()
        reading, spellings = inferred.column.reading, inferred.spellings
        # Which of two similar spellings leads depends on their counts.
        are_distinct = spellings is not None and not spellings.apart and set(spellings.labels) == values - self._blanks
        if reading.type.has_labels and are_distinct:
            self._by_values[values] = inferred
        return inferred

    def _few_words(self, evidence: KindEvidence) -> frozenset[str] | None:
        if evidence.may_be_numbers or len((distinct := evidence.cells.distinct).values) > _MOST_WORDS:
            return None
        rows = dict(zip(distinct.values.to_pylist(), distinct.counts.tolist(), strict=True))
        words = rows.keys() - self._blanks
        filled = sum(rows[word] for word in words)
        is_full = filled >= max(len(evidence.cells) / 2, _FEWEST_ROWS_PER_WORD * len(words)) and all(rows.values())
        are_short = all(word.isalpha() and len(word.encode()) <= _LONGEST_WORD_BYTES for word in words)
        return frozenset(rows) if len(words) > 1 and is_full and are_short else None
