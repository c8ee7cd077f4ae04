"""What each command does."""

import gc
import os
import sys
from argparse import Namespace
from pathlib import Path

import msgspec

from nbgui.cli import options as given
from nbgui.cli.output import print_grid, print_json, print_line, print_notices, print_progress
from nbgui.core.additions import add_source
from nbgui.core.arrow_start import start_arrow_without_pandas
from nbgui.core.atomic import refuse_overwriting
from nbgui.core.choices import MODEL_ENDING, Source
from nbgui.core.dataset import Dataset
from nbgui.core.evaluation.validation import Evaluation, validate
from nbgui.core.messages import Notice, Refusal
from nbgui.core.model_file import load_model, save_model
from nbgui.core.planning import check_families
from nbgui.core.progress import Progress
from nbgui.core.reading import open_dataset, open_for_model
from nbgui.core.settings import Settings
from nbgui.core.training import check_named_classes, train
from nbgui.presentation import evaluation_tables, model_tables
from nbgui.presentation.data_tables import columns_grid, data_summary
from nbgui.presentation.grid import Grid
from nbgui.presentation.language import system_language, use_language
from nbgui.presentation.predictions import cell_fields, export_predictions
from nbgui.presentation.wording import sentence

_PREVIEW_ROWS = 20
_REFUSED, _INTERRUPTED = 2, 130


def run_command(options: Namespace) -> int:
    start_arrow_without_pandas()
    gc.freeze()  # no collection, not even the one at exit, need go through the libraries
    use_language("en" if getattr(options, "json", False) else system_language())
    try:
        _COMMANDS[options.command](options, Progress(print_progress))
        sys.stdout.flush()
    except Refusal as refusal:
        print_notices([refusal.notice])
        return _REFUSED
    except MemoryError:
        print_notices([Notice("out_of_memory")])
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:  # only printing raises one; the engine refuses instead
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # that is a reader, such as head, which has seen enough
            print_notices([Notice("cannot_print", {"reason": error})])
            return _REFUSED
    return 0


def _inspect(options: Namespace, progress: Progress) -> None:
    dataset = open_dataset(Source(options.data), given.data_choices(options), progress)
    preview = Grid("", cell_fields(dataset.table.take(slice(_PREVIEW_ROWS))))
    if not options.json:
        print_notices(dataset.notices)
        print_line(data_summary(dataset) + "\n")
        print_grid(columns_grid(dataset))
        print_grid(preview, 5)
        return
    columns = dataset.table.columns.items()
    print_json(
        {
            "rows": dataset.row_count,
            "target": dataset.schema.target,
            "columns": [
                {"name": name, "kind": column.reading.kind, "missing": column.missing} for name, column in columns
            ],
            "preview": preview.lines(),
            "notices": [sentence(notice) for notice in dataset.notices],
        }
    )


def _train(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.data, options.class_file, options.stop_words, options.user_words])
    _refuse_replacing_other_files(options.output)
    dataset, settings = _opened(options, progress.part(0, 0.5))
    trained = train(dataset, settings, progress.part(0.5, 1))
    check_named_classes(settings, trained.classifier.classes)
    save_model(trained.classifier, options.output)
    print_notices([*dataset.notices, *trained.notices])


def _update(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.data, options.class_file])
    _refuse_replacing_other_files(options.output)
    trained = add_source(load_model(options.model), Source(options.data), given.read_options(options), progress)
    save_model(trained.classifier, options.output)
    print_notices(trained.notices)


def _show(options: Namespace, progress: Progress) -> None:
    classifier = load_model(options.model)
    if options.output:
        refuse_overwriting(options.output, [options.model])
        model_tables.export_tables(classifier, options.output, progress)
        return
    print_line(model_tables.model_summary(classifier) + "\n")
    for grid in model_tables.all_grids(classifier):
        print_grid(grid, options.rows if options.rows > 0 else None)


def _predict(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.model, options.data, options.class_file])
    classifier = load_model(options.model)
    source, reading = Source(options.data), given.read_options(options)
    dataset = open_for_model(source, classifier.schema, reading, progress.part(0, 0.3), needed=classifier.columns)
    found = export_predictions(classifier, dataset, options.output, progress.part(0.3, 1))
    print_notices([*dataset.notices, *found])


def _evaluate(options: Namespace, progress: Progress) -> None:
    validation = given.validation(options)
    dataset, settings = _opened(options, progress.part(0, 0.4))
    evaluation = validate(dataset, settings, validation, progress.part(0.4, 1))
    check_named_classes(settings, evaluation.results.answers.classes)
    print_notices([*dataset.notices, *evaluation.trial.notices])
    if options.json:
        print_json(_figures(evaluation))
        return
    record = evaluation.results.record
    print_line(f"{evaluation_tables.headline(record)} ({evaluation_tables.method_name(validation)})")
    print_line(evaluation_tables.headline_detail(record) + "\n")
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
        "rows": results.record.rows,
        "accuracy_interval": results.record.interval,
        "baseline": results.record.baseline,
        "classes": results.classes,
        "confusion": (confusion if (confusion % 1).any() else confusion.astype(int)).tolist(),
    }


def _refuse_replacing_other_files(output: Path) -> None:
    """A model may have any name, but a slip such as `-o test.csv` must not destroy data."""
    if output.suffix.lower() != MODEL_ENDING and os.path.isfile(output):  # noqa: PTH113 (Path.is_file can raise)
        try:
            load_model(output)
        except Refusal:
            raise Refusal("wrong_ending", file=output.name, endings=(MODEL_ENDING,)) from None


def _opened(options: Namespace, progress: Progress) -> tuple[Dataset, Settings]:
    settings = given.settings(options)
    dataset = open_dataset(Source(options.data), given.data_choices(options), progress)
    check_families(dataset.schema, settings)
    return dataset, settings


_COMMANDS = {
    "inspect": _inspect,
    "train": _train,
    "update": _update,
    "show": _show,
    "predict": _predict,
    "evaluate": _evaluate,
}
