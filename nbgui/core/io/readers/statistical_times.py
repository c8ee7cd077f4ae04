"""Writes the numbers that SPSS, Stata and SAS keep for dates and durations, by the format that shows them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from nbgui.core.io.readers.typed import cell_text

_SPSS_EPOCH, _EPOCH = datetime(1582, 10, 14), datetime(1960, 1, 1)
_WEEKS_IN_A_STATA_YEAR = 52


@dataclass(frozen=True)
class TimeFormat:
    pattern: str
    convert: Callable[[float], date | timedelta]
    is_date: bool = True

    def text(self, number: float) -> str:
        """Write a number as its date or duration. One outside the years 1 to 9999 is marked as an error."""
        try:
            return cell_text(self.convert(number))
        except (OverflowError, ValueError):
            return f"#NUM! {cell_text(number)}"


def time_format(program: str, shown_as: str | None) -> TimeFormat | None:
    """Find the date or duration format, if any, that a variable's display format belongs to."""
    return next((one for one in _FORMATS[program] if re.match(one.pattern, shown_as or "")), None)


def _duration(unit: str, count: float) -> timedelta:
    return timedelta(**{unit: count})


def _moment(epoch: datetime, unit: str, count: float) -> datetime:
    return epoch + _duration(unit, count)


def _time_of_day(milliseconds: float) -> date | timedelta:
    """Read under a year as a time or duration, and more as a moment, which Stata and SAS may show as its time."""
    span = timedelta(milliseconds=milliseconds)
    return span if abs(span.days) < 365 else _EPOCH + span


def _first_day(months: int, periods: float) -> date:
    years, month = divmod(int(periods) * months, 12)
    return date(_EPOCH.year + years, month + 1, 1)


def _stata_week(weeks: float) -> date:
    years, week = divmod(int(weeks), _WEEKS_IN_A_STATA_YEAR)
    return date(_EPOCH.year + years, 1, 1) + timedelta(weeks=week)


_FORMATS = {
    "SPSS": (
        TimeFormat(r"[AEJS]?DATE|YMDHMS|(Q|MO|WK)YR", partial(_moment, _SPSS_EPOCH, "seconds")),
        TimeFormat(r"[DM]?TIME", partial(_duration, "seconds"), is_date=False),
    ),
    "Stata": (
        TimeFormat(r"%-?t[cC][HhMmSsAaPp\W_]+$", _time_of_day, is_date=False),
        TimeFormat(r"%-?t[cC]", partial(_moment, _EPOCH, "milliseconds")),
        TimeFormat(r"%-?t?d", partial(_moment, _EPOCH, "days")),
        TimeFormat(r"%-?tw", _stata_week),
        TimeFormat(r"%-?tm", partial(_first_day, 1)),
        TimeFormat(r"%-?tq", partial(_first_day, 3)),
        TimeFormat(r"%-?th", partial(_first_day, 6)),
    ),
    "SAS": (
        TimeFormat(r"DATETIME|DATEAMPM|MDYAMPM|DT|NLDATM|(IS|[BE])8601[DL][NTXZ]", partial(_moment, _EPOCH, "seconds")),
        TimeFormat(
            r"TIME|TOD|HHMM|MMSS|HOUR|NLTIM|(IS|[BE])8601T",
            lambda seconds: _time_of_day(1000 * seconds),
            is_date=False,
        ),
        TimeFormat(
            r"DATE|DDMMYY|MMDDYY|MMYY|MONYY|YY|WEEKDAT|WORDDAT|JULIAN|NLDATE|EURDF[DMW]|MINGUO|NENGO|(IS|[BE])8601DA",
            partial(_moment, _EPOCH, "days"),
        ),
    ),
}
