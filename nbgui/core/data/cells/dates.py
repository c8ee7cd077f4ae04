"""Dates as people write them. A time of day is ignored: the day is the one that is written."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nbgui.core.data.cells.numbers import floats_where
from nbgui.core.data.cells.strings import first_among, flags_of, matches, strings_of
from nbgui.core.runtime.arrays import Ints

Days: TypeAlias = NDArray[np.datetime64]

NO_DAY = np.datetime64("NaT", "D")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "(?P<m>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_CERTAIN = (
    r"^(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?) ?[日号]?$",
    rf"^{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}$",
    rf"^{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}$",
    r"^(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)$",
)
# Two-digit years between points are left alone: 1.2.10 is more often a version or a section.
_EITHER_ORDER = (
    rf"^(?P<d>\d\d?)[-/](?P<m>\d\d?)[-/]{_YEAR}$",
    r"^(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})$",
    r"^(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)$",
)
_START = rf"^(\d|{'|'.join(_MONTHS)})"
_TIME = (
    r"(?:t|,? |,? at | ?[上下]午 ?)\d\d?[:时]\d\d[\d:.,分秒]* ?(?:[ap]m)? ?(?:z|[a-z]{3})? ?(?:[+-]\d\d?:?(?:\d\d)?)?$"
)
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?(?:星期|周)[一二三四五六日天]"
_SERIAL = r"^[1-7]\d{4}(\.\d+)?$"
_SERIAL_ZERO = np.datetime64("1899-12-30")
_LAST_SHORT_YEAR = 49


@dataclass(frozen=True)
class Datings:
    """Tidied values, each read as a date in both orders. NaT where that gives no date."""

    day_first: Days
    month_first: Days

    @classmethod
    def of(cls, values: pa.Array) -> Self:
        # Times make most cells distinct; without them there are few days to take apart.
        days = pc.replace_substring_regex(pc.utf8_lower(values), f"{_TIME}|{_WEEKDAY}", "").dictionary_encode()
        distinct, codes = days.dictionary, days.indices.to_numpy()
        day_first = np.full(len(distinct), NO_DAY)
        month_first = day_first.copy()
        if not matches(distinct, _START).any():  # spares a wide table's codes all the patterns
            return cls(day_first[codes], month_first[codes])
        for pattern in (*_CERTAIN, *_EITHER_ORDER):
            found = matches(distinct, pattern)
            if found.any():
                parts = pc.extract_regex(distinct.filter(found), pattern)
                years, months, dates = _years(parts.field("y")), _months(parts.field("m")), _whole(parts.field("d"))
                day_first[found] = _days(years, months, dates)
                month_first[found] = _days(years, dates, months) if pattern in _EITHER_ORDER else day_first[found]
        serial = matches(distinct, _SERIAL)
        if serial.any():
            counted = floats_where(distinct, serial)[serial].astype("timedelta64[D]")
            day_first[serial] = month_first[serial] = _SERIAL_ZERO + counted
        return cls(day_first[codes], month_first[codes])

    def read(self, day_first: bool) -> Days:
        return self.day_first if day_first else self.month_first


def iso_dates(days: Days) -> pa.StringArray:
    return pa.array(days, pa.date32(), mask=np.isnat(days)).cast(pa.string()).fill_null("")


def _whole(digits: pa.Array) -> Ints:
    return np.asarray(digits.cast(pa.int64()).to_numpy())


def _years(digits: pa.Array) -> Ints:
    years = _whole(digits)
    is_short = flags_of(pc.equal(pc.binary_length(digits), 2))
    return np.where(is_short, years + np.where(years <= _LAST_SHORT_YEAR, 2000, 1900), years)


def _months(written: pa.Array) -> Ints:
    return _whole(written) if written[0].as_py().isdigit() else first_among(written, strings_of(_MONTHS)) + 1


def _days(years: Ints, months: Ints, dates: Ints) -> Days:
    month_starts = ((years - 1970) * 12 + months - 1).astype("datetime64[M]")
    days = month_starts.astype("datetime64[D]") + (dates - 1).astype("timedelta64[D]")
    exists = (years >= 1000) & (months >= 1) & (months <= 12) & (days.astype("datetime64[M]") == month_starts)
    return np.where(exists, days, NO_DAY)
