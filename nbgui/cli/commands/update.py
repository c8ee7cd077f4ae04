"""`nbgui update` adds rows to a model."""

from argparse import Namespace

from nbgui.cli import options as given
from nbgui.cli.inputs import refuse_replacing_other_files
from nbgui.cli.output import print_notices
from nbgui.core.choices import Source
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.core.workflows.additions import add_source


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.data, options.class_file])
    refuse_replacing_other_files(options.output)
    trained = add_source(load_model(options.model), Source(options.data), given.read_options(options), progress)
    save_model(trained.classifier, options.output)
    print_notices(trained.notices)
