"""`nbgui evaluate` measures how often a model is right."""

from argparse import Namespace

import msgspec

from nbgui.cli.inputs import open_with_settings, validation_for
from nbgui.cli.output import print_grid, print_json, print_line, print_notices
from nbgui.core.model.idle_settings import idle_settings
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import check_named_classes
from nbgui.core.workflows.validate import Evaluation, validate
from nbgui.presentation.evaluate import evaluation_tables
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.evaluate.methods import method_name


def run(options: Namespace, progress: Progress) -> None:
    validation = validation_for(options)
    dataset, settings = open_with_settings(options, progress.part(0, 0.4))
    evaluation = validate(dataset, settings, validation, progress.part(0.4, 1))
    check_named_classes(settings, evaluation.results.answers.classes)
    idle = idle_settings(evaluation.fitted_folds.classifier_of(0, progress.quiet()))
    print_notices([*dataset.notices, *evaluation.fitted_folds.notices, *idle])
    if options.json:
        print_json(_figures(evaluation))
        return
    record = evaluation.record
    print_line(f"{headline(record)} ({method_name(evaluation.validation)})")
    print_line(headline_detail(record) + "\n")
    print_line(
        " · ".join(f"{name} {value}" for name, value, _ in evaluation_tables.summary_figures(evaluation.metrics))
    )
    print_line()
    print_grid(evaluation_tables.per_class_grid(evaluation.metrics))
    print_grid(evaluation_tables.confusion_grid(evaluation.results))


def _figures(evaluation: Evaluation) -> dict[str, object]:
    results = evaluation.results
    confusion = results.confusion if evaluation.metrics.unanswered else results.confusion[:, :-1]
    return msgspec.structs.asdict(evaluation.metrics) | {
        "method": evaluation.validation.method,
        "target": evaluation.dataset.schema.target,
        "seen_rows": _plain(results.record.seen_rows),
        "effective_rows": results.record.sample_size,
        "drifts_with": results.record.drifts_with,
        "rows": results.record.rows,
        "accuracy_interval": results.record.interval,
        "baseline": results.record.baseline,
        "classes": results.classes,
        "confusion": (confusion if (confusion % 1).any() else confusion.astype(int)).tolist(),
    }


def _plain(count: float) -> float:
    return int(count) if count.is_integer() else count
