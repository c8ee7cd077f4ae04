"""Charts of a model: one likelihood table, the nomogram, and the tree of dependencies."""

import numpy as np
import pyarrow.compute as pc

from nbgui.core.data.cases import Examples, TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.values import positions_in
from nbgui.core.explain.nomogram import Nomogram
from nbgui.core.explore.histograms import histogram_edges
from nbgui.core.features.features import NumberOf
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.terms.conditional import Conditional
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.presentation import formats
from nbgui.presentation.feature_names import feature_name, subject_name, value_name
from nbgui.presentation.figures import (
    MOST_LEGEND_ENTRIES,
    MOST_UPRIGHT_LABELS,
    Axis,
    Boxes,
    Figure,
    Labels,
    Line,
    Mark,
    Points,
    class_legend,
    labelled_bars,
    padded,
    row_axis,
)
from nbgui.presentation.language import _
from nbgui.presentation.model.pair_figure import pair_figure

_MOST_VALUES, _MOST_WORDS, _WORD_CANDIDATES = 24, 10, 3000
_SHORT_LABEL = 4
_HISTOGRAM_ROWS, _MOST_HISTOGRAMS = 50_000, 6
_SCALE_HEIGHT, _BRANCH_HEIGHT = 52, 22
_CHANCES = (0.5, 0.9, 0.1, 0.99, 0.01, 0.75, 0.25, 0.999, 0.001)


def likelihood_figure(classifier: Classifier, table_ref: TableRef, dataset: Dataset | None) -> Figure | None:
    """With the training data, a number's curves lie over its histograms."""
    table = classifier.table(table_ref)
    if isinstance(table, FrequencyTable) and len(table.labels) == 2 and table.counts.size:
        return pair_figure(classifier, table_ref, table)
    if isinstance(table, FrequencyTable):
        return _frequencies(classifier, table_ref, table) if table.counts.size else None
    sample = None if dataset is None else TrainingData(dataset).sample.at_most(_HISTOGRAM_ROWS)
    return _densities(classifier, table_ref, table, sample) if len(table.grid) else None


def nomogram_figure(classifier: Classifier, nomogram: Nomogram) -> Figure:
    target, rival = (formats.shortened(classifier.classes[index], 24) for index in nomogram.classes)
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
        (_("Start (prior)"), [formats.signed(nomogram.start)], np.array([nomogram.start])),
    ]
    for scale in nomogram.scales:
        labels = [_values(scale.table_ref, values, 18) for values in scale.labels]
        rows.append((subject_name(classifier, scale.table_ref), labels, scale.points))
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
        Points(points[ruler], heights[ruler], "muted", "+"),
        *(
            Points(points[side & ~ruler], heights[side & ~ruler], index, size=8)
            for index, side in zip(nomogram.classes, (points >= 0, points < 0), strict=True)
        ),
        Labels(points[order], heights[order], [labels[index] for index in order], "around", "text"),
    ]
    title = _("Add the points of the start and of each value, then look the sum up on the top scale")
    if nomogram.left_out:
        title = _("The {count} most useful tables; the others add to the sum too").format(count=len(nomogram.scales))
    return Figure(
        title,
        Axis(
            _("Points (log odds) for “{target}” against “{rival}”").format(target=target, rival=rival),
            span=(-1.1 * reach, 1.1 * reach),
        ),
        row_axis(_("Column"), [name for name, _labels, _points in rows]),
        marks,
        [
            (_("favours {name}").format(name=name), index)
            for name, index in zip((target, rival), nomogram.classes, strict=True)
        ],
        _SCALE_HEIGHT * len(rows),
    )


def has_tree(classifier: Classifier) -> bool:
    return any(isinstance(term, Conditional) for term in classifier.terms)


