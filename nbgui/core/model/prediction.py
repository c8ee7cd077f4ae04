"""Classifies a table, and collects the remarks for each row's note."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.cases import Cases
from nbgui.core.data.table import Table
from nbgui.core.features.features import Unit
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.terms.base import Mention
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress

_ROWS_AT_A_TIME = 50_000
_BLANK_ROW = Cases(Table({}, np.arange(1)))


@dataclass(frozen=True)
class Remark:
    """A remark about some rows, or about particular values in them."""

    code: str
    about: Ints | Mention


@dataclass(frozen=True, eq=False)
class Classified:
    classifier: Classifier
    table: Table
    answers: Answers
    remarks: tuple[Remark, ...]
    ruled_out: Flags | None
    """(classes, rows) where a probability is exactly 0, and not just too small to hold; None for nowhere."""


@abandonable
def classify_table(classifier: Classifier, table: Table, progress: Progress) -> Classified:
    """Classify every row. Remarks cover ties, doubt, and values that are unseen or unreadable."""
    cases = Cases(table, progress=progress)
    answers = classifier.classify(cases, progress.part(0, 0.8))
    by_prior = (answers.probabilities == posterior(classifier.start_of(classifier.blend(_BLANK_ROW)))).all(0)
    remarks = [
        Remark("no_answer", np.flatnonzero(answers.chosen < 0)),
        Remark("tie", np.flatnonzero(answers.tied)),
        Remark("unsure", np.flatnonzero(answers.unsure)),
        Remark("prior_only", np.flatnonzero(by_prior)),
    ]
    for start, subprogress in progress.part(0.8, 1).shared(range(0, len(table), _ROWS_AT_A_TIME)):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        for code, mention in _mentions(classifier, cases[rows], np.flatnonzero(answers.chosen[rows] < 0), subprogress):
            remarks.append(Remark(code, replace(mention, rows=mention.rows + start)))
    features = [feature for term in classifier.terms for feature in term.features]
    for name, feature in {one.columns[0]: one for one in features if one.reads_numbers}.items():
        if (wild := feature.distrusted(cases)) is not None and len(wild_rows := np.flatnonzero(wild)):
            cells = table[name].texts.take(wild_rows).combine_chunks()
            remarks.append(Remark("wild_value", Mention(name, wild_rows, cells)))
    as_numbers = {name for one in features if one.reads_numbers for name in one.columns}
    for name in filter(table.columns.__contains__, classifier.columns):
        column = table[name]
        # A category of small numbers takes any word as a value, but a term that reads its numbers cannot.
        is_word = name in as_numbers and column.type.has_labels and np.isnan(column.numbers) & ~column.blank
        if len(unreadable := np.flatnonzero(column.unreadable | is_word)):
            cells = table[name].texts.take(unreadable).combine_chunks()
            remarks.append(Remark("unreadable", Mention(name, unreadable, cells)))
    return Classified(classifier, table, answers, tuple(remarks), _ruled_out(classifier, cases, answers))


def _ruled_out(classifier: Classifier, cases: Cases, answers: Answers) -> Flags | None:
    """Mark the probabilities that are exactly 0, as opposed to underflowed."""
    if not classifier.can_rule_out:
        return None
    ruled_out = answers.probabilities == 0
    doubtful = np.flatnonzero(ruled_out.any(0))
    for start in cases.progress.quiet().each(range(0, len(doubtful), _ROWS_AT_A_TIME)):
        rows = doubtful[start : start + _ROWS_AT_A_TIME]
        ruled_out[:, rows] = np.isneginf(classifier.scores(cases[rows]))
    return np.asarray(ruled_out)


def _mentions(
    classifier: Classifier, cases: Cases, impossible: Ints, progress: Progress
) -> Iterator[tuple[str, Mention]]:
    named: set[str] = set()
    for term in progress.each(range(len(classifier.terms))):
        if not len(impossible) and classifier.terms[term].features[0].unit is Unit.NUMBER:
            continue  # a curve has no unseen value, and a wide table has very many
        likelihood = classifier.likelihood(term)
        for mention in likelihood.vetoes(cases[impossible]) if len(impossible) else []:
            yield (
                "absence_rules_out" if mention.absent else "rules_out",
                replace(mention, rows=impossible[mention.rows]),
            )
        # Several terms may read one column; its unseen values are named once.
        for mention in likelihood.unseen(cases):
            if mention.column not in named and len(mention.rows):
                named.add(mention.column)
                is_text = cases.table[mention.column].type.has_words
                yield "unseen_words" if is_text else "unseen_value", mention
