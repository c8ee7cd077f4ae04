"""Finds the columns in which being blank tells the class."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nbgui.core.data.cases import Examples
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.features.binning import entropy
from nbgui.core.features.counts import Crosstab
from nbgui.core.features.features import BlankOf
from nbgui.core.fitting.out_of_fold import OutOfFold
from nbgui.core.fitting.trials import is_clearly_lower, losses_alone
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.linking import mutual_information
from nbgui.core.runtime.progress import Progress

_MOST_TERMS = 20
_SCREENED_AT_A_TIME = 100
_LEAST_INFORMATION = 0.02  # of the entropy of the class
_STANDARD_ERRORS = 2.0  # as every column with blanks gets a try


def blank_terms(out_of_fold: OutOfFold, progress: Progress) -> list[Term]:
    """Return a term for each column whose blanks clearly lower the log loss of rows that were not counted."""
    losses = partial(losses_alone, out_of_fold=out_of_fold, progress=progress)
    terms = [Categorical(feature) for feature in _promising(out_of_fold)]
    return [
        term
        for term in progress.each(terms)
        if is_clearly_lower(losses(term), losses(None), out_of_fold.rows, _STANDARD_ERRORS)
    ]


def _promising(out_of_fold: OutOfFold) -> list[BlankOf]:
    """List the columns whose blanks say most. Of those with the very same blanks, the first stands for all."""
    examples = out_of_fold.sample.sample
    by_pattern: dict[bytes, BlankOf] = {}
    for column in _with_blanks(out_of_fold.sample.dataset.schema.predictors, examples.table):
        if column.derivation is None and not column.ticks:
            feature = BlankOf(column.name)
            by_pattern.setdefault(feature.read(examples).codes.tobytes(), feature)
    shares = {feature: _share_told(feature, examples) for feature in by_pattern.values()}
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)[:_MOST_TERMS]
    return [feature for feature in ranked if shares[feature] > _LEAST_INFORMATION]


def _with_blanks(columns: list[ColumnReading], table: Table) -> Iterator[ColumnReading]:
    """Yield the columns that have a blank. Numbers are screened many at a time, as a wide table has thousands."""
    for start in range(0, len(columns), _SCREENED_AT_A_TIME):
        some = columns[start : start + _SCREENED_AT_A_TIME]
        are_numbers = all(column.type.is_quantity for column in some)
        if not are_numbers or np.isnan(np.concatenate([table[column.name].numbers for column in some])).any():
            yield from (column for column in some if table[column.name].missing)


def _share_told(feature: BlankOf, examples: Examples) -> float:
    information = mutual_information(Crosstab.of(examples, feature.read(examples)).counts)
    return float(information / max(float(entropy(examples.class_weights)), 1e-12))
