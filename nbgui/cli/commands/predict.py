"""`nbgui predict` classifies a file."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from nbgui.cli.inputs import open_model, open_rows_for
from nbgui.cli.output import print_json, print_line, print_notices
from nbgui.cli.sources import other_files
from nbgui.core.model.listing import Listing
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.classify.file_summary import accuracy_on_file, cut_off_note


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.model, options.data, *other_files(options)])
    model = open_model(options, progress.quiet())
    listing = Listing(options.rank, options.top, options.reasons)
    listing.check(model)
    dataset = open_rows_for(model, options, progress.part(0, 0.3))
    layout = AnswerLayout(listing, options.summary_by)
    classification = export_answers(model, dataset, layout, options.output, progress.part(0.3, 1))
    summary = classification.summary
    print_notices([*dataset.notices, *classification.notices, *(summary.notices if summary else ())])
    if options.json:
        totals = classification.totals.items()
        by_class = {name: {"answered": answered, "expected": expected} for name, (answered, expected) in totals}
        print_json({"rows": classification.rows, "summary": by_class})
    if summary is not None:
        with redirect_stdout(sys.stderr):
            for finding in filter(None, (cut_off_note(summary), accuracy_on_file(summary))):
                print_line(finding)
