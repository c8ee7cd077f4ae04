"""`nbgui predict` classifies a file."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace

from nbgui.cli.inputs import open_any_model, open_rows_for
from nbgui.cli.output import print_line, print_notices
from nbgui.core.contract.messages import Refusal
from nbgui.core.model.listing import Listing
from nbgui.core.model.tag_model import YES, TagModel, classifier_for
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.classify.file_summary import accuracy_on_file, cut_off_note
from nbgui.presentation.classify.results_file import export_results
from nbgui.presentation.tags import export_tag_predictions


def run(options: Namespace, progress: Progress) -> None:
    refuse_overwriting(options.output, [options.model, options.data, options.class_file])
    model = open_any_model(options, progress.quiet())
    listing = Listing(options.rank, options.top, options.reasons)
    listing.check(model.classes)
    if isinstance(model, TagModel) and listing.reasons and listing.rank is None:
        raise Refusal("reasons_need_a_tag")
    dataset = open_rows_for(model, options, progress.part(0, 0.3))
    if isinstance(model, TagModel) and listing.rank is None:
        found = export_tag_predictions(model, dataset, options.output, progress.part(0.3, 1))
        print_notices([*dataset.notices, *found])
        return
    classifier = classifier_for(model, listing.rank)
    if isinstance(model, TagModel):  # a ranked list is about one tag
        listing = replace(listing, rank=classifier.classes[YES])
    summary, found = export_results(
        classifier, dataset, listing, options.summary_by, options.output, progress.part(0.3, 1)
    )
    print_notices([*dataset.notices, *found, *summary.notices])
    with redirect_stdout(sys.stderr):
        for finding in filter(None, (cut_off_note(summary), accuracy_on_file(summary))):
            print_line(finding)
