"""Testing settings on rows that the model has not seen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec.structs import replace as replace_fields

from nbgui.core.contract.choices import Source
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import MAX_FOLDS, Decision, Method, Settings, Validation, Variant
from nbgui.core.data.cases import Cases, TrainingData, locate, spanned
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import tag_of, with_tags_renamed
from nbgui.core.data.values import positions_in, unite_labels
from nbgui.core.evaluation.gathering import gather_answers
from nbgui.core.evaluation.metrics import Metrics, measure
from nbgui.core.evaluation.overlap import overlap_by_fold, seen_rows, shared_group_notices
from nbgui.core.evaluation.results import KeptProbabilities, Results
from nbgui.core.evaluation.seen_texts import split_for_other_texts
from nbgui.core.evaluation.split_results import results_of
from nbgui.core.evaluation.splits import Split, labelled_rows
from nbgui.core.evaluation.time_order import drifting_column
from nbgui.core.fitting.count import training_data
from nbgui.core.fitting.footprint import refuse_oversized_counts
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.sampling import sampled
from nbgui.core.fitting.semi_supervised import can_use_unlabelled, with_keyword_classes
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import Answers
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.arrays import Flags, Floats, Ints, take_rows
from nbgui.core.runtime.files import is_same_file
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.choosing_split import choose_split, is_shuffled
from nbgui.core.workflows.folds import fit_in_memory, fold_classifiers, outside
from nbgui.core.workflows.train import fit, train

MAX_RELEARNED_FOLDS = 2000
_PROBABILITIES_AT_A_TIME = 2_000_000
SMOOTHINGS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)


@dataclass(frozen=True, eq=False)
class FittedFolds:
    """A split, with the classifier that was fitted for each of its folds."""

    tested: TrainingData
    split: Split
    settings: Settings
    classifiers: tuple[Classifier, ...] | None
    """One for each fold; None if they are too many to keep."""
    notices: tuple[Notice, ...] = ()
    unknown_labels: tuple[tuple[str, str | None], ...] = ()
    """Test labels that the model never saw, each with the class that it resembles."""

    def classifier_of(self, fold: int, progress: Progress) -> Classifier:
        if self.classifiers is not None:
            return self.classifiers[fold]
        return fit(outside(self.tested, self.split, fold), self.settings, progress).classifier

    def answer(self, variations: list[Settings], progress: Progress) -> Iterator[tuple[int, Ints, Floats]]:
        """Score the test rows under each variation of the live settings. Yields (variation, rows, probabilities)."""
        split = self.split
        positions = split.positions[split.tested]
        folds = split.folds[split.tested]
        step = _PROBABILITIES_AT_A_TIME // len(split.classes)
        for table, subprogress in self.tested.dataset.batches(progress):
            within = spanned(positions, table)
            order = within.start + np.argsort(folds[within], kind="stable")
            members = np.split(order, np.searchsorted(folds[order], np.arange(1, split.fold_count)))
            classifiers = self.classifiers or fold_classifiers(
                self.tested, split, self.settings, progress.quiet(), at_once=False
            )
            for (tested, part), classifier in zip(subprogress.shared(members), classifiers, strict=True):
                runs = [tested[start : start + step] for start in range(0, len(tested), step)]
                for (index, settings), turn in part.shared(list(enumerate(variations))):
                    # A copy, so that the kept classifier does not keep its parameters as well as its counts.
                    copy = replace(classifier).with_settings(settings)
                    for run, stretch in turn.shared(runs):
                        rows, found = locate(positions[run], table)
                        yield index, run[found], _by_class(copy, split.classes, Cases(table, rows, stretch), stretch)

    def answers(
        self, answerable: int, decision: Decision, progress: Progress
    ) -> tuple[Answers, KeptProbabilities | None]:
        """Answer every tested row. Only the first `answerable` classes are the model's."""
        scored = ((rows, found) for _, rows, found in self.answer([self.settings], progress))
        classes = tuple(self.split.classes[:answerable].to_pylist())
        return gather_answers(scored, classes, self.split.labels[self.split.tested], decision)


@dataclass(frozen=True, eq=False)
class Evaluation:
    validation: Validation
    """As it was run: `Method.AUTO` and a guessed order are filled in."""
    fitted_folds: FittedFolds
    results: Results
    metrics: Metrics
    record: ValidationSummary
    """A field, so that it is computed on the worker and never on the GUI thread."""

    @property
    def dataset(self) -> Dataset:
        """Where the tested rows are."""
        return self.fitted_folds.tested.dataset

    @cached_property
    def positions(self) -> Ints:
        return self.fitted_folds.split.positions[self.fitted_folds.split.tested]

    def decided(self, decision: Decision, progress: Progress | None = None) -> Self:
        """Answer under other costs. The rows are scored again only if their probabilities were too many to keep."""
        if self.results.can_decide(decision):
            results = self.results.decided(decision)
        else:
            answers, _ = self.fitted_folds.answers(len(self.results.answers.classes), decision, progress or Progress())
            results = self.results.answered(answers)
        if results is self.results:
            return self
        return replace(self, results=results, metrics=measure(results, self.metrics), record=results.record)

    def classifier_of(self, row: int, progress: Progress) -> Classifier:
        """The classifier that answered a tested row."""
        fitted = self.fitted_folds
        fold = int(fitted.split.folds[fitted.split.tested][row])
        settings = replace_fields(fitted.settings, decision=self.results.answers.decision)
        return fitted.classifier_of(fold, progress).with_settings(settings)


