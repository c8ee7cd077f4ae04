"""Counts the rows of each class or tag, and adds up a number for them, in each part of a file."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import YES, TagLists, count_tags
from nbgui.core.data.values import Categories, positions_in, unite_labels
from nbgui.core.evaluation.breakdown import Breakdown
from nbgui.core.features.counts import Crosstab
from nbgui.core.model.decisions import Answers, TagAnswers
from nbgui.core.runtime.arrays import Flags, Floats, Ints, Rows, share

_MOST_PARTS = 60


@dataclass(frozen=True)
class Memberships:
    """Pairs of a row and a class that it has. With tags, a row is in as many pairs as it has tags."""

    classes: pa.StringArray
    rows: Rows
    places: Ints
    """In `classes`; -1 for a row that has none."""

    @classmethod
    def of(cls, cells: Categories, known: tuple[str, ...], *, has_tags: bool) -> Self:
        """Read class cells. The classes are those `known`, followed by any others that the cells name."""
        if not has_tags:
            classes, places = unite_labels(strings_of(known), cells.labels)
            return cls(classes, slice(None), np.append(places, -1)[cells.codes])
        spelled = {tag.casefold() for tag in known}
        tags = [*known, *(tag for tag in count_tags(cells) if tag.casefold() not in spelled)]
        lists = TagLists(cells)
        has_tag = np.array([lists.categories(tag).codes == YES for tag in tags])
        places, rows = np.nonzero(np.vstack([~has_tag.any(0), has_tag]))
        return cls(strings_of(tags), rows, places - 1)

    @property
    def has_tags(self) -> bool:
        return not isinstance(self.rows, slice)

    def rows_of(self, place: int) -> Ints:
        """List the rows that have a class, or with -1 those that have none."""
        pairs = np.flatnonzero(self.places == place)
        return pairs if isinstance(self.rows, slice) else self.rows[pairs]


@dataclass(frozen=True)
class Subgroup:
    """Some rows by class. Each array has a place for each class, and a last one for the rows that have none."""

    label: str | None
    """"" for blanks, and None for all the small parts together."""
    given: Floats
    """The rows that a person gave the class."""
    answered: Floats
    """The other rows, by the model's answer."""
    expected: Floats
    """The given rows, plus the sum of the other rows' probabilities."""
    totals: Floats
    """The sum of the number column over the given and the answered rows."""
    by_person: int
    by_model: int
    total: float
    """Over all the rows. With tags it is not the sum of `totals`."""

    @property
    def sizes(self) -> Floats:
        return self.given + self.answered

    @property
    def rows(self) -> int:
        return self.by_person + self.by_model

    @property
    def shares(self) -> Floats:
        return share(self.sizes, self.rows)

    @property
    def expected_shares(self) -> Floats:
        return share(self.expected, self.rows)


