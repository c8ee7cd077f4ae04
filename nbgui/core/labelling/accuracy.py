"""How good the model is as labels are added, measured only on the rows that were drawn at random."""

from dataclasses import dataclass, field

import numpy as np

from nbgui.core.data.cases import Cases
from nbgui.core.data.tag_lists import split_tags
from nbgui.core.data.tagging import class_cells, has_tags, keywords_of, notes_of
from nbgui.core.labelling.learning import Lesson, fit_model
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.checked_rows import CHECK_FOLDS, FEWEST_CHECKED

_FIRST_POINT = 10
_ROWS_PER_CHECK = 4
_ENOUGH_CHECKED = 100
_ROWS_PER_LATER_CHECK = 10
_FEWEST_TO_JUDGE = 40
_SMALLEST_GAIN = 0.01


@dataclass(frozen=True)
class Point:
    labels: int
    accuracy: float


@dataclass(frozen=True)
class LearningCurve:
    """Every point is measured on the same checked rows. The last is for all the labels so far."""

    checked: int
    points: tuple[Point, ...]
    _answers: dict[object, list[str]] = field(default_factory=dict, compare=False, repr=False)
    """For the next measurement, which shares most of its models with this one."""

    @property
    def halfway(self) -> Point | None:
        """The latest point with no more than about half the labels."""
        earlier = [point for point in self.points if point.labels <= 0.6 * self.points[-1].labels]
        return earlier[-1] if earlier else None

    @property
    def has_levelled_off(self) -> bool:
        """Whether doubling the labels gained nothing, on enough rows to say so."""
        if self.halfway is None or self.checked < _FEWEST_TO_JUDGE:
            return False
        since = [point.accuracy for point in self.points if point.labels >= self.halfway.labels]
        return max(since) - self.halfway.accuracy <= _SMALLEST_GAIN


def is_check_due(asked: int, checked: int) -> bool:
    """Whether the next row should be a random one: one in four at first, later one in ten."""
    early = min(asked + 1, _ENOUGH_CHECKED * _ROWS_PER_CHECK)
    return checked < early // _ROWS_PER_CHECK + (asked + 1 - early) // _ROWS_PER_LATER_CHECK


def measure_curve(lesson: Lesson, earlier: LearningCurve | None, progress: Progress) -> LearningCurve:
    """Fit the first 10, 20, 40… labels and then all of them, and test each model on the checked rows.

    A checked row is answered by a model that did not learn from it, but did from most of the other checked rows.
    """
    dataset, pool, notes = lesson.dataset, lesson.pool, notes_of(lesson.dataset)
    is_labelled = lesson.is_labelled
    checked = _labelled_among(pool.find(notes.checked), is_labelled)
    if len(checked) < FEWEST_CHECKED or dataset.schema.target is None:
        return LearningCurve(len(checked), ())
    asked = _labelled_among(pool.find(notes.asked), is_labelled)
    order = np.append(np.setdiff1d(np.flatnonzero(is_labelled), asked), asked)
    classes = class_cells(dataset)
    truth = np.array([*classes.labels.to_pylist(), ""], object)[classes.codes].tolist()
    remembered = earlier._answers if earlier else {}
    answers: dict[object, list[str]] = {}

    def answer(known: Ints, subprogress: Progress) -> list[str]:
        """For every row of the pool, from the labels of the `known` rows."""
        labels = tuple((row, truth[row]) for row in known.tolist())
        key = (pool, labels, has_tags(dataset), tuple(keywords_of(dataset).items()))
        if key not in answers and key not in remembered:
            model = fit_model(dataset, pool.settings, pool.table.positions[known], subprogress)
            cells = None if model is None else model.classify(Cases(pool.table), subprogress.quiet()).cells
            names = [""] if cells is None else cells.dictionary.to_pylist()
            codes = [0] * len(truth) if cells is None else cells.indices.to_pylist()
            answers[key] = [names[code] for code in codes]
        return answers.setdefault(key, remembered.get(key, []))

    points = []
    for size, subprogress in progress.shared(_sizes(len(order) - len(asked), len(order))):
        right = 0
        for fold, part in subprogress.shared(range(CHECK_FOLDS)):
            tested = checked[fold::CHECK_FOLDS]
            given = answer(np.setdiff1d(order[:size], tested), part)
            right += sum(_agree(given[row], truth[row], has_tags(dataset)) for row in tested.tolist())
        points.append(Point(size, right / len(checked)))
    return LearningCurve(len(checked), tuple(points), answers)


def _sizes(first: int, last: int) -> list[int]:
    """Doubling from the labels that the file came with. They stay the same from one measurement to the next."""
    sizes, size = [], max(first, _FIRST_POINT)
    while size < last:
        sizes.append(size)
        size *= 2
    return [*sizes, last]


def _labelled_among(rows: Ints, is_labelled: Flags) -> Ints:
    return rows[is_labelled[rows]]


def _agree(answer: str, label: str, as_tags: bool) -> bool:
    if as_tags and answer:
        return set(split_tags(answer.casefold())) == set(split_tags(label.casefold()))
    return answer == label
