"""A model's summary and priors, and all its tables together."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from nbgui.core.explain.scorecard import focus_class, scorecard
from nbgui.core.io.export import Sheet, export_workbook
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats, names
from nbgui.presentation.grid import Field, Grid, class_names
from nbgui.presentation.language import _
from nbgui.presentation.model.formulas import prior_formula, worked_ratio
from nbgui.presentation.model.score_tables import table_grid
from nbgui.presentation.short_names import short_name

_MOST_WORKSHEETS = 200
_FEW_CLASSES = 5  # more may not all be in sight, so the commonest come first


def model_summary(classifier: Classifier) -> str:
    settings = classifier.settings
    return _("{variant} · λ = {smoothing:g} · predicts “{target}” · learned from {rows:,} rows").format(
        variant=_(names.VARIANTS[settings.variant]),
        smoothing=settings.smoothing,
        target=short_name(classifier.schema, classifier.schema.target or ""),
        rows=classifier.statistics.rows,
    )


def all_grids(classifier: Classifier) -> Iterator[Grid]:
    card = scorecard(classifier)
    yield priors_grid(card.classifier)
    for table in card.tables:
        yield table_grid(card, table)


def export_tables(model: Model, path: Path, progress: Progress) -> None:
    """Write the priors and every table to a workbook, a worksheet each unless they are very many."""
    steps = progress.shared(model.classifiers)
    export_workbook(path, (sheet for classifier, step in steps for sheet in _sheets(classifier, step)))


def _sheets(classifier: Classifier, progress: Progress) -> Iterator[Sheet]:
    card = scorecard(classifier)
    yield priors_grid(card.classifier).sheet(progress.quiet())
    is_wide = len(card.tables) > _MOST_WORKSHEETS
    stacks: dict[tuple[str, ...], list[pa.Table]] = {}
    for table, step in progress.part(0, 0.5 if is_wide else 1).shared(card.tables):
        sheet = table_grid(card, table).sheet(step)
        if not is_wide or table.is_text:
            yield sheet
            continue
        for rows, _step in sheet.batches:
            named = rows.add_column(0, _("Column"), pa.repeat(sheet.name, len(rows)))
            stacks.setdefault(tuple(named.column_names), []).append(named)
    # Tables with the same headings share a worksheet, one under another.
    for tables, step in progress.part(0.5, 1).shared(list(stacks.values())):
        yield Sheet(_("Likelihood tables"), step.shared(tables))


def brief_priors_grid(classifier: Classifier) -> Grid:
    """Show the priors alone. Their formula and the learned offsets are in the tooltips."""
    whole = priors_grid(classifier)
    classes, rows, priors, *offsets = whole.fields

    def tip(row: int) -> str:
        learned = [f"{field.heading}: {field.text(row)}" for field in offsets]
        return "\n".join([worked_ratio(classifier.prior, row), whole.note, *learned])

    commonest_first = np.argsort(-classifier.statistics.class_weights, kind="stable")
    order = commonest_first if len(commonest_first) > _FEW_CLASSES else None
    return Grid(whole.title, [classes, rows, replace(priors, tip=tip, about=whole.note)], order)


def priors_grid(classifier: Classifier) -> Grid:
    priors = classifier.priors
    fields = [
        class_names(_("Class"), classifier.classes),
        Field(_("Rows"), classifier.statistics.class_weights, formats.count),
        Field(
            _("Prior"),
            priors,
            formats.percent,
            tint=lambda row: (row, priors[row] / priors.max()),
            bar=True,
            tip=lambda row: worked_ratio(classifier.prior, row),
        ),
    ]
    note = prior_formula(classifier)
    if classifier.tuning is None:
        return Grid(_("Priors"), fields, note=note)
    about = _("Learned with the weights, and added to the class's score.")
    if len(priors) > 2:
        offsets = Field(_("Offset"), classifier.tuning.offsets, formats.signed, about=about)
        return Grid(_("Priors"), [*fields, offsets], note=note)
    focus = focus_class(classifier)
    offset = formats.signed(classifier.tuning.offsets[focus] - classifier.tuning.offsets[1 - focus])
    learned = _("learned offset for “{name}”: {offset}").format(
        name=formats.shortened(classifier.classes[focus]), offset=offset
    )
    return Grid(_("Priors"), fields, note=f"{note} · {learned}")
