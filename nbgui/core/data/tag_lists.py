"""Class cells that list several tags, such as "taste, speed"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.edits import Relabelling
from nbgui.core.data.cells.strings import matches, strings_of
from nbgui.core.data.limits import MAX_CLASSES, MAX_TAGS
from nbgui.core.data.values import Categories
from nbgui.core.runtime.arrays import count_codes

NO_TAG = "∅"
"""The cell of a row that was labelled, and to which no tag applies. A blank cell is a row that nobody labelled."""

YES = 1
"""The place of "yes" among a tag's `tag_classes`."""

_SEPARATOR = re.compile(r"[、，,；;|]")
_CHINESE = r"[\u3400-\u9fff]"
_BRACKETED = r"^[\[{](.*)[\]}]$"
_QUOTED_ITEM = r"""(^|,) *(?:'([^']*)'|"([^"]*)")"""
_MOST_LISTS_JUDGED = 2000
_LEAST_SHARE_OF_LISTS = 0.02
_LEAST_SHARE_RECURRING = 0.8


def split_tags(cell: str) -> list[str]:
    """The tags of one cell, each once."""
    parts = (part.strip() for part in _SEPARATOR.split(cell))
    return list(dict.fromkeys(part for part in parts if part not in ("", "-", "—", NO_TAG)))


def join_tags(tags: Iterable[str]) -> str:
    """The cell that lists these tags."""
    tags = list(tags)
    separator = "、" if re.search(_CHINESE, "".join(tags)) else ", "
    return separator.join(tags) or NO_TAG


def tag_classes(tag: str) -> tuple[str, str]:
    """The names of the two classes of one tag's classifier: no, then yes."""
    if re.search(_CHINESE, tag):
        return f"{tag}：否", f"{tag}：是"
    return f"{tag}: no", f"{tag}: yes"


def with_answer(cell: str, tag: str, answer: str) -> str:
    """A list with the tag put in or taken out, as one of its `tag_classes` says."""
    others = [part for part in split_tags(cell) if _key(part) != _key(tag)]
    return join_tags([*others, tag] if answer == tag_classes(tag)[YES] else others)


def renamed_tags(cell: str, new_names: Mapping[str, str | None]) -> str:
    """Rewrite a list with other names for some of its tags, whatever their case. None deletes a tag."""
    names, tags = {old.casefold(): new for old, new in new_names.items()}, split_tags(cell)
    renamed = (names.get(tag.casefold(), tag) for tag in tags)
    return join_tags(dict.fromkeys(filter(None, renamed))) if tags else cell


def relabelled_cell(cell: str, old: str, new: str | None, *, as_tags: bool) -> str | None:
    """Return the cell with `new` in place of the class or tag `old`, or None if it does not hold that one."""
    if not as_tags:
        return (new or "") if cell == old else None
    has_tag = old.casefold() in map(str.casefold, split_tags(cell))
    return renamed_tags(cell, {old: new}) if has_tag else None


def with_present_names(cells: pa.StringArray, relabellings: Sequence[Relabelling]) -> list[str]:
    """Give their present names to the classes or tags that some distinct cells still call by earlier ones."""
    has_tags = any(one.is_tag for one in relabellings)
    renamed: list[str] = (plain_lists(cells) if has_tags else cells).to_pylist()
    for one in relabellings:
        renamed = [relabelled_cell(cell, one.old, one.new, as_tags=one.is_tag) or cell for cell in renamed]
    return renamed


def plain_lists(cells: pa.StringArray) -> pa.StringArray:
    """Rewrite a column's distinct cells with commas, if they are lists like ['a', 'b'] or a#b."""
    if (is_bracketed := matches(cells, _BRACKETED)).any():
        inner = pc.replace_substring_regex(cells, _BRACKETED, r"\1")
        items = pc.replace_substring_regex(inner, _QUOTED_ITEM, r"\1\2\3")
        cells = pc.if_else(is_bracketed, pc.if_else(pc.equal(items, ""), NO_TAG, items), cells)
    if _are_joined_by_hashes(cells):
        cells = pc.replace_substring(cells, "#", ",")
    return cells


