"""`nbgui show` prints or exports a model's tables."""

from argparse import Namespace

from nbgui.cli.inputs import open_model
from nbgui.cli.output import print_json, print_line
from nbgui.cli.tables import print_grid
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.data.source_tables import joined_columns_note
from nbgui.presentation.model import model_tables
from nbgui.presentation.tags import tags_grid


def run(options: Namespace, progress: Progress) -> None:
    model = open_model(options, progress)
    if options.output:
        refuse_overwriting(options.output, [options.model])
        model_tables.export_tables(model, options.output, progress)
        return
    if options.json:
        print_json(_tags_description(model) if model.tags else _description(model.classifier))
        return
    if note := joined_columns_note(model.schema, model.columns):
        print_line(note)
    if model.tags:
        print_grid(tags_grid(model))
    for classifier in model.classifiers:
        print_line(model_tables.model_summary(classifier) + "\n")
        for grid in model_tables.all_grids(classifier):
            print_grid(grid, options.rows if options.rows > 0 else None)


def _tags_description(model: Model) -> dict[str, object]:
    """Each tag has its own accuracy and tables."""
    tags = dict(zip(model.classes, map(_description, model.classifiers), strict=True))
    return {"target": model.schema.target, "classes": model.classes, "accuracy": None, "tables": [], "tags": tags}


def _description(classifier: Classifier) -> dict[str, object]:
    return {
        "target": classifier.schema.target,
        "classes": classifier.classes,
        "accuracy": None if classifier.record is None else classifier.record.accuracy,
        "tables": [
            {"columns": table.columns, "importance": table.importance} for table in scorecard(classifier).tables
        ],
    }
