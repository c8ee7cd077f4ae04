"""Guesses whether a column holds numbers, categories, text, dates or IDs."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cells.number_block import NumberFacts
from nbgui.core.data.cells.numbers import NumberFormat, means_no_number
from nbgui.core.data.cells.spellings import CODE
from nbgui.core.data.cells.store import Cells, Distinct, spread_rows
from nbgui.core.data.cells.strings import HAN, flag_cells, is_among, matches
from nbgui.core.data.cells.times import TimeUnit
from nbgui.core.io.inference.narrations import are_narrations
from nbgui.core.io.inference.personal import holds_personal_details
from nbgui.core.io.layout import names
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.caching import locked_cached_property

_SAMPLE_ROWS = 1000
_JUDGED_CHARACTERS = 120
_MOST_NUMBERED_CATEGORIES = 10
_FEW_VALUES = 12
_MOST_CHOICES = 30
_LEAST_PERSONAL_NUMBER = 1e8
_DAY_NUMBERS_OF_1990_TO_2040 = (32_874, 51_501)
_STARTS_LIKE_NUMBER = r"^\W*[A-Z]{0,3}\W*\d"
_HAS_TIME_PARTS = r"(?i)\d(:\d\d|点| ?[ap]\.?m| ?[dhm天小时分]\D{0,8}\d)|^pt\d"
_UNSPACED = rf"{HAN}\x{{3040}}-\x{{30ff}}\x{{e00}}-\x{{e7f}}"
"""Chinese, Japanese and Thai."""
_SPACED_WORD = rf"[A-Za-z\x{{c0}}-\x{{dff}}\x{{ac00}}-\x{{d7ff}}][^\s{_UNSPACED}]*"


@dataclass(frozen=True)
class Guess:
    kind: Kind
    is_numeric: bool = False
    is_mixed: bool = False
    """It has too many words to be read as numbers, and too many numbers for that to go unsaid."""


class KindEvidence:
    """Measurements of a column that do not depend on the user's choices."""

    def __init__(
        self,
        name: str,
        cells: Cells,
        is_unnamed_first: bool = False,
        declared: Kind | None = None,
        is_join_key: bool = False,
    ) -> None:
        self.name, self.cells, self.declared, self.is_join_key = name, cells, declared, is_join_key
        self._is_unnamed_first = is_unnamed_first
        self._original: KindEvidence | None = None

    @property
    def is_named_as_id(self) -> bool:
        return self._is_unnamed_first or names.names_an_id(self.name)

    def with_cells(self, cells: Cells) -> "KindEvidence":
        """Return the evidence of the same column after its cells were edited."""
        edited = KindEvidence(self.name, cells, self._is_unnamed_first, self.declared, self.is_join_key)
        edited._original = self.before_edits
        return edited

    @property
    def before_edits(self) -> "KindEvidence":
        return self._original or self

    @locked_cached_property
    def sample(self) -> Distinct:
        """The starts of some cells that are not blank."""
        rows = spread_rows(len(self.cells), _SAMPLE_ROWS)
        cells = Cells(self.cells.at(rows))
        if len(rows) < len(self.cells) and cells.blank.mean() > 0.9:
            filled = np.flatnonzero(~self.cells.blank)
            cells = Cells(self.cells.at(filled[spread_rows(len(filled), _SAMPLE_ROWS)]))
        starts = pc.utf8_ltrim_whitespace(cells.strings.filter(~cells.blank))
        return Cells(pc.utf8_slice_codeunits(starts, 0, _JUDGED_CHARACTERS)).distinct

    @property
    def may_be_numbers(self) -> bool:
        return self.cells.is_parsed or self._starts_like_numbers

    @locked_cached_property
    def _starts_like_numbers(self) -> bool:
        try:
            self.cells.strings[:20].cast(pa.string()).cast(pa.float64())
        except pa.ArrowInvalid:
            sample = self.sample
            has_digits = matches(sample.tidy, _STARTS_LIKE_NUMBER)
            if has_digits.any():
                has_digits &= sample.numerals.has_digits
            is_word = ~has_digits & ~means_no_number(sample.tidy) if has_digits.any() else ~has_digits
            return bool(has_digits.any() and 2 * sample.counts[has_digits].sum() >= sample.counts[is_word].sum())
        return True

    @locked_cached_property
    def is_personal(self) -> bool:
        """Whether the cells are people's names, addresses or numbers."""
        if self.may_be_numbers and self._has_only_amounts:
            return False
        values = self.sample.tidy
        return holds_personal_details(self.name, values.filter(~means_no_number(values)))

    @property
    def _has_only_amounts(self) -> bool:
        """Whether most of the first numbers are too small to be personal. That spares most columns a sample."""
        first = self.cells.numbers(NumberFormat())[:_SAMPLE_ROWS]
        return bool(2 * np.count_nonzero(np.abs(first) < _LEAST_PERSONAL_NUMBER) > len(first))

    @locked_cached_property
    def time_unit(self) -> TimeUnit | None:
        """The unit to read the cells in, if they are times of day or durations."""
        if self.may_be_numbers and not len(self.cells.plain.other_rows):
            return None
        sample = self.sample
        if not matches(sample.tidy, _HAS_TIME_PARTS).any():
            return None
        times, counts = sample.times, sample.counts * ~means_no_number(sample.tidy)
        is_time = ~np.isnan(times.seconds)
        if counts[~is_time].sum() > max(0.1 * counts.sum(), 1) or counts[times.is_compound].sum() <= 0.1 * counts.sum():
            return None
        hours = np.abs(times.seconds) / 3600
        longest = hours[times.is_ambiguous].max(initial=0)
        if not longest:
            return "minutes" if np.nanmax(hours) < 1 else "hours"
        # Beside 1:02:10, and where the first part runs up to 59, 3:25 is minutes and seconds.
        has_longer_form = (times.is_compound & ~times.is_ambiguous & (hours >= 1)).any() and np.nanmax(
            hours[~times.is_ambiguous]
        ) < 6
        is_minutes = longest < 60 and (longest > 25 or has_longer_form or names.names_a_duration(self.name))
        return "minutes" if is_minutes else "hours"


