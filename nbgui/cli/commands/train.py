"""`nbgui train` trains a model and saves it."""

from argparse import Namespace

from nbgui.cli.inputs import open_with_settings, refuse_replacing_other_files
from nbgui.cli.output import print_notices
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import save_model
from nbgui.core.workflows.train import check_named_classes, train


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.data, options.class_file, options.stop_words, options.user_words])
    refuse_replacing_other_files(options.output)
    dataset, settings = open_with_settings(options, progress.part(0, 0.5))
    trained = train(dataset, settings, progress.part(0.5, 1))
    check_named_classes(settings, trained.classifier.classes)
    save_model(trained.classifier, options.output)
    print_notices([*dataset.notices, *trained.notices])
