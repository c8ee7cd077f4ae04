"""`nbgui evaluate` measures how often a model is right."""

from argparse import Namespace

import msgspec

from nbgui.cli.inputs import open_to_evaluate, stored_test_cells_for, validation_for
from nbgui.cli.options import check_named_classes, check_right_at_least
from nbgui.cli.output import json_count, print_json, print_line, print_notices
from nbgui.cli.tables import print_grid
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Settings, Validation
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.sure_level import sure_level
from nbgui.core.io.layout.raw import RawTable
from nbgui.core.model.idle_settings import idle_settings
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.tasks import tasks_of
from nbgui.core.workflows.validate import Evaluation, validate
from nbgui.presentation.evaluate import evaluation_tables
from nbgui.presentation.evaluate.cut_off import sure_level_sentence
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.evaluate.methods import method_name
from nbgui.presentation.tags import tested_tags_grid


def run(options: Namespace, progress: Progress) -> None:
    check_right_at_least(options)
    dataset, settings, project = open_to_evaluate(options, progress.part(0, 0.4))
    validation = validation_for(options)
    notices, progress = list(dataset.notices if dataset else ()), progress.part(0.4, 1)
    if project is not None:
        by_tag = project.evaluations(dataset, validation, progress)
        notices += project.caveats(validation)
    else:
        assert dataset is not None
        by_tag = _validate(dataset, settings, validation, stored_test_cells_for(validation, options), progress)
    if "" in by_tag:
        _print_one(by_tag[""], notices, options, progress.quiet())
    else:
        _print_tags(by_tag, notices, options)


def _validate(
    dataset: Dataset, settings: Settings, validation: Validation, cells: RawTable | None, progress: Progress
) -> dict[str, Evaluation]:
    """Return the result for each tag or, without tags, the only one under ""."""
    tasks, _ = tasks_of(dataset, settings, progress.quiet())
    return {
        task.settings.tag or "": validate(task.dataset, task.settings, validation, part, test_cells=cells)
        for task, part in progress.shared(tasks)
    }


def _print_one(evaluation: Evaluation, notices: list[Notice], options: Namespace, progress: Progress) -> None:
    check_named_classes(options, evaluation.results.answers.classes)
    idle = idle_settings(evaluation.fitted_folds.classifier_of(0, progress))
    print_notices([*notices, *evaluation.fitted_folds.notices, *idle])
    if options.json:
        print_json(_figures(evaluation, options.right_at_least))
        return
    record = evaluation.record
    print_line(f"{headline(record)} ({method_name(evaluation.validation)})")
    print_line(headline_detail(record) + "\n")
    if options.right_at_least is not None:
        print_line(sure_level_sentence(evaluation.results, options.right_at_least) + "\n")
    print_line(
        " · ".join(f"{name} {value}" for name, value, _ in evaluation_tables.summary_figures(evaluation.metrics))
    )
    print_line()
    print_grid(evaluation_tables.per_class_grid(evaluation.metrics))
    print_grid(evaluation_tables.confusion_grid(evaluation.results))


def _print_tags(evaluations: dict[str, Evaluation], notices: list[Notice], options: Namespace) -> None:
    first = next(iter(evaluations.values()))
    target = first.dataset.schema.target
    print_notices([*notices, Notice("class_has_tags", {"column": target, "tags": list(evaluations)})])
    if options.json:
        by_tag = {tag: _figures(evaluation, options.right_at_least) for tag, evaluation in evaluations.items()}
        print_json({"target": target, "classes": list(evaluations), "tags": by_tag})
        return
    print_line(method_name(first.validation))
    print_grid(tested_tags_grid({tag: evaluation.metrics for tag, evaluation in evaluations.items()}))
    if options.right_at_least is not None:
        for tag, evaluation in evaluations.items():
            print_line(f"{tag}: {sure_level_sentence(evaluation.results, options.right_at_least)}")


def _figures(evaluation: Evaluation, right_at_least: float | None) -> dict[str, object]:
    results = evaluation.results
    confusion = results.confusion if evaluation.metrics.unanswered else results.confusion[:, :-1]
    on_seen_texts, on_new_texts = results.record.on_texts or (None, None)
    level = {} if right_at_least is None else {"unsure_below": sure_level(results, right_at_least)}
    return msgspec.structs.asdict(evaluation.metrics) | {
        **level,
        "method": evaluation.validation.method,
        "ordered_by": results.record.ordered_by,
        "accuracy_on_seen_texts": on_seen_texts,
        "accuracy_on_new_texts": on_new_texts,
        "target": evaluation.dataset.schema.target,
        "seen_rows": json_count(results.record.seen_rows),
        "effective_rows": results.record.sample_size,
        "drifts_with": results.record.drifts_with,
        "rows": results.record.rows,
        "accuracy_interval": results.record.interval,
        "baseline": results.record.baseline,
        "classes": results.classes,
        "confusion": (confusion if (confusion % 1).any() else confusion.astype(int)).tolist(),
    }