@abandonable
def validate(
    dataset: Dataset,
    settings: Settings,
    validation: Validation,
    progress: Progress,
    *,
    test_cells: RawTable | None = None,
) -> Evaluation:
    """Fit `settings` on the training rows of each fold, and answer its test rows."""
    if validation.method in (Method.TEST_FILE, Method.TRAINING):
        classifier = train(dataset, settings, progress.part(0, 0.5)).classifier
        return validate_model(classifier, dataset, validation, progress.part(0.5, 1), test_cells=test_cells)
    training, _ = training_data(dataset, progress.part(0, 0.02))
    if validation.method is Method.SET_ASIDE:
        training = sampled(training)
    validation, split, notices = choose_split(training, validation, progress.part(0.02, 0.1))
    split = with_keyword_classes(split, training, settings, progress.quiet())
    _refuse_quadratic(split, dataset, settings)
    kept = fit_in_memory(training, split, settings, progress.part(0.1, 0.1 if settings.is_tuned else 0.3))
    refuse_oversized_counts(training, settings, split.fold_count if kept else split.fold_count.bit_length())
    middle = 0.3
    if kept:
        middle = 0.95 if settings.is_tuned else 0.6
    subprogress = progress.part(0.1 if settings.is_tuned else 0.3, middle)
    classifiers = tuple(fold_classifiers(training, split, settings, subprogress, at_once=True)) if kept else None
    notices = [*training.found, *split.notices, *notices]
    seen = None
    if split.overlaps:
        seen, shared_groups = overlap_by_fold(training, split, progress.quiet())
        notices += shared_groups
    fitted_folds = FittedFolds(training, split, settings, classifiers, tuple(notices))
    is_usual = validation.method in (Method.FOLDS, Method.TIME_ORDER)
    other_texts = _test_other_texts(training, split, settings, progress.quiet()) if is_usual else None
    return _evaluation(fitted_folds, validation, len(split.classes), seen, progress.part(middle, 1), other_texts)


@abandonable
def validate_model(
    classifier: Classifier,
    dataset: Dataset | None,
    validation: Validation,
    progress: Progress,
    added_files: Sequence[str] = (),
    *,
    test_data: Dataset | None = None,
    test_cells: RawTable | None = None,
) -> Evaluation:
    """Test a model on `test_data`, else on the validation's test file, else on `dataset`.

    The model learned from `dataset` and `added_files`. `test_data` is already read as the model's columns.
    `test_cells` stand in for a test file that is not on this computer.
    """
    notices: list[Notice] = []
    is_training_data = True
    trained = dataset
    if test_data is not None:
        dataset, is_training_data = test_data, False
        notices += dataset.notices
    elif validation.method is Method.TEST_FILE or dataset is None:
        if validation.test_file is None:
            raise Refusal("no_test_file")
        source, options, opening = Source(validation.test_file), validation.test_reading, progress.part(0, 0.4)
        dataset = open_for_model(
            source, classifier.schema, options, opening, needed=classifier.columns, labelled=True, cells=test_cells
        )
        if validation.label_map and tag_of(dataset) is not None:
            dataset = with_tags_renamed(dataset, validation.label_map)
        learned = [
            *added_files,
            *([trained.source.path] if trained and trained.layout.sheet == dataset.layout.sheet else []),
        ]
        is_training_data = any(is_same_file(validation.test_file, path) for path in learned)
        notices += dataset.notices
    tested, _ = training_data(dataset, progress.part(0.4, 0.45))
    rows = labelled_rows(tested, progress.part(0.45, 0.5), related=False)
    if not len(rows.positions):
        raise Refusal("no_labelled_rows", column=classifier.schema.target)
    names = pa.array([validation.label_map.get(name, name) for name in rows.classes.to_pylist()]).dictionary_encode()
    classes, places = unite_labels(classifier.statistics.classes, names.dictionary)
    unknown = classes[len(classifier.classes) :].to_pylist()
    if unknown:
        notices.append(Notice("unknown_test_labels", {"labels": unknown, "classes": classifier.classes}, warning=True))
    labels, folds = places[np.asarray(names.indices)][rows.labels], np.zeros(len(rows.labels), np.int8)
    split = replace(rows, classes=classes, labels=labels, folds=folds, fold_count=1)
    seen: Flags | None = np.ones(len(labels), bool) if is_training_data else None
    if trained is not None and trained.schema.target is not None and not is_training_data:
        seen = seen_rows(TrainingData(trained), tested, progress.quiet())
        notices += shared_group_notices([(TrainingData(trained), tested)], progress.quiet())
    resembling = tuple((name, _resembling(name, classifier.classes)) for name in unknown)
    fitted_folds = FittedFolds(tested, split, classifier.settings, (classifier,), (*notices, *tested.found), resembling)
    return _evaluation(fitted_folds, validation, len(classifier.classes), seen, progress.part(0.5, 1))


