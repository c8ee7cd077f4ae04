"""Short names for columns whose headings are long, as a survey's questions are, and the key to them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile

from nbgui.core.data.dataset import Schema
from nbgui.presentation.formats import display_width, shortened
from nbgui.presentation.grid import Grid, texts
from nbgui.presentation.language import _

_ROOM = 40  # letters; a Chinese character counts as two
_LONGEST, _MOST_READ = 60, 1000  # characters
_WORDS_OF_A_DIFFERENCE = 3
_NUMBER = re.compile(r"([A-Z]{1,3}\d+[a-z]?(?:[._-]\d+)*|\d+(?:[._-]\d+)*(?=[.、．)）:：]\D))[.、．)）:：\s-]*")
_REMARK = re.compile(r"\s*[(（【][^()（）【】]*[)）】]")
_SENTENCE_END = re.compile(r"[?？。]|(?<=\w{3})\.(?= [A-Z])")
_CLAUSE_END = re.compile(r"[,;:] |[，；：]")
_ALTERNATIVE = re.compile("or |还是")  # a "yes" is not to this clause
_BEFORE_ITEM = re.compile(r"[?？。：—–\[【(（]|[.:] | - | / ")
_CHINESE_FILLERS = "的|您|你|是否|以及|或者|下列|以下|哪些|多少|多大|请问|如何|什么"
_FILLER = re.compile(
    rf"(?i)\D{{0,3}}(?<![一-鿿])|{_CHINESE_FILLERS}|what|which|when|where|your|yourself|"
    "please|each|following|these|this|that|with|from|about|much|many|here|there|consider|think|thinking|extent|indicate"
)
"""Words that any question has."""
_ASKING = re.compile("(?i)do|does|did|have|has|would|will|are|were|you|respondents?|participants?|以及")
"""A run through one of these would be the ends of two phrases."""
_WORD = re.compile(rf"(?:{_CHINESE_FILLERS}|(?:(?!{_CHINESE_FILLERS})[^\s_]){{1,18}})[\s_]*")
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|cannot|without|\w+n['’]t)\b|[不没未]")
_PUNCTUATION = " _?？。.:：—–-/,，"


def short_name(schema: Schema | None, column: str) -> str:
    """Name a column in a sentence or on an axis. No two columns of a schema get the same name."""
    if schema is None or not _is_long(column):
        return column
    return _short_names(tuple(reading.name for reading in schema.columns)).get(column, column)


def full_texts(schema: Schema, said: Iterable[str] | None = None) -> dict[str, str]:
    """Map each short name to its full text; with `said`, only the names that occur in those texts.

    A name that the user gave to a long question is a short name too.
    """
    found = {}
    for reading in schema.columns:
        if _is_long(reading.name):
            found[short_name(schema, reading.name)] = reading.name
        elif reading.source_name and _is_long(reading.source_name):
            found[reading.name] = reading.source_name
    if said is None:
        return found
    whole = "\n".join(said)
    used = set()
    for name in sorted(found, key=len, reverse=True):  # one name may be part of a longer one
        if name in whole:
            used.add(name)
            whole = whole.replace(name, "\n")
    return {name: text for name, text in found.items() if name in used}


def name_key(schema: Schema, said: Iterable[str] | None = None) -> Grid:
    """Tabulate `full_texts`."""
    found = full_texts(schema, said)
    questions = replace(texts(_("Full text"), list(found.values())), is_prose=True)
    return Grid(_("Key to the short names"), [texts(_("Short name"), list(found)), questions])


def key_lines(schema: Schema, said: Iterable[str]) -> list[str]:
    """Write `full_texts` as lines, for a tooltip or a footnote."""
    return [_("{name}: {text}").format(name=name, text=text) for name, text in full_texts(schema, said).items()]


def _is_long(heading: str) -> bool:
    """A name such as "mean_orders_per_month" is no question, and stays whole for longer."""
    is_one_word = heading.isascii() and " " not in heading
    return display_width(heading) > (_LONGEST if is_one_word else _ROOM)


@dataclass(frozen=True)
class _Question:
    number: str
    """As in the questionnaire, such as "Q12"; "" if it has none."""
    text: str
    shared: int = 0
    """How many of its first characters another question has too."""

    @classmethod
    def of(cls, heading: str) -> "_Question":
        heading = " ".join(heading[:_MOST_READ].split())
        found = _NUMBER.match(heading)
        if found is None:
            return cls("", heading)
        return cls(found[1] if found[1][0].isalpha() else f"Q{found[1]}", heading[found.end() :])

    def names(self) -> list[str]:
        """List the ways to name it, from the plainest to the one that best tells it from others."""
        stem, item = self._stem_and_item()
        if item:
            names = [_excerpt(item), f"{_excerpt(_gist(stem))}: {_excerpt(item)}", shortened(self.text, _LONGEST)]
        else:
            gist = _excerpt(_gist(self.text))
            names = [gist, f"{gist}: {self._difference()}", shortened(self.text, _LONGEST)]
        return [f"{self.number} {name}".strip() or "…" for name in names]

    def _stem_and_item(self) -> tuple[str, str]:
        """Part a question that is asked about several items, as in "How good is it? [Price]"."""
        marks = list(_BEFORE_ITEM.finditer(self.text[: self.shared]))
        if not marks or self.shared == len(self.text):
            return self.text, ""
        item = self.text[marks[-1].end() :].strip(_PUNCTUATION)
        if marks[-1][0] in "[【(（":
            item = re.sub(r"[\]】)）]$", "", item)
        return self.text[: marks[-1].start()], item

    def _difference(self) -> str:
        """The first words in which it differs from the most similar question."""
        words = _WORD.findall(self.text)
        alike = sum(end <= self.shared for end in accumulate(map(len, words)))
        return "".join(words[alike : alike + _WORDS_OF_A_DIFFERENCE]).strip(_PUNCTUATION)


@lru_cache(maxsize=8)
def _short_names(columns: tuple[str, ...]) -> dict[str, str]:
    long = [column for column in columns if _is_long(column)]
    questions = _with_shared_openings([_Question.of(column) for column in long])
    candidates = {column: question.names() for column, question in zip(long, questions, strict=True)}
    taken, chosen = set(columns), dict[str, str]()
    for level in range(3):
        wanted = {column: names[level] for column, names in candidates.items() if column not in chosen}
        rivals = Counter(wanted.values())
        chosen |= {column: name for column, name in wanted.items() if rivals[name] == 1 and name not in taken}
        taken.update(chosen.values())
    for place, column in enumerate(columns, 1):
        if column in candidates and column not in chosen:
            name = f"{candidates[column][0]} #{place}"
            chosen[column] = column if name in taken else name
    return chosen


def _with_shared_openings(questions: list[_Question]) -> list[_Question]:
    shared = [0] * len(questions)
    order = sorted(range(len(questions)), key=lambda index: questions[index].text)
    for pair in pairwise(order):
        letters = zip(*(questions[index].text for index in pair), strict=False)
        length = len(list(takewhile(lambda both: both[0] == both[1], letters)))
        for index in pair:
            shared[index] = max(shared[index], length)
    return [replace(question, shared=length) for question, length in zip(questions, shared, strict=True)]


def _gist(text: str) -> str:
    """Keep the sentence that asks, or else the first, without remarks in brackets."""
    plain = _REMARK.sub("", text) or text
    asked = re.split("(?<=[?？])", plain)
    sentences = [one for one in _SENTENCE_END.split(asked[0]) if one.strip()] or [plain]
    return str(sentences[-1] if len(asked) > 1 else sentences[0]).strip(_PUNCTUATION)


def _excerpt(text: str, room: int = _ROOM) -> str:
    """Find the run of words that says most, or its whole clause if that fits.

    A denial is never dropped, as that would reverse the sense.
    """
    if display_width(text) <= room:
        return text
    clauses = [clause for clause in _CLAUSE_END.split(text) if not _ALTERNATIVE.match(clause)]
    _worth, excerpt = max((_best_run(clause, room) for clause in clauses), default=(0, ""))
    excerpt = excerpt.strip(_PUNCTUATION) or shortened(text, room)
    whole_clauses = (clause for clause in clauses if excerpt in clause and display_width(clause) <= room)
    excerpt = next(whole_clauses, excerpt).strip(_PUNCTUATION)
    if (denial := _DENIAL.search(text)) and not _DENIAL.search(excerpt):
        is_before = denial.start() < text.find(excerpt)
        return f"{denial[0]}…{excerpt}" if is_before else f"{excerpt}…{denial[0]}"
    return excerpt[:1].upper() + excerpt[1:]


def _best_run(clause: str, room: int) -> tuple[int, str]:
    """Find the run of words that fits and has most substance, and return that with it."""
    words = _WORD.findall(clause)
    widths, worth = ([0, *accumulate(map(measure, words))] for measure in (display_width, _substance))
    runs = [
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, bisect_right(widths, widths[start] + room + 1))
    ]
    start, end = max(runs, key=lambda run: worth[run[1]] - worth[run[0]], default=(0, 0))
    return worth[end] - worth[start], "".join(words[start:end])


def _substance(word: str) -> int:
    """Count a word's letters for it if it has a meaning of its own, and otherwise against it."""
    word = word.strip(_PUNCTUATION)
    if _ASKING.fullmatch(word):
        return -_ROOM
    return -display_width(word) if _FILLER.fullmatch(word) else display_width(word)
