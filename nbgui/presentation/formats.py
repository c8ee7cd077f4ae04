"""Numbers and text as a person reads them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from html import escape

from nbgui.presentation.language import _

_LONGEST_TOOLTIP = 1000
_ROUNDS_HALF_UP = 1e-14  # as a spreadsheet does: 115 of 400 is 28.8%, although its float is just under 0.2875
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_FOUR_DIGITS = re.compile(r"−?\d,\d{3}(\.\d+)?")


def percent(share: float | None, decimals: int = 1) -> str:
    """Format a share as a percentage, never rounded to 0% or 100% unless it is exactly that."""
    if share is None or math.isnan(share):
        return undefined()
    least = 10**-decimals
    if share in (0, 1):
        return f"{share:.0%}"
    if share * 100 < least:
        return f"<{least:g}%"
    if share * 100 > 100 - least:
        return f">{100 - least:g}%"
    return f"{share + _ROUNDS_HALF_UP:.{decimals}%}"


def probability(value: float) -> str:
    """Format a probability to four significant digits, and as 0 or 1 only if it is exactly that."""
    if value in (0, 1):
        return f"{value:g}"
    if 0.9999 < value < 1:
        return ">0.9999"
    return f"{value:#.4g}" if value >= 1e-4 else f"{value:.3e}".replace("e-0", "e-")


def number(value: float | None, digits: int = 4) -> str:
    if value is None or math.isnan(value):
        return undefined()
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        text = f"{value:,.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e-0", "e-")
    return text.replace("-", "−", 1) if value < 0 else text


def ungrouped_if_short(text: str) -> str:
    """Drop the thousands separator of a formatted value with four digits, since it may be a year."""
    return text.replace(",", "") if _FOUR_DIGITS.fullmatch(text) else text


def fixed(value: float | None, decimals: int = 3) -> str:
    if value is None or not abs(value) < 1e9:
        return number(value)
    return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def signed(value: float, decimals: int = 2) -> str:
    text = fixed(value, decimals)
    return text if text.startswith("−") else f"+{text}"


def count(value: float) -> str:
    """Format a count, with decimals only if weights or TF-IDF made it fractional."""
    return f"{value:,.0f}" if abs(value - round(value)) < 1e-9 else number(value, 5)


def sparse_count(value: float) -> str:
    """Format a count, with a dot for zero, in a table that is mostly zeros."""
    return count(value) if value else "·"


def shortened(text: str, length: int = 60) -> str:
    """Elide the middle of a text, since long names such as survey questions often differ only at their end."""
    reach, text = 4 * length, text.strip()
    line = " ".join((text if len(text) <= 2 * reach else f"{text[:reach]}…{text[-reach:]}").split())
    tail = (length - 1) * 2 // 5
    return line if len(line) <= length else f"{line[: length - 1 - tail]}…{line[len(line) - tail :]}"


def cut_short(text: str, length: int) -> str:
    """Keep the first `length` characters of a text, followed by "…" if it has more."""
    return text if len(text) <= length else text[:length] + "…"


def first_few(items: Sequence[str], count: int) -> list[str]:
    """Keep the first `count` items, followed by "…" if there are more."""
    return list(items) if len(items) <= count else [*items[:count], "…"]


def numbered_if_long(names: Sequence[str], room: int) -> tuple[list[str], list[str]]:
    """Label the rows and columns of a square table. Names wider than `room` letters head their columns by number."""
    if max(map(display_width, names), default=0) <= room:
        return list(names), list(names)
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return [f"{number}. {name}" for number, name in zip(numbers, names, strict=True)], numbers


def display_width(text: str) -> int:
    """Measure a text in letters; a Chinese character counts as two."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


def as_tooltip(text: str) -> str:
    """Escape plain text as an HTML tooltip, since Qt would otherwise guess whether it is HTML."""
    return "<qt>" + escape(text[:_LONGEST_TOOLTIP]).replace("\n", "<br>") + "</qt>" if text else ""


def read_number(typed: str) -> float | None:
    """Parse a typed number, with a decimal point or comma, full-width or not; None if it is none."""
    plain = unicodedata.normalize("NFKC", typed).replace("。", ".").replace("−", "-")
    try:
        value = float(plain.replace(",", "" if _GROUPED.fullmatch(plain) else "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def undefined() -> str:
    return _("undefined")
