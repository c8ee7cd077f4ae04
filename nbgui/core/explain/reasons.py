"""Finds each row's main reasons: the columns and words that speak most for a class."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import flags_of
from nbgui.core.evaluation.confirmation import MOST_TABLES_JUDGED
from nbgui.core.explain.confirmed import RowTest, confirmed_labels, confirmed_rows
from nbgui.core.explain.scorecard import ScorePart, scorecard
from nbgui.core.features.features import Feature, Unit
from nbgui.core.features.text.tokenizer import GAP
from nbgui.core.features.text.tokens import END_MARKS
from nbgui.core.features.word_features import BagFeature
from nbgui.core.model.classifier import Classifier, load_features
from nbgui.core.model.importance import centre_points
from nbgui.core.model.terms.lookup import LookupLikelihood
from nbgui.core.runtime.arrays import Floats, Ints, Singles, blocks, share
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

_STRONGEST = 1e6  # stands for a value that rules a class out
_WEAKEST = 1e-3  # in log odds

Pulls: TypeAlias = Callable[[Ints, Ints], Floats]
"""Gives the strength of one occurrence of each of a bag's labels, for the class beside it."""


@dataclass(frozen=True)
class Subject:
    """What a reason can be about: the values of some columns, or one of the labels of a bag."""

    columns: tuple[str, ...]
    bag: Feature | None = None
    labels: pa.StringArray | None = None
    is_filling: bool = False
    """It is only about whether the column is filled or blank."""


@dataclass(frozen=True)
class Reasons:
    """Arrays are (reasons, rows), the strongest reason first."""

    subjects: tuple[Subject, ...]
    chosen: Ints
    """Indices in `subjects`; -1 where nothing more speaks for the class."""
    labels: Ints
    """For a bag, the index in its labels."""
    strengths: Singles


def has_reasons(classifier: Classifier) -> bool:
    return all(term.is_additive for term in classifier.terms)


def main_reasons(classifier: Classifier, cases: Cases, classes: Ints, count: int, progress: Progress) -> Reasons:
    """Find the `count` strongest reasons for each row's entry in `classes`, where -1 asks for none.

    A reason's strength is what it adds to that class's score, less its mean for the other classes. What the training
    rows do not confirm is no reason.
    """
    if not has_reasons(classifier):
        raise Refusal("no_reasons")
    load_features(classifier.terms, cases, progress.part(0, 0.1))
    terms_of, tests_of, words, runs = _sources(classifier, cases, progress.quiet())
    bags = [*words, *runs]
    features = [cast("BagFeature", part.features[0]) for part in bags]
    first_terms = [classifier.terms.index(part.terms[0]) for part in bags]
    subjects = list(terms_of)
    subjects += [Subject(feature.columns, feature, feature.read(cases[:0]).labels) for feature in features]
    # A column is one candidate, and a bag is as many as there are reasons.
    owners = np.append(np.arange(len(terms_of)), np.arange(len(terms_of), len(subjects)).repeat(count))
    contrasts = _contrasts(classifier.statistics.class_weights)
    pulls = [
        _label_pulls(classifier, part, subject, contrasts)
        for part, subject in zip(bags, subjects[len(terms_of) :], strict=True)
    ]
    chosen = np.full((count, len(cases)), -1, np.int32)
    labels = np.zeros((count, len(cases)), np.int32)
    kept_strengths = np.zeros((count, len(cases)), np.float32)

    def fill(rows: slice) -> None:
        some = replace(cases[rows], progress=progress)
        by_column = _column_strengths(classifier, list(terms_of.values()), some, contrasts[:, classes[rows]])
        candidates = []
        for strengths, tests in zip(by_column, tests_of.values(), strict=True):
            is_confirmed = np.any([test(some, classes[rows]) for test in tests], axis=0)
            candidates.append((np.where(is_confirmed, strengths, 0), np.zeros(len(some), np.intp)))
        for term, feature, own in zip(first_terms, features, pulls, strict=True):
            for strengths, found in _strongest_labels(feature, own, some, classes[rows], count):
                candidates.append((classifier.counted_share(term, some, strengths), found))
        strengths, found = (np.column_stack(part) for part in zip(*candidates, strict=True))
        for subject in range(len(subjects) - len(runs), len(subjects)):
            _keep_as_last_resort(strengths, owners, subjects, subject)
        each = np.arange(len(some))
        for place in range(count):
            best = strengths.argmax(1)
            kept_strengths[place, rows] = strongest = strengths[each, best]
            chosen[place, rows] = np.where((strongest > _WEAKEST) & (classes[rows] >= 0), owners[best], -1)
            labels[place, rows] = found[each, best]
            strengths[each, best] = 0

    list(in_parallel(fill, progress.part(0.1, 1).each(blocks(len(cases), len(classifier.classes)))))
    return Reasons(tuple(subjects), chosen, labels, kept_strengths)


class _Sources(NamedTuple):
    """What a model's reasons can come from."""

    terms_of: dict[Subject, list[int]]
    """For each column or interaction, the places of its terms."""
    tests_of: dict[Subject, list[RowTest]]
    words: list[ScorePart]
    runs: list[ScorePart]


def _sources(classifier: Classifier, cases: Cases, progress: Progress) -> _Sources:
    card, found = scorecard(classifier), _Sources({}, {}, [], [])
    for table in progress.each(card.tables[:MOST_TABLES_JUDGED]):
        parts = card.parts(table)
        words, runs = _quotable([part for part in parts if part.features[0].is_bag])
        found.words.extend(words)
        found.runs.extend(runs)
        if cells := [ref.term for ref in table.refs if not ref.features[0].is_bag]:
            # A column given a parent is still a reason about that column.
            columns = table.columns if table.is_interaction else table.columns[:1]
            about = Subject(columns, is_filling=parts[0].features[0].unit is Unit.BLANK)
            found.terms_of.setdefault(about, []).extend(dict.fromkeys(cells))
            tests = (confirmed_rows(classifier, part, cases) for part in parts if not part.features[0].is_bag)
            found.tests_of.setdefault(about, []).extend(tests)
    return found


