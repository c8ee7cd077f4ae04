"""Puts the answers to a split's test rows beside what the split knows about those rows."""

from dataclasses import replace

import numpy as np

from nbgui.core.evaluation.periods import equal_periods
from nbgui.core.evaluation.results import Results
from nbgui.core.evaluation.seen_texts import has_seen_text
from nbgui.core.evaluation.splits import Split
from nbgui.core.model.decisions import Answers

_PERIODS = 4


def results_of(split: Split, answers: Answers) -> Results:
    """Make the results of a split from its `answers`: one for each tested share, in order."""
    shares = split.tested
    weights = split.weights if split.tested_weights is None else split.tested_weights
    classes = tuple(split.classes.to_pylist())
    results = Results(answers, classes, split.labels[shares], None if weights is None else weights[shares])
    return with_facts_of(split, results)


def with_facts_of(split: Split, results: Results) -> Results:
    """Add what the interval and the figures for texts need to know about the tested rows."""
    return replace(
        results,
        effective_rows=split.effective_rows,
        ordered_by=split.time_column,
        periods=None if split.times is None else equal_periods(split.times[split.tested], _PERIODS),
        class_shift=0.0 if split.times is None else _class_shift(split),
        has_seen_text=has_seen_text(split),
    )


def _class_shift(split: Split) -> float:
    is_tested = split.folds >= 0
    earlier, later = (
        np.bincount(split.labels[rows], split.selection(rows).weights, len(split.classes))
        for rows in (~is_tested, is_tested)
    )
    return float(np.abs(earlier / earlier.sum() - later / later.sum()).sum() / 2)
