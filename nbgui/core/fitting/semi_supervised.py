"""Lets a model learn from unlabelled texts and from keywords too, when labels are few."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Settings, Variant
from nbgui.core.data.cases import Cases, Examples, TrainingData
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset, in_class_order
from nbgui.core.data.tag_lists import tag_classes
from nbgui.core.data.tagging import keywords_of, tag_of
from nbgui.core.data.values import positions_in
from nbgui.core.evaluation.splits import Split, group_count
from nbgui.core.features.counts import Counts, Crosstab, SufficientStatistics
from nbgui.core.features.word_features import ScaledWordsOf
from nbgui.core.fitting.fit import fit_classifier
from nbgui.core.fitting.log_loss import fit_weights
from nbgui.core.fitting.sampling import distinct_rows, folds_of
from nbgui.core.fitting.word_inference import InferredWeights, Keyword, Labelled, infer_weights
from nbgui.core.fitting.word_space import WordSpace, word_space
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.base import Term
from nbgui.core.model.terms.inferred import InferredWords
from nbgui.core.model.terms.whole_text import WholeText
from nbgui.core.model.tuning import Fallback, Tuning
from nbgui.core.runtime.arrays import Flags, Floats, Ints
from nbgui.core.runtime.progress import Progress

MOST_LABELS = 2000
"""With more, unlabelled texts add little."""
_FEWEST_UNLABELLED = 50
_FOLDS = 4
_FEWEST_TESTED = 12
_FIRST_WEIGHT = 0.5  # what calibration usually comes to, for when too few rows can test it
_LEAST_WEIGHT = 0.05
_L2 = 3.0
_STANDARD_ERRORS = 1.5
_LOOKED_UP_SHARE = 0.1


def fit_settings(training: TrainingData, settings: Settings, progress: Progress) -> Classifier:
    """Fit any variant but the search, as Train does. Auto also learns from unlabelled texts, unless that tests worse.

    Only rows whose class is blank count as unlabelled, so the rows that a fold holds out are never learned from.
    """
    if settings.variant is not Variant.AUTO or not can_use_unlabelled(training.dataset, settings):
        return fit_classifier(training, settings, progress)
    examples = training.sample
    space = word_space(examples.table, text_features(training.dataset, settings), progress.part(0, 0.4))
    learner = _Learner(training.dataset, settings, space)
    classes = learner.classes(examples)
    if len(classes) < 2 or not len(space.words) or not len(learner.unlabelled_rows):
        return fit_classifier(training, settings, progress.part(0.4, 1))
    if len(classes) > np.count_nonzero(examples.class_weights):  # only keywords know of some class
        return learner.classifier(examples, None, np.array([_FIRST_WEIGHT, 0]), progress.part(0.4, 1))
    usual = fit_classifier(training, settings, progress.part(0.4, 0.5))
    if usual.statistics.rows > len(examples):  # a streamed file has labels beyond its sample
        return usual
    weights = _test(learner, training, _texts_recur(learner, usual), progress.part(0.5, 0.9))
    return usual if weights is None else learner.classifier(examples, usual, weights, progress.part(0.9, 1))


def learnable_classes(training: TrainingData, settings: Settings, progress: Progress) -> list[str]:
    """The classes that Auto can learn: those with a row and, for texts, those with a keyword that some text holds."""
    dataset, examples = training.dataset, training.sample
    if not keywords_of(dataset) or not can_use_unlabelled(dataset, settings):
        return list(examples.classes.filter(examples.class_weights > 0).to_pylist())
    space = word_space(examples.table, text_features(dataset, settings), progress)
    return list(_Learner(dataset, settings, space).classes(examples).to_pylist())


def with_keyword_classes(split: Split, training: TrainingData, settings: Settings, progress: Progress) -> Split:
    """Add the classes that have only keywords. No test row is of one, but the model may answer it."""
    if settings.variant is not Variant.AUTO or not keywords_of(training.dataset):
        return split
    names = dict.fromkeys([*split.classes.to_pylist(), *learnable_classes(training, settings, progress)])
    classes = in_class_order(strings_of(names), training.dataset)
    return replace(split, classes=classes, labels=positions_in(classes, split.classes)[split.labels])


def can_use_unlabelled(dataset: Dataset, settings: Settings) -> bool:
    """Whether the data has a text column, few labels, and keywords or more unlabelled rows than labelled ones."""
    if dataset.schema.target is None or not text_features(dataset, settings):
        return False
    unlabelled = dataset.included[dataset.schema.target].missing
    labelled = len(dataset.included) - unlabelled
    fewest = 1 if keywords_of(dataset) else max(labelled, _FEWEST_UNLABELLED)
    return labelled <= MOST_LABELS and unlabelled >= fewest and settings.smoothing > 0


def text_features(dataset: Dataset, settings: Settings) -> list[ScaledWordsOf]:
    """How the text columns are read for inference. One whose family the user chose is left to that family."""
    tokenizing = settings.effective_tokenizing
    options = replace_fields(tokenizing, ngrams=max(tokenizing.ngrams, 2), punctuation=True, ends=True)
    return [
        ScaledWordsOf(column.name, options, presence=True, min_count=settings.min_count)
        for column in dataset.schema.predictors
        if column.type.has_words and column.name not in settings.families
    ]


def inference_notices(classifier: Classifier, dataset: Dataset) -> list[Notice]:
    """Say whether a model that could learn from the unlabelled texts did so."""
    if not can_use_unlabelled(dataset, classifier.settings):
        return []
    assert dataset.schema.target is not None
    counts = {"unlabelled": dataset.included[dataset.schema.target].missing}
    if not any(isinstance(term, InferredWords) for term in classifier.terms):
        return [Notice("unlabelled_tested_worse", counts)]
    keywords = [word for words in keywords_of(dataset).values() for word in words]
    used_keywords = [Notice("learned_from_keywords", {"keywords": keywords})] if keywords else []
    return [Notice("learned_from_unlabelled", counts), *used_keywords]


class _Learner:
    """Infers word weights from any of a dataset's labelled rows, with all its keywords and unlabelled texts."""

    def __init__(self, dataset: Dataset, settings: Settings, space: WordSpace) -> None:
        assert dataset.schema.target is not None
        self.dataset, self.settings, self.space = dataset, settings, space
        is_unlabelled = dataset.included[dataset.schema.target].blank[space.rows]
        self.unlabelled_rows = np.flatnonzero(is_unlabelled)
        self._keyword_groups = _keyword_groups(dataset, space)

    def classes(self, examples: Examples) -> pa.StringArray:
        """The classes that have a row or a keyword."""
        met = examples.classes.filter(examples.class_weights > 0).to_pylist()
        names = dict.fromkeys([*met, *(name for name, _ in self._keyword_groups)])
        return in_class_order(strings_of(names), self.dataset)

    def infer(self, examples: Examples, progress: Progress) -> InferredWeights:
        """`examples` have just the classes that `classes` gives."""
        names = examples.classes.to_pylist()
        weights = examples.row_weights / (examples.row_weights.mean() if len(examples) else 1)
        labelled = Labelled(self.space.read(examples), examples.labels, weights)
        keywords = [Keyword(names.index(name), holders) for name, holders in self._keyword_groups]
        smoothing = self.settings.smoothing
        return infer_weights(self.space, labelled, keywords, self.unlabelled_rows, len(names), smoothing, progress)

    def other_terms(self, usual: Classifier) -> list[int]:
        """The usual model's terms for the columns that are not inferred, and for whole texts."""
        inferred = {feature.column for feature in self.space.features}
        return [
            place
            for place, term in enumerate(usual.terms)
            if inferred.isdisjoint(term.columns) or isinstance(term, WholeText)
        ]

    def classifier(
        self, examples: Examples, usual: Classifier | None, weights: Floats, progress: Progress
    ) -> Classifier:
        """Join the inferred terms and the other terms of `usual`. `weights` has one for each of the two."""
        examples = _with_classes(examples, self.classes(examples))
        inferred = self.infer(examples, progress)
        terms, counts = self._terms(examples, inferred)
        term_weights = [np.full(len(examples.classes), weights[0]) for _ in terms]
        for place in self.other_terms(usual) if usual else []:
            assert usual is not None
            own_weights = usual.weights_of(place)
            terms.append(usual.terms[place])
            counts.append(usual.statistics.terms[place])
            kept_share = 1.0 if isinstance(usual.terms[place], WholeText) else weights[1]
            term_weights.append(kept_share * (np.ones(len(examples.classes)) if own_weights is None else own_weights))
        # A class that has only keywords counts as one row.
        has_no_row = examples.class_weights == 0
        rows = len(examples) + int(has_no_row.sum())
        class_weights = np.where(has_no_row, 1.0, examples.class_weights)
        statistics = SufficientStatistics(examples.classes, class_weights, tuple(counts), rows)
        # Rows chosen for what they teach say little about the class shares, so the offsets cancel their prior.
        offsets = weights[0] * inferred.offsets - np.log(statistics.class_weights + self.settings.smoothing)
        # They also centre the words' scores, so a row without any evidence must not get them.
        count = len(terms)
        fallback = Fallback(np.zeros((count, count)), np.ones(count), np.zeros((count, len(offsets))), np.zeros(count))
        tuning = Tuning(np.array(term_weights), offsets - offsets.mean(), self.settings.smoothing, fallback)
        return Classifier(self.dataset.schema, self.settings, tuple(terms), statistics, tuning)

    def _terms(self, examples: Examples, inferred: InferredWeights) -> tuple[list[Term], list[Counts]]:
        """One term for each text column, and its counts."""
        terms, counts, start = list[Term](), list[Counts](), 0
        for feature, vocabulary in zip(self.space.features, self.space.vocabularies, strict=True):
            own = slice(start, start := start + len(vocabulary))
            table = Crosstab((self.space.words[own],), inferred.counts[:, own])
            term, counted = InferredWords.fit(
                feature, examples, table, inferred.weights[:, own], self.settings.smoothing
            )
            terms.append(term)
            counts.append(counted)
        return terms, counts


