"""A line for each column, and the columns that are blank together."""

from dataclasses import replace

from nbgui.core.explore.conditions import Blank
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.summaries import ColumnSummary, blank_patterns, summarise_columns
from nbgui.core.runtime.arrays import Floats, share
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import joined
from nbgui.presentation.explore.exhibits import Exhibit, Pick
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.explore.statistics import amount, few_rows_note, weighed, whole_percent
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.kind_wording import KIND_NAMES, KIND_WORDING
from nbgui.presentation.language import N_, _, ngettext, sentences

STATISTICS = {
    "mean": N_("Mean"),
    "sd": N_("SD"),
    "q1": N_("Q1"),
    "median": N_("Median"),
    "q3": N_("Q3"),
}
_MEANINGS = {
    "sd": N_("The standard deviation, with n − 1."),
    "q1": N_("The lower quartile: a quarter of the values are below it."),
    "q3": N_("The upper quartile: a quarter of the values are above it."),
}
_BLOCKS = "▁▂▃▄▅▆▇█"
_MOST_NAMED = 12


def overview_grid(scope: Scope, progress: Progress) -> Grid:
    """Summarise every column in one line. The first field holds the columns' names."""
    summaries = scope.remembered(summarise_columns, progress)
    shapes = [share(one.shape, one.shape.max(initial=0)) for one in summaries]
    typical = list(map(_typical, summaries))
    fields = [
        texts(_("Column"), [one.name for one in summaries]),
        replace(texts(_("Kind"), [_(KIND_NAMES[one.kind]) for one in summaries]), muted=True),
        replace(texts(_("Shape"), list(map(_as_blocks, shapes))), sparkline=shapes.__getitem__),
        *([texts(_("Commonest value, or span"), typical)] if any(typical) else []),
        figures(_("Blank"), [one.missing for one in summaries], lambda rows: weighed(rows) if rows else "·"),
        figures(_("Distinct"), [one.distinct for one in summaries], formats.count),
    ]
    numbers = [one.shareable if _is_quantity(one) else None for one in summaries]
    if any(numbers):
        fields += [statistic_field(key, [getattr(one, key, None) for one in numbers]) for key in STATISTICS]
    empty = ngettext(
        "{count:,} wholly empty row of the file counts as blank here, and is left out everywhere else.",
        "{count:,} wholly empty rows of the file count as blank here, and are left out everywhere else.",
        scope.empty_rows,
    )
    changed = [one.shareable for one in summaries if one.shareable != one.numbers]
    note = sentences(
        empty.format(count=scope.empty_rows) if scope.empty_rows else "",
        _("Spans are rounded outwards, so that they show no single row's value.") if any(changed) else "",
        few_rows_note() if None in changed else "",
        coverage(scope),
    )
    return Grid(_("Every column"), fields, note=note)


def statistic_field(key: str, values: list[float | None]) -> Field:
    return figures(_(STATISTICS[key]), values, amount, _(_MEANINGS[key]) if key in _MEANINGS else "")


def blanks_exhibit(scope: Scope, progress: Progress) -> Exhibit:
    """List the sets of columns that are blank in the same rows."""
    found, total = blank_patterns(scope, progress), float(scope.everyone.row_weights.sum())
    labels = [column_list(pattern) if pattern else _("(none: the row is complete)") for pattern in found.patterns]
    shares = share(found.rows, total)
    fields = [
        texts(_("Blank columns"), labels),
        Field(_("Rows"), found.rows, weighed),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (None, shares[row]), bar=True),
    ]
    cut = _("The {shown:,} commonest of {count:,} combinations.").format(shown=len(labels), count=found.count)
    note = sentences(cut if found.count > len(labels) else "", coverage(scope))

    def pick(row: int, _field: int) -> Pick:
        blank = set(found.patterns[row])
        title = _("Blank: {columns}").format(columns=labels[row])
        return Pick(tuple(Blank(name, name in blank) for name in found.columns), title=title)

    return Exhibit(Grid(_("Columns that are blank together"), fields, note=note), pick)


def column_list(columns: list[str]) -> str:
    return joined(formats.first_few(columns, _MOST_NAMED))


def _is_quantity(summary: ColumnSummary) -> bool:
    """Tell whether a mean suits a column: a number, or a scale of more than two numbers."""
    return summary.type.is_quantity or (summary.type.has_labels and summary.distinct > 2)


def _typical(summary: ColumnSummary) -> str:
    if summary.commonest is not None:
        return f"{formats.shortened(summary.commonest[0])} ({whole_percent(summary.commonest[1])})"
    return "" if summary.shareable is None else KIND_WORDING[summary.kind].span(summary.shareable)


def _as_blocks(heights: Floats) -> str:
    """Write a small histogram in block characters, for where it is copied or printed."""
    return "".join(_BLOCKS[round(height * (len(_BLOCKS) - 1))] for height in heights.tolist())
