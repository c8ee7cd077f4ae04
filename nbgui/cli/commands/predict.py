"""`nbgui predict` classifies a file."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from nbgui.cli.inputs import open_model, open_rows_for
from nbgui.cli.output import print_line, print_notices
from nbgui.core.model.listing import Listing
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.file_summary import accuracy_on_file, cut_off_note
from nbgui.presentation.classify.results_file import export_results


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.model, options.data, options.class_file])
    classifier = open_model(options, progress.quiet())
    listing = Listing(options.rank, options.top, options.reasons)
    listing.check(classifier.classes)
    dataset = open_rows_for(classifier, options, progress.part(0, 0.3))
    summary, found = export_results(
        classifier, dataset, listing, options.summary_by, options.output, progress.part(0.3, 1)
    )
    print_notices([*dataset.notices, *found, *summary.notices])
    with redirect_stdout(sys.stderr):
        for finding in filter(None, (cut_off_note(summary), accuracy_on_file(summary))):
            print_line(finding)
