"""Says in one sentence what a table does, as far as the rows confirm it."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.explain.confirmed import confirmed_values, leading_part
from nbgui.core.explain.scorecard import Scorecard, ScorePart, ScoreTable
from nbgui.core.explain.shapes import Trend, curve_of, trend_of
from nbgui.core.explain.telling_words import telling_by_class
from nbgui.core.features.features import Unit
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.arrays import Flags
from nbgui.presentation import formats
from nbgui.presentation.feature_names import cell_name, edge_name, value_name
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.model.score_tables import focus_points, labels_of, table_name
from nbgui.presentation.wording import listed

_LEAST_IMPORTANCE = 0.02  # in log odds
_COMMON_SHARE = 0.01
_LARGEST_POINTS = 10.0
_WORDS_NAMED, _CLASSES_NAMED = 4, 3
_TRENDS = {
    Trend.RISES: N_("“{name}” becomes more likely as {column} rises; values above {turn} count for it."),
    Trend.FALLS: N_("“{name}” becomes less likely as {column} rises; values up to {turn} count for it."),
    Trend.PEAKS: N_("“{name}” is most likely when {column} is around {turn}, and less likely below and above that."),
    Trend.DIPS: N_("“{name}” is least likely when {column} is around {turn}, and more likely below and above that."),
}


def effect_sentence(card: Scorecard, table: ScoreTable, parts: Sequence[ScorePart] | None = None) -> str:
    parts, column = parts or card.parts(table), table_name(card, table)
    if table.is_text:
        return _words_sentence(card, parts[0]) or _("No word points to a class by more than chance could.")
    is_idle = card.is_additive and sum(ref.importance for ref in table.refs) < _LEAST_IMPORTANCE
    if is_idle or not any(part.points.size for part in parts):
        return _("{column} makes almost no difference in this model.").format(column=column)
    part, confirmed = leading_part(card.classifier, parts)
    if not confirmed.any():
        return _("The differences in {column} may be chance. More rows would tell.").format(column=column)
    if len(part.features) > 1:
        lead = _("Beyond what each column says alone, {cell} stands out: it favours “{name}”.")
        template = lead if table.is_interaction else _("{cell} stands out: it favours “{name}”.")
        return _strongest_sentence(template, card, part, confirmed)
    is_number = part.features[0].unit in (Unit.NUMBER, Unit.BIN)
    if is_number and (sentence := _number_sentence(card, part, confirmed, column)):
        return sentence
    if isinstance(part.table, FrequencyTable):
        return _values_sentence(card, part, confirmed)
    return _("“{column}” has no simple trend.").format(column=column)


def _number_sentence(card: Scorecard, part: ScorePart, confirmed: Flags, column: str) -> str:
    if (curve := curve_of(part)) is None:
        return ""
    if len(card.classifier.classes) > 2:
        low, high = (int(curve.points[:, end].argmax()) for end in (0, -1))
        if low == high or not (confirmed[low].any() and confirmed[high].any()):
            return ""
        sentence = _("Low values of {column} favour “{low}” most, and high values “{high}”.")
        return sentence.format(column=column, low=_class_name(card, low), high=_class_name(card, high))
    if (found := trend_of(curve, focus_points(card, curve.points))) is None:
        return ""
    trend, turn = found
    if trend in (Trend.PEAKS, Trend.DIPS) and not _turns(confirmed, card.focus, peaks=trend is Trend.PEAKS):
        return ""
    return _(_TRENDS[trend]).format(
        name=_class_name(card, card.focus), column=column, turn=edge_name(part.features[0], turn, 3)
    )


def _turns(confirmed: Flags, focus: int, *, peaks: bool) -> bool:
    """Whether the values on both sides of a peak or a dip are confirmed to speak for the other class."""
    middle, sides = map(np.flatnonzero, confirmed[[focus, 1 - focus] if peaks else [1 - focus, focus]])
    return bool(len(middle) and len(sides) and sides[0] < middle[-1] and middle[0] < sides[-1])


def _values_sentence(card: Scorecard, part: ScorePart, confirmed: Flags) -> str:
    common = confirmed & (part.rows >= _COMMON_SHARE * part.rows.sum())
    confirmed = common if common.any() else confirmed
    if len(confirmed) > 2 or not confirmed.any(1).all():
        return _strongest_sentence(_("{cell} stands out: it favours “{name}”."), card, part, confirmed)
    best, worst = np.where(confirmed, part.points, -np.inf).argmax(1)[[card.focus, 1 - card.focus]].tolist()
    sentence = _("“{name}” is most likely with {best}, and least likely with {worst}.")
    return sentence.format(
        name=_class_name(card, card.focus), best=_cell(card, part, best), worst=_cell(card, part, worst)
    )


def _strongest_sentence(template: str, card: Scorecard, part: ScorePart, confirmed: Flags) -> str:
    """Name the confirmed cell that does most. Few rows of a small class can have large points, and count for less."""
    assert isinstance(part.table, FrequencyTable)
    effects = np.minimum(part.points, _LARGEST_POINTS) * np.sqrt(1 + part.table.counts)
    favoured, value = divmod(int(np.where(confirmed, effects, -np.inf).argmax()), confirmed.shape[1])
    return template.format(cell=_cell(card, part, value), name=_class_name(card, favoured))


def _words_sentence(card: Scorecard, part: ScorePart) -> str:
    largest = np.argsort(-card.classifier.statistics.class_weights, kind="stable")[:_CLASSES_NAMED]
    by_class = telling_by_class(part, _WORDS_NAMED, confirmed_values(card.classifier, part))
    labels = labels_of(part)[0]
    lines = (
        _("{words} point to “{name}”.").format(
            words=listed([value_name(part.features[0], word) for word in labels.take(by_class[index]).to_pylist()]),
            name=_class_name(card, index),
        )
        for index in np.sort(largest).tolist()
        if len(by_class[index])
    )
    return sentences(*lines)


def _cell(card: Scorecard, part: ScorePart, index: int) -> str:
    values = [labels[index].as_py() for labels in labels_of(part)]
    return cell_name(part.terms[0], part.features, values, card.classifier.schema)


def _class_name(card: Scorecard, index: int) -> str:
    return formats.shortened(card.classifier.classes[index])
