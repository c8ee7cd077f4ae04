"""Gains and lift charts, and what a cut-off does to one class."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.evaluation.curves import Curve
from nbgui.core.evaluation.metrics import Interval, Metrics
from nbgui.core.evaluation.results import Results
from nbgui.core.evaluation.sure_level import sure_level
from nbgui.core.runtime.arrays import Flags
from nbgui.presentation import formats
from nbgui.presentation.figures import Axis, Dots, Figure, Labels, Line, Mark
from nbgui.presentation.language import _

_DECILES = slice(9, 90, 10)  # of a curve with a point at each percent
_TOP_TICKS = [(share, f"{share:.0%}") for share in (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)]


@dataclass(frozen=True)
class Tile:
    name: str
    value: str
    detail: str


def are_sure(results: Results, level: float) -> Flags:
    """Mark the tested rows that were answered with at least this confidence."""
    return np.asarray((results.answers.confidence >= level) & (results.answers.chosen >= 0))


def sure_level_sentence(results: Results, right_at_least: float) -> str:
    """Say from which confidence the answers were right so often, and how many rows that covers."""
    level, wanted = sure_level(results, right_at_least), f"{right_at_least * 100:g}%"
    if level is None:
        return _("At no level of confidence were {wanted} of the answers right.").format(wanted=wanted)
    is_sure = are_sure(results, level)
    return _(
        "Answers with a confidence of {level} or more were right at least {wanted} of the time. "
        "They are {share} of the rows."
    ).format(
        level=f"{level:.6g}", wanted=wanted, share=formats.percent(results.total(is_sure) / results.record.rows, 0)
    )


def gains_sentence(metrics: Metrics, name: str) -> str:
    """Such as: the top 10% holds 29% of the “Yes” rows. Empty if the class was not tested."""
    gains = metrics.gains.get(name)
    if gains is None:
        return ""
    return _(
        "Ranked by probability, the top 10% of the rows holds {tenth} of the “{name}” rows, "
        "{lift} times what a random pick would. The top 30% holds {third}."
    ).format(
        name=formats.shortened(name),
        tenth=formats.percent(gains[0], 0),
        lift=formats.fixed(gains[0] * 10, 1),
        third=formats.percent(gains[2], 0),
    )


def flagged_share(results: Results, index: int) -> float:
    return float(results.confusion[:, index].sum() / results.confusion.sum())


def cut_off_tiles(results: Results, metrics: Metrics, index: int) -> list[Tile]:
    """What the current answers do to one class."""
    one = metrics.per_class[results.classes[index]]
    flagged = _("{flagged} of {rows} rows").format(
        flagged=formats.count(round(results.confusion[:, index].sum())), rows=formats.count(round(results.record.rows))
    )
    costs = _("at your costs") if results.answers.decision.costs else _("each mistake costs 1")
    return [
        Tile(_("Flagged"), formats.percent(flagged_share(results, index)), flagged),
        Tile(_("Answers right (precision)"), formats.percent(one.precision), ""),
        Tile(_("Rows found (recall)"), formats.percent(one.recall), likely(one.sensitivity_interval)),
        Tile(_("Others cleared (specificity)"), formats.percent(one.specificity), likely(one.specificity_interval)),
        Tile(_("Cost a row"), formats.number(metrics.mean_cost, 3), costs),
        Tile(_("AUC"), formats.fixed(one.auc), likely(one.auc_interval, is_share=False)),
    ]


def likely(interval: Interval | None, *, is_share: bool = True) -> str:
    return "" if interval is None else _("likely {range}").format(range=span(interval, is_share=is_share))


def span(interval: Interval | None, *, is_share: bool = True) -> str:
    if interval is None:
        return ""
    low, high = (formats.percent(end) if is_share else formats.fixed(end) for end in interval)
    return f"{low} – {high}"


def gains_figures(gains: Curve, results: Results, index: int) -> tuple[Figure, Figure]:
    """The gains and lift charts, with the current answers marked. A dot's key is the percent of rows that it flags."""
    confusion = results.confusion
    flagged = flagged_share(results, index)
    found = float(confusion[index, index] / confusion[index].sum())
    lift = gains.y / gains.x
    x_axis = Axis(_("Rows flagged, most probable first"), _TOP_TICKS, (-0.02, 1.02))
    name = formats.shortened(results.classes[index])

    def marks(curve: Curve, chance: Curve, now: float | None) -> list[Mark]:
        dots = slice(len(curve.x) - 100, None)
        x, y = curve.x[dots][_DECILES], curve.y[dots][_DECILES]
        drawn: list[Mark] = [
            Line(chance.x, chance.y, "faint", dashed=True),
            Line(curve.x, curve.y, index),
            Dots(x, y, index, "o", keys=np.arange(10, 100, 10)),
        ]
        if now is not None:
            at = np.array([flagged]), np.array([now])
            drawn += [Dots(*at, "text", "+", size=16), Labels(*at, ["  " + _("now")], "right", "text")]
        return drawn

    ends = np.array([0.0, 1.0])
    gains_marks = marks(Curve(np.append(0, gains.x), np.append(0, gains.y)), Curve(ends, ends), found)
    lift_marks = marks(Curve(gains.x, lift), Curve(ends, np.ones(2)), found / flagged if flagged else None)
    found_axis = Axis(_("“{name}” rows found").format(name=name), span=(-0.02, 1.02), is_percent=True)
    lift_axis = Axis(_("Times as many as by chance"), span=(0, 1.1 * max(float(lift.max()), found / (flagged or 1))))
    return Figure(_("Gains"), x_axis, found_axis, gains_marks), Figure(_("Lift"), x_axis, lift_axis, lift_marks)
