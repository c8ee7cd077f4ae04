"""The rows that a labelling works on. Their number is bounded, so that a large file is as quick as a small one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Settings
from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.table import Table
from nbgui.core.fitting.semi_supervised import text_features
from nbgui.core.fitting.word_space import MOST_TEXTS, Dense, Sparse, WordSpace, unit_texts, word_space
from nbgui.core.labelling.row_vectors import row_vectors
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress

_FEWEST_LEFT = 1000


@dataclass(frozen=True, eq=False)
class Pool:
    """Every labelled row and a random sample of the others. It lasts while only labels change."""

    source: Dataset
    """As it was when the pool was drawn."""
    settings: Settings
    """Auto, reading texts as the user has chosen."""
    rows: Ints
    """Ascending places in the source's table."""
    table: Table
    space: WordSpace | None
    """None without a text column."""
    vectors: Dense
    """(rows, dimensions) of length 1, or 0 for a row with nothing to go by."""
    texts: "Sparse | None"
    """(rows, word parts) the texts alone, likewise."""
    is_whole: bool

    @classmethod
    def draw(cls, dataset: Dataset, settings: Settings, progress: Progress) -> Self:
        """Raises `Refusal` if no column is in use."""
        if not dataset.schema.predictors:
            raise Refusal("no_usable_column")
        settings = _auto_settings(settings)
        is_included, is_labelled = _included(dataset), _labelled(dataset)
        others = np.random.default_rng(0).permutation(np.flatnonzero(is_included & ~is_labelled))
        rows = np.union1d(np.flatnonzero(is_included & is_labelled), others[:MOST_TEXTS])
        table = dataset.table if len(rows) == len(dataset.table) else dataset.table.take(rows)

        features = text_features(dataset, settings)
        space = word_space(table, features, progress.part(0, 0.9)) if features else None
        texts = unit_texts(space.read(Cases(table)) @ space.parts) if space else None
        latent = np.asarray(texts @ space.axes) if space and texts is not None else None
        cells = [table[column.name] for column in dataset.schema.predictors if not column.type.has_words]
        vectors = row_vectors(latent, cells, len(table))
        return cls(dataset, settings, rows, table, space, vectors, texts, len(others) <= MOST_TEXTS)

    def serves(self, dataset: Dataset, settings: Settings) -> bool:
        """Whether `dataset` differs from the pool's source only by labels that the pool holds."""
        old, target = self.source, dataset.schema.target
        is_same_data = (
            old.schema.target == target
            and old.choices.excluded_rows == dataset.choices.excluded_rows
            and old.table.columns.keys() == dataset.table.columns.keys()
            and all(old.table[name] is column for name, column in dataset.table.columns.items() if name != target)
        )
        if not is_same_data or self.settings != _auto_settings(settings):
            return False
        is_labelled = _labelled(dataset) & _included(dataset)
        held = int(is_labelled[self.rows].sum())
        return self.is_whole or (held == int(is_labelled.sum()) and len(self.rows) - held >= _FEWEST_LEFT)

    def with_labels_of(self, dataset: Dataset) -> Dataset:
        """The pool's rows as a dataset of their own, with the labels that `dataset` has now."""
        table = self.table
        if (target := dataset.schema.target) is not None:
            labels = dataset.table[target]
            labels = labels if len(self.rows) == len(dataset.table) else labels.take(self.rows)
            table = replace(table, columns=table.columns | {target: labels})
        choices = replace_fields(dataset.choices, excluded_rows=frozenset())
        return replace(dataset, table=table, choices=choices, is_sample=False, stream=None)

    def find(self, positions: "np.typing.ArrayLike") -> Ints:
        """The pool's rows at these source positions, in their order, less any that it does not hold."""
        wanted = np.asarray(positions, np.intp)
        rows = np.minimum(np.searchsorted(self.table.positions, wanted), len(self.table) - 1)
        return np.asarray(rows[self.table.positions[rows] == wanted] if len(self.table) else rows[:0])


def _auto_settings(settings: Settings) -> Settings:
    return Settings(tokenizing=settings.tokenizing, min_count=settings.min_count)


def _included(dataset: Dataset) -> Flags:
    return ~np.isin(dataset.table.positions, list(dataset.choices.excluded_rows))


def _labelled(dataset: Dataset) -> Flags:
    target = dataset.schema.target
    return np.zeros(len(dataset.table), bool) if target is None else ~dataset.table[target].blank
