"""Finds the best settings on most of the training rows, and tests them on the rest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from operator import call, methodcaller
from typing import Any, TypeVar

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Flexibility, Settings, Stage
from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.evaluation.split_results import with_facts_of
from nbgui.core.evaluation.splits import group_count
from nbgui.core.fitting.additive.fitter import AdditiveFitter, AdditiveModel
from nbgui.core.fitting.fit import fit_classifier
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.sampling import distinct_rows, folds_of, is_worth_threads, sampled, text_bytes_per_row
from nbgui.core.fitting.semi_supervised import fit_settings
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.candidates import additive_settings, auto, naive_candidates, standard, with_priors_and_costs
from nbgui.core.search.comparison import Candidate, leaderboard_of
from nbgui.core.search.final_test import FEWEST_ROWS, set_aside, verdict
from nbgui.core.search.incumbent import Incumbent
from nbgui.core.search.leaderboard import Leaderboard

_FOLDS = 5
_ENOUGH_TESTED_ROWS = 2000
_MOST_WORK = 1_200_000  # rows × columns × classes, over all the folds; two bytes of text count as a column
_RECURRING_SHARES = (0.03, 0.4)  # more than that is a table pasted twice
_TEXT_STAGES = (Stage.COLUMNS, Stage.WORD_PAIRS, Stage.CHARACTERS)

Item = TypeVar("Item")
Result = TypeVar("Result")
Fold = tuple[TrainingData, Examples]
"""The rows that a candidate learns from, and those that test it."""


@dataclass(frozen=True)
class Outcome:
    classifier: Classifier
    """The winner or the user's model, fitted on all the rows. Its record is from those that were set aside."""
    leaderboard: Leaderboard
    notices: tuple[Notice, ...]


def find_best(training: TrainingData, given: Settings, incumbent: Incumbent, progress: Progress) -> Outcome:
    """Choose settings by cross-validation, and test the winner beside the user's model on rows that were set aside.

    The better of the two is fitted on all the rows.
    """
    plan_terms(training.dataset, given)  # refuses data without a usable column
    sample = sampled(training)
    split = set_aside(sample, incumbent.validation, progress.quiet())
    if split is None:
        code = "too_few_to_search" if incumbent.settings is None else "too_few_to_replace"
        classifier = fit_settings(training, incumbent.settings or standard(given), progress)
        return Outcome(classifier, Leaderboard(), (Notice(code, {"rows": FEWEST_ROWS}),))
    searched, shares = split.train_and_test(sample, 0)
    search = _Search(searched, with_priors_and_costs(given, Settings()), split.time_column, progress)
    stopped = search.run(progress.part(0, 0.7))

    board, tested = search.board, replace(sample, selection=split.selection(shares)).sample
    found = with_priors_and_costs(board.winner.settings, given)
    earlier = with_priors_and_costs(incumbent.settings or auto(given), given)

    def finalist(settings: Settings) -> Candidate:
        return Candidate.of([(fit_settings(searched, settings, progress.quiet()), tested)], progress)

    jobs: list[Callable[[], Any]] = [
        partial(fit_settings, training, found, progress.part(0.7, 1)),
        *(partial(finalist, settings) for settings in ([found] if found == earlier else [found, earlier])),
    ]
    classifier, *finalists = search.map(call, jobs)
    chosen, notices = verdict(finalists, len(board.entries))
    if chosen is not finalists[0]:
        classifier = fit_settings(training, earlier, progress.quiet())
    if stopped:
        notices.append(Notice("search_stopped"))
    return Outcome(classifier.with_summary(with_facts_of(split, chosen.results).record), board, tuple(notices))


def work_of_fold(sample: TrainingData) -> int:
    """Measure the work of fitting candidates to these rows, in the units of `_MOST_WORK`."""
    classes = len(sample.sample.classes)
    width = len(sample.dataset.schema.predictors) + int(text_bytes_per_row(sample) / 2)
    return len(sample.sample) * width * classes * (1 if classes == 2 else 2)


