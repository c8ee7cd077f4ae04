"""Finds rows again in a changed table, by their cells and by any ID that the cells bear out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from nbgui.core.contract.edits import RowKey
from nbgui.core.data.hashing import Hashes
from nbgui.core.data.positions import find_positions
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.project.editing.row_candidates import (
    Candidates,
    ColumnTraits,
    chance_of_equality,
    combined,
    occurrences,
    sole_matches,
    telling_halves,
)
from nbgui.core.project.editing.row_keys import holding, keys_of, sample_rows, unpacked
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress

_NO_COINCIDENCE = 0.001
_LEAST_OVERLAP = 0.1
_LEAST_STEADY_SHARE = 0.75
_MOST_ORDINARY_TWINS = 0.5


@dataclass(frozen=True)
class SoughtRows:
    """Rows of one earlier version of a table, in their order there."""

    positions: Ints
    keys: Sequence[RowKey]
    names: Sequence[str]
    """The columns that the keys were made from."""
    row_count: int | None = None
    """Of that version. None for rows that had gone from it, which say nothing about the table as a whole."""


@dataclass(frozen=True)
class FoundRows:
    positions: Ints
    """Of each sought row, or -1."""
    is_same_data: bool
    ids_stay: bool = False
    """A row's ID has not changed, so an equal row with another ID is another row."""

    @property
    def count(self) -> int:
        return int((self.positions >= 0).sum())


def find_rows(sought: SoughtRows, raw: RawTable, progress: Progress, main: FoundRows | None = None) -> FoundRows:
    """Find the sought rows in the table. None is found in other data, and no row is found twice.

    `main` is what was found of the latest version, when the sought rows are of an earlier one.
    """
    if not raw.row_count or set(sought.names).isdisjoint(raw.names):
        return FoundRows(np.full(len(sought.keys), -1), is_same_data=False)
    return _Matcher(sought, raw, progress).run(main)


