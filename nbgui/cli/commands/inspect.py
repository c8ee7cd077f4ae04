"""`nbgui inspect` shows how a data file is read."""

from argparse import Namespace

from nbgui.cli.inputs import open_data
from nbgui.cli.output import print_json, print_line, print_notices
from nbgui.cli.tables import print_grid
from nbgui.core.io.checks.roles import with_guessed_class_named
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.data.data_tables import columns_grid, data_summary
from nbgui.presentation.grid import Grid
from nbgui.presentation.predictions import cell_fields
from nbgui.presentation.wording import sentence

_PREVIEW_ROWS = 20


def run(options: Namespace, progress: Progress) -> None:
    dataset = open_data(options, progress)
    preview = Grid("", cell_fields(dataset.table.take(slice(_PREVIEW_ROWS))))
    if not options.json:
        print_notices(with_guessed_class_named(dataset).notices)
        print_line(data_summary(dataset) + "\n")
        print_grid(columns_grid(dataset))
        print_grid(preview, 5)
        return
    columns = dataset.table.columns.items()
    print_json(
        {
            "rows": dataset.row_count,
            "target": dataset.schema.target,
            "columns": [
                {"name": name, "kind": column.reading.kind, "missing": column.missing} for name, column in columns
            ],
            "preview": preview.lines(),
            "notices": [sentence(notice) for notice in dataset.notices],
        }
    )