def _contrasts(sizes: Floats) -> Floats:
    """(classes, favoured class): 1 for that class, and minus their share among the others for the rest."""
    others = sizes[:, None] * (1 - np.eye(len(sizes)))
    return np.eye(len(sizes)) - share(others, others.sum(0))


def _column_strengths(
    classifier: Classifier, groups: list[list[int]], cases: Cases, contrasts: Floats
) -> Iterator[Floats]:
    blend = classifier.blend(cases) if groups else None
    score = partial(classifier.term_scores, cases, blend=blend)
    for first, *others in groups:
        scores = sum(map(score, others), score(first))
        yield np.einsum("cr,cr->r", np.maximum(scores, -_STRONGEST), contrasts)


def _quotable(parts: list[ScorePart]) -> tuple[list[ScorePart], list[ScorePart]]:
    """Return the words and phrases of a table, and at most one kind of the runs of characters read beside them."""
    words = [part for part in parts if not part.is_of_characters]
    runs = [part for part in parts if part.is_of_characters]
    return (words, runs[len(runs) // 2 :][:1]) if words else (runs, [])


def _keep_as_last_resort(strengths: Floats, owners: Ints, subjects: list[Subject], runs: int) -> None:
    """Of the (rows, candidates) strengths, keep a column's strongest run only where nothing else of it speaks."""
    is_of_column = np.array([subject.columns == subjects[runs].columns for subject in subjects])[owners]
    strongest, *others = np.flatnonzero(owners == runs)
    strengths[:, others] = 0
    strengths[(strengths[:, is_of_column & (owners != runs)] > _WEAKEST).any(1), strongest] = 0


def _label_pulls(classifier: Classifier, part: ScorePart, subject: Subject, contrasts: Floats) -> Pulls:
    """Add up the pulls of a part's terms. They come from the likelihoods, since a table may leave labels out."""
    assert subject.labels is not None
    by_term = [_term_pulls(classifier, classifier.terms.index(term), subject.labels, contrasts) for term in part.terms]
    # That a word begins or ends the text, or has a space beside it, is no reason to give.
    is_plain = ~np.any([flags_of(pc.match_substring(subject.labels, mark)) for mark in (*END_MARKS, GAP)], 0)
    is_confirmed = confirmed_labels(classifier, part, subject.labels)

    def summed(labels: Ints, classes: Ints) -> Floats:
        total = sum(pulls(labels, classes) for pulls in by_term)
        return np.where(is_plain[labels] & is_confirmed(labels, classes), total, 0)

    return summed


def _term_pulls(classifier: Classifier, term: int, bag_labels: pa.StringArray, contrasts: Floats) -> Pulls:
    likelihood = classifier.likelihood(term)
    assert isinstance(likelihood, LookupLikelihood)
    sources = likelihood.places(bag_labels)
    if likelihood.is_sparse:
        pulls = _sparse_pulls(classifier, term, likelihood)
    else:
        pulls = _dense_pulls(classifier.weighted(term, likelihood.log_odds), contrasts)

    def of_bag(labels: Ints, classes: Ints) -> Floats:
        strengths, places = np.zeros(len(labels)), sources[labels]
        is_known = places >= 0
        strengths[is_known] = pulls(places[is_known], classes[is_known])
        return strengths

    return of_bag


def _dense_pulls(log_odds: Floats, contrasts: Floats) -> Pulls:
    by_label = np.nan_to_num(centre_points(log_odds), posinf=_STRONGEST, neginf=-_STRONGEST).T @ contrasts
    return lambda labels, classes: by_label[labels, classes]


def _sparse_pulls(classifier: Classifier, term: int, likelihood: LookupLikelihood) -> Pulls:
    sizes = classifier.statistics.class_weights
    logs, weights = likelihood.sparse_log_odds, classifier.weighted(term, np.ones(len(sizes)))
    sums = logs.label_sums(sizes * weights, -_STRONGEST)

    def pulls(labels: Ints, classes: Ints) -> Floats:
        own = logs.at(classes, labels, -_STRONGEST) * weights[classes]
        return own - share(sums[labels] - own * sizes[classes], sizes.sum() - sizes[classes])

    return pulls


def _strongest_labels(
    feature: BagFeature, pulls: Pulls, cases: Cases, classes: Ints, count: int
) -> Iterator[tuple[Floats, Ints]]:
    """Yield each row's strongest label with its strength, then its second strongest, and so on."""
    matrix = feature.read(cases).matrix
    owners = np.repeat(np.arange(len(cases)), np.diff(matrix.indptr))
    # Rounded, so that rounding errors do not decide between equal labels.
    strengths = (matrix.data * pulls(matrix.indices, classes[owners])).astype(np.float32)
    is_for = strengths > 0
    owners, strengths, labels = owners[is_for], strengths[is_for], matrix.indices[is_for]
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    for _ in range(count):
        best = np.zeros(len(cases))
        cells = np.zeros(len(cases), np.intp)
        if len(starts):
            best[owners[starts]] = np.maximum.reduceat(strengths, starts)
            tops = np.flatnonzero(strengths == best[owners])[::-1]
            cells[owners[tops]] = tops
            strengths[cells[owners[starts]]] = 0
        yield best, labels[cells] if len(starts) else cells
