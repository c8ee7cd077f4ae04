"""How strongly all the columns go together, as a heat map and as a list of pairs."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from nbgui.core.explore.associations import Association
from nbgui.core.explore.pairs import Pairs, pair_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.conditions import column_name
from nbgui.presentation.explore.overview import column_list
from nbgui.presentation.explore.statistics import MEASURE_NAMES, coefficient, measure_text
from nbgui.presentation.figures import Axis, Boxes, Colour, Figure, Labels, Line, Mark, row_axis
from nbgui.presentation.grid import Field, Grid, texts
from nbgui.presentation.language import _, sentences

_MOST_MAPPED, _ROW_HEIGHT = 24, 13
_PALEST, _DEEPEST = 0.04, 0.8
_CELL_REACH = 0.47


@dataclass(frozen=True)
class Relationships:
    pairs: list[Association]
    """The strongest first, as in the grid."""
    grid: Grid
    mapped: list[str]
    figure: Figure | None
    """A cell's key is its row times the number of `mapped` columns, plus its column."""
    note: str

    def columns_at(self, key: int) -> tuple[str, str]:
        down, across = divmod(key, len(self.mapped))
        return self.mapped[across], self.mapped[down]

    def figure_marking(self, first: str, second: str) -> Figure | None:
        """Return the heat map with a frame round the cell of two columns."""
        if self.figure is None or first == second or not {first, second} <= set(self.mapped):
            return self.figure
        x, y = sorted(map(self.mapped.index, (first, second)))
        frame = Line(x + np.array([-1, 1, 1, -1, -1]) / 2, y - 1 + np.array([-1, -1, 1, 1, -1]) / 2, "text")
        return replace(self.figure, marks=[*self.figure.marks, frame])


def relationships(scope: Scope, progress: Progress) -> Relationships:
    found = scope.remembered(pair_columns, progress.part(0, 0.9))
    pairs = found.meaningful
    strongest = list(dict.fromkeys(name for pair in pairs for name in pair.columns))
    mapped = sorted(strongest[:_MOST_MAPPED], key=found.columns.index)
    cells = pair_columns(scope, progress.part(0.9, 1), mapped).associations if found.is_screened else pairs
    figure = _heat_map(scope, mapped, cells) if mapped else None
    return Relationships(pairs, pairs_grid(found), mapped, figure, _note(found, len(strongest) > len(mapped)))


def pairs_grid(found: Pairs) -> Grid:
    pairs = found.meaningful
    values = np.array([pair.value for pair in pairs])
    about = _(
        "From 0, for no relationship, to 1: Pearson's r of two numbers, which is negative if they go opposite ways, "
        "Cramér's V of two categories, or the correlation ratio of a number and a category."
    )
    fields = [
        texts(_("Column"), [pair.columns[0] for pair in pairs]),
        texts(_("Other column"), [pair.columns[1] for pair in pairs]),
        Field(_("Strength"), values, coefficient, tint=lambda row: (None, abs(values[row])), about=about),
        replace(texts(_("Measure"), [_(MEASURE_NAMES[pair.measure]) for pair in pairs]), muted=True),
    ]
    return Grid(_("The strongest pairs"), fields)


def _note(found: Pairs, is_cut: bool) -> str:
    said = []
    if found.is_screened:
        text = _("Of so many columns, only the {count:,} likeliest pairs were measured.")
        said.append(text.format(count=len(found.associations)))
    if is_cut:
        said.append(_("The map has the {count} columns of the strongest pairs.").format(count=_MOST_MAPPED))
    if found.crowded:
        text = _("Left out for having too few rows to a value: {columns}.")
        said.append(text.format(columns=column_list(found.crowded)))
    if found.sampled_rows:
        said.append(_("Measured on a sample of {rows:,} rows.").format(rows=found.sampled_rows))
    return sentences(*said)


def _heat_map(scope: Scope, columns: list[str], pairs: list[Association]) -> Figure:
    """Draw the lower triangle, so that each pair has one cell."""
    by_columns = {pair.columns: pair for pair in pairs if not np.isnan(pair.value)}
    cells = [(x, y) for x, y in combinations(range(len(columns)), 2) if (columns[x], columns[y]) in by_columns]
    shown = [by_columns[columns[x], columns[y]] for x, y in cells]
    across, down = np.array(cells, np.intp).reshape(-1, 2).T
    x, y, values = across.astype(float), (down - 1).astype(float), np.array([pair.value for pair in shown])
    tips = np.array([f"{pair.columns[0]} × {pair.columns[1]}\n{measure_text(pair)}" for pair in shown], object)
    depths, keys = _PALEST + (_DEEPEST - _PALEST) * np.abs(values), down * len(columns) + across
    marks: list[Mark] = []
    legend: list[tuple[str, Colour]] = [(_("go together"), "accent"), (_("go opposite ways"), "warning")]
    for (_name, colour), own in zip(legend, (values >= 0, values < 0), strict=True):
        sides = (x[own] - _CELL_REACH, x[own] + _CELL_REACH, y[own] - _CELL_REACH, y[own] + _CELL_REACH)
        marks += [Boxes(*sides, colour, depths[own], keys[own], tips[own].tolist())] if own.any() else []
    marks.append(Labels(x, y, [coefficient(value).replace("0.", ".") for value in values], "centre", "text", room=0.98))
    names = [column_name(scope, column) for column in columns]
    return Figure(
        _("How strongly columns go together"),
        Axis(_("Column"), list(enumerate(names[:-1])), (-0.6, len(columns) - 1.4), has_grid=False),
        row_axis(_("Other column"), names[1:]),
        marks,
        legend if (values < 0).any() else (),
        _ROW_HEIGHT * len(columns),
    )
