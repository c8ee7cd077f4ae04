"""`nbgui show` prints or exports a model's tables."""

from argparse import Namespace

from nbgui.cli.inputs import open_model
from nbgui.cli.output import print_grid, print_json, print_line
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.model import model_tables


def run(options: Namespace, progress: Progress) -> None:
    classifier = open_model(options, progress)
    if options.output:
        refuse_overwriting(options.output, [options.model])
        model_tables.export_tables(classifier, options.output, progress)
        return
    if options.json:
        print_json(_description(classifier))
        return
    print_line(model_tables.model_summary(classifier) + "\n")
    for grid in model_tables.all_grids(classifier):
        print_grid(grid, options.rows if options.rows > 0 else None)


def _description(classifier: Classifier) -> dict[str, object]:
    return {
        "target": classifier.schema.target,
        "classes": classifier.classes,
        "accuracy": None if classifier.record is None else classifier.record.accuracy,
        "tables": [
            {"columns": table.columns, "importance": table.importance} for table in scorecard(classifier).tables
        ],
    }
