"""The sections of the appendix that explore the data, with or without a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from nbgui.core.explore.profiles import class_rates, distribution
from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.segments import find_segments
from nbgui.core.explore.summaries import blank_patterns
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.explore.by_class import by_class_exhibit
from nbgui.presentation.explore.counts import counts_exhibit
from nbgui.presentation.explore.overview import blanks_exhibit, overview_grid
from nbgui.presentation.explore.rates import class_of_interest, rates_exhibit
from nbgui.presentation.explore.relationships import relationships
from nbgui.presentation.explore.segments import segment_sentence
from nbgui.presentation.explore.statistics import amount
from nbgui.presentation.explore.word_tables import telling_tables
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import Grid
from nbgui.presentation.language import _
from nbgui.presentation.report.layout import Block, Bullets, Charts, Paragraph, chart_block, table_blocks
from nbgui.presentation.short_names import short_name

_MOST_COLUMNS, _MOST_CLASSES, _MOST_CHARTS, _MOST_LISTED = 64, 6, 4, 8
_MOST_VALUES = 60  # of a category that is charted
_MAP_ROW_HEIGHT, _MAP_FRAME = 20, 150


def overview_blocks(scope: Scope, progress: Progress) -> Iterator[Block]:
    """Lay out the overview as two tables, since one would be too wide for a page."""
    grid = overview_grid(scope, progress)
    statistics = [field for field in grid.fields if field.format is amount]
    described = [field for field in grid.fields if field.format is not amount and not field.sparkline]
    yield from table_blocks(replace(grid, fields=described), _MOST_COLUMNS)
    if statistics:
        numbers = np.flatnonzero(~np.isnan(statistics[0].values))
        yield from table_blocks(Grid(_("Numbers"), [grid.fields[0], *statistics], numbers), _MOST_COLUMNS)
    if blank_patterns(scope, progress.quiet()).columns:
        yield from table_blocks(blanks_exhibit(scope, progress.quiet()).grid, _MOST_LISTED)


def column_blocks(scope: Scope, progress: Progress) -> Iterator[Block]:
    """Chart the rates of the most telling columns or, without classes, the first columns."""
    names = scope.evidence_columns
    if scope.compares_classes:
        names = scope.remembered(rank_all_columns, progress.part(0, 0.3)).names
    table = scope.dataset.included
    suited = (name for name in names if not scope.type(name).has_labels or table[name].distinct <= _MOST_VALUES)
    for name in progress.part(0.3, 1).each(list(islice(suited, _MOST_CHARTS))):
        if scope.type(name).has_words and (telling := telling_tables(scope, name, progress.quiet())):
            yield from table_blocks(telling.overview, _MOST_LISTED)
        elif figure := _column_figure(scope, name, progress.quiet()):
            yield chart_block(replace(figure, title=f"{short_name(scope.dataset.schema, name)} · {figure.title}"))


def by_class_blocks(scope: Scope, columns: Sequence[str] | None, progress: Progress) -> Iterator[Block]:
    if scope.compares_classes:
        yield from table_blocks(by_class_exhibit(scope, progress, _MOST_CLASSES, columns).grid)


def segment_blocks(scope: Scope, progress: Progress) -> Iterator[Block]:
    if segments := scope.remembered(find_segments, progress)[:_MOST_LISTED]:
        note = Paragraph(_("Each was found on half of the rows and confirmed on the others."), "note")
        yield [Bullets([segment_sentence(scope, segment) for segment in segments]), note]


def relationship_blocks(scope: Scope, progress: Progress) -> Iterator[Block]:
    found = relationships(scope, progress)
    if found.figure is not None and len(found.mapped) > 2:
        yield [Charts([found.figure], _MAP_FRAME + _MAP_ROW_HEIGHT * len(found.mapped))]
    yield from table_blocks(replace(found.grid, note=found.note), _MOST_LISTED)


def _column_figure(scope: Scope, name: str, progress: Progress) -> Figure | None:
    if scope.compares_classes:
        rates = class_rates(scope, name, "time", progress)
        return None if rates is None else rates_exhibit(scope, rates, class_of_interest(scope)).figure
    counts = distribution(scope, name, "time", progress)
    return None if counts is None else counts_exhibit(scope, counts, as_shares=False).figure