def _keyword_groups(dataset: Dataset, space: WordSpace) -> list[tuple[str, Flags]]:
    """Each keyword's class and the texts that hold it. For a tag, the texts with none of its keywords mean no."""
    groups = [(name, space.holders(word)) for name, words in keywords_of(dataset).items() for word in words]
    if groups and (tag := tag_of(dataset)) is not None:
        groups.append((tag_classes(tag)[0], ~np.any([holders for _, holders in groups], axis=0)))
    return [(name, holders) for name, holders in groups if holders.any()]


def _texts_recur(learner: _Learner, usual: Classifier) -> bool:
    """Whether the usual model can look up many of the unlabelled texts."""
    unlabelled = Cases(learner.dataset.included, learner.space.rows[learner.unlabelled_rows])
    wholes = (place for place, term in enumerate(usual.terms) if isinstance(term, WholeText))
    return any(usual.likelihood(place).score(unlabelled).any(0).mean() > _LOOKED_UP_SHARE for place in wholes)


def _test(learner: _Learner, training: TrainingData, texts_recur: bool, progress: Progress) -> Floats | None:
    """Cross-validate both models. Give the weights of the inferred and the other terms, or None for the usual model.

    Where texts recur, the folds let them, and a tie goes to the usual model, which looks them up.
    """
    examples = training.sample
    rows = distinct_rows(training, progress)
    if texts_recur and rows.group_column is None:
        rows = replace(rows, groups=np.arange(len(rows.labels)))
    if group_count(rows) < _FEWEST_TESTED:
        return np.array([_FIRST_WEIGHT, _FIRST_WEIGHT])
    scores = np.zeros((2, len(examples.classes), len(examples)), np.float32)
    usual_answers, is_tested = np.zeros(len(examples), np.intp), np.zeros(len(examples), bool)
    start = np.full((len(examples.classes), len(examples)), -np.inf)
    for (rest, own), subprogress in progress.shared(folds_of(training, rows, _FOLDS)):
        # A row whose class the fold lacks can tell nothing about either model.
        own = own[rest.sample.class_weights[examples.labels[own]] > 0]
        if len(own) and np.count_nonzero(rest.sample.class_weights) > 1:
            usual = fit_classifier(rest, learner.settings, subprogress.quiet())
            places = positions_in(examples.classes, usual.statistics.classes)
            scores[np.ix_(np.arange(2), places, own)] = _scores(learner, usual, rest.sample, examples[own], subprogress)
            start[np.ix_(places, own)] = 0
            usual_answers[own] = places[usual.probabilities(examples[own], subprogress.quiet()).argmax(0)]
            is_tested[own] = True
    if is_tested.sum() < _FEWEST_TESTED:
        return np.array([_FIRST_WEIGHT, _FIRST_WEIGHT])

    tested, scores, start = examples[np.flatnonzero(is_tested)], scores[:, :, is_tested], start[:, is_tested]
    found = fit_weights(scores, tested, start, progress, anchors=_FIRST_WEIGHT, l2=_L2, offset_shares=0.0)
    weights = np.maximum(found.weights, [_LEAST_WEIGHT, 0])
    answers = (np.tensordot(weights, scores, 1) + start).argmax(0)
    if texts_recur:
        return weights if _is_clearly_worse(usual_answers[is_tested], answers, tested.labels) else None
    return None if _is_clearly_worse(answers, usual_answers[is_tested], tested.labels) else weights


def _scores(
    learner: _Learner, usual: Classifier, known: Examples, cases: Cases, progress: Progress
) -> Sequence[Floats]:
    """What the inferred words, and the usual model's other terms, add to the (classes, cases) scores."""
    inferred = learner.infer(_with_classes(known, usual.statistics.classes), progress)
    nothing = np.zeros((len(usual.classes), len(cases)))
    others = sum((usual.term_scores(cases, term, None) for term in learner.other_terms(usual)), nothing)
    return inferred.scores(learner.space.read(cases)), others - others.mean(0)


def _is_clearly_worse(answers: Ints, others: Ints, truth: Ints) -> bool:
    """Whether the answers lose to the others by more than chance would, in a sign test."""
    lost = np.count_nonzero((answers != truth) & (others == truth))
    won = np.count_nonzero((answers == truth) & (others != truth))
    return bool(lost - won > _STANDARD_ERRORS * np.sqrt(lost + won))


def _with_classes(examples: Examples, classes: pa.StringArray) -> Examples:
    return replace(examples, classes=classes, labels=positions_in(classes, examples.classes)[examples.labels])
