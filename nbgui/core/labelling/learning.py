"""The model so far, and the rows that it would have labelled next."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.settings import Settings
from nbgui.core.data.cases import Cases, Selection, TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import for_tag, has_tags, keywords_of, notes_of, tags_of
from nbgui.core.fitting.semi_supervised import learnable_classes
from nbgui.core.labelling.choosing import choose_rows, random_rows
from nbgui.core.labelling.pool import Pool
from nbgui.core.model.decisions import Answers
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Flags, Ints, count_codes
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import fit


@dataclass(frozen=True, eq=False)
class Lesson:
    """What was learned from the labels at one moment."""

    pool: Pool
    dataset: Dataset
    """The pool's rows, with those labels."""
    model: Model | None
    """None until two classes, or one tag's yes and no, have a row or a keyword."""
    answers: Answers | None
    """For every row of the pool."""

    @property
    def is_labelled(self) -> Flags:
        target = self.dataset.schema.target
        return np.zeros(len(self.pool.table), bool) if target is None else ~self.dataset.table[target].blank

    @property
    def is_open(self) -> Flags:
        """Which rows may be offered: those with no label that were not skipped, and are not empty."""
        table = self.pool.table
        is_empty = np.all([table[column.name].blank for column in self.dataset.schema.predictors], axis=0)
        return np.asarray(~self.is_labelled & ~is_empty & ~np.isin(table.positions, notes_of(self.dataset).skipped))

    def teaching_rows(self, count: int, progress: Progress) -> Ints:
        """The pool's rows to label next."""
        counts = class_counts(self.dataset)
        known_counts = np.array([counts.get(name, 0) for name in self.answers.classes] if self.answers else [], float)
        return choose_rows(self.pool, self.is_labelled, self.is_open, self.answers, known_counts, count, progress)

    def checking_rows(self, count: int) -> Ints:
        """The pool's rows to measure the accuracy on next."""
        return random_rows(self.is_open, count)


@abandonable
def learn(dataset: Dataset, settings: Settings, progress: Progress, earlier: Lesson | None = None) -> Lesson:
    """Fit Auto to the labels so far. The pool of an `earlier` lesson, and its model, are kept if they still serve."""
    if earlier is not None and earlier.pool.serves(dataset, settings):
        pool, held = earlier.pool, earlier.pool.with_labels_of(dataset)
        if _teach_alike(held, earlier.dataset):
            return Lesson(pool, held, earlier.model, earlier.answers)
    else:
        pool = Pool.draw(dataset, settings, progress.part(0, 0.6))
        held = pool.with_labels_of(dataset)
    model = fit_model(held, pool.settings, None, progress.part(0.6, 0.95))
    answers = None if model is None else model.classify(Cases(pool.table), progress.part(0.95, 1))
    return Lesson(pool, held, model, answers)


def _teach_alike(first: Dataset, second: Dataset) -> bool:
    """Whether the same rows have the same labels and keywords, as after a skip or a new empty class."""
    target = first.schema.target
    has_same_labels = target is None or first.table[target].cleaned.equals(second.table[target].cleaned)
    return has_same_labels and keywords_of(first) == keywords_of(second) and has_tags(first) == has_tags(second)


def fit_model(dataset: Dataset, settings: Settings, positions: Ints | None, progress: Progress) -> Model | None:
    """Fit the labelled rows at the ascending `positions`, or all of them. None if nothing can be learned yet."""
    if dataset.schema.target is None:
        return None
    selection = None if positions is None else Selection(positions, None)
    tags: list[str | None] = [*tags_of(dataset)] if has_tags(dataset) else [None]
    classifiers = []
    for tag, subprogress in progress.shared(tags):
        training, own_settings = TrainingData(for_tag(dataset, tag), selection=selection), replace(settings, tag=tag)
        if len(learnable_classes(training, own_settings, subprogress.quiet())) > 1:
            classifiers.append(fit(training, own_settings, subprogress).classifier)
    return Model.of(*classifiers) if classifiers else None


def class_counts(dataset: Dataset) -> dict[str, int]:
    """How many rows have each class or tag: first those of the user's list, then any others in the column."""
    if dataset.schema.target is None:
        return {}
    if has_tags(dataset):
        return tags_of(dataset)
    values = dataset.included[dataset.schema.target].categories
    rows = count_codes(values.codes, len(values.labels))
    counts = {name: count for name, count in zip(values.labels.to_pylist(), rows.tolist(), strict=True) if count}
    return {name: counts.get(name, 0) for name in (*notes_of(dataset).classes, *counts)}