def tree_figure(classifier: Classifier) -> Figure:
    children: dict[str, list[str]] = {}
    for term in classifier.terms:
        if isinstance(term, Conditional):
            children.setdefault(feature_name(term.parent), []).append(feature_name(term.feature))
    roots = children.keys() - {child for family in children.values() for child in family}
    names, depths, strokes = list[str](), list[int](), list[tuple[int, int]]()
    waiting = [(root, 0, 0) for root in sorted(roots)]
    while waiting:
        name, depth, parent_row = waiting.pop()
        row = len(names)
        names.append(name)
        depths.append(depth)
        strokes += [(depth - 1, parent_row), (depth - 1, row), (depth - 1, row), (depth, row)] if depth else []
        waiting += [(child, depth + 1, row) for child in reversed(children.pop(name, []))]
    x, y = np.array(depths, float), np.arange(len(names), dtype=float)
    across, down = np.array(strokes, float).T
    return Figure(
        _("Each column depends on the class, and on the column that it branches from"),
        Axis(
            _("Links from the root"),
            [(depth, str(depth)) for depth in range(max(depths) + 1)],
            padded(0, max(x.max(), 4), 0.04, 0.35),
            has_grid=False,
        ),
        row_axis(_("Column"), [""] * len(names)),
        [
            Line(across, down, "faint", in_pairs=True),
            Points(x, y, "accent", size=10),
            Labels(x, y, [" " + formats.shortened(name) for name in names], colour="text"),
        ],
        least_height=_BRANCH_HEIGHT * len(names),
    )


def _frequencies(classifier: Classifier, table_ref: TableRef, table: FrequencyTable) -> Figure:
    is_text, totals = table_ref.features[0].is_text, table.counts.sum(0)
    if is_text:
        shown, title = telling_labels(table, totals), _("The most telling words")
    else:
        are_short = len(table.labels) == 1 and pc.max(pc.binary_length(table.labels[0])).as_py() <= _SHORT_LABEL
        most = _MOST_VALUES if are_short else MOST_UPRIGHT_LABELS // len(table.labels)
        shown = np.sort(np.argsort(-totals, kind="stable")[:most])
        title = _("Likelihood of each value") if len(shown) == len(totals) else _("Likelihood of the commonest values")
    labels = [
        _values(table_ref, values, 40)
        for values in zip(*(axis.take(shown).to_pylist() for axis in table.labels), strict=True)
    ]
    if table.ratio is None:
        amounts, measure = (
            classifier.weighted(table_ref.term, table.log_factors[:, shown]),
            Axis(_("Adds to the score")),
        )
    else:
        amounts = table.probabilities[:, shown]
        measure = Axis(
            _("Likelihood in the other classes") if table.ratio.inverted else _("Likelihood"), is_percent=True
        )
    naming = _("Word") if is_text else subject_name(classifier, table_ref)
    return labelled_bars(title, naming, labels, measure, amounts, classifier.classes)


def telling_labels(table: FrequencyTable, totals: Floats) -> Ints:
    """Common words that favour one class most, taking the classes in turn."""
    common = np.argpartition(-totals, min(_WORD_CANDIDATES, len(totals)) - 1)[:_WORD_CANDIDATES]
    logs = np.maximum(table.log_factors[:, common], -30)
    ranked = np.argsort(-(logs - logs.mean(0)) * np.sqrt(totals[common]), axis=1, kind="stable")
    each = max(_MOST_WORDS // len(ranked), 1)
    return common[list(dict.fromkeys(ranked[:MOST_UPRIGHT_LABELS, :each].ravel().tolist()))]


def _densities(classifier: Classifier, table_ref: TableRef, table: DensityTable, sample: Examples | None) -> Figure:
    densities, (feature,) = np.exp(table.log_factors[:MOST_LEGEND_ENTRIES]), table_ref.features
    low, high = table.grid[[0, -1]]
    marks: list[Mark] = []
    if sample is not None and isinstance(feature, NumberOf) and len(densities) <= _MOST_HISTOGRAMS:
        numbers, places = (
            feature.read(sample),
            positions_in(classifier.statistics.classes, sample.classes)[sample.labels],
        )
        edges = histogram_edges(numbers[(numbers >= low) & (numbers <= high)])
        for index in range(len(densities) if len(edges) else 0):
            own = (places == index) & ~np.isnan(numbers)
            counts = np.histogram(numbers[own], edges, weights=sample.row_weights[own])[0]
            heights = share(counts / np.diff(edges), sample.row_weights[own].sum())
            marks.append(Boxes(edges[:-1], edges[1:], np.zeros(len(heights)), heights, index, 0.25))
    title = _("Fitted curves over the training rows") if marks else _("Fitted curves")
    curves = [
        Line(table.grid, density, index, filled=not marks and len(densities) <= _MOST_HISTOGRAMS)
        for index, density in enumerate(densities)
    ]
    return Figure(
        title, Axis(feature_name(feature)), Axis(_("Density")), [*marks, *curves], class_legend(classifier.classes)
    )


def _values(table_ref: TableRef, labels: tuple[str, ...], length: int) -> str:
    return formats.shortened(", ".join(map(value_name, table_ref.features, labels)), length)
