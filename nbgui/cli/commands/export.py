"""`nbgui export` writes a workbook that scores rows by formulas."""

from argparse import Namespace

from nbgui.cli.inputs import open_model
from nbgui.core.contract.messages import Refusal
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.scorer.workbook import export_scorer


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.model])
    model = open_model(options, progress.quiet())
    if model.tags:
        raise Refusal("not_for_tags")
    export_scorer(model.classifier, options.output, progress)
