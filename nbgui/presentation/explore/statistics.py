"""Statistics as a reader expects to see them."""

import math

from nbgui.core.data.dataset import Schema
from nbgui.core.explore.associations import Association, Measure
from nbgui.core.explore.disclosure import FEWEST_SUMMARISED
from nbgui.presentation import formats
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.short_names import short_name

MEASURE_NAMES = {
    Measure.PEARSON: N_("Pearson's r"),
    Measure.CRAMER: N_("Cramér's V"),
    Measure.CORRELATION_RATIO: N_("correlation ratio η"),
}
_DEGREES = {
    0.5: N_("“{first}” and “{second}” go together strongly ({measure})."),
    0.3: N_("“{first}” and “{second}” go together moderately ({measure})."),
    0.1: N_("“{first}” and “{second}” go together weakly ({measure})."),
    0.0: N_("“{first}” and “{second}” hardly go together ({measure})."),
}
_SIGNIFICANT, _FEW_ROWS = 0.05, 10


def amount(value: float) -> str:
    """Format a summary of a column's numbers, and nothing where there is none."""
    return "" if math.isnan(value) else formats.ungrouped_if_short(formats.number(value))


def weighed(rows: float) -> str:
    """Format a count of rows. The fraction that weights give it is shown only while it is small."""
    return formats.fixed(rows, 1) if rows < _FEW_ROWS and round(rows, 9) % 1 else formats.fixed(rows, 0)


def few_rows_note() -> str:
    text = _("Numbers from fewer than {count} rows are not summarised, as that would show single rows' values.")
    return text.format(count=FEWEST_SUMMARISED)


def rate(value: float) -> str:
    return "" if math.isnan(value) else formats.percent(value)


def whole_percent(value: float) -> str:
    return formats.percent(value, 0)


def coefficient(value: float) -> str:
    return formats.fixed(value, 2)


def p_text(p_value: float) -> str:
    if math.isnan(p_value):
        return ""
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def measure_text(association: Association) -> str:
    return f"{_(MEASURE_NAMES[association.measure])} = {coefficient(association.value)}"


def statistic_text(association: Association) -> str:
    """Write the statistic of a test by class with its degrees of freedom, as a paper does."""
    if math.isnan(association.statistic):
        return ""
    statistic = formats.fixed(association.statistic, 2)
    if association.measure is Measure.CRAMER:
        return f"χ²({association.degrees}) = {statistic}"
    return f"F({association.degrees}, {association.spare_degrees:.0f}) = {statistic}"


def association_sentence(schema: Schema, association: Association) -> str:
    """Say how strongly two columns go together, and which way."""
    first, second = (short_name(schema, column) for column in association.columns)
    if math.isnan(association.value):
        text = _("“{first}” and “{second}” cannot be compared: one does not vary where both are filled.")
        return text.format(first=first, second=second)
    text = _("“{first}” and “{second}” go together no more than chance could explain ({measure}).")
    direction = ""
    if association.p_value < _SIGNIFICANT:
        text = _(next(degree for least, degree in _DEGREES.items() if association.strength >= least))
        if association.measure is Measure.PEARSON and association.value < 0:
            direction = _("As one rises, the other falls.")
    return sentences(text.format(first=first, second=second, measure=measure_text(association)), direction)


def significance_sentence(association: Association, *, is_survey: bool = False) -> str:
    if math.isnan(association.statistic):
        return ""
    p_value = p_text(association.p_value)
    size = formats.count(round(association.observations))
    if is_survey:
        size = _("{rows:,} unweighted (effective size {effective})").format(rows=association.rows, effective=size)
    parts = {
        "statistic": formats.fixed(association.statistic, 2),
        "degrees": association.degrees,
        "p": f"< {p_value[1:]}" if p_value.startswith("<") else f"= {p_value}",
        "rows": size,
    }
    if association.measure is Measure.CRAMER:
        return _("Chi-square test: χ²({degrees}) = {statistic}, p {p}, n = {rows}.").format(**parts)
    if association.measure is Measure.PEARSON:
        return _("Test of no correlation: p {p}, n = {rows}.").format(**parts)
    spare = round(association.spare_degrees)
    return _("Analysis of variance: F({degrees}, {spare}) = {statistic}, p {p}, n = {rows}.").format(
        spare=spare, **parts
    )
