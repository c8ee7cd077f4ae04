"""Classifies a table, and collects the remarks for each row's note."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.data.cases import Cases
from nbgui.core.data.table import Table
from nbgui.core.features.features import Unit
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.model import Model
from nbgui.core.model.terms.base import Mention
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress

_ROWS_AT_A_TIME = 50_000
_ROUNDING = 1e-12
_BLANK_ROW = Cases(Table({}, np.arange(1)))


@dataclass(frozen=True)
class Remark:
    """A remark about some rows, or about particular values in them."""

    code: str
    about: Ints | Mention
    tag: str | None = None
    """The tag whose yes or no it concerns, if not the whole row."""


@dataclass(frozen=True, eq=False)
class Classified:
    model: Model
    table: Table
    answers: Answers
    remarks: tuple[Remark, ...]
    ruled_out: Flags | None
    """(classes, rows) where a probability is exactly 0, and not just tiny; None for nowhere, and for tags."""

    @property
    def classifier(self) -> Classifier:
        return self.model.classifier


@abandonable
def classify_table(model: Model, table: Table, progress: Progress) -> Classified:
    """Classify every row. Remarks cover ties, doubt, and values that are unseen or unreadable."""
    cases = Cases(table, progress=progress)
    each = [classifier.classify(cases, part) for classifier, part in progress.part(0, 0.8).shared(model.classifiers)]
    remarks = (
        *_answer_remarks(model, each),
        *_evidence_remarks(model, cases, each, progress.part(0.8, 1)),
        *_cell_remarks(model, cases),
    )
    ruled_out = None if model.tags else _ruled_out(model.classifier, cases, each[0])
    return Classified(model, table, model.joined(each), remarks, ruled_out)


def _answer_remarks(model: Model, each: list[Answers]) -> Iterator[Remark]:
    by_prior = np.arange(len(each[0].chosen))
    for tag, classifier, answers in zip(model.tags or [None], model.classifiers, each, strict=True):
        yield Remark("no_answer", np.flatnonzero(answers.chosen < 0), tag)
        yield Remark("tie", np.flatnonzero(answers.tied), tag)
        yield Remark("unsure", np.flatnonzero(answers.unsure), tag)
        by_prior = _without_evidence(classifier, answers, by_prior)
    yield Remark("prior_only", by_prior)


def _without_evidence(classifier: Classifier, answers: Answers, rows: Ints) -> Ints:
    """Return those of `rows` that have a blank row's probabilities. Points that cancel leave a rounding error."""
    blank = posterior(classifier.start_of(classifier.blend(_BLANK_ROW)))[:, 0]
    for probabilities, expected in zip(answers.probabilities, blank, strict=True):
        rows = rows[np.abs(probabilities[rows] - expected) <= _ROUNDING * expected]
    return rows


def _evidence_remarks(model: Model, cases: Cases, each: list[Answers], progress: Progress) -> Iterator[Remark]:
    """Name the values that rule out a class, and those that were never seen."""
    members = list(zip(model.tags or [None], model.classifiers, each, strict=True))
    for start, piece_progress in progress.shared(range(0, len(cases), _ROWS_AT_A_TIME)):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        piece, named = cases[rows], set[str]()
        for (tag, classifier, answers), part in piece_progress.shared(members):
            for code, mention in _vetoes(classifier, piece, np.flatnonzero(answers.chosen[rows] < 0), part.quiet()):
                yield Remark(code, replace(mention, rows=mention.rows + start), tag)
            for code, mention in _unseen(classifier, piece, named, part):
                yield Remark(code, replace(mention, rows=mention.rows + start))


def _cell_remarks(model: Model, cases: Cases) -> Iterator[Remark]:
    """Name the cells that are wild or cannot be read."""
    table = cases.table

    def naming_cells(code: str, name: str, marked: Flags) -> Iterator[Remark]:
        if len(rows := np.flatnonzero(marked)):
            yield Remark(code, Mention(name, rows, table[name].texts.take(rows).combine_chunks()))

    features = [feature for one in model.classifiers for term in one.terms for feature in term.features]
    for name, feature in {one.columns[0]: one for one in features if one.reads_numbers}.items():
        if (wild := feature.distrusted(cases)) is not None:
            yield from naming_cells("wild_value", name, wild)
    as_numbers = {name for one in features if one.reads_numbers for name in one.columns}
    for name in filter(table.columns.__contains__, model.columns):
        column = table[name]
        # A category of small numbers takes any word as a value, but a term that reads its numbers cannot.
        unreadable = column.unreadable
        if name in as_numbers and column.type.has_labels:
            unreadable = unreadable | (np.isnan(column.numbers) & ~column.blank)
        yield from naming_cells("unreadable", name, unreadable)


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


def _vetoes(
    classifier: Classifier, cases: Cases, impossible: Ints, progress: Progress
) -> Iterator[tuple[str, Mention]]:
    if not len(impossible):
        return
    for term in progress.each(range(len(classifier.terms))):
        for mention in classifier.likelihood(term).vetoes(cases[impossible]):
            code = "absence_rules_out" if mention.absent else "rules_out"
            yield code, replace(mention, rows=impossible[mention.rows])


def _unseen(classifier: Classifier, cases: Cases, named: set[str], progress: Progress) -> Iterator[tuple[str, Mention]]:
    """Find unseen values in the columns that are not yet `named`, as several terms and tags may read one column."""
    for place, term in enumerate(progress.each(classifier.terms)):
        if term.features[0].unit is Unit.NUMBER or named.issuperset(term.columns):
            continue  # a curve has no unseen value, and a wide table has very many
        if term.features[0].is_date:
            continue  # every row of the next month's file would be told that its month is new
        for mention in classifier.likelihood(place).unseen(cases):
            if mention.column not in named and len(mention.rows):
                named.add(mention.column)
                yield _unseen_code(classifier, cases, mention.column), mention


def _unseen_code(classifier: Classifier, cases: Cases, column: str) -> str:
    if column in classifier.columns_read_by_runs:
        return "unseen_words_by_runs"
    return "unseen_words" if cases.table[column].type.has_words else "unseen_value"
