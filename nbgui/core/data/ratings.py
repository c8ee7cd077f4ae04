"""Recognises the answers of rating scales and of questions with ranges, and puts them in order from low to high."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from nbgui.core.data.ordered_ranges import is_range, range_place

_FEWEST_ANSWERS, _MOST_ANSWERS, _MOST_RANGES = 3, 11, 30
_LONGEST_ANSWER = 60

_STRENGTHS = {
    "extremely |completely |totally |完全|极其|极|極": 7,
    "strongly |very |much |highly |非常|十分|特别": 6,
    "很": 5,
    "": 4,
    "somewhat |fairly |mostly |quite |rather |moderately |比较|较为|较|比較|較|偏": 3,
    "slightly |a little |基本|有点|有些|有點|略微|略|稍微|稍": 2,
    "not very |not so |not too |不太|不大|不很|不怎么": -1,
    "not at all |一点也不|根本不|毫不": -7,
}
"""Words that grade any quality. Those below 0 also deny it."""
_DENIALS = ("not ", "un", "dis", "in", "im", "ir", "不", "没", "沒", "无", "無")
_OPPOSITES = (
    "difficult|hard, easy",
    "oppose, support|favour|favor",
    "negative, positive",
    "bad|poor, good",
    "low, high",
    "small, large|big",
    "worse, better",
    "liberal, conservative",
    "负面|负向|消极|負面|負向|消極, 正面|正向|积极|積極",
    "反对|反對, 同意|赞成|赞同|支持|贊成|贊同",
    "困难|难, 容易|简单",
    "悲观, 乐观",
    "差|坏, 好",
    "低, 高",
    "小, 大",
    "少, 多",
    "弱, 强",
    "慢, 快",
)
_MIDDLE = (
    "neutral|undecided|unsure|not sure|average|fair|ok|okay|medium|moderate|middle|same|about the same"
    "|neither .* nor .*|一般|中立|中性|普通|中|中等|适中|不确定|说不清|无所谓|還可以|还可以|沒意見"
)
_NO_ANSWER = (
    "(i )?(do not|don.t) know|(i )?prefer not to .*|no (answer|opinion)|refused|not applicable|n/a|other|unknown"
    "|不知道|不清楚|不适用|不便透露|拒绝回答|保密|其他|其它|未知"
)
_NOTHING = "none|never|no .*|无|没有|从不"
_LISTED_SCALES = (
    "never, almost never|hardly ever, rarely|seldom, occasionally, sometimes, often|frequently, "
    "usually|very often, almost always, always",
    "terrible|awful, very poor|very bad, poor|bad, below average, fair, average|ok|okay, "
    "above average, good, very good, great, excellent",
    "not at all, a little|slightly, somewhat, moderately, quite a bit|a lot, very|very much, extremely",
    "none, mild, moderate, severe, very severe",
    "从不|从来不|從不, 很少|极少, 偶尔|偶爾, 有时|有時, 经常|常常|經常, 总是|一直|總是",
    "很差, 差|不及格|不合格, 较差, 及格|合格, 中|中等|一般, 良|良好, 优|优秀|優",
    "差评|差評, 中评|中評, 好评|好評",
    "无, 轻度, 中度, 重度",
)


def rating_order(labels: Sequence[str]) -> tuple[str, ...]:
    """Sort labels from low to high if they are answers of one scale, with "don't know" last. Otherwise return none."""
    if not _FEWEST_ANSWERS <= len(labels) <= _MOST_RANGES or max(map(len, labels)) > _LONGEST_ANSWER:
        return ()
    return _in_order(tuple(labels))


def rating_scores(labels: Sequence[str]) -> dict[str, int]:
    """Number the answers of a rating scale from 1, leaving out "don't know". Ranges and other labels get none."""
    answers = [label for label in rating_order(labels) if not re.fullmatch(_NO_ANSWER, _key(label))]
    if any(is_range(_key(label)) for label in answers):
        return {}
    return {label: score for score, label in enumerate(answers, 1)}


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()


@lru_cache(maxsize=256)  # a survey asks many questions on one scale
def _in_order(labels: tuple[str, ...]) -> tuple[str, ...]:
    keys = {label: _key(label) for label in labels}
    answers = [label for label in labels if not re.fullmatch(_NO_ANSWER, keys[label])]
    if len(answers) < _FEWEST_ANSWERS:
        return ()
    places: Sequence[object] | None = _range_places([keys[label] for label in answers])
    if places is None and len(answers) <= _MOST_ANSWERS:
        words = [" ".join(re.split(r"[\s_-]+", keys[label])) for label in answers]
        places = _listed_places(words) or _graded_places(words)
    if places is None:
        return ()
    ordered = [label for _, label in sorted(zip(places, answers, strict=True))]
    return tuple(dict.fromkeys((*ordered, *labels)))


def _range_places(answers: Sequence[str]) -> list[tuple[float, int]] | None:
    if not any(map(is_range, answers)):
        return None
    places = [(-1.0, 0) if re.fullmatch(_NOTHING, answer) else range_place(answer) for answer in answers]
    # Answers that start alike, as "2024-01" and "2024-02" do, are no ranges.
    if None in places or len(set(places)) < len(places):
        return None
    return [place for place in places if place]


def _listed_places(answers: Sequence[str]) -> list[int] | None:
    for ranks in _LISTED_RANKS:
        if all(answer in ranks for answer in answers):
            return [ranks[answer] for answer in answers]
    return None


def _graded_places(answers: Sequence[str]) -> list[int] | None:
    """Place answers that grade one quality, whatever it is, or its denial or its opposite."""
    grades = {answer: _grade(answer) for answer in answers if not re.fullmatch(_MIDDLE, answer)}
    qualities = {quality for _, quality in grades.values()}
    if not qualities:
        return None
    stem = re.sub("^(不|not |dis|un)", "", min(qualities, key=len))
    for opposites, high in (*_OPPOSITE_WORDS, ([], [stem])):
        low = {*opposites, *(denial + word for denial in _DENIALS for word in high)}
        if qualities <= {*low, *high}:
            signed = {answer: -strength if one in low else strength for answer, (strength, one) in grades.items()}
            return [signed.get(answer, 0) for answer in answers]
    return None


def _grade(answer: str) -> tuple[int, str]:
    """Split an answer into its strength and the quality that it grades."""
    for words, strength in _STRENGTHS.items():
        for word in filter(None, words.split("|")):
            if answer.startswith(word) and answer != word:
                return strength, answer.removeprefix(word)
    return _STRENGTHS[""], answer


_OPPOSITE_WORDS = [[side.split("|") for side in pair.split(", ")] for pair in _OPPOSITES]
_LISTED_RANKS = [
    {answer: rank for rank, step in enumerate(scale.split(", ")) for answer in step.split("|")}
    for scale in _LISTED_SCALES
]
