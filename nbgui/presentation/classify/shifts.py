"""The columns in which a new file differs from the training rows, side by side."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nbgui.core.data.dataset import Schema
from nbgui.core.evaluation.drift import Shift
from nbgui.core.model.profile import ColumnProfile
from nbgui.presentation import formats
from nbgui.presentation.figures import Axis, Boxes, Figure, Mark, row_axis
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.short_names import short_name

_NOTABLE_BLANKS = 0.1


def shifts_grid(shifts: Sequence[Shift]) -> Grid:
    changes = [_largest_change(shift) for shift in shifts]
    return Grid(
        _("Columns that differ from the training rows"),
        [
            texts(_("Column"), [shift.training.name for shift in shifts]),
            texts(_("Largest change"), [change[0] for change in changes]),
            texts(_("Training"), [change[1] for change in changes]),
            texts(_("This file"), [change[2] for change in changes]),
            figures(
                _("Rows moved"),
                [shift.distance for shift in shifts],
                lambda value: formats.percent(value, 0),
                _("The share of the rows that would have to change for the two to look alike."),
            ),
        ],
        note=_(
            "The answers may be less accurate than in the model's test. If the change is real, train on newer rows."
        ),
    )


def shift_figure(shift: Shift, schema: Schema | None = None) -> Figure:
    """The share of each range or value, in training and in the new file."""
    before, after = np.array(shift.training.shares), np.array(shift.new.shares)
    met = np.flatnonzero(before + after)
    rows = np.arange(len(met), dtype=float)
    marks: list[Mark] = [
        Boxes(np.zeros(len(met)), before[met], rows - 0.38, rows - 0.02, "faint"),
        Boxes(np.zeros(len(met)), after[met], rows + 0.02, rows + 0.38, "accent"),
    ]
    labels, name = _cell_names(shift.training), short_name(schema, shift.training.name)
    return Figure(
        _("{column}: training and this file").format(column=name),
        Axis(_("Share of the rows"), is_percent=True),
        row_axis(name, [labels[cell] for cell in met]),
        marks,
        [(_("Training"), "faint"), (_("This file"), "accent")],
        least_height=20 * len(met),
    )


def _largest_change(shift: Shift) -> tuple[str, str, str]:
    """What changed most, with its value in training and in the new file."""
    before, after = shift.training, shift.new
    changes = np.abs(np.subtract(after.shares, before.shares))
    is_blanks = changes[-1] > max(_NOTABLE_BLANKS, shift.distance / 2)
    if before.is_number and not is_blanks and before.median != after.median:
        return _("Median"), formats.number(before.median), formats.number(after.median)
    cell = len(changes) - 1 if is_blanks else int(changes.argmax())
    return _cell_names(before)[cell], formats.percent(before.shares[cell]), formats.percent(after.shares[cell])


def _cell_names(profile: ColumnProfile) -> list[str]:
    names = list(profile.labels)
    if profile.is_number:
        ends = [f"{edge:,.12g}" for edge in profile.edges]
        names = [f"≤ {ends[0]}", *(f"{low} – {high}" for low, high in pairwise(ends)), f"> {ends[-1]}"]
    return [*names, _("(all others)"), _("(blank)")]
