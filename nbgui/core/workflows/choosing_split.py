"""Turns a validation into a split of the labelled rows, choosing the method where the user has not."""

import numpy as np
from msgspec.structs import replace

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Method, Validation
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.dataset import Schema
from nbgui.core.data.tagging import keywords_of
from nbgui.core.evaluation.related import text_columns
from nbgui.core.evaluation.splits import Split, group_count, has_whole_weights, labelled_rows, split_rows
from nbgui.core.evaluation.time_order import order_of
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.checked_rows import are_mostly_asked, doubtful_positions, on_checked_rows
from nbgui.core.workflows.train import refuse_few_classes

_NOTABLE_SHARE = 0.01
_USUAL_METHODS = (Method.AUTO, Method.FOLDS, Method.TIME_ORDER)


def choose_split(
    training: TrainingData, validation: Validation, progress: Progress
) -> tuple[Validation, Split, list[Notice]]:
    """Return the validation with its method and order filled in, its split, and what to say about that."""
    dataset, by = training.dataset, order_of(training, validation)
    rows = labelled_rows(training, progress, by=by)
    if len(rows.classes) < 2 and keywords_of(dataset):
        raise Refusal("only_keywords")
    refuse_few_classes(rows.classes.to_pylist(), dataset)
    is_automatic, notices = validation.method is Method.AUTO, []
    if validation.method in _USUAL_METHODS and len(doubtful := doubtful_positions(dataset)):
        is_fair = ~np.isin(rows.positions, doubtful)
        if len(np.unique(rows.labels[is_fair])) > 1:
            notices.append(Notice("doubtful_rows_not_tested", {"rows": int((~is_fair).sum())}))
            rows = rows.regrouped(is_fair)
    chosen = validation if by is None else replace(validation, by=by)
    if is_automatic:
        chosen = replace(chosen, method=Method.FOLDS if by is None else Method.TIME_ORDER)
    split = split_rows(rows, chosen)
    # Later rows say nothing of new people if most are of the same ones, nor if the Label page picked them.
    if is_automatic and by is not None and (split.overlaps or are_mostly_asked(rows.positions, dataset)):
        return choose_split(training, replace(validation, method=Method.FOLDS), progress.quiet())
    if chosen.method is Method.FOLDS:
        split = on_checked_rows(split, dataset)
    return chosen, split, [*notices, *_splitting_notices(rows, split, chosen, dataset.schema)]


def is_shuffled(validation: Validation) -> bool:
    if validation.method is Method.SET_ASIDE:
        return validation.by is None
    return validation.method in (Method.FOLDS, Method.LEAVE_ONE_OUT, Method.RANDOM)


def _splitting_notices(rows: Split, split: Split, validation: Validation, schema: Schema) -> list[Notice]:
    """Say how weighted, related and undated rows were treated."""
    notices, weight = [], schema.weight
    if rows.times is not None and (undated := int(np.isnan(rows.times).sum())):
        notices.append(Notice("undated_rows_train", {"column": validation.by, "rows": undated}))
    if not is_shuffled(validation):
        return notices
    related = len(rows.labels) - group_count(rows)
    if related and rows.group_column is not None:
        notices.append(Notice("groups_kept_together", {"column": rows.group_column, "groups": group_count(rows)}))
    elif related > _NOTABLE_SHARE * len(rows.labels):
        # Rows that share a text may differ in every other cell, so they are not called repeats.
        code = "texts_kept_together" if text_columns(schema) else "repeats_kept_together"
        notices.append(Notice(code, {"rows": related}))
    if split.weights_are_repeats:
        notices.append(Notice("weights_are_repeats", {"column": weight}))
    elif weight is not None and validation.method is not Method.SET_ASIDE:
        if validation.weights_are_repeats:
            notices.append(Notice("weights_cannot_repeat", {"column": weight}, warning=True))
        elif has_whole_weights(rows) and rows.groups is None:
            notices.append(Notice("weights_stay_whole", {"column": weight}))
    return notices
