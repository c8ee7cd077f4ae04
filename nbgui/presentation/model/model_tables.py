"""A model's priors and likelihoods as tables, with their formulas."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.features.features import Feature, Unit
from nbgui.core.io.export import export_workbook
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.decisions import posterior
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable, Ratio
from nbgui.core.runtime.arrays import Floats, Ints, share
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Family, Prior
from nbgui.presentation import formats, names
from nbgui.presentation.feature_names import feature_name, subject_name, value_names
from nbgui.presentation.grid import Field, Grid, class_names
from nbgui.presentation.language import N_, _

_PRIOR_FORMULAS = {
    Prior.SMOOTHED: N_("P(class) = (rows of the class + λ) / (all rows + classes · λ)"),
    Prior.FREQUENCY: N_("P(class) = rows of the class / all rows"),
    Prior.UNIFORM: N_("P(class) = 1 / classes"),
    Prior.TYPED: N_("P(class) = the typed value / the sum of the typed values"),
}
FORMULAS = {
    Family.CATEGORICAL: N_("P(value | class) = (count + λ) / (filled rows of the class + values · λ)"),
    Family.GAUSSIAN: N_("P(x | class) is the normal density with the class's mean and deviation"),
    Family.KERNEL: N_("P(x | class) is the mean of small bell curves, one around each training value"),
    Family.MULTINOMIAL: N_("P(word | class) = (count + λ) / (all words of the class + vocabulary · λ)"),
    Family.BERNOULLI: N_("P(present | class) = (texts with the word + λ) / (texts of the class + 2λ)"),
    Family.COMPLEMENT: N_("P(word | other classes) = (their count + λ) / (all their words + vocabulary · λ)"),
    Family.TAN: N_("P(value | parent, class) = (count + λ) / (rows of the class with that parent + values · λ)"),
    Family.POINTS: N_("The points were fitted to the training rows, together with those of the other tables"),
    Family.JOINT: N_(
        "P(cell | class) = (count + λ) / (total + cells · λ), once each row has been spread a little over "
        "neighbouring bins and every class scaled to the same total"
    ),
    Family.NGRAM_COMPLEMENT: N_(
        "P(word | other classes) = (their texts with the word + λ) / (the same for all words + vocabulary · λ); "
        "a word adds its figure divided by √(distinct words of the text)"
    ),
    Family.NGRAM_RIDGE: N_(
        "What a word adds was learned from the training texts, more freely where its counts differ between classes; "
        "it is divided by √(distinct words of the text)"
    ),
    Family.INFERRED_WORDS: N_(
        "“Count” is the labelled texts with the word, “Inferred” the unlabelled ones, shared among the classes. "
        "What a word adds comes from both, and from words like it; it is divided by √(distinct words of the text)"
    ),
    Family.AODE: N_(
        "The score averages, over every column as the parent, P(parent | class) × each P(value | parent, class)"
    ),
}
_MOST_LABELS_IN_ORDER = 2000


def model_summary(classifier: Classifier) -> str:
    settings = classifier.settings
    return _("{variant} · λ = {smoothing:g} · predicts “{target}” · learned from {rows:,} rows").format(
        variant=_(names.VARIANTS[settings.variant]),
        smoothing=settings.smoothing,
        target=classifier.schema.target,
        rows=classifier.statistics.rows,
    )


def all_grids(classifier: Classifier) -> Iterator[Grid]:
    yield priors_grid(classifier)
    for table_ref in classifier.table_refs:
        yield likelihood_grid(classifier, table_ref)


def export_tables(classifier: Classifier, path: Path, progress: Progress) -> None:
    """The priors and every likelihood table, a worksheet each."""
    stretches = progress.shared(range(1 + len(classifier.table_refs)))
    export_workbook(path, (grid.sheet(part[1]) for grid, part in zip(all_grids(classifier), stretches, strict=True)))


def prior_formula(classifier: Classifier) -> str:
    if not classifier.uses_prior:
        return _("Complement naive Bayes uses no prior: every class starts equal")
    return _(_PRIOR_FORMULAS[classifier.settings.prior])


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
    if classifier.tuning is not None:
        about = _("Learned with the weights, and added to the class's score.")
        fields.append(Field(_("Offset"), classifier.tuning.offsets, formats.signed, about=about))
    return Grid(_("Priors"), fields, note=prior_formula(classifier))


def likelihood_grid(classifier: Classifier, table_ref: TableRef) -> Grid:
    table, weights = classifier.table(table_ref), classifier.weights_of(table_ref.term)
    note = _(FORMULAS[classifier.terms[table_ref.term].family])
    if isinstance(table, DensityTable):
        fields, order = _density_fields(classifier, table), None
        note = note if len(table.grid) else _("Every row has the same value, so this column gives no evidence")
    else:
        fields, order = _frequency_fields(classifier, table_ref, table), _first_order(table_ref, table)
    if weights is not None:
        low, high = formats.number(weights.min(), 3), formats.number(weights.max(), 3)
        note += " · " + _("learned weight {weight}").format(weight=low if low == high else f"{low} – {high}")
    return Grid(subject_name(classifier, table_ref), fields, order, note=note)


def usefulness_grid(classifier: Classifier) -> Grid:
    """One row for each of the classifier's subjects."""
    scores = np.array([table_ref.importance for table_ref in classifier.table_refs])
    titles = pa.array([subject_name(classifier, table_ref) for table_ref in classifier.table_refs])
    about = _("How much of the uncertainty about the class this column removes on its own, on the training rows.")
    bars = partial(_bar, share(scores, scores.max()))
    figure = Field(_("Useful"), scores, partial(formats.percent, decimals=0), tint=bars, bar=True, about=about)
    return Grid(_("Columns, by usefulness"), [Field(_("Column"), titles), figure])


