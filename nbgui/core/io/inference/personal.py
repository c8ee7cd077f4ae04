"""Recognises a column of people's names, addresses or numbers by its values, whether or not they recur."""

import re
from collections.abc import Iterable

import pyarrow as pa

from nbgui.core.data.cells.store import spread_rows
from nbgui.core.data.known_names import CHINESE_SURNAMES, GIVEN_NAMES, SURNAMES, TITLES
from nbgui.core.data.personal_details import EMAIL, STREET_ADDRESS
from nbgui.core.io.layout import names

_JUDGED_VALUES = 100
_FEWEST_CONTACTS = 3
_FEWEST_NAMES = 10  # fewer are a team, which is often the class itself
_MOST, _NEARLY_ALL = 0.6, 0.9
_KNOWN_OF_FULL_NAMES, _KNOWN_OF_SINGLE_NAMES = 0.3, 0.4  # places and firms are often named after people

_PERSONAL_NUMBER = "|".join(
    (
        r"\+[1-9](?:[- ()]{0,2}\d){9,14}",  # international
        r"\(?0[1-9](?:[-. ()]{0,2}\d){8,9}|0\d{3}[- ]\d{8}",  # national, with its leading 0
        r"(?:86[- ]?)?1[3-9]\d[- ]?[\d*]{4}[- ]?\d{4}",  # a Chinese mobile
        r"(?:1[-. ]?)?\(?\d{3}\)?[-. ]\d{3}[-. ]\d{4}(?: ?x\d+)?|[2-9]\d\d[2-9]\d{6}",  # North American
        r"\d{3}-\d\d-\d{4}|[A-Z]{2}(?: ?\d\d){3} ?[A-D]|\d{6}(?:19|20)\d{9}[\dXx]",  # national identity numbers
        r"[3-6]\d{3}(?:[- ]?\d{4}){3}|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?",  # cards and bank accounts
    )
)
_CONTACT = rf"(?:[^<>@]{{0,40}}<)?{EMAIL}>?(?:[,;] ?{EMAIL})*|(?:{STREET_ADDRESS})(?:,.*|\.?(?: ?\S{{1,14}}){{0,4}})"
_PLAIN_CODE = r"[A-Za-z0-9_.-]*"
_CHINESE_NAME = rf"(?:[{CHINESE_SURNAMES}] ?[\u3400-\u9fff*]{{1,2}}|(?:欧阳|司马|诸葛|上官)[\u3400-\u9fff]{{2}})"
_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_TRADER = r"(?i)merchant|payee|vendor|supplier|retailer|counterpart|narrat|paid to|商户|商家|收款|对方|供应商"
_PERSON = (
    r"(?i)(sur|fore|(first|last|full|given|family).?)name|^(patient|customer|client|applicant|student|employee|member"
    r"|guest|donor|borrower|contact|candidate|respondent|person|owner|author)(.?name)?$|姓名"
)
_PARTICLES = frozenset({"de", "del", "der", "da", "di", "dos", "la", "le", "van", "von", "bin", "al"})


def holds_personal_details(heading: str, values: pa.StringArray) -> bool:
    """Whether a column's distinct, filled values identify people.

    Merchants and payees are what a statement is coded by, so under such a heading they are not taken for names.
    """
    if len(values) < _FEWEST_CONTACTS:
        return False
    judged = values.take(spread_rows(len(values), _JUDGED_VALUES)).to_pylist()
    if _are_contacts(judged):
        return True
    return len(judged) >= _FEWEST_NAMES and not re.search(_TRADER, heading) and _are_names(heading, judged)


def _are_contacts(values: list[str]) -> bool:
    coded = [value for value in values if re.search(r"[\d@]", value)]
    if len(coded) < _MOST * len(values):
        return False
    # Large amounts can have the digits of a telephone number, but not all of them, or they are round.
    numbers = [value for value in coded if re.fullmatch(_PERSONAL_NUMBER, value) and not value.endswith("000")]
    if all(map(str.isdigit, values)):
        return len(values) >= _FEWEST_NAMES and len(numbers) > _NEARLY_ALL * len(values)
    # Plain codes spare the compiling of this long pattern.
    others = [value for value in coded if not re.fullmatch(_PLAIN_CODE, value) and re.fullmatch(_CONTACT, value)]
    return len(numbers) + len(others) >= _MOST * len(values)


def _are_names(heading: str, values: list[str]) -> bool:
    if not all(map(str.isascii, values)) and _are_chinese_names(values):
        return True
    named = [words for words in map(_name_words, values) if words]
    if len(named) < _NEARLY_ALL * len(values):
        return False
    is_full = _share(len(words) > 1 for words in named) > _MOST
    if _share(map(_has_known_name, named)) >= (_KNOWN_OF_FULL_NAMES if is_full else _KNOWN_OF_SINGLE_NAMES):
        return True
    # Names of any other language: capitalised, and with few last words in common, unlike products and places.
    are_capitalised = _share(words[-1].istitle() for words in named) > _NEARLY_ALL
    last_variety = len({words[-1] for words in named}) / len(named)
    if re.search(_PERSON, heading):
        return are_capitalised or (is_full and last_variety > _MOST)
    are_pairs = _share(len(words) == 2 for words in named) > _NEARLY_ALL
    is_open = len(named) >= 3 * _FEWEST_NAMES and not names.names_text(heading)
    return are_capitalised and are_pairs and is_open and last_variety > _MOST


def _are_chinese_names(values: list[str]) -> bool:
    named = [value for value in values if re.fullmatch(_CHINESE_NAME, value)]
    commonest_end = max((sum(value[-1] == one[-1] for value in named) for one in named), default=0)
    # Dishes and places can start with a surname's character too, but not nearly all of them.
    has_many_ends = commonest_end <= _MOST * len(named) or named[0].endswith(("*", "先生", "女士"))
    return len(named) >= 0.8 * len(values) and has_many_ends


def _name_words(value: str) -> list[str]:
    """Return the words of a value that is written as a name is, and otherwise none."""
    if len(value) > 80 or re.search(r"[\d&/:!?@*]", value) or _has_chinese(value):
        return []
    words = [word for word in re.findall(_WORD, value) if word not in _PARTICLES]
    is_capitalised = all(word[0].isupper() for word in words) and not value.isupper()
    most_words = 8 if is_capitalised else 3
    return words if len(words) <= most_words else []


def _has_chinese(value: str) -> bool:
    return not value.isascii() and bool(re.search(r"[\u2e80-\u9fff]", value))


def _has_known_name(words: list[str]) -> bool:
    """Whether the words have a title, a given name at either end, or a surname last."""
    first, second, last = words[0].lower(), words[:2][-1].lower(), words[-1].lower()
    is_titled = len(words) > 1 and (first in TITLES or second in TITLES)
    return is_titled or not GIVEN_NAMES.isdisjoint((first, second, last)) or last in SURNAMES


def _share(flags: Iterable[bool]) -> float:
    listed = list(flags)
    return sum(listed) / len(listed)
