"""Times of day and durations as people write them: 07:05  7:05 PM  下午3点05分  1 day, 2:54:32  1h 30m  PT45M."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.numbers import floats_where
from nbgui.core.data.cells.strings import flags_of, is_among, matches
from nbgui.core.runtime.arrays import Flags, Floats

TimeUnit: TypeAlias = Literal["hours", "minutes"]

_AMOUNT = r"\d+(?:\.\d+)?"
_CLOCK = (
    r"^(?P<sign>-?)(?:(?P<d>\d+) ?(?:days?,? |d |天 ?))?(?P<before>[上下中]午|早上|晚上|凌晨)? ?"
    r"(?P<h>\d{1,5})(?::(?P<m>[0-5]\d(?:\.\d+)?)(?::(?P<s>[0-5]\d(?:\.\d+)?))?"
    r"|点(?:(?P<more>[0-5]?\d)分?)?|(?P<whole> ?[ap]\.?m\.?)) ?(?P<after>[ap]\.?m\.?)?$"
)
_SPELLED = (
    rf"^p?(?:(?P<d>{_AMOUNT}) ?(?:days?|d|天),? ?)?t?(?:(?P<h>{_AMOUNT}) ?(?:hours?|hrs?|h|个?小时|时),? ?)?"
    rf"(?:(?P<m>{_AMOUNT}) ?(?:minutes?|mins?|m|分钟?),? ?)?(?:(?P<s>{_AMOUNT}) ?(?:seconds?|secs?|s|秒钟?))?$"
)
_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class Times:
    """Tidied values, each parsed as a time. Every array has one entry a value."""

    seconds: Floats
    """NaN for what is no time. 3:25 is taken as hours and minutes."""
    is_ambiguous: Flags
    """Two bare parts, which may be minutes and seconds."""
    is_compound: Flags
    """More than a number with a unit, which could be a length such as 45 m."""

    @classmethod
    def of(cls, values: pa.Array) -> Self:
        values = pc.utf8_lower(values)
        seconds, is_ambiguous = np.full(len(values), np.nan), np.zeros(len(values), np.bool_)
        is_clock = matches(values, _CLOCK)
        if is_clock.any():
            seconds[is_clock], is_ambiguous[is_clock] = _clock_seconds(
                pc.extract_regex(values.filter(is_clock), _CLOCK)
            )
        is_spelled = matches(values, _SPELLED) & matches(values, r"\d")
        if is_spelled.any():
            parts = pc.extract_regex(values.filter(is_spelled), _SPELLED)
            seconds[is_spelled] = sum(_amounts(parts, name) * size for name, size in _SECONDS.items())
        return cls(seconds, is_ambiguous, is_clock | (is_spelled & matches(values, r"^pt|\d[^\d.]+\d")))

    def read(self, unit: TimeUnit) -> Floats:
        if unit == "hours":
            return self.seconds / 3600
        return self.seconds / np.where(self.is_ambiguous, 3600, 60)


def _clock_seconds(parts: pa.StructArray) -> tuple[Floats, Flags]:
    half = pc.binary_join_element_wise(*(parts.field(name) for name in ("before", "whole", "after")), "")
    hours = _amounts(parts, "h")
    is_late = matches(half, "p|下午|晚上") | (matches(half, "中午") & (hours < 3))
    hours = np.where(is_late, hours % 12 + 12, np.where(matches(half, "a|上午|凌晨"), hours % 12, hours))
    minutes = _amounts(parts, "m") + _amounts(parts, "more")
    seconds = _amounts(parts, "d") * 86_400 + hours * 3600 + minutes * 60 + _amounts(parts, "s")
    extras = pc.binary_join_element_wise(half, parts.field("d"), parts.field("s"), "")
    return np.where(is_among(parts.field("sign"), "-"), -seconds, seconds), is_among(extras, [""])


def _amounts(parts: pa.StructArray, name: str) -> Floats:
    digits = parts.field(name)
    return np.nan_to_num(floats_where(digits, flags_of(pc.not_equal(digits, ""))))
