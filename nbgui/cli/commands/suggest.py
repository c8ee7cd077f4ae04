"""`nbgui suggest` chooses the unlabelled rows to label next."""

from argparse import Namespace

from nbgui.cli.inputs import open_with_settings
from nbgui.cli.output import print_json, print_notices
from nbgui.cli.tables import print_grid
from nbgui.core.contract.messages import Refusal
from nbgui.core.labelling.learning import learn
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.grid import Grid
from nbgui.presentation.language import _
from nbgui.presentation.predictions import cell_fields, row_numbers

MOST_ROWS = 1000


def run(options: Namespace, progress: Progress) -> None:
    if not 1 <= options.rows <= MOST_ROWS:
        raise Refusal("setting_out_of_range", setting="rows", value=options.rows, least=1, most=MOST_ROWS)
    dataset, settings = open_with_settings(options, progress.part(0, 0.3))
    lesson = learn(dataset, settings, progress.part(0.3, 0.9))
    chosen = lesson.pool.table.take(lesson.teaching_rows(options.rows, progress.part(0.9, 1)))
    print_notices(notice for notice in dataset.notices if notice.code != "unlabelled_rows")
    if options.json:
        print_json({"rows": (chosen.positions + 1).tolist()})
    else:
        print_grid(Grid(_("Rows to label next"), [row_numbers(chosen.positions), *cell_fields(chosen)]))
