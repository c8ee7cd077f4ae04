"""`nbgui train` trains a model and saves it, alone or in a project."""

from argparse import Namespace

from nbgui.cli.inputs import check_model_output, incumbent_for, open_with_settings, write_trained
from nbgui.cli.options import check_named_classes
from nbgui.cli.output import print_notices
from nbgui.cli.sources import other_files
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import train


def run(options: Namespace, progress: Progress) -> None:
    check_model_output(options, [*other_files(options), options.stop_words, options.user_words])
    dataset, settings = open_with_settings(options, progress.part(0, 0.5))
    trained = train(dataset, settings, progress.part(0.5, 1), incumbent_for(dataset, options))
    check_named_classes(options, trained.classifier.classes)
    write_trained(trained, dataset, options, progress.part(1, 1))
    print_notices([*dataset.notices, *trained.notices])