def guess_kind(evidence: KindEvidence, style: NumberFormat, markers: tuple[str, ...]) -> Guess:
    if evidence.is_personal:
        return Guess(Kind.ID)
    guess = _guess_from_cells(evidence, style, markers)
    # A format has no way to say that its numbers are only row numbers.
    if evidence.declared is None or (guess.kind is Kind.ID and (evidence.is_named_as_id or evidence.is_join_key)):
        return guess
    is_numeric = evidence.declared is Kind.NUMBER or (evidence.declared is Kind.CATEGORY and guess.is_numeric)
    return Guess(evidence.declared, is_numeric)


def _guess_from_cells(evidence: KindEvidence, style: NumberFormat, markers: tuple[str, ...]) -> Guess:
    if style.time_unit is not None:
        counts = evidence.sample.counts
        are_slots = len(counts) <= _MOST_NUMBERED_CATEGORIES and counts.sum() >= 2 * len(counts)
        return Guess(Kind.CATEGORY) if are_slots else Guess(Kind.NUMBER, is_numeric=True)
    guess = _guess_from_numbers(evidence, style, markers) if evidence.may_be_numbers else None
    if guess is not None and not guess.is_mixed:
        return guess
    kind = _guess_from_words(evidence, markers)
    return Guess(kind, is_mixed=guess is not None and kind is not Kind.DATE)


def plain_kind(evidence: KindEvidence, summary: NumberFacts) -> Kind | None:
    """Return the kind that `guess_kind` would give, where a column's summary leaves no doubt of it."""
    if evidence.declared not in (None, Kind.NUMBER) or _may_be_days(evidence.name, summary.low, summary.high):
        return None
    if not summary.is_whole:
        return Kind.NUMBER
    if not summary.is_canonical or evidence.is_named_as_id or names.names_a_code(evidence.name):
        return None
    if summary.low >= _LEAST_PERSONAL_NUMBER:
        return None
    if evidence.declared is not None:
        return Kind.NUMBER
    if summary.distinct > _MOST_NUMBERED_CATEGORIES:
        may_number_rows = summary.distinct == summary.filled and summary.high - summary.low + 1 <= 1.2 * summary.filled
        return None if may_number_rows else Kind.NUMBER
    # A 1 or a blank is a tick.
    is_complete = summary.filled == len(evidence.cells)
    return Kind.CATEGORY if summary.filled >= 10 * summary.distinct and (is_complete or summary.distinct > 1) else None


