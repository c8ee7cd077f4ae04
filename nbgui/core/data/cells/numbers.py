"""Numbers as people write them: 1,234.5  1.234,5  1 234  $12  (12)  45%  3.5 kg  1e-3  １２."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.data.cells.strings import LETTERS, first_among, flags_of, is_among, matches, strings_of
from nbgui.core.runtime.arrays import Flags, Floats

PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
POINT_IN_DOUBT = r"^ *[+-]?[1-9]\d{0,2}\.\d{3} *$"
_MONEY = r"$¢£¥฿\x{20a0}-\x{20bf}"
CURRENCY = f"(?:[A-Z]{{0,2}}[{_MONEY}]|USD|EUR|GBP|RMB|CNY|JPY|CHF)"
LARGEST = 1e150
"""Beyond it a square overflows; such a cell stands for infinity."""

NO_NUMBER = (
    *("", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "nat", "null", "nil", "missing", "缺失", "空"),
    *("-", "--", "---", ".", "..", "...", "/", "\\", "?", "??", "*"),
    *("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "+∞", "-∞"),
)
_ERROR = r"^#([A-Z/0_]+[!?]?|#+)$"
_BARE = r"^[+-]?[\d.,' ]*\d[.,]?([eE][+-]?\d+)?$"
_DRESSED = (
    r"^(?P<bound>(?:[<>]=?|[≤≥~≈]) ?)?(?P<open>\()?(?P<sign>[+-]?) ?"
    rf"(?P<before>{CURRENCY}?) ?(?P<digits>[+-]?[\d.,' ]*\d(?:[eE][+-]?\d+)?) ?"
    rf"(?P<after>(?:[{LETTERS}{_MONEY}%‰°][{LETTERS}%°/. ]{{0,9}}[23]?)?)(?P<close>\))?(?P<tail>[+-]?)$"
)
_FACTORS = {"k": 1e3, "千": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8}
_OPEN_ENDS = ("more", "or more", "or less", "plus", "and over", "以上", "以下", "及以上", "及以下")


def _written_with(mark: str, group: str) -> str:
    whole = rf"\d+|[1-9]\d{{0,2}}((?:[{group}]\d{{3}})+|(?:[ ']\d{{3}})+)|[1-9]\d?([{group}]\d\d)+[{group}]\d{{3}}"
    return rf"^[+-]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$"


_WITH_POINT, _WITH_COMMA = _written_with(".", ","), _written_with(",", ".")


class NumberFormat(Saved, frozen=True):
    decimal_mark: str = field(name="decimal_mark", default=".")
    """Settles only what could be read either way, such as 1,234."""
    unit: str = field(name="unit", default="")
    """The currency, percent sign or unit that cells may carry. With any other, a cell is not a number."""
    reads_bounds: bool = field(name="reads_bounds", default=False)
    """Whether "<5" and "5+" are 5."""
    scale_with_unit: float = field(name="scale_with_unit", default=1.0)
    scale_without_unit: float = field(name="scale_without_unit", default=1.0)
    """The two scales bring 45% and 0.45 together."""
    time_unit: Literal["hours", "minutes"] | None = field(name="time_unit", default=None)
    """Times of day and durations are read as so many of these."""


@dataclass(frozen=True)
class Numerals:
    """Tidied values, each taken apart as a number. Every array has one entry a value."""

    with_point: Floats
    """The number if the decimal mark is a point; NaN if that cannot be."""
    with_comma: Floats
    units: pa.StringArray
    is_bound: Flags

    @classmethod
    def of(cls, values: pa.Array) -> Self:
        digits, units = values, pa.repeat("", len(values))
        scales, is_bound = np.ones(len(values)), np.zeros(len(values), np.bool_)
        dressed = ~matches(values, _BARE)
        if dressed.any():
            dressed &= matches(values, _DRESSED)
        if dressed.any():
            found = pc.extract_regex(values.filter(dressed), _DRESSED)
            has = {name: flags_of(pc.not_equal(found.field(name), "")) for name in ("bound", "open", "close")}
            open_ended = is_among(found.field("after"), _OPEN_ENDS)
            factors, after = _without_factors(found.field("after"))
            unit = pc.binary_join_element_wise(found.field("before"), after, "")
            digits = pc.replace_with_mask(values, dressed, found.field("digits"))
            units = pc.replace_with_mask(units, dressed, pc.if_else(open_ended, "", pc.utf8_trim(unit, " ")))
            negative = has["open"] | is_among(found.field("sign"), "-") | is_among(found.field("tail"), "-")
            scales[dressed] = np.where(has["open"] != has["close"], np.nan, np.where(negative, -factors, factors))
            is_bound[dressed] = has["bound"] | is_among(found.field("tail"), "+") | open_ended
        with_point = _parse_digits(digits, _WITH_POINT, mark=".", group=",")
        with_comma = _parse_digits(digits, _WITH_COMMA, mark=",", group=".")
        return cls(with_point * scales, with_comma * scales, units, is_bound)

    @property
    def has_digits(self) -> Flags:
        return np.asarray(~(np.isnan(self.with_point) & np.isnan(self.with_comma)))

    def carry(self, unit: str) -> Flags:
        return flags_of(pc.equal(self.units, unit))

    def read(self, style: NumberFormat) -> Floats:
        first, second = self.with_point, self.with_comma
        if style.decimal_mark == ",":
            first, second = second, first
        scales = np.where(self.carry(style.unit), style.scale_with_unit, np.nan)
        scales[self.carry("")] = style.scale_without_unit
        if not style.reads_bounds:
            scales[self.is_bound] = np.nan
        return np.where(np.isnan(first), second, first) * scales


def means_no_number(values: pa.Array) -> Flags:
    """Which tidied values are a way of leaving a number or a date blank."""
    return is_among(pc.utf8_lower(values), NO_NUMBER) | matches(values, _ERROR)


def spelled(numbers: Floats) -> pa.StringArray:
    """Write each number in its shortest plain form: 12 and not 12.0, and "" for NaN."""
    whole = (np.abs(numbers) < 2**53) & (numbers == np.floor(numbers))
    integers = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
    if whole.all():
        return integers
    return pc.if_else(whole, integers, pa.array(numbers, mask=np.isnan(numbers)).cast(pa.string()).fill_null(""))


def floats_where(values: pa.Array | pa.ChunkedArray, plain: Flags) -> Floats:
    """Parse the values marked `plain` as numbers, and give NaN for the others."""
    numbers = np.full(len(values), np.nan)
    numbers[plain] = values.filter(plain).cast(pa.float64()).to_numpy()
    numbers[np.abs(numbers) > LARGEST] = np.nan
    return numbers


def _without_factors(suffixes: pa.Array) -> tuple[Floats, pa.Array]:
    """Split each suffix, as in 5k or 1.2万元, into its multiplier and the rest."""
    written = strings_of(factor + rest for factor in _FACTORS for rest in ("", "元"))
    found = first_among(suffixes, written)
    factors = np.append(np.repeat(list(_FACTORS.values()), 2), 1.0)[found]
    return factors, pc.if_else(found < 0, suffixes, pc.utf8_slice_codeunits(suffixes, 1))


def _parse_digits(digits: pa.Array, pattern: str, mark: str, group: str) -> Floats:
    valid = matches(digits, pattern)
    if not valid.any():
        return np.full(len(digits), np.nan)
    for spacer in (group, " ", "'"):
        digits = pc.replace_substring(digits, spacer, "")
    return floats_where(pc.replace_substring(digits, mark, "."), valid)
