"""Places answers that name a range, such as "under 18", "18~20" and "1万以上", on the number line."""

import re

_AMOUNT = re.compile(r"(?<![a-z\d])(\d+(?:[, ]\d{3}(?!\d))*(?:\.\d+)?) ?(k\b|[千万萬])?")
_FACTORS = {"k": 1e3, "千": 1e3, "万": 1e4, "萬": 1e4}
_HOURS = {"minute|分钟": 1 / 60, "hour|小时": 1, "day|天": 24, "week|周(?!岁)": 168, "month|个月": 730, "year|年": 8766}
_BELOW = re.compile(r"[<≤]|\b(under|less|fewer|below|up to|younger)\b|以下|以内|之内|不到|不足|未满|[低少小]于")
_ABOVE = re.compile(r"[>≥+]|\b(over|more|above|older|greater)\b|以上|超过|[高多大]于")
_BETWEEN = re.compile(r"\d\D{0,8}([-~–—至到]| to | and )\D{0,3}\d")


def is_range(answer: str) -> bool:
    return any(pattern.search(answer) for pattern in (_BELOW, _ABOVE, _BETWEEN))


def range_place(answer: str) -> tuple[float, int] | None:
    """Return where a lower-case answer starts, and -1, 0 or 1 for below, from or above that. None without a number."""
    amounts = list(_AMOUNT.finditer(answer.replace("半", "0.5")))
    if not 1 <= len(amounts) <= 2:
        return None
    start, end = (float(re.sub("[, ]", "", found[1])) for found in (amounts[0], amounts[-1]))
    factor = amounts[0][2]
    if not factor and start <= end:  # in "1-2万" the factor is of both ends, and in "5000-1万" of one
        factor = amounts[-1][2]
    units = {found.start(): hours for name, hours in _HOURS.items() if (found := re.search(name, answer))}
    first_unit = units[min(units)] if units else 1
    return start * _FACTORS.get(factor, 1) * first_unit, _side(answer) if len(amounts) == 1 else 0


def _side(answer: str) -> int:
    is_above, is_below = bool(_ABOVE.search(answer)), bool(_BELOW.search(answer))
    if is_above == is_below:
        return 0
    return 1 if is_above else -1
