"""`nbgui predict` classifies a file."""

from argparse import Namespace

from nbgui.cli import options as given
from nbgui.cli.output import print_notices
from nbgui.core.choices import Source
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model
from nbgui.presentation.predictions import export_predictions


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.model, options.data, options.class_file])
    classifier = load_model(options.model)
    source, reading = Source(options.data), given.read_options(options)
    dataset = open_for_model(source, classifier.schema, reading, progress.part(0, 0.3), needed=classifier.columns)
    found = export_predictions(classifier, dataset, options.output, progress.part(0.3, 1))
    print_notices([*dataset.notices, *found])
