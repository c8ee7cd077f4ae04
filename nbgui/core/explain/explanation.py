"""Why one case got its answer: the scorer's own terms, one by one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.core.data.cases import Cases
from nbgui.core.data.table import Table
from nbgui.core.features.features import WordsOf, column_of
from nbgui.core.features.text.spans import Span, word_spans
from nbgui.core.features.text.tokens import END_MARKS
from nbgui.core.model.classifier import Classifier, load_features
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.terms.base import Evidence, Term, Use
from nbgui.core.model.tuning import Blend
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

LONGEST_TINTED = 20_000
"""Characters. The rest of a text counts for the answer, but is not tinted."""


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
    """Each word with its pull, or None if the model does not know it."""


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
    classifier = classifier.readable
    cases, terms = Cases(case), range(len(classifier.terms))
    load_features(classifier.terms, cases, progress.quiet())
    blend = classifier.blend(cases)
    steps = [step for term in progress.each(terms) for step in _steps(classifier, term, cases, blend)]
    scores = classifier.scores(cases)
    answers = Answers.of(classifier.classes, posterior(scores), classifier.settings.decision)
    return Explanation(classifier, case, blend, tuple(steps), scores[:, 0], answers)


def _steps(classifier: Classifier, term: int, case: Cases, blend: Blend | None) -> Iterator[Step]:
    ones = np.ones((len(classifier.classes), 1))
    weights = classifier.blended(term, ones, ones, blend)[:, 0] if classifier.tuning else None
    likelihood = classifier.likelihood(term)
    for evidence in likelihood.evidence(case):
        if evidence.use is Use.BLANK and (wild := evidence.features[0].distrusted(case)) is not None and wild[0]:
            typed = column_of(case.table, evidence.features[0].columns[0]).texts[0].as_py()
            evidence = replace(evidence, use=Use.WILD, values=(typed,))
        logs = evidence.log_factor[:, None]
        added = classifier.blended(term, logs, likelihood.score_alone(case, logs), blend)
        yield Step(classifier.terms[term], evidence, weights, added[:, 0])


def tinted_texts(explanation: Explanation) -> list[TintedText]:
    """Each text of the case. An n-gram's pull is shared among its words."""
    features = (feature for term in explanation.classifier.terms for feature in term.features)
    by_feature: dict[int, tuple[WordsOf, dict[str, float]]] = {
        id(feature): (feature, {}) for feature in features if isinstance(feature, WordsOf)
    }
    for step in explanation.steps:
        if id(feature := step.evidence.features[0]) in by_feature and step.evidence.use is Use.COUNTED:
            (_, pulls), label = by_feature[id(feature)], step.evidence.values[0]
            pulls[label] = pulls.get(label, 0) + explanation.pull(step.added)
    texts = []
    for column in dict.fromkeys(feature.column for feature, _ in by_feature.values()):
        text = column_of(explanation.case, column).texts[0].as_py()
        readings = [reading for reading in by_feature.values() if reading[0].column == column]
        texts.append(TintedText(column, text, _tinted_words(text[:LONGEST_TINTED], readings)))
    return texts


def _tinted_words(text: str, readings: list[tuple[WordsOf, dict[str, float]]]) -> list[tuple[Span, float | None]]:
    """Pulls go to characters first, as one text may be read both as words and as characters."""
    by_character, known = np.zeros(len(text)), np.zeros(len(text), bool)
    all_spans = [word_spans(text, feature.tokenizing) for feature, _ in readings]
    for (feature, pulls), spans in zip(readings, all_spans, strict=True):
        if feature.tokenizing.ends:
            spans = [Span(END_MARKS[0], 0, 0), *spans, Span(END_MARKS[1], 0, 0)]
        places: dict[str, list[int]] = {}
        for length in range(feature.tokenizing.shortest, feature.tokenizing.ngrams + 1):
            for gram in zip(*(spans[skip:] for skip in range(length)), strict=False):
                characters = places.setdefault(" ".join(span.word for span in gram), [])
                characters += (index for span in gram for index in range(span.start, span.end))
        for label in filter(places.get, pulls):
            np.add.at(by_character, places[label], np.clip(pulls[label], -1e6, 1e6) / len(places[label]))
            known[places[label]] = True
    return [
        (span, float(by_character[span.start : span.end].sum()) if known[span.start : span.end].any() else None)
        for span in min(all_spans, key=len)
    ]
