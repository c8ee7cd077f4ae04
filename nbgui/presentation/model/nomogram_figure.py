"""The chart of a nomogram, and the rules for reading it."""

import numpy as np

from nbgui.core.explain.nomogram import Nomogram, Scale
from nbgui.core.explain.scorecard import ScorePart
from nbgui.core.features.features import Unit
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.classifier import Classifier
from nbgui.presentation import formats
from nbgui.presentation.feature_names import feature_name, joined_names, reading_name, value_name
from nbgui.presentation.figures import (
    Axis,
    Dots,
    Figure,
    Labels,
    Line,
    Mark,
    favours_legend,
    row_axis,
)
from nbgui.presentation.language import _, sentences

_SCALE_HEIGHT = 52
_CHANCES = (0.5, 0.9, 0.1, 0.99, 0.01, 0.75, 0.25, 0.999, 0.001)


def nomogram_figure(classifier: Classifier, nomogram: Nomogram) -> Figure:
    target, rival = (classifier.classes[index] for index in nomogram.classes)
    everything = np.concatenate([[nomogram.start], *(scale.points for scale in nomogram.scales)])
    # Scaled to the bulk of the values; one beyond it stands at the edge, with its points in its label.
    sizes = np.append(np.abs(everything[np.isfinite(everything)]), 0)
    reach = float(np.clip(min(sizes.max(), max(1.5 * np.quantile(sizes, 0.85), 4.7)), 2.5, 12))
    chances = [chance for chance in _CHANCES if abs(np.log(chance / (1 - chance))) <= reach]
    ticks = np.arange(-int(reach), int(reach) + 1.0)
    ticks = ticks[ticks % (1 + reach // 6) == 0]
    rows = [
        (_("Sum → chance"), [f"{chance * 100:g}%" for chance in chances], -np.log(1 / np.array(chances) - 1)),
        (_("Points"), [formats.signed(tick, 0) if tick else "0" for tick in ticks.tolist()], ticks),
        (_("Start"), [formats.signed(nomogram.start)], np.array([nomogram.start])),
    ]
    for scale in nomogram.scales:
        labels = [_mark_label(scale, values) for values in scale.labels]
        rows.append((_scale_name(classifier, scale), labels, scale.points))
    heights = np.concatenate([np.full(len(points), float(row)) for row, (_name, _labels, points) in enumerate(rows)])
    exact = np.concatenate([points for _name, _labels, points in rows])
    points = np.clip(exact, -reach, reach)
    labels = [label for _name, labels, _points in rows for label in labels]
    labels = [
        f"{label} ({formats.signed(x, 0)})" if abs(x) > reach else label for label, x in zip(labels, exact, strict=True)
    ]
    ends = np.clip([(row.min(), row.max()) for _name, _labels, row in rows], -reach, reach).ravel()
    ruler = heights < 2
    # The ends of each scale are labelled first, as they matter most.
    order = np.lexsort((-np.abs(points) * ~ruler, heights))
    marks: list[Mark] = [
        Line(np.zeros(2), np.array([-1.0, len(rows)]), "faint", dashed=True),
        Line(ends, np.repeat(np.arange(len(rows), dtype=float), 2), "faint", in_pairs=True),
        Dots(points[ruler], heights[ruler], "muted", "+"),
        *(
            Dots(points[side & ~ruler], heights[side & ~ruler], index, size=8)
            for index, side in zip(nomogram.classes, (points >= 0, points < 0), strict=True)
        ),
        Labels(points[order], heights[order], [labels[index] for index in order], "around", "text"),
    ]
    title = _("Add the points of the start and of each value, then look the sum up on the top scale")
    if nomogram.left_out:
        title = _("The {count} most important tables; the others add to the sum too").format(count=len(nomogram.scales))
    return Figure(
        title,
        Axis(
            _("Points (log odds) for “{target}” against “{rival}”").format(target=target, rival=rival),
            span=(-1.1 * reach, 1.1 * reach),
        ),
        row_axis(_("Column"), [name for name, _labels, _points in rows]),
        marks,
        favours_legend(classifier.classes, nomogram.classes),
        _SCALE_HEIGHT * len(rows),
        fixed_above=1.5,
    )


def nomogram_note(classifier: Classifier, nomogram: Nomogram) -> str:
    """State whatever else is needed for the points to add up to the model's own answer."""
    parts = [scale.part for scale in nomogram.scales]
    rules = {
        _("Where a scale says ÷ √n, add the points of a text's entries and divide by the root of their number."): any(
            part.features[0].is_scaled for part in parts
        ),
        _("If n training rows had the very same text, divide the points of its words by (1 + n)²."): any(
            part.features[0].unit is Unit.TEXT for part in parts
        ),
        _("A word counts each time that it occurs."): any(_counts_repeats(part) for part in parts),
        _("A word's points are multiplied by its TF-IDF amount."): any(
            part.features[0].learns == "idf" for part in parts
        ),
        _("Each count is multiplied by its points."): any(part.features[0].unit is Unit.COLUMN for part in parts),
        _("A scale shows only some of its values; the table has them all."): any(
            scale.is_shortened for scale in nomogram.scales
        ),
        _("The sum is for a row without blanks. Classify adjusts it for a row with some."): bool(
            classifier.tuning and classifier.tuning.moves_weights and len(classifier.columns) > 1
        ),
    }
    return sentences(*(rule for rule, applies in rules.items() if applies))


def _counts_repeats(part: ScorePart) -> bool:
    feature = part.features[0]
    return isinstance(feature, WordsOf) and not (feature.presence or feature.is_scaled or feature.learns)


def _scale_name(classifier: Classifier, scale: Scale) -> str:
    part = scale.part
    name = joined_names(part.terms[0], [feature_name(one, classifier.schema) for one in part.features], " × ")
    if part.features[0].unit is Unit.TEXT:
        return f"{name}: {reading_name(part.features)}"
    return f"{name}: {reading_name(part.features)} ÷ √n" if part.features[0].is_scaled else name


def _mark_label(scale: Scale, labels: tuple[str, ...]) -> str:
    return formats.shortened(", ".join(map(value_name, scale.part.features, labels)))