def ratio_text(ratio: Ratio, index: int) -> str:
    """Such as: (2 + 1) / (9 + 3·1)."""
    count, total = ratio.count[index], np.broadcast_to(ratio.total, ratio.count.shape)[index]
    if ratio.smoothing == 0:
        return f"{formats.count(count)} / {formats.count(total)}"
    smoothing = f"{ratio.smoothing:.10g}"
    return f"({formats.count(count)} + {smoothing}) / ({formats.count(total)} + {ratio.size:,}·{smoothing})"


def worked_ratio(ratio: Ratio, index: int) -> str:
    return f"{ratio_text(ratio, index)} = {formats.probability(ratio.value[index])}"


def _bar(lengths: Floats, row: int) -> tuple[None, float]:
    return None, lengths[row]


def _frequency_fields(classifier: Classifier, table_ref: TableRef, table: FrequencyTable) -> list[Field]:
    fields = [
        Field(_label_heading(table_ref, index), value_names(feature, labels), sort_key=_label_key(labels, feature))
        for index, (feature, labels) in enumerate(zip(table_ref.features, table.labels, strict=True))
    ]
    ratio, inverted = table.ratio, table.ratio is not None and table.ratio.inverted
    symbol = "w" if table_ref.features[0].is_text else "x"
    added = None if classifier.tuning is None else classifier.weighted(table_ref.term, table.log_factors)
    for index, name in enumerate(classifier.classes):
        tip = None if ratio is None else partial(_worked_cell, ratio, index)
        given = _("not {name}").format(name=name) if inverted else name
        heading = f"P({symbol} | {given})"
        tint = partial(_favour, table, index)
        fields.append(Field(_("Count: {name}").format(name=name), table.counts[index], formats.count, muted=True))
        fields.append(Field(heading, table.probabilities[index], formats.probability, tint=tint, tip=tip))
        if added is not None:
            about = _("What this row adds to the class's score, learned weight included.")
            fields.append(Field(_("Adds: {name}").format(name=name), added[index], formats.signed, about=about))
    return fields


def _label_heading(table_ref: TableRef, index: int) -> str:
    feature = table_ref.features[index]
    if feature.is_bag:
        return _("Word") if feature.is_text else _("Column")
    return feature_name(feature) if len(table_ref.features) > 1 else _("Value")


def _label_key(labels: pa.StringArray, feature: Feature) -> Callable[[], Ints] | None:
    if feature.unit is Unit.BIN:
        return lambda: np.asarray(labels.dictionary_encode().indices)
    return (lambda: np.argsort(natural_order(labels))) if len(labels) <= _MOST_LABELS_IN_ORDER else None


def _worked_cell(ratio: Ratio, index: int, row: int) -> str:
    return worked_ratio(ratio.at(row), index)


def favour(log_factors: Floats) -> Floats:
    """How strongly (classes, ...) factors favour each class, from 0 for not at all to 1 for it alone."""
    even = 1 / len(log_factors)
    return np.asarray(np.maximum((posterior(log_factors) - even) / (1 - even), 0) ** 0.6)


def _favour(table: FrequencyTable, index: int, row: int) -> tuple[int, float]:
    return index, favour(table.log_factors[:, [row]])[index, 0]


def _first_order(table_ref: TableRef, table: FrequencyTable) -> Ints | None:
    """Words come commonest first; bins and categories in their own order."""
    if table_ref.features[0].is_text:
        return np.argsort(-table.counts.sum(0).astype(np.float32), kind="stable")
    key = _label_key(table.labels[0], table_ref.features[0])
    return np.argsort(key()) if key and len(table.labels) == 1 else None


def _density_fields(classifier: Classifier, table: DensityTable) -> list[Field]:
    precise = partial(formats.number, digits=6)
    fields = [
        class_names(_("Class"), classifier.classes),
        Field(_("Rows"), table.counts, formats.count, muted=True),
        Field(_("Mean"), table.means, precise),
        Field(_("Deviation"), table.deviations, precise, about=_("The standard deviation, dividing by the row count.")),
    ]
    if table.is_kernel:
        fields.append(Field(_("Bandwidth"), table.spreads, about=_("The width of each small bell curve.")))
    elif len(table.grid) and (table.spreads != table.deviations).any():
        about = _(
            "A class whose values are all equal gets a small deviation, so that it cannot overrule other columns."
        )
        fields.append(Field(_("Deviation used"), table.spreads, precise, about=about))
    return fields
