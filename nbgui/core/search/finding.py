"""Finds the best settings on most of the training rows, and tests them on the rest."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from operator import call

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.evaluation.splits import group_count, split_rows
from nbgui.core.fitting.additive.forward_selection import ForwardSelection
from nbgui.core.fitting.fit import additive_classifier, fit_classifier
from nbgui.core.fitting.plan import plan_terms
from nbgui.core.fitting.sampling import distinct_rows, folds_of, sampled, text_bytes_per_row
from nbgui.core.messages import Notice, Refusal
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.candidates import additive_settings, plain_candidates, standard, with_priors_and_costs
from nbgui.core.search.leaderboard import Entry, Leaderboard
from nbgui.core.settings import Method, Settings, Stage, Validation

FEWEST_ROWS = 25
_FOLDS = 5
_ENOUGH_TESTED_ROWS = 2000
_MOST_WORK = 1_200_000  # rows × columns × classes, over all the folds; two bytes of text count as a column
_USUAL_CANDIDATES = 12

Fold = tuple[TrainingData, Examples]
"""The rows that a candidate learns from, and those that test it."""


@dataclass(frozen=True)
class Outcome:
    settings: Settings
    """Fitting these runs no search."""
    leaderboard: Leaderboard
    record: ValidationSummary | None
    """From rows that were set aside before the search began. None if the rows were too few to compare models."""
    notices: tuple[Notice, ...]


def find_best(training: TrainingData, given: Settings, progress: Progress) -> Outcome:
    """Choose settings by cross-validation, then test the winner on rows that were set aside."""
    plan_terms(training.dataset, given)  # refuses data without a usable column
    sample = sampled(training)
    rows = distinct_rows(sample, progress)
    # A few large groups, such as hospitals, are enough to compare models on.
    fewest_groups = FEWEST_ROWS if rows.group_column is None else _FOLDS
    if len(rows.labels) < FEWEST_ROWS or group_count(rows) < fewest_groups or len(rows.classes) < 2:
        return Outcome(standard(given), Leaderboard(), None, (Notice("too_few_to_search", {"rows": FEWEST_ROWS}),))
    split = split_rows(rows, Validation(Method.SET_ASIDE))
    searched, set_aside = split.train_and_test(sample, 0)
    search = _Search(searched, with_priors_and_costs(given, Settings()), progress)
    stopped = search.run(progress.part(0, 0.7))

    board, holdout = search.board, [(searched, sample.sample[set_aside])]
    finalists = [
        with_priors_and_costs(entry.settings, given) for entry in dict.fromkeys([board.winner, board.entries[0]])
    ]
    winner, *others = in_parallel(lambda settings: _tested(settings, holdout, progress), finalists)
    record = replace(winner.results, effective_rows=split.effective_rows).record
    figures: dict[str, object] = {
        "rows": len(set_aside),
        "accuracy": record,
        "tried": len(board.entries),
    }
    if others:
        figures |= {"recipe": winner.settings, "standard": others[0].results.record}
        gained = winner.accuracy > others[0].accuracy
        notices = [Notice("search_chose", figures), Notice("search_gained" if gained else "search_no_gain", figures)]
    else:
        notices = [Notice("search_kept_standard", figures)]
    if stopped:
        notices.append(Notice("search_stopped"))
    return Outcome(winner.settings, board, record, tuple(notices))


class _Search:
    def __init__(self, sample: TrainingData, given: Settings, progress: Progress) -> None:
        self._sample = sample
        self._given = given
        self.board = Leaderboard()
        examples = sample.sample
        width = len(sample.dataset.schema.predictors) + int(text_bytes_per_row(sample) / 2)
        work = len(examples) * width * len(examples.classes)
        # Large data needs only one of the folds to tell the candidates apart.
        count = min(-(-_ENOUGH_TESTED_ROWS * _FOLDS // len(examples)), max(_MOST_WORK // work, 1))
        folds = folds_of(sample, distinct_rows(sample, progress), _FOLDS)[:count]
        self._folds = [(rest, examples[own]) for rest, own in folds]

    def run(self, progress: Progress) -> bool:
        """Fill the leaderboard. Returns whether the user stopped the search early."""
        for entries in (self._plain(progress.part(0, 0.3)), self._additive(progress.part(0.3, 1))):
            for entry in entries:
                self.board = Leaderboard((*self.board.entries, entry))
                progress.on_partial(self.board)
                if progress.finish_early.is_set():
                    return True
        return False

    def _plain(self, progress: Progress) -> Iterator[Entry]:
        def leader() -> Settings:
            """The most accurate so far. Log loss would punish overconfidence, which calibration mends later."""
            return max(self.board.entries, key=lambda entry: entry.accuracy).settings

        yield _tested(standard(self._given), self._folds, progress)
        for index, settings in enumerate(plain_candidates(self._sample, self._given, leader)):
            progress.report(min(index / _USUAL_CANDIDATES, 1))
            if all(settings != entry.settings for entry in self.board.entries):
                with suppress(Refusal):  # the variant does not fit these columns
                    yield _tested(settings, self._folds, progress)

    def _additive(self, progress: Progress) -> Iterator[Entry]:
        """Each stage builds on the last, so a fold grows one model and is tested on the way."""
        quiet = progress.quiet()
        selections = [
            ForwardSelection(rest, additive_settings(self._sample, self._given, Stage.COLUMNS), quiet)
            for rest, _ in self._folds
        ]
        for stage, subprogress in progress.shared(list(Stage)):
            # The first fold moves the progress bar for them all.
            steps = [
                partial(selection.grow, stage, quiet if fold else subprogress)
                for fold, selection in enumerate(selections)
            ]
            if any(list(in_parallel(call, steps))):
                settings = additive_settings(self._sample, self._given, stage)
                folds = (
                    (additive_classifier(selection, rest, settings, quiet), tested)
                    for selection, (rest, tested) in zip(selections, self._folds, strict=True)
                )
                yield Entry.of(folds, progress)


def _tested(settings: Settings, folds: list[Fold], progress: Progress) -> Entry:
    return Entry.of(((fit_classifier(rest, settings, progress.quiet()), tested) for rest, tested in folds), progress)