class _Search:
    def __init__(self, sample: TrainingData, given: Settings, order: str | None, progress: Progress) -> None:
        self._sample = sample
        self._given = given
        self._candidates: list[Candidate] = []
        self.board = Leaderboard(ordered_by=order)
        examples = sample.sample
        # Large data needs only one of the folds to tell the candidates apart.
        count = min(-(-_ENOUGH_TESTED_ROWS * _FOLDS // len(examples)), max(_MOST_WORK // work_of_fold(sample), 1))
        rows = distinct_rows(replace(sample, time=order), progress)
        folds = folds_of(sample, rows, _FOLDS)
        folds = folds[:count] if order is None else folds[-count:]  # the latest are most like the next rows
        repeated_share = 1 - group_count(rows) / len(examples)
        self._rows_recur = rows.group_column is None and _RECURRING_SHARES[0] < repeated_share < _RECURRING_SHARES[1]
        self._uses_threads = is_worth_threads(sample)
        self._folds = [(rest, examples[own]) for rest, own in folds]

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        return in_parallel(work, items) if self._uses_threads else map(work, items)

    def run(self, progress: Progress) -> bool:
        """Fill the leaderboard. Returns whether the user stopped the search early."""
        for candidate in chain(self._naive(progress.part(0, 0.15)), self._additive(progress.part(0.15, 1))):
            self._candidates.append(candidate)
            board = leaderboard_of(self._candidates, rows_recur=self._rows_recur)
            self.board = replace_fields(board, ordered_by=self.board.ordered_by)
            progress.on_partial(self.board)
            if progress.finish_early.is_set():
                return True
        return False

    def _naive(self, progress: Progress) -> Iterator[Candidate]:
        for settings in progress.each(naive_candidates(self._given)):
            yield _tested(settings, self._folds, progress)

    def _additive(self, progress: Progress) -> Iterator[Candidate]:
        """Each stage builds on the last, so every fold grows its models and tests them on the way."""
        quiet, first = progress.quiet(), additive_settings(self._sample, self._given, Stage.COLUMNS)
        fitters = list(self.map(lambda fold: AdditiveFitter(fold[0], first, quiet), self._folds))
        has_tables = any(fitter.has_tables for fitter in fitters)
        texts_end = 0.4 if has_tables else 1.0
        stages = [stage for stage in _TEXT_STAGES if stage is Stage.COLUMNS or fitters[0].text_terms(stage, quiet)]
        weighted: list[AdditiveModel] = []
        for stage in progress.part(0, texts_end).each(stages):
            weighted = list(self.map(methodcaller("weighted", stage, quiet), fitters))
            if not has_tables or stage is not stages[-1]:
                yield self._grown(fitters, weighted, stage, Flexibility.CAUTIOUS, quiet)[1]
        if not has_tables:
            return
        kinds = list(Flexibility)[: None if self._may_use_detail() else -1]
        branches = dict.fromkeys(kinds, weighted)
        for stage in progress.part(texts_end, 1).each([stages[-1], Stage.PAIRS, Stage.TRIPLES]):
            jobs = [partial(self._grown, fitters, models, stage, kind, quiet) for kind, models in branches.items()]
            grown = dict(zip(branches, self.map(call, jobs), strict=True))
            for kind, (models, candidate) in grown.items():
                is_new = any(new is not old for new, old in zip(models, branches[kind], strict=True))
                if is_new and (kind is not Flexibility.DETAILED or stage >= Stage.PAIRS):
                    yield candidate
            if stage is Stage.PAIRS:
                kinds = [min(grown, key=lambda kind: grown[kind][1].log_loss)]
            branches = {kind: grown[kind][0] for kind in kinds}

    def _may_use_detail(self) -> bool:
        """Narrow bins need measurements, and the many interactions that only several classes are given."""
        numbers = [column for column in self._sample.dataset.schema.predictors if column.type.is_quantity]
        return len(numbers) > 1 and len(self._sample.sample.classes) > 2

    def _grown(
        self,
        fitters: list[AdditiveFitter],
        models: list[AdditiveModel],
        stage: Stage,
        flexibility: Flexibility,
        progress: Progress,
    ) -> tuple[list[AdditiveModel], Candidate]:
        """Take each fold's model through one stage, and test the results."""
        settings = additive_settings(self._sample, self._given, stage, flexibility)

        def grow(fold: int) -> tuple[AdditiveModel, Classifier]:
            model = fitters[fold].grown(models[fold], stage, flexibility, progress)
            return model, fitters[fold].recipe(model, 1.0, progress).counted(self._folds[fold][0], settings, progress)

        grown, classifiers = zip(*self.map(grow, range(len(fitters))), strict=True)
        tested = (rows for _, rows in self._folds)
        return list(grown), Candidate.of(zip(classifiers, tested, strict=True), progress).calibrated(progress)


def _tested(settings: Settings, folds: list[Fold], progress: Progress) -> Candidate:
    fitted = ((fit_classifier(rest, settings, progress.quiet()), tested) for rest, tested in folds)
    return Candidate.of(fitted, progress)
