"""Why one case got its answer: the scorer's own terms, one by one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.core.contract.settings import TokenizerOptions
from nbgui.core.data.cases import Cases
from nbgui.core.data.table import Table
from nbgui.core.features.features import Unit, column_of
from nbgui.core.features.text.spans import Span, word_spans
from nbgui.core.features.text.tokens import END_MARKS
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.classifier import Classifier, load_features
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.terms.base import Evidence, Term, Use
from nbgui.core.model.tuning import Blend
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

LONGEST_TINTED = 20_000
"""Characters. The rest of a text counts for the answer, but is not tinted."""
RULED_OUT = 1e6
"""Stands for infinitely many points, so that points can be shared and added."""


@dataclass(frozen=True)
class Step:
    term: Term
    evidence: Evidence
    weights: Floats | None
    """(classes,) the term's learned weight, if any."""
    added: Floats
    """(classes,) what it adds to the score, weight included."""


@dataclass(frozen=True)
class TintedText:
    column: str
    text: str
    words: list[tuple[Span, float | None]]
    """Every word that was typed, with its pull, or None if the model does not know it."""
    points: list[tuple[Span, Floats]]
    """Those that the model knows, each with its (classes,) share of all the words, phrases and runs that cover it."""
    rest: Floats
    """(classes,) the points that belong to no such word, such as those past `LONGEST_TINTED`."""


@dataclass(frozen=True, eq=False)
class Explanation:
    classifier: Classifier
    case: Table
    blend: Blend | None
    steps: tuple[Step, ...]
    scores: Floats
    """(classes,) `start` plus every step."""
    answers: Answers

    @cached_property
    def start(self) -> Floats:
        """(classes,) the case's scores before any evidence."""
        return self.classifier.start_of(self.blend)[:, 0]

    @cached_property
    def contenders(self) -> tuple[int, int]:
        """The answer and its strongest rival. Pulls are measured between these two."""
        ranked = np.argsort(-self.scores, kind="stable").tolist()
        answer = int(self.answers.chosen[0]) if self.answers.chosen[0] >= 0 else ranked[0]
        return answer, next((index for index in ranked if index != answer), answer)  # a fold may know one class

    def pull(self, logs: Floats) -> float:
        """The log odds that (classes,) `logs` give the answer against its rival; infinite if one is ruled out."""
        answer, rival = (float(logs[index]) for index in self.contenders)
        return 0.0 if answer == rival else answer - rival


def explain(classifier: Classifier, case: Table, progress: Progress) -> Explanation:
    """Explain the one row of `case`, by the same tables as the scorecard has."""
    cases, terms = Cases(case), range(len(classifier.terms))
    load_features(classifier.terms, cases, progress.quiet())
    blend = classifier.blend(cases)
    steps = [step for term in progress.each(terms) for step in _steps(classifier, term, cases, blend)]
    steps = _with_blanks_named_once(steps)
    scores = classifier.scores(cases)
    answers = Answers.of(classifier.classes, posterior(scores), classifier.settings.decision)
    return Explanation(classifier, case, blend, tuple(steps), scores[:, 0], answers)


def _steps(classifier: Classifier, term: int, case: Cases, blend: Blend | None) -> Iterator[Step]:
    ones = classifier.counted_share(term, case, np.ones((len(classifier.classes), 1)))
    weights = classifier.points(term, ones, ones, blend)[:, 0] if classifier.tuning else None
    likelihood = classifier.likelihood(term)
    for evidence in likelihood.evidence(case):
        if evidence.use is Use.BLANK and (wild := evidence.features[0].distrusted(case)) is not None and wild[0]:
            typed = column_of(case.table, evidence.features[0].columns[0]).texts[0].as_py()
            evidence = replace(evidence, use=Use.WILD, values=(typed,))
        logs = evidence.log_factor[:, None] * ones
        added = classifier.points(term, logs, likelihood.score_alone(case, logs), blend)
        yield Step(classifier.terms[term], evidence, weights, added[:, 0])


def _with_blanks_named_once(steps: list[Step]) -> list[Step]:
    """Where a column has a table of its blanks, a blank that counts is not also skipped, and none is skipped twice."""
    uses = {one.term.columns: one.evidence.use for one in steps if one.evidence.features[0].unit is Unit.BLANK}

    def is_repeat(step: Step) -> bool:
        if step.evidence.use is not Use.BLANK or step.term.columns not in uses:
            return False
        return uses[step.term.columns] is Use.COUNTED or step.evidence.features[0].unit is Unit.BLANK

    return [step for step in steps if not is_repeat(step)]


def tinted_texts(explanation: Explanation) -> list[TintedText]:
    """Share each text's points among the words that were typed."""
    by_column: dict[str, dict[TokenizerOptions, dict[str, Floats]]] = {}
    for feature in (term.features[0] for term in explanation.classifier.terms):
        if isinstance(feature, WordsOf):
            by_column.setdefault(feature.column, {})[feature.tokenizing] = {}
    for step in explanation.steps:
        if isinstance(feature := step.evidence.features[0], WordsOf) and step.evidence.use is Use.COUNTED:
            points, label = by_column[feature.column][feature.tokenizing], step.evidence.values[0]
            points[label] = points.get(label, 0) + np.maximum(step.added, -RULED_OUT)
    return [_tinted(explanation, column, readings) for column, readings in by_column.items()]


def _tinted(explanation: Explanation, column: str, readings: dict[TokenizerOptions, dict[str, Floats]]) -> TintedText:
    """Points go to characters first, as one text may be read both as words and as characters."""
    text, classes = column_of(explanation.case, column).texts[0].as_py(), len(explanation.scores)
    shown = text[:LONGEST_TINTED]
    by_character, known = np.zeros((len(shown), classes)), np.zeros(len(shown), bool)
    all_spans = [word_spans(shown, tokenizing) for tokenizing in readings]
    for (tokenizing, points), spans in zip(readings.items(), all_spans, strict=True):
        covered = _characters_by_ngram(spans, tokenizing)
        for label in filter(covered.get, points):
            np.add.at(by_character, covered[label], points[label] / len(covered[label]))
            known[covered[label]] = True
    words = [span for span in min(all_spans, key=len) if span.end > span.start]
    shares = [
        (span, by_character[span.start : span.end].sum(0)) for span in words if known[span.start : span.end].any()
    ]
    total = sum((one for points in readings.values() for one in points.values()), np.zeros(classes))
    pulls = {span: explanation.pull(points) for span, points in shares}
    return TintedText(
        column, text, [(span, pulls.get(span)) for span in words], shares, total - sum(points for _, points in shares)
    )


def _characters_by_ngram(spans: list[Span], tokenizing: TokenizerOptions) -> dict[str, list[int]]:
    """Return the positions in the text that each n-gram covers."""
    if tokenizing.ends:
        spans = [Span(END_MARKS[0], 0, 0), *spans, Span(END_MARKS[1], 0, 0)]
    covered: dict[str, list[int]] = {}
    for length in range(tokenizing.shortest, tokenizing.ngrams + 1):
        for gram in zip(*(spans[skip:] for skip in range(length)), strict=False):
            positions = covered.setdefault(" ".join(span.word for span in gram), [])
            positions += (position for span in gram for position in range(span.start, span.end))
    return covered