def words_among_numbers(cells: Cells, style: NumberFormat, markers: tuple[str, ...]) -> Flags:
    """Which of `cells.plain.others` are neither numbers nor ways of leaving a blank."""
    others = cells.plain.others
    if not len(others.values):
        return np.zeros(0, np.bool_)
    return np.isnan(others.numbers(style)) & ~means_no_number(others.tidy) & ~is_among(others.tidy, markers)


def _guess_from_numbers(evidence: KindEvidence, style: NumberFormat, markers: tuple[str, ...]) -> Guess | None:
    cells = evidence.cells
    numbers = cells.numbers(style)
    is_blank = np.isnan(numbers)
    numbers = numbers[~is_blank] if is_blank.any() else numbers
    if not len(numbers):
        return None
    is_word = words_among_numbers(cells, style, markers)
    sampled = np.unique(numbers[spread_rows(len(numbers), _SAMPLE_ROWS)])
    is_whole = bool((sampled % 1 == 0).all() and (numbers == np.floor(numbers)).all())
    values = np.unique(numbers) if is_whole or len(sampled) <= _FEW_VALUES else sampled
    if is_word.any():
        others = cells.plain.others
        counts = others.counts[is_word]
        words, filled = int(counts.sum()), len(numbers) + int(counts.sum())
        has_answers = counts.max() > 1 or others.numerals.is_bound[is_word].any()
        has_few_values = len(values) + len(counts) <= _FEW_VALUES
        if has_few_values and (has_answers or (is_whole and filled >= 2 * (len(values) + len(counts)))):
            return Guess(Kind.CATEGORY)
        are_strays = words <= max(1, (0.05 if is_whole else 0.2) * filled) and len(numbers) > 2 * words
        are_answers = len(counts) <= 5 and len(values) > 2 * len(counts) and counts.max() > 1
        if not (are_strays or are_answers):
            return Guess(Kind.CATEGORY, is_mixed=True) if len(numbers) > words and not is_whole else None
    if _may_be_days(evidence.name, values[0], values[-1]) and (values[0] < 1e5 or (values % 100 <= 31).all()):
        return Guess(Kind.DATE)
    kind = _guess_from_integers(evidence, numbers, values) if is_whole else Kind.NUMBER
    return Guess(kind, is_numeric=kind is Kind.NUMBER or not is_word.any())


def _may_be_days(name: str, low: float, high: float) -> bool:
    """Whether numbers in this range, under this heading, are a spreadsheet's day counts or dates like 20240131."""
    are_digits = 19000101 <= low <= high <= 20991231
    if not (are_digits or 10_000 <= low <= high < 80_000):
        return False
    # A time may also be in seconds, so its days must be those of a recent record.
    first, last = _DAY_NUMBERS_OF_1990_TO_2040
    return names.names_a_date(name) or (names.names_a_time(name) and (are_digits or first <= low <= high <= last))


def _guess_from_integers(evidence: KindEvidence, numbers: Floats, values: Floats) -> Kind:
    count, distinct, low, span = len(numbers), len(values), values[0], values[-1] - values[0] + 1
    is_unique = distinct >= 0.95 * count and count > 1
    if is_unique and low >= 0:
        is_row_number = distinct == count and (
            (span == count >= 8 and low <= 1) or (count >= 50 and span <= 1.2 * count)
        )
        is_stated = evidence.is_named_as_id or evidence.is_join_key
        if is_stated or is_row_number or (count >= 8 and _are_long_codes(evidence.name, values)):
            return Kind.ID
    if low >= 0 and (
        _has_codes(evidence.cells, values) or names.names_an_id(evidence.name) or names.names_a_code(evidence.name)
    ):
        distinct = len(evidence.cells.distinct.values)
        return Kind.ID if count >= 8 and distinct > max(0.7 * count, 7) else Kind.CATEGORY
    if distinct <= 2:
        return Kind.CATEGORY if count > distinct or span <= 2 else Kind.NUMBER
    repeats = count / distinct
    if distinct <= _MOST_NUMBERED_CATEGORIES and (repeats >= 10 or (repeats >= 2 and span <= _FEW_VALUES)):
        return Kind.CATEGORY
    return Kind.NUMBER


