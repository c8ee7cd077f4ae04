"""Says in one sentence what a table does."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.explain.scorecard import Scorecard, ScoreTable, TablePart
from nbgui.core.explain.shapes import Trend, curve_of, trend_of
from nbgui.core.explain.telling_words import telling_by_class
from nbgui.core.features.features import Unit
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.presentation import formats
from nbgui.presentation.feature_names import cell_name, edge_name, value_name
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.model.score_tables import focus_points, labels_of, table_name
from nbgui.presentation.wording import listed

_LEAST_IMPORTANCE = 0.02  # in log odds
_COMMON_SHARE, _FEWEST_ROWS = 0.01, 5
_WORDS_NAMED, _CLASSES_NAMED = 4, 3
_TRENDS = {
    Trend.RISES: N_("“{name}” becomes more likely as {column} rises; values above {turn} count for it."),
    Trend.FALLS: N_("“{name}” becomes less likely as {column} rises; values up to {turn} count for it."),
    Trend.PEAKS: N_("“{name}” is most likely when {column} is around {turn}, and less likely below and above that."),
    Trend.DIPS: N_("“{name}” is least likely when {column} is around {turn}, and more likely below and above that."),
}


def effect_sentence(card: Scorecard, table: ScoreTable, parts: Sequence[TablePart] | None = None) -> str:
    parts = parts or card.parts(table)
    part, column = max(parts, key=lambda part: part.strengths.sum()), table_name(card, table)
    if table.is_text:
        return _words_sentence(card, parts[0])
    if not part.points.size or (card.is_additive and sum(ref.importance for ref in table.refs) < _LEAST_IMPORTANCE):
        return _("{column} makes almost no difference in this model.").format(column=column)
    if len(part.features) > 1:
        cell = int(part.strengths.argmax())
        lead = _("Beyond what each column says alone, {cell} stands out: it favours “{name}”.")
        template = lead if table.is_interaction else _("{cell} stands out: it favours “{name}”.")
        return template.format(cell=_cell(part, cell), name=_class_name(card, int(part.points[:, cell].argmax())))
    if part.features[0].unit in (Unit.NUMBER, Unit.BIN) and (sentence := _number_sentence(card, part, column)):
        return sentence
    return (
        _values_sentence(card, part)
        if isinstance(part.table, FrequencyTable)
        else _("“{column}” has no simple trend.").format(column=column)
    )


def _number_sentence(card: Scorecard, part: TablePart, column: str) -> str:
    if (curve := curve_of(part)) is None:
        return ""
    if len(card.classifier.classes) > 2:
        low, high = (_class_name(card, int(curve.points[:, end].argmax())) for end in (0, -1))
        sentence = _("Low values of {column} favour “{low}” most, and high values “{high}”.")
        return "" if low == high else sentence.format(column=column, low=low, high=high)
    if (found := trend_of(curve, focus_points(card, curve.points))) is None:
        return ""
    trend, turn = found
    return _(_TRENDS[trend]).format(
        name=_class_name(card, card.focus), column=column, turn=edge_name(part.features[0], turn, 3)
    )


def _values_sentence(card: Scorecard, part: TablePart) -> str:
    common = _common(part.rows)
    if len(card.classifier.classes) > 2:
        value = int(part.strengths.argmax())
        name = _class_name(card, int(part.points[:, value].argmax()))
        return _("{cell} stands out: it favours “{name}”.").format(cell=_cell(part, value), name=name)
    points = focus_points(card, part.points)[common]
    best, worst = (_cell(part, int(common[index])) for index in (points.argmax(), points.argmin()))
    sentence = _("“{name}” is most likely with {best}, and least likely with {worst}.")
    return sentence.format(name=_class_name(card, card.focus), best=best, worst=worst)


def _words_sentence(card: Scorecard, part: TablePart) -> str:
    largest = np.argsort(-card.classifier.statistics.class_weights, kind="stable")[:_CLASSES_NAMED]
    by_class, labels = telling_by_class(part, _WORDS_NAMED), labels_of(part)[0]
    lines = (
        _("{words} point to “{name}”.").format(
            words=listed([value_name(part.features[0], word) for word in labels.take(by_class[index]).to_pylist()]),
            name=_class_name(card, index),
        )
        for index in np.sort(largest).tolist()
        if len(by_class[index])
    )
    return sentences(*lines)


def _common(rows: Floats) -> Ints:
    """Return the values with enough rows to speak of, or all if fewer than two have."""
    common = np.flatnonzero(rows >= max(_COMMON_SHARE * rows.sum(), _FEWEST_ROWS))
    return common if len(common) > 1 else np.arange(len(rows))


def _cell(part: TablePart, index: int) -> str:
    return cell_name(part.terms[0], part.features, [labels[index].as_py() for labels in labels_of(part)])


def _class_name(card: Scorecard, index: int) -> str:
    return formats.shortened(card.classifier.classes[index])
