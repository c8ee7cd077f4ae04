"""`nbgui update` adds rows to a model."""

from argparse import Namespace

from nbgui.cli.inputs import check_model_output, open_model, open_rows_to_add, write_updated
from nbgui.cli.output import print_notices
from nbgui.cli.sources import other_files
from nbgui.core.contract.messages import Refusal
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.update import add_rows


def run(options: Namespace, progress: Progress) -> None:
    check_model_output(options, other_files(options))
    model = open_model(options, progress.quiet())
    dataset = open_rows_to_add(model, options, progress.part(0, 0.5))
    try:
        trained = add_rows(model, dataset, progress.part(0.5, 1), again=options.again)
    except Refusal as refusal:
        if refusal.notice.code == "rows_already_counted":
            raise Refusal("use_again", cause=refusal.notice) from None
        raise
    write_updated(trained, options)
    print_notices(trained.notices)
