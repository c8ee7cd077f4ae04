"""What the names of files and sheets say: a period and its place in time, a part of a data set, or a class."""

import re
from collections.abc import Sequence

from nbgui.core.contract.choices import printable_path
from nbgui.core.io.layout.names import column_names

_MONTHS = (
    *("jan(?:uary)?|一月份?", "feb(?:ruary)?|二月份?", "mar(?:ch)?|三月份?", "apr(?:il)?|四月份?", "may|五月份?"),
    *("june?|六月份?", "july?|七月份?", "aug(?:ust)?|八月份?", "sep(?:t|tember)?|九月份?", "oct(?:ober)?|十月份?"),
    *("nov(?:ember)?|十一月份?", "dec(?:ember)?|十二月份?"),
)
_MONTH = "(?i)(?<![a-z])(?:" + "|".join(f"({month})" for month in _MONTHS) + ")(?![a-z])"
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_YEAR_LAST = rf"(?<!\d)(\d\d?)[-_. ](\d\d?)[-_. ]({_YEAR})"
_DEFAULT_SHEET = r"(?i)(sheet|table|tabelle|feuil|hoja|工作表) ?\d+"
_TRAIN_OR_TEST = r"(?i)(?<![a-z])(train(ing)?|test(ing)?|val(id(ation)?)?|dev)(?![a-z])|训练|测试|验证"
_VERSION = r"(?i)(?<![a-z])(data|sample|labels?|full|all|raw|clean(ed)?|copy|total|summary)(?![a-z])|汇总|副本|原始"
_NUMBERED_CLASS = r"(?i)star|class|label|grade|rating|level|星|类|類|级|級"
_MOST_CLASS_FILES = 100
_PASTED = "pasted"


def stem_of(name: str) -> str:
    return re.sub(r"(\.[A-Za-z]\w{1,7}){1,2}$", "", name) or name


def in_time_order(names: Sequence[str]) -> list[str]:
    """Sort names by the year, month and day in them, with 2 before 10 and January before February."""
    is_day_first = any(int(date[1]) > 12 for name in names if (date := re.search(_YEAR_LAST, name)))
    return sorted(names, key=lambda name: _time_key(re.sub(_YEAR_LAST, r"\2-\1-\3", name) if is_day_first else name))


def are_periods(names: Sequence[str]) -> bool:
    """Whether the names differ only in a month or a number, as those of regular exports do."""
    if any(re.fullmatch(_DEFAULT_SHEET, name) for name in names):
        return False
    return len({re.sub(r"[\W_]*\d[\d\W_]*", "#", _with_months_numbered(stem_of(name))).lower() for name in names}) == 1


def is_for_training_or_testing(name: str) -> bool:
    return re.search(_TRAIN_OR_TEST, name) is not None


def may_be_a_version(name: str) -> bool:
    """Whether the name is of a kind that copies, samples and summaries of one table have."""
    return bool(re.search(_VERSION, name) or re.fullmatch(_DEFAULT_SHEET, name))


def may_be_a_part_or_version(name: str) -> bool:
    return is_for_training_or_testing(name) or may_be_a_version(name)


def may_be_classes(labels: Sequence[str]) -> bool:
    """Whether files could be named after their classes, as Fake and True are, or 1star to 5star."""
    if len(labels) > _MOST_CLASS_FILES or any(map(may_be_a_part_or_version, labels)):
        return False
    if any(re.search(rf"\d{{3}}|\d月|{_MONTH.removeprefix('(?i)')}", label, re.IGNORECASE) for label in labels):
        return False
    return not are_periods(labels) or re.search(_NUMBERED_CLASS, labels[0]) is not None


def labels_of(paths: Sequence[str], sheets: Sequence[str | None]) -> list[str]:
    """Name each source briefly and distinctly: by its file, by its sheet, or by both."""
    files = list(map(printable_path, paths))
    stems = [stem_of(file.name) or _PASTED for file in files]
    if len(set(stems)) < len(set(paths)):
        stems = [f"{file.parent.name}/{stem}".lstrip("/") for file, stem in zip(files, stems, strict=True)]
    labels = []
    for path, stem, sheet in zip(paths, stems, sheets, strict=True):
        if sheet is None or paths.count(path) == 1:
            labels.append(stem)
        else:
            labels.append(stem_of(sheet))
    return column_names(labels)


def _with_months_numbered(name: str) -> str:
    return re.sub(_MONTH, lambda month: f" {month.lastindex} ", name)


def _time_key(name: str) -> tuple[list[str], list[str], list[int], str]:
    stem = stem_of(name)
    years = re.findall(_YEAR, stem)
    if not years and (short := re.search(_MONTH + r"[\W_]?(?P<year>\d\d)$", stem)):
        years = [short["year"]]
    months = [month.lastindex or 0 for month in re.finditer(_MONTH, stem)]
    rest = re.sub(_MONTH, " ", re.sub(_YEAR, " ", stem))
    numbers = [int(number) for number in re.findall(r"\d+", rest)]
    return years, re.findall(r"[^\W\d_]+", rest.lower()), [*months, *numbers], name
