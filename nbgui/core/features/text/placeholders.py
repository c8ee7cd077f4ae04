"""Replaces e-mail addresses, links and long numbers in texts, so that a model never holds them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.personal_details import EMAIL, LINK, LONG_NUMBER, SPACED_NUMBER

# Each kind is first replaced by a Unicode noncharacter, which every tokenizer keeps as one token.
_LINK, _EMAIL, _NUMBER = "\ufdd0", "\ufdd1", "\ufdd2"
_PATTERNS = {_LINK: LINK, _EMAIL: EMAIL, _NUMBER: LONG_NUMBER}
# A merchant is often named as a site. An address with a scheme is no name, and is replaced first.
_LINK_WITH_SCHEME = r"(?i:https?://|ftp://)[!-~]+"
_NAMED_SITE = r"(?i:www\.)([0-9A-Za-z.-]+)[!-~]*"
_HINT = r"[@＠]|://|(?i:www\.)|[0-9０-９](?:[-.]?[0-9０-９]){6}"
MARKS = "".join(_PATTERNS)
NAMES = dict(zip(MARKS, ("<link>", "<email>", "<number>"), strict=True))


def mark_private_details(texts: pa.StringArray, *, sites: bool = False) -> pa.StringArray:
    """Replace each private detail by its mark, with a space on either side. With `sites`, a name after www. stays."""
    hinted = pc.match_substring_regex(texts, _HINT)
    if not hinted.true_count:
        return texts
    marked = texts.filter(hinted)
    if sites:
        marked = pc.replace_substring_regex(marked, _LINK_WITH_SCHEME, f" {_LINK} ")
        marked = pc.replace_substring_regex(marked, _NAMED_SITE, rf" {_LINK} \1 ")
    for mark, pattern in _PATTERNS.items():
        marked = pc.replace_substring_regex(marked, pattern, f" {mark} ")
    return pc.replace_with_mask(texts, hinted, marked)


def close_up_numbers(texts: pa.StringArray) -> pa.StringArray:
    """Rewrite each number that has spaces or brackets in it as one long run, so that splitting leaves it whole."""
    has_one = pc.match_substring_regex(texts, SPACED_NUMBER)
    if not has_one.true_count:
        return texts
    return pc.replace_with_mask(
        texts, has_one, pc.replace_substring_regex(texts.filter(has_one), SPACED_NUMBER, "0" * 8)
    )


def name_marks(labels: pa.StringArray) -> pa.StringArray:
    """Give the marks among some tokens their readable names."""
    indices = pc.index_in(labels, strings_of(list(NAMES)))
    if indices.null_count == len(labels):
        return labels
    return pc.coalesce(strings_of(list(NAMES.values())).take(indices), labels)


def mark_in_place(text: str, *, sites: bool = False) -> str:
    """Overwrite every character of each private detail with its mark, so that positions in the text stay the same."""
    if sites:
        text = re.sub(SPACED_NUMBER, lambda number: "0" * len(number[0]), text)
        text = re.sub(_LINK_WITH_SCHEME, lambda link: _LINK * len(link[0]), text)
        text = re.sub(_NAMED_SITE, _site_in_place, text)
    for mark, pattern in _PATTERNS.items():
        for found in reversed(list(re.finditer(pattern, text))):
            text = text[: found.start()] + mark * len(found[0]) + text[found.end() :]
    return text


def _site_in_place(link: re.Match[str]) -> str:
    return _LINK * (link.start(1) - link.start()) + link[1] + " " * (link.end() - link.end(1))
