"""The words that are typical of some texts: of each main group, and of each class as suggested keywords."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np

from nbgui.core.data.cells.strings import HAN, LETTERS, is_among, matches
from nbgui.core.data.tagging import notes_of
from nbgui.core.features.telling import telling_strengths
from nbgui.core.features.text.tokenizer import normalised
from nbgui.core.features.text.word_lists import bundled_stop_words
from nbgui.core.fitting.word_space import Dense, WordSpace, keyword_pattern, unit_rows
from nbgui.core.labelling.learning import Lesson, class_counts
from nbgui.core.labelling.pool import Pool
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

_MOST_GROUPS = 10
_TEXTS_FOR_A_GROUP = 25
_TEXTS_FOR_A_DIMENSION = 8
_CLUSTERING_STARTS, _CLUSTERING_STEPS = 3, 15
_WORDS_OF_A_GROUP = 6
_SUGGESTED_WORDS = 8
_LEAST_LIFT = 2.0
_EMPTY_WORDS = """
    不 没 没有 有 很 太 挺 都 才 还 就 再 又 也 真 最 更 非常 特别 比较 有点 一点
    真的 真是 实在 居然 竟然 一直 已经 还是 不是
    怎么 什么 说 给 让 要 能 会 去 来 到 多 一个 两个 一次 这么 那么 知道 感觉 觉得 东西
    里 里面 上 下 不过
    not no nor never very too all any one two three get got has have had just only more most much still also even
"""
"""Words that can count towards a class, and so are no stop words, but that could not name one."""
_CONTENT_WORD = f"^([{HAN}]+|[{LETTERS}][{LETTERS}'-]{{2,}})$"


@dataclass(frozen=True)
class Topic:
    """A group of texts that use like words."""

    share: float
    words: tuple[str, ...]
    example: str


def find_topics(pool: Pool, progress: Progress) -> list[Topic]:
    """Cluster the texts by their content words, and return the groups, the largest first."""
    space = pool.space
    if space is None:
        return []
    is_content = _content_words(space)
    latent = space.latent(space.texts.multiply(is_content).tocsr())
    vectors = unit_rows(latent[:, : len(latent) // _TEXTS_FOR_A_DIMENSION])  # of few texts, later ones are noise
    rows = np.flatnonzero(vectors.any(1))
    count = min(_MOST_GROUPS, len(rows) // _TEXTS_FOR_A_GROUP)
    if count < 2:
        return []
    likeness = _cluster(unit_rows(vectors[rows] - vectors[rows].mean(0)), count, progress)
    groups, topics = likeness.argmax(1), []
    for group in np.unique(groups):
        members = np.zeros(len(space.rows))
        members[rows[groups == group]] = 1
        words = _typical_words(space, members, is_content, _WORDS_OF_A_GROUP)
        example = " ".join(cells[int(rows[likeness[:, group].argmax()])].as_py() for cells in space.cells)
        topics.append(Topic(float(members.mean()), words, example))
    return sorted((topic for topic in topics if topic.words), key=lambda topic: -topic.share)


def suggest_words(lesson: Lesson, progress: Progress) -> dict[str, tuple[str, ...]]:
    """For each class, words that may belong among its keywords."""
    space, notes = lesson.pool.space, notes_of(lesson.dataset)
    if space is None:
        return {}
    keywords = [normalised(word) for words in notes.keywords.values() for word in words]
    is_free = _content_words(space) & ~_containing(space, keywords)
    suggestions = {}
    for name in progress.each(list(class_counts(lesson.dataset))):
        members = np.zeros(len(space.rows))
        if lesson.answers is not None and name in lesson.answers.classes:
            members += lesson.answers.given[lesson.answers.classes.index(name), space.rows]
        for word in notes.keywords.get(name, ()):
            members = np.maximum(members, space.holders(word))
        is_allowed = is_free & ~is_among(space.words, notes.rejected_words.get(name, ()))
        suggestions[name] = _typical_words(space, members, is_allowed, _SUGGESTED_WORDS)
    return suggestions


def _typical_words(space: WordSpace, members: Floats, is_allowed: Flags, count: int) -> tuple[str, ...]:
    """Return the most telling of the words that are far commoner among the `members`."""
    presence = space.texts.sign().T
    groups = np.stack([members, 1 - members])
    holders, sizes = np.asarray(presence @ groups.T).T, groups.sum(1)
    inside, outside = holders[0] / max(sizes[0], 1), (holders[1] + 1) / (sizes[1] + 1)
    places = np.flatnonzero(is_allowed & (holders[0] > 1) & (inside > _LEAST_LIFT * outside))
    scores = telling_strengths(holders[:, places], sizes)[0]
    best = space.words.take(places[np.argsort(-scores, kind="stable")[:count]])
    return tuple(dict.fromkeys(best.to_pylist()))


def _content_words(space: WordSpace) -> Flags:
    return matches(space.words, _CONTENT_WORD) & ~is_among(space.words, _stop_words())


def _containing(space: WordSpace, keywords: Collection[str]) -> Flags:
    """Which words a keyword finds already."""
    found = np.zeros(len(space.words), bool)
    for keyword in keywords:
        found |= matches(space.words, keyword_pattern(keyword))
    return found


@cache
def _stop_words() -> tuple[str, ...]:
    return *bundled_stop_words(), *_EMPTY_WORDS.split()


def _cluster(vectors: Dense, count: int, progress: Progress) -> Dense:
    """Spherical k-means, the best of a few starts. Returns the (rows, groups) cosines to the centres."""
    random = np.random.default_rng(0)

    def run() -> Dense:
        centres = vectors[random.choice(len(vectors), count, replace=False)]
        for _ in range(_CLUSTERING_STEPS):
            groups: Ints = (vectors @ centres.T).argmax(1)
            centres = unit_rows(np.eye(count, dtype=np.float32)[groups].T @ vectors)
        return np.asarray(vectors @ centres.T)

    runs = [run() for _ in progress.each(range(_CLUSTERING_STARTS))]
    return max(runs, key=lambda likeness: float(likeness.max(1).sum()))
