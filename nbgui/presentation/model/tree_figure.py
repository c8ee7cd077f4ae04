"""The chart of a TAN model's dependencies."""

import numpy as np

from nbgui.core.contract.settings import Family
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.conditional import Conditional
from nbgui.presentation import formats
from nbgui.presentation.feature_names import feature_name
from nbgui.presentation.figures import (
    Axis,
    Dots,
    Figure,
    Labels,
    Line,
    padded,
    row_axis,
)
from nbgui.presentation.language import _

_BRANCH_HEIGHT = 22


def has_tree(classifier: Classifier) -> bool:
    return any(term.family is Family.TAN for term in classifier.terms)


def tree_figure(classifier: Classifier) -> Figure:
    children: dict[str, list[str]] = {}
    for term in classifier.terms:
        if isinstance(term, Conditional):
            parent, child = (feature_name(one, classifier.schema) for one in (term.parent, term.feature))
            children.setdefault(parent, []).append(child)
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
            Dots(x, y, "accent", size=10),
            Labels(x, y, [" " + formats.shortened(name) for name in names], colour="text"),
        ],
        least_height=_BRANCH_HEIGHT * len(names),
    )