def _are_joined_by_hashes(cells: pa.StringArray) -> bool:
    """Whether what # joins also stands alone or on its other side, unlike in FOOD#PRICE or C#."""
    if not matches(cells, ".#.").any():
        return False
    some = cells[:: len(cells) // _MOST_LISTS_JUDGED + 1].to_pylist()
    lists = [split_tags(piece.replace("#", ",")) for cell in some for piece in split_tags(cell)]
    joined = [tags for tags in lists if len(tags) > 1]
    alone = {tags[0] for tags in lists if len(tags) == 1}
    before = {tag for tags in joined for tag in tags[:-1]}
    after = {tag for tags in joined for tag in tags[1:]}
    is_free = [tag in alone or (tag in before and tag in after) for tags in joined for tag in tags]
    return sum(is_free) > len(is_free) / 2


class TagLists:
    """A column's lists, split once for all their tags."""

    def __init__(self, lists: Categories) -> None:
        self._plain = plain_lists(lists.labels)
        split = pc.split_pattern_regex(self._plain, _SEPARATOR.pattern)
        parts = split.flatten().dictionary_encode()
        self._lists = lists
        self._keys = [_key(part.strip()) for part in parts.dictionary.to_pylist()]
        self._key_of_part = parts.indices.to_numpy()
        self._list_of_part = split.value_parent_indices().to_numpy()

    @property
    def plain(self) -> Categories:
        """The lists, written so that `split_tags` reads them."""
        return Categories(self._lists.codes, self._plain)

    def cell(self, row: int) -> str:
        code = int(self._lists.codes[row])
        return "" if code < 0 else str(self._plain[code].as_py())

    def categories(self, tag: str) -> Categories:
        """Read each list as one of `tag_classes`. A cell may also name that class itself."""
        no, yes = tag_classes(tag)
        wanted = {_key(tag), _key(yes)}
        is_wanted = np.array([key in wanted for key in self._keys], bool)
        answers = np.zeros(len(self._lists.labels), np.intp)
        answers[self._list_of_part[is_wanted[self._key_of_part]]] = YES
        return Categories(np.append(answers, -1)[self._lists.codes], strings_of([no, yes]))


def count_tags(lists: Categories) -> dict[str, int]:
    """How many rows have each tag. Tags that differ only by case are one, under the commoner spelling."""
    spellings = Counter[str]()
    for cell, rows in _rows_by_cell(lists).items():
        spellings.update(dict.fromkeys(split_tags(cell), rows))
    names: dict[str, str] = {}
    counts = Counter[str]()
    for spelling, rows in spellings.most_common():
        counts[names.setdefault(_key(spelling), spelling)] += rows
    return dict(counts)


def look_like_tags(lists: Categories) -> bool:
    """Whether these classes are lists of tags: they differ in length, and their parts recur in other company.

    "Yes, often" beside "Yes, seldom" and "No" is no list, as "often" comes in no other cell. More values
    than there can be classes are lists if a few tags make them all.
    """
    rows_by_cell = _rows_by_cell(lists)
    if len(rows_by_cell) > MAX_CLASSES and combine_few_tags(lists.labels):
        return True
    cells = Counter[frozenset[str]]()
    for cell, rows in rows_by_cell.items():
        cells[frozenset(map(_key, split_tags(cell)))] += rows
    several = {tags: rows for tags, rows in cells.items() if len(tags) > 1}
    listing_rows = sum(several.values())
    if len(set(map(len, cells))) < 2 or listing_rows < max(2, _LEAST_SHARE_OF_LISTS * sum(cells.values())):
        return False
    companies = Counter(tag for tags in cells for tag in tags)
    recurring_rows = sum(rows for tags, rows in several.items() if all(companies[tag] > 1 for tag in tags))
    return recurring_rows >= _LEAST_SHARE_RECURRING * listing_rows


def combine_few_tags(cells: pa.StringArray) -> bool:
    """Whether these cells, read as lists, name no more tags than can be learned."""
    tags: set[str] = set()
    for start in range(0, len(cells), MAX_CLASSES):  # in pieces, as the first settles it for IDs and texts
        lists = plain_lists(cells[start : start + MAX_CLASSES])
        parts = pc.split_pattern_regex(lists, _SEPARATOR.pattern).flatten().unique()
        tags.update(_key(tag) for part in parts.to_pylist() for tag in split_tags(part))
        if len(tags) > MAX_TAGS:
            return False
    return True


def _rows_by_cell(lists: Categories) -> dict[str, int]:
    counts = count_codes(lists.codes, len(lists.labels))
    rows_by_cell = Counter[str]()
    for cell, rows in zip(plain_lists(lists.labels).to_pylist(), counts.tolist(), strict=True):
        rows_by_cell[cell] += rows
    return +rows_by_cell


def _key(tag: str) -> str:
    return unicodedata.normalize("NFKC", tag).casefold()
