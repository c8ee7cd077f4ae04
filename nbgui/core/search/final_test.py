"""The search's final test: the rows that are set aside for it, and whether the winner replaces the user's model."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Decision, Method, Validation, Variant
from nbgui.core.data.cases import TrainingData
from nbgui.core.evaluation.results import Results
from nbgui.core.evaluation.splits import Split, group_count, labelled_rows, split_rows
from nbgui.core.evaluation.time_order import order_of
from nbgui.core.model.validation_summary import wilson_interval
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.comparison import Candidate

FEWEST_ROWS = 25
_FEWEST_GROUPS = 5  # a few large groups, such as hospitals, are enough to compare models on
_CLEAR_ERRORS = 2  # standard errors
_CLEAR_GAIN = 0.01  # of the rows
_SET_ASIDE = Validation(Method.SET_ASIDE)
_WITHOUT_A_VIEW_ON_TIME = (Method.TEST_FILE, Method.TRAINING, Method.FIRST_ROWS)


def set_aside(sample: TrainingData, validation: Validation, progress: Progress) -> Split | None:
    """Set a fifth of the rows aside: the latest, if `validation` tests later rows. None if they are too few."""
    with suppress(Refusal):  # an order that cannot be followed
        by = sample.time if validation.method in _WITHOUT_A_VIEW_ON_TIME else order_of(sample, validation)
        if by is not None and _can_compare(rows := labelled_rows(sample, progress, by=by)):
            latest = split_rows(rows, _SET_ASIDE)
            if not latest.overlaps and len(set(latest.labels[latest.folds < 0])) > 1:
                return latest
    rows = labelled_rows(sample, progress)
    return split_rows(rows, _SET_ASIDE) if _can_compare(rows) else None


def _can_compare(rows: Split) -> bool:
    fewest_groups = FEWEST_ROWS if rows.group_column is None else _FEWEST_GROUPS
    return len(rows.labels) >= FEWEST_ROWS and group_count(rows) >= fewest_groups and len(rows.classes) > 1


def verdict(finalists: Sequence[Candidate], tried: int) -> tuple[Candidate, list[Notice]]:
    """Choose between the winner and, if that is another, the user's model. Return the choice and what to say."""
    winner, earlier = finalists[0], finalists[-1]
    if winner is earlier:
        return earlier, [Notice("search_found_no_better", {"tried": tried, "earlier_recipe": earlier.settings})]
    new_results, old_results = (finalist.results.decided(Decision()) for finalist in finalists)
    new, old = new_results.record, old_results.record
    figures = {"rows": len(winner.results.truth), "tried": tried, "recipe": winner.settings}
    figures["earlier_recipe"] = earlier.settings
    # They are compared by the figure that the headline gives.
    if (old.rare_class or new.rare_class) and old.top_tenth and new.top_tenth:
        gain = new.top_tenth.found - old.top_tenth.found
        least, _most = wilson_interval(new.top_tenth.found, new.top_tenth.share * new.sample_size)
        figures["is_clear"] = bool(least > old.top_tenth.found)
        kept, compared = "search_kept_ranking", "search_compared_ranking"
        figures |= {"name": new.top_tenth.name, "found": round(100 * new.top_tenth.found)}
        figures["earlier"] = round(100 * old.top_tenth.found)
    else:
        gain = new.accuracy - old.accuracy
        figures["is_clear"] = _is_clearly_more_accurate(new_results, old_results)
        kept, compared = "search_kept_earlier", "search_compared"
        figures |= {"accuracy": new, "earlier": old}
    if (gain, earlier.log_loss - winner.log_loss) < (0, 0):
        return earlier, [Notice(kept, figures)]
    chose = "search_kept_standard" if winner.settings.variant is Variant.STANDARD else "search_chose"
    return winner, [Notice(chose, figures), Notice(compared, figures)]


def _is_clearly_more_accurate(new: Results, old: Results) -> bool:
    """Whether the gain is worth having, and too large for luck on the rows where only one of the two is right."""
    weights = np.ones(len(new.truth)) if new.weights is None else new.weights
    gains = (new.right.astype(float) - old.right) * weights / weights.sum()
    return bool(gains.sum() >= max(_CLEAR_ERRORS * np.linalg.norm(gains), _CLEAR_GAIN))