@dataclass(frozen=True)
class ClassCounts:
    """Those of a streamed file's batches merge. The label "" stands for no class, and for a blank or no part."""

    by_class: Crosstab
    """(given, answered, expected and total; classes; parts)"""
    by_row: Crosstab
    """(given, answered, total and rows without a number; parts)"""
    has_tags: bool
    breakdown: Breakdown | None

    @classmethod
    def of_answers(cls, table: Table, answers: Answers, breakdown: Breakdown | None) -> Self:
        """Count the model's answers alone, whatever class the rows came with."""
        cells = Categories(answers.chosen, strings_of(answers.labels))
        members = Memberships.of(cells, answers.classes, has_tags=isinstance(answers, TagAnswers))
        return cls.of(table, members, np.zeros(len(table), bool), answers.probabilities, breakdown, None)

    @classmethod
    def of(
        cls,
        table: Table,
        members: Memberships,
        by_person: Flags,
        probabilities: Floats,
        breakdown: Breakdown | None,
        numbers: Floats | None,
    ) -> Self:
        """Count rows by their final class. `probabilities` are for the first of the classes of `members`."""
        parts = breakdown.parts_of(table) if breakdown else Categories(np.full(len(table), -1), strings_of([]))
        places, width = parts.codes + 1, len(parts.labels) + 1
        by_class, by_row = np.zeros((4, len(members.classes) + 1, width)), np.zeros((4, width))
        cells = (members.places + 1).astype(np.intp) * width + places[members.rows]

        def count(weights: Floats | Flags | None) -> tuple[Floats, Floats]:
            of_pairs = None if weights is None else weights[members.rows]
            in_classes = np.bincount(cells, of_pairs, by_class[0].size).reshape(-1, width)
            return in_classes.astype(float), np.bincount(places, weights, width).astype(float)

        if by_person.any():
            by_class[0], by_row[0] = count(by_person)
        in_classes, in_parts = count(None)
        by_class[1], by_row[1] = in_classes - by_class[0], in_parts - by_row[0]
        by_class[2, 1:] = by_class[0, 1:]
        by_class[2, 1 : len(probabilities) + 1] += _sums_by_part(probabilities, ~by_person, places, width)
        if numbers is not None:
            by_class[3], by_row[2] = count(np.nan_to_num(numbers))
            by_row[3] = np.bincount(places, np.isnan(numbers), width)
        classes, labels = (pa.concat_arrays([strings_of([""]), axis]) for axis in (members.classes, parts.labels))
        return cls(Crosstab((classes, labels), by_class), Crosstab((labels,), by_row), members.has_tags, breakdown)

    def merged(self, other: Self) -> Self:
        return replace(self, by_class=self.by_class.merged(other.by_class), by_row=self.by_row.merged(other.by_row))

    def with_classes_of(self, other: Self) -> Self:
        """Add, without any rows, the classes that only `other` has."""
        classes, parts = self.by_class.axes
        united = unite_labels(classes, other.by_class.axes[0])[0]
        counts = np.pad(self.by_class.counts, ((0, 0), (0, len(united) - len(classes)), (0, 0)))
        return replace(self, by_class=Crosstab((united, parts), counts))

    def in_order_of(self, other: Self) -> Self:
        """Give it the classes of `other`, which has all of its own."""
        widened = self.with_classes_of(other).by_class
        classes = other.by_class.axes[0]
        counts = widened.counts[:, positions_in(widened.axes[0], classes)]
        return replace(self, by_class=Crosstab((classes, widened.axes[1]), counts))

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The model's, in its order, followed by any others that a person gave."""
        return tuple(self.by_class.axes[0][1:].to_pylist())

    @property
    def rows(self) -> int:
        return self.whole.rows

    @property
    def rows_without_number(self) -> int:
        return int(self.by_row.counts[3].sum())

    @cached_property
    def whole(self) -> Subgroup:
        return self._subgroup("", slice(None))

    @cached_property
    def parts(self) -> list[Subgroup]:
        """In their natural order, with blanks last. Past the largest, categories are counted together."""
        if self.breakdown is None:
            return []
        labels, sizes = self.by_row.axes[0][1:], self.by_row.counts[:2, 1:].sum(0)
        is_kept = sizes > 0
        if not self.breakdown.is_by_month:
            is_kept[np.argsort(-sizes, kind="stable")[_MOST_PARTS:]] = False
        kept = np.flatnonzero(is_kept)
        if not (self.breakdown.reading.range_edges or self.breakdown.reading.order):
            kept = kept[natural_order(labels.take(kept))]
        parts = [self._subgroup(labels[index].as_py(), np.array([index + 1])) for index in kept.tolist()]
        parts += [self._subgroup(None, np.flatnonzero(~is_kept) + 1), self._subgroup("", slice(1))]
        return [part for part in parts if part.rows]

    def _subgroup(self, label: str | None, parts: Rows) -> Subgroup:
        given, answered, expected, totals = np.roll(self.by_class.counts[:, :, parts].sum(2), -1, axis=1)
        by_person, by_model, total, _ = self.by_row.counts[:, parts].sum(1).tolist()
        return Subgroup(label, given, answered, expected, totals, int(by_person), int(by_model), total)


def leads_clearly(shares: Floats, leader: int, answered_share: float, rows_learned: float) -> bool:
    """Tell whether a class is really the largest, if a model answered some share of the rows.

    A model knows the classes' shares no better than a sample of the size that it learned from.
    """
    rival = np.delete(shares, leader).max(initial=0)
    error = answered_share * np.sqrt((shares[leader] + rival) / max(rows_learned, 1))
    return not answered_share or bool(shares[leader] - rival >= 2 * error)


def _sums_by_part(probabilities: Floats, is_counted: Flags, places: Ints, width: int) -> Floats:
    """Add up the (classes, rows) probabilities of the counted rows within each part."""
    if width == 1:
        return np.asarray(probabilities.sum(1, keepdims=True, where=is_counted.all() or is_counted))
    sums = [np.bincount(places, row * is_counted, width) for row in probabilities]
    return np.array(sums, float).reshape(-1, width)