@abandonable
def accuracy_by_smoothing(evaluation: Evaluation, progress: Progress) -> dict[float, float]:
    """The accuracy of the same test at each λ in `SMOOTHINGS`, without counting again or refitting any weights."""
    fitted_folds, results = evaluation.fitted_folds, evaluation.results
    smoothings = sorted({*SMOOTHINGS, fitted_folds.settings.smoothing} - {0.0})
    classes, right = results.answers.classes, np.zeros(len(smoothings))
    variations = [replace_fields(fitted_folds.settings, smoothing=smoothing) for smoothing in smoothings]
    for index, rows, probabilities in fitted_folds.answer(variations, progress):
        hits = (
            Answers.of(classes, probabilities[: len(classes)], results.answers.decision).chosen == results.truth[rows]
        )
        right[index] += hits.sum() if results.weights is None else results.weights[rows] @ hits
    return dict(zip(smoothings, (right / results.confusion.sum()).tolist(), strict=True))


def _refuse_quadratic(split: Split, dataset: Dataset, settings: Settings) -> None:
    """Refuse a leave-one-out that would take quadratic time, because each fold must read every row."""
    if split.fold_count <= MAX_FOLDS:
        return
    if settings.searches or settings.variant is Variant.ADDITIVE or can_use_unlabelled(dataset, settings):
        raise Refusal("too_many_to_tune", limit=MAX_FOLDS)
    # Folds of a tuned model share what is learned before counting.
    learns = not settings.is_tuned and any(term.learns for term in plan_terms(dataset, settings))
    if dataset.is_sample or (learns and split.fold_count > MAX_RELEARNED_FOLDS):
        limit = MAX_FOLDS if dataset.is_sample else MAX_RELEARNED_FOLDS
        raise Refusal("too_many_to_leave_out", rows=len(split.positions), limit=limit)


def _test_other_texts(training: TrainingData, split: Split, settings: Settings, progress: Progress) -> Results | None:
    """Test seen texts if `split` has only new ones, or new texts if it has only seen ones."""
    if (other := split_for_other_texts(split)) is None:
        return None
    classifiers = tuple(fold_classifiers(training, other, settings, progress, at_once=True))
    answers, kept = FittedFolds(training, other, settings, classifiers).answers(
        len(split.classes), settings.decision, progress
    )
    return replace(results_of(other, answers), kept=kept)


def _evaluation(
    fitted_folds: FittedFolds,
    validation: Validation,
    answerable: int,
    seen: Flags | None,
    progress: Progress,
    other_texts: Results | None = None,
) -> Evaluation:
    """Answer and measure the tested rows. Only the first `answerable` classes are the model's."""
    split = fitted_folds.split
    answers, kept = fitted_folds.answers(answerable, fitted_folds.settings.decision, progress.part(0, 0.9))
    if kept is not None:
        notice = Notice("curves_from_sample", {"rows": len(kept.rows)})
        fitted_folds = replace(fitted_folds, notices=(*fitted_folds.notices, notice))
    results = replace(results_of(split, answers), seen=seen, kept=kept, other_texts=other_texts)
    if is_shuffled(validation):
        dataset = fitted_folds.tested.dataset
        drifting = drifting_column(dataset.schema, dataset.table, split.positions[split.tested], results)
        results = results if drifting is None else replace(results, drifts_with=drifting)
    metrics = measure(results, progress=progress.part(0.9, 1))
    return Evaluation(validation, fitted_folds, results, metrics, results.record)


def _by_class(classifier: Classifier, classes: pa.StringArray, cases: Cases, progress: Progress) -> Floats:
    """(classes, rows) probabilities, with zeros for any class that the fold's classifier lacks."""
    probabilities = classifier.probabilities(cases, progress)
    if classes.equals(classifier.statistics.classes):
        return probabilities
    return take_rows(probabilities, positions_in(classifier.statistics.classes, classes))


def _resembling(label: str, classes: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in classes}
    return next((by_folded[name] for name in get_close_matches(label.casefold(), by_folded, 1)), None)
