"""The class balance, the ranking of the columns, and one column's profile."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from nbgui.core.contract.choices import Kind
from nbgui.core.explore.grouping import DatePart
from nbgui.core.explore.profiles import class_rates, distribution
from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import Scope, has_classes
from nbgui.core.explore.summaries import ColumnSummary, summarise_column
from nbgui.core.runtime.arrays import Floats, share
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import column_name
from nbgui.presentation.explore.counts import counts_exhibit
from nbgui.presentation.explore.exhibits import Exhibit, Pick, in_class
from nbgui.presentation.explore.rates import class_of_interest, rates_exhibit
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.explore.statistics import weighed, whole_percent
from nbgui.presentation.grid import Field, Grid, class_names, texts
from nbgui.presentation.kind_wording import KIND_NAMES, KIND_WORDING
from nbgui.presentation.language import N_, _, sentences


class Bars(Enum):
    RATES = auto()
    ROWS = auto()
    SHARES = auto()


BARS = {Bars.RATES: N_("Rate of a class"), Bars.ROWS: N_("Rows"), Bars.SHARES: N_("Share of each bar")}
DATE_PARTS = {"time": N_("Over time"), "month": N_("By month"), "weekday": N_("By weekday")}


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    facts: list[tuple[str, str]]
    """Each has a name and a value."""
    exhibit: Exhibit
    classes: list[str]
    """Those that can be compared, if there are two or more."""
    rated: str | None = None
    """The class whose rates are charted."""


def balance_exhibit(scope: Scope, _progress: Progress) -> Exhibit:
    """Count the rows of each class; an empty exhibit without classes."""
    if not has_classes(scope.labelled):
        return Exhibit()
    rows = scope.labelled.class_weights
    fields = [
        class_names(_("Class"), scope.labelled.classes.to_pylist()),
        Field(_("Weighted rows") if scope.is_survey else _("Rows"), rows, weighed),
        Field(_("Share"), rows / rows.sum(), formats.percent, tint=lambda row: (row, rows[row] / rows.max()), bar=True),
    ]
    grid = Grid(
        _("Classes of “{column}”").format(column=column_name(scope, scope.target or "")),
        fields,
        note=coverage(scope, by_class=True),
    )
    return Exhibit(grid, lambda row, _field: Pick(in_class(scope, row)))


def ranking_grid(scope: Scope, progress: Progress) -> Grid:
    """List the columns, the most telling first. The first field holds their names."""
    if not scope.compares_classes:
        columns = scope.evidence_columns or scope.columns
        kinds = replace(texts(_("Kind"), [_(KIND_NAMES[scope.kind(name)]) for name in columns]), muted=True)
        return Grid(_("Columns"), [texts(_("Column"), columns), kinds], note=coverage(scope))
    ranking = scope.remembered(rank_all_columns, progress)
    about = _(
        "How much of the uncertainty about the class this column removes by itself, beyond what chance would "
        "(adjusted mutual information). Two columns that say the same both score high here, whereas they share their "
        "Importance on the Model page."
    )
    bars = bar_lengths(ranking.scores * ranking.confirmed)
    scores = Field(_("Tells alone"), ranking.scores, whole_percent, tint=bars, bar=True, about=about)
    sampled = ranking.sampled_rows and _("Ranked on a sample of {rows:,} rows.").format(rows=ranking.sampled_rows)
    title = _("Columns, by what they say about the class")
    chance = "" if ranking.confirmed.all() else _("Figures with no bar may be due to chance.")
    return Grid(title, [texts(_("Column"), ranking.names), scores], note=sentences(chance, sampled or ""))


def bar_lengths(values: Floats, index: int | None = None) -> Callable[[int], tuple[int | None, float]]:
    """Make a tint in which the largest value fills its cell."""
    lengths = share(values, values.max(initial=0))
    return lambda row: (index, lengths[row])


def column_profile(
    scope: Scope, name: str, bars: Bars, part: DatePart, rated: str | None, progress: Progress
) -> Profile:
    """Describe and chart one column. Without two classes the bars are its rows, whatever is asked."""
    rows, kind = scope.labelled, scope.kind(name)
    classes = rows.classes.filter(rows.class_weights > 0).to_pylist() if scope.compares_classes else []
    facts = _facts(scope, summarise_column(scope, name, progress.part(0, 0.6)))
    shows_rates = bars is Bars.RATES and bool(classes)
    if (found := (class_rates if shows_rates else distribution)(scope, name, part, progress.part(0.6, 1))) is None:
        excuse = _(KIND_WORDING[kind].why_no_chart)
        return Profile(name, kind, facts, Exhibit(excuse=excuse), [])
    if not shows_rates:
        as_shares = bars is Bars.SHARES and bool(classes)
        return Profile(name, kind, facts, counts_exhibit(scope, found, as_shares=as_shares), classes)
    index = rows.classes.index(rated).as_py() if rated in classes else class_of_interest(scope)
    return Profile(name, kind, facts, rates_exhibit(scope, found, index), classes, rows.classes[index].as_py())


def _facts(scope: Scope, summary: ColumnSummary) -> list[tuple[str, str]]:
    is_used = scope.dataset.table[summary.name].reading.used
    facts = [
        (_("Kind"), _(KIND_NAMES[summary.kind]) + ("" if is_used else " · " + _("Left out"))),
        (_("Blank"), formats.percent(float(share(np.array(summary.missing), scope.everyone.row_weights.sum())))),
        (_("Distinct values"), formats.count(summary.distinct)),
    ]
    if summary.numbers is not None:
        facts += KIND_WORDING[summary.kind].landmarks(summary.numbers)
    return facts
