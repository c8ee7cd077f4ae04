"""Recognises the answers of common rating scales, and puts them in order from low to high."""

from collections.abc import Sequence

_FEWEST_ANSWERS, _MOST_ANSWERS = 3, 11

_ENGLISH_POLES = (
    ("disagree", "agree"),
    ("dissatisfied|unsatisfied", "satisfied"),
    ("unhappy", "happy"),
    ("unlikely", "likely"),
    ("unimportant|not important", "important"),
    ("difficult|hard", "easy"),
    ("unhelpful|not helpful", "helpful"),
    ("oppose", "support|favour|favor"),
    ("negative", "positive"),
    ("bad|poor", "good"),
    ("low", "high"),
    ("small", "large|big"),
    ("worse", "better"),
)
_ENGLISH_DEGREES = (
    "extremely {}|completely {}|totally {}",
    "strongly {}|very {}|much {}",
    "{}",
    "somewhat {}|fairly {}|mostly {}",
    "slightly {}",
)
_ENGLISH_MIDDLE = "neutral|undecided|unsure|not sure|average|fair|ok|okay|medium|moderate|middle|same|about the same"
_CHINESE_POLES = (
    *((f"不{word}", word) for word in ("满意", "同意", "符合", "重要", "喜欢", "愿意", "赞同", "赞成", "了解", "可能")),
    *((f"不{word}", word) for word in ("滿意", "喜歡", "願意", "贊同", "贊成", "支持", "认同", "方便")),
    ("差|不好", "好"),
    ("低", "高"),
    ("小", "大"),
    ("少", "多"),
)
_CHINESE_DEGREES = (
    "完全{}|极{}|極{}",
    "非常{}|十分{}",
    "很{}",
    "{}",
    "比较{}|较{}|比較{}|較{}",
    "基本{}|有点{}|有些{}|有點{}",
)
_CHINESE_MIDDLE = "一般|中立|普通|中|中等|适中|不确定|说不清|无所谓|還可以|还可以|沒意見"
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
    "负面|消极, 中性|中立, 正面|积极",
    "无, 轻度, 中度, 重度",
)


def rating_order(labels: Sequence[str]) -> tuple[str, ...]:
    """Sort labels from low to high if they are all answers of one scale. Otherwise return none."""
    if not _FEWEST_ANSWERS <= len(labels) <= _MOST_ANSWERS:
        return ()
    keys = {label: " ".join(label.casefold().replace("_", " ").replace("-", " ").split()) for label in labels}
    for ranks in _SCALES:
        if all(key in ranks for key in keys.values()):
            return tuple(sorted(labels, key=lambda label: ranks[keys[label]]))
    return ()


def _bipolar_scale(low: str, high: str, degrees: Sequence[str], middle: str) -> list[str]:
    """List the steps from the strongest form of `low` to the strongest of `high`, with | between synonyms."""

    def steps(words: str) -> list[str]:
        return ["|".join(degree.replace("{}", word) for word in words.split("|")) for degree in degrees]

    neither = [f"neither {a} nor {b}|neither {b} nor {a}" for a in low.split("|") for b in high.split("|")]
    not_very = f"not very {high.split('|')[0]}|不太{high}|不大{high}"
    return [*steps(low), not_very, "|".join([middle, *neither]), *reversed(steps(high))]


def _ranks(steps: Sequence[str]) -> dict[str, int]:
    return {answer: rank for rank, step in enumerate(steps) for answer in step.split("|")}


_SCALES = [
    *(_ranks(scale.split(", ")) for scale in _LISTED_SCALES),
    *(_ranks(_bipolar_scale(*poles, _ENGLISH_DEGREES, _ENGLISH_MIDDLE)) for poles in _ENGLISH_POLES),
    *(_ranks(_bipolar_scale(*poles, _CHINESE_DEGREES, _CHINESE_MIDDLE)) for poles in _CHINESE_POLES),
]
