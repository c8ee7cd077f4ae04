"""Finds classes by what is being typed."""

from collections.abc import Sequence

from nbgui.core.data.tag_lists import join_tags, split_tags


def completions(typed: str, classes: Sequence[str], *, has_tags: bool = False) -> list[str]:
    """List the classes that hold every typed word, the closest first. In a list of tags, the last is completed."""
    if not has_tags:
        return _matching(typed, classes)
    *earlier, last = split_tags(typed + "\0")
    others = [name for name in classes if name not in earlier]
    return [join_tags([*earlier, name]) for name in _matching(last.removesuffix("\0"), others)]


def _matching(typed: str, classes: Sequence[str]) -> list[str]:
    wanted = typed.strip().casefold()
    found = [name for name in classes if all(word in name.casefold() for word in wanted.split())]
    return sorted(found, key=lambda name: (name.casefold() != wanted, not name.casefold().startswith(wanted)))
