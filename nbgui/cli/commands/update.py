"""`nbgui update` adds rows to a model."""

from argparse import Namespace

from nbgui.cli import options as given
from nbgui.cli.inputs import refuse_replacing_other_files
from nbgui.cli.output import print_notices
from nbgui.core.choices import Source
from nbgui.core.messages import Refusal
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.core.workflows.additions import add_source


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.data, options.class_file])
    refuse_replacing_other_files(options.output)
    classifier, reading = load_model(options.model), given.read_options(options)
    try:
        trained = add_source(classifier, Source(options.data), reading, progress, again=options.again)
    except Refusal as refusal:
        if refusal.notice.code == "rows_already_counted":
            raise Refusal("use_again", cause=refusal.notice) from None
        raise
    save_model(trained.classifier, options.output)
    print_notices(trained.notices)