def _are_long_codes(name: str, values: Floats) -> bool:
    """Whether distinct whole numbers are too long, too alike in size and too seldom round to be amounts."""
    low, high = values[0], values[-1]
    if np.count_nonzero(values % 100) <= len(values) / 2:
        return False
    if low >= 1e10:
        return bool(high < 10 * low)
    is_moment = names.names_a_time(name) or names.names_a_date(name)  # in seconds since 1970
    return bool(low >= _LEAST_PERSONAL_NUMBER and high < 2 * low and not is_moment)


def _has_codes(cells: Cells, values: Floats) -> bool:
    """Whether more than a stray cell has leading zeros, or more digits than a number keeps."""
    is_code = flag_cells(cells.strings, lambda strings: matches(strings, CODE.replace("^", "^ *")))
    return bool(is_code.sum() > 0.01 * len(cells) or (values[-1] >= 1e15 and is_code.any()))


def _guess_from_words(evidence: KindEvidence, markers: tuple[str, ...]) -> Kind:
    sample = evidence.sample
    counts = sample.counts * ~is_among(sample.tidy, markers)
    filled, distinct = int(counts.sum()), int(np.count_nonzero(counts))
    if not filled:
        return Kind.CATEGORY

    def share(flags: Flags) -> float:
        return float(counts[flags].sum() / filled)

    if share(matches(sample.tidy, r"\d\D+\d|\d[A-Za-z]{3}\d")) > 0.3:
        is_date = ~(np.isnat(sample.datings.day_first) & np.isnat(sample.datings.month_first))
        others = share(~is_date & ~means_no_number(sample.tidy))
        if share(is_date) > 0 and (others <= 0.1 or (others * filled < 1.5 and filled > 3)):
            return Kind.DATE
    variety = distinct / filled
    is_named_as_id = evidence.is_named_as_id or (names.names_a_person(evidence.name) and filled >= 8)
    if variety > 0.9 and filled > 2 and is_named_as_id:
        return Kind.ID
    if variety < 0.5 and distinct <= 20 and pc.binary_length(sample.tidy).to_numpy().max() < 12:
        return Kind.CATEGORY
    if _are_choices(counts) and not names.names_text(evidence.name):
        return Kind.CATEGORY
    # Two characters of a script without spaces count as a word.
    spaced = pc.count_substring_regex(sample.tidy, _SPACED_WORD).to_numpy()
    unspaced = pc.count_substring_regex(sample.tidy, f"[{_UNSPACED}]").to_numpy()
    lengths = np.where(counts > 0, spaced + unspaced / 2, 0)
    words = float(lengths.sum() / distinct)
    has_sentence = bool(lengths.max() >= 3) and distinct > 3
    if _is_text(evidence.name, words, distinct, variety) or (has_sentence and names.names_a_comment(evidence.name)):
        return Kind.TEXT
    if not is_named_as_id and are_narrations(sample.tidy, counts):
        return Kind.TEXT
    is_numbered = filled >= 8 and distinct == filled and share(matches(sample.tidy, r"^\D{1,12}\d+$")) == 1
    return Kind.ID if is_numbered or (filled >= 20 and variety > 0.9 and _is_unique(evidence)) else Kind.CATEGORY


def _are_choices(counts: Ints) -> bool:
    """Whether a few answers make up the column, however long they are. The rest may be written under "Other"."""
    recurring = counts[counts > 1]
    is_closed = recurring.sum() >= 0.95 * counts.sum() and np.count_nonzero(counts) <= 2 * _MOST_CHOICES
    return bool(is_closed and len(recurring) <= min(_MOST_CHOICES, counts.sum() / 4))


def _is_text(name: str, words: float, distinct: int, variety: float) -> bool:
    if names.names_text(name) and (
        words >= 3 or (words >= 1.5 and variety > 0.5) or (words >= 1 and variety > 0.9 and distinct >= 20)
    ):
        return True
    if variety > 0.7:
        if distinct >= 20:
            return words >= 2
        return words >= (2.5 if variety == 1 and distinct > 3 else 3)
    return (words >= 3 and distinct > 100) or (words >= 5 and distinct > 20) or words >= 10


def _is_unique(evidence: KindEvidence) -> bool:
    """Whether the cells are mostly distinct, judged on a sample large enough to tell an ID from a big category."""
    cells = evidence.cells
    if len(cells) <= _SAMPLE_ROWS:
        return True
    some = Cells(cells.at(spread_rows(len(cells), 50 * _SAMPLE_ROWS)))
    return bool(len(some.distinct.values) > 0.7 * np.count_nonzero(~some.blank))