class _Matcher:
    """Pairs old rows with new ones in passes, the surest first. A row's content is its cells outside the IDs."""

    def __init__(self, sought: SoughtRows, raw: RawTable, progress: Progress) -> None:
        self.sought, self.raw, self.progress = sought, raw, progress
        places = {name: index for index, name in enumerate(raw.names)}
        shared = [index for index, name in enumerate(sought.names) if name in places]
        self.indices = [places[sought.names[index]] for index in shared]
        id_columns = {key.id_column for key in sought.keys}
        is_named_id = np.array([raw.names[index] in id_columns for index in self.indices])
        self.traits = traits = ColumnTraits.of(raw, [raw.columns[index] for index in self.indices], is_named_id)
        ids, content = np.flatnonzero(traits.is_id), np.flatnonzero(~traits.is_id)
        if not len(content) and (len(ids) > 1 or len(sought.names) == 1 or not traits.is_counter.any()):
            longest = traits.size.argmax()  # numbered names, or codes, are all that these rows hold
            ids, content = ids[ids != longest], ids[ids == longest]
        self.ids, self.content = ids, content
        self.old = unpacked(sought.keys)[:, shared]
        self.found = np.full(len(self.old), -1)
        if not len(content):
            return
        groups = [*ids[:, None], *telling_halves(traits, content)]
        self.new = Candidates.of(raw, self.indices, np.concatenate([self.old, traits.sample]), groups, progress)
        self.content = self._steady_columns(groups)
        self.is_whole = len(ids) + len(self.content) >= len(set(sought.names) - (id_columns - places.keys()))
        self.old_content, self.new_content = combined(self.old, self.content), combined(self.new.hashes, self.content)
        self.sample_content = combined(traits.sample, self.content)
        self.chance = chance_of_equality(self.sample_content)
        self.twin_share = float((occurrences(self.sample_content, self.new_content) > 1).mean())
        self.taken = np.zeros(raw.row_count, np.bool_)

    def run(self, main: FoundRows | None) -> FoundRows:
        nothing = FoundRows(np.full(len(self.old), -1), is_same_data=False)
        if not len(self.content):
            return nothing
        id_column, by_id = self._borne_out_id()
        first_rows, last_rows = self._run_at(0), self._run_at(-1)
        is_renumbered = id_column is not None and self._contradicts(by_id, last_rows)
        if is_renumbered:
            self._accept(last_rows)
        if id_column is not None:
            with_id = np.append(self.content, id_column)
            self._accept(self._sole(combined(self.old, with_id), combined(self.new.hashes, with_id)))
            is_renumbered |= self._contradicts(by_id, self._sole(self.old_content, self.new_content))
        elif not ((first_rows >= 0).any() or (last_rows >= 0).any() or self._has_content_beyond_chance()):
            return nothing
        if main is not None:
            self.taken[main.positions[main.positions >= 0]] = True

        ids_stay = id_column is not None and not is_renumbered
        is_open = np.full(len(self.old), not (main is not None and main.ids_stay))
        if id_column is not None and ids_stay:
            self._accept(self._alike(by_id) if self.traits.is_counter[id_column] else by_id)
            is_open &= self._shares_id(id_column)
        for rows in (first_rows, last_rows):
            self._accept(np.where(is_open, rows, -1))
        self._match_by_content(is_open)
        if main is None:
            self._accept(self._alike(self._between_neighbours()))
        return FoundRows(self.found, is_same_data=True, ids_stay=ids_stay)

    def _match_by_content(self, is_open: Flags) -> None:
        self._accept(np.where(is_open, self._sole(self.old_content, self.new_content), -1))
        in_place = self._between_neighbours()
        self._accept(np.where(is_open & self._has_same_content(in_place), in_place, -1))
        if self.is_whole and (not len(self.ids) or self.twin_share < _MOST_ORDINARY_TWINS):
            self._match_twins(is_open)
        size = self.traits.size[self.content]
        changeable = [*self.content[:, None]] if len(self.content) > 1 else []
        if len(self.content) > 2 and 2 * size.max() > size.sum():  # a text that is most of its row
            changeable.append(np.delete(self.content, size.argmax()))
        for columns in changeable:
            if not (is_open & (self.found < 0)).any():
                break
            self.progress.check()
            self._accept(np.where(is_open, self._equal_but_for(columns), -1))

    # What the table as a whole bears out

    def _steady_columns(self, groups: Collection[Ints]) -> Ints:
        """Leave out of the content what changed in most rows, such as the time of export, if that is a small part."""
        content, chance = self.content, self.traits.chance[self.content]
        weight = self.traits.size[content] * (1 - chance)
        best, steady = 0.0, content
        for group in (*groups, content):
            rows = sole_matches(combined(self.old, group), combined(self.new.hashes, group))
            agrees = (self.old[rows >= 0] == self.new.hashes[rows[rows >= 0]])[:, content]
            if (score := float(agrees.sum(axis=0) @ weight)) > best:
                is_steady = agrees.mean(axis=0) >= (1 + chance) / 2
                is_enough = weight[is_steady].sum() >= _LEAST_STEADY_SHARE * weight.sum()
                best, steady = score, content[is_steady] if is_enough else content
        return steady

    def _borne_out_id(self) -> tuple[int | None, Ints]:
        """Choose the ID under which most rows have kept their content. Return it with the rows that it pairs."""
        most = 0
        best: tuple[int | None, Ints] = (None, np.full(len(self.old), -1))
        for column in self.ids.tolist():
            with_id = np.append(self.content, column)
            present = (occurrences(self.old[:, column], self.new.hashes[:, column]) > 0).sum()
            kept = int((occurrences(combined(self.old, with_id), combined(self.new.hashes, with_id)) > 0).sum())
            is_mostly_kept = kept >= present * (1 + self.chance) / 2 and self.chance**kept < _NO_COINCIDENCE
            if is_mostly_kept and kept > most:
                most, best = kept, (column, self._sole(self.old[:, column], self.new.hashes[:, column]))
        return best

    def _contradicts(self, by_id: Ints, by_content: Ints) -> bool:
        """Tell whether some row's content is now under another ID, while its own ID has other content."""
        has_moved = (by_content >= 0) & (by_id >= 0) & (by_content != by_id) & ~self._has_same_content(by_id)
        has_moved &= ~self.taken[by_content]
        # Among rows that often repeat, an edited row has a twin by chance.
        edited = ((by_id >= 0) & ~self._has_same_content(by_id)).sum()
        return bool(has_moved.sum() > edited * self.twin_share / 2)

    def _has_content_beyond_chance(self) -> bool:
        """Tell whether more rows recur than would in other data of this kind, judged by how often rows repeat here."""
        old, new, old_count = self.old_content, self.new_content, self.sought.row_count
        recurring = (occurrences(old, new) > 0).mean()
        if old_count is None:
            return _exceeds(recurring, self.twin_share, len(old), 0)
        if recurring == 1 and old_count == self.raw.row_count and not len(self.ids) and self.is_whole:
            return True
        if len(old) == old_count > self.raw.row_count:  # every old row is known, so ask about the fewer new ones
            known = (occurrences(new, old) > 0).sum() / self.raw.row_count
            if _exceeds(known, (occurrences(old, old) > 1).mean(), self.raw.row_count, _LEAST_OVERLAP):
                return True
        return _exceeds(recurring, self.twin_share, len(old), _LEAST_OVERLAP * min(self.raw.row_count / old_count, 1))

    def _run_at(self, end: int) -> Ints:
        """Pair the unbroken run of rows that kept their distance from the start (0) or the end (-1), if it is long."""
        old_count, rows = self.sought.row_count, np.full(len(self.old), -1)
        if end and old_count is None:
            return rows
        expected = self.sought.positions + (self.raw.row_count - (old_count or 0) if end else 0)
        step = -1 if end else 1
        is_in_run = np.logical_and.accumulate(self._has_same_content(expected)[::step])[::step]
        is_telling = is_in_run.all() or (is_in_run.sum() > 1 and self.twin_share >= _MOST_ORDINARY_TWINS)
        is_long = self.chance ** is_in_run.sum() < _NO_COINCIDENCE
        return np.where(is_in_run & is_telling & is_long, expected, rows)

    # Ways to pair rows. Each gives a position or -1 for every old row.

    def _sole(self, old: Hashes, new: Hashes) -> Ints:
        rows = sole_matches(old, new)
        return np.where(rows >= 0, self.new.positions[rows], -1)

    def _between_neighbours(self) -> Ints:
        """Place a row whose found neighbours on both sides have moved by the same distance."""
        before, after = self._shifts_of_neighbours()
        return np.where((before == after) & (self.found < 0), self.sought.positions + before, -1)

    def _equal_but_for(self, columns: Ints) -> Ints:
        """Pair rows that differ in these columns alone, unless the table has different rows that are so alike."""
        new, sample = self.new_content - combined(self.new.hashes, columns), self.sample_content
        alike = occurrences(sample - combined(self.traits.sample, columns), new)
        if (alike > occurrences(sample, self.new_content)).any():
            return np.full(len(self.old), -1)
        return self._sole(self.old_content - combined(self.old, columns), new)

    def _match_twins(self, is_open: Flags) -> None:
        """Share out rows of equal content in their order, since nothing else tells them apart. Edited ones go first."""
        waiting = np.flatnonzero(is_open & (self.found < 0))
        is_free = ~self.taken[self.new.positions] & (occurrences(self.new_content, self.old_content[waiting]) > 0)
        twins: dict[int, list[int]] = defaultdict(list)
        free = zip(self.new_content[is_free].tolist(), self.new.positions[is_free].tolist(), strict=True)
        for content, position in reversed(list(free)):
            twins[content].append(position)
        rows, contents = np.full(len(self.old), -1), self.old_content[waiting]
        is_short = occurrences(contents, self.new_content[is_free]) < occurrences(contents, contents)
        for index, content, has_too_few in zip(waiting.tolist(), contents.tolist(), is_short, strict=True):
            if twins[content] and (self.sought.keys[index].hint or not has_too_few):
                rows[index] = twins[content].pop()
        self._accept(rows)

    def _alike(self, rows: Ints) -> Ints:
        """Keep the pairs that agree in most cells, or that begin more alike than any two rows of the sample do."""
        is_open = (rows >= 0) & (rows < self.raw.row_count) & (self.found < 0)
        waiting, kept = np.flatnonzero(is_open), np.full(len(rows), -1)
        if not len(waiting):
            return kept
        id_column, positions = self.sought.keys[waiting[0]].id_column, rows[waiting].tolist()
        keys = keys_of(holding(self.raw, set(positions), self.progress.quiet()), set(positions), id_column)
        new_keys = [keys[position] for position in positions]
        agrees = (self.old[waiting] == unpacked(new_keys)[:, self.indices])[:, self.content]
        chance = self.traits.chance[self.content]
        mostly_agrees = (agrees - chance).sum(axis=1) >= (1 - chance).sum() / 2
        sample = keys_of(self.raw, self.raw.positions[sample_rows(self.raw)].tolist(), id_column).values()
        usual = max([0.6, *(_likeness(first, second) for first, second in pairwise(sample))])
        pairs = list(zip(waiting.tolist(), new_keys, mostly_agrees, strict=True))
        for index, key, is_alike in self.progress.quiet().each(pairs):
            if is_alike or _likeness(self.sought.keys[index], key) > usual:
                kept[index] = rows[index]
        return kept

    # Bookkeeping

    def _shares_id(self, column: int) -> Flags:
        """Mark the rows that an ID cannot settle: it is shared, as a blank is."""
        ids = self.old[:, column]
        return np.asarray((occurrences(ids, self.new.hashes[:, column]) > 1) | (occurrences(ids, ids) > 1))

    def _has_same_content(self, positions: Ints) -> Flags:
        rows, is_same = find_positions(self.new.positions, positions)
        is_same[is_same] = self.new_content[rows] == self.old_content[is_same]
        return is_same

    def _shifts_of_neighbours(self) -> tuple[Ints, Ints]:
        """How far the nearest found rows before and after each have moved. The table's ends count as found."""
        is_found = self.found >= 0
        last_shift = self.raw.row_count - (self.sought.row_count or self.raw.row_count)
        shifts = np.concatenate([[0], (self.found - self.sought.positions)[is_found], [last_shift]])
        found_before: Ints = np.cumsum(is_found) - is_found
        return shifts[found_before], shifts[found_before + is_found + 1]

    def _accept(self, positions: Ints) -> None:
        """Take the pairs whose rows are both still free, unless two old rows claim one new one."""
        waiting = np.flatnonzero((self.found < 0) & (positions >= 0) & (positions < self.raw.row_count))
        claimed = positions[waiting]
        is_sure = ~self.taken[claimed] & (np.bincount(claimed)[claimed] == 1)
        self.found[waiting[is_sure]] = claimed[is_sure]
        self.taken[claimed[is_sure]] = True


def _exceeds(share: float, chance: float, count: int, least: float) -> bool:
    """Tell whether a share of `count` rows is clearly more than chance, and by at least `least` of the rest."""
    return bool(share > chance + max(3 * np.sqrt(chance * (1 - chance) / count), least * (1 - chance)))


def _likeness(first: RowKey, second: RowKey) -> float:
    return SequenceMatcher(None, first.hint, second.hint).ratio() if first.hint else 0.0
