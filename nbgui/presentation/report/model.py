"""The report's account of what the model learned, and of its settings and formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.evaluate.run_tables import settings_in_words
from nbgui.presentation.feature_names import subject_name
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.model import model_tables
from nbgui.presentation.model.model_figures import likelihood_figure, telling_labels
from nbgui.presentation.model.search_tables import leaderboard_grid
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Charts, Paragraph, notice_blocks, table_blocks
from nbgui.presentation.wording import listed

_FEW_CLASSES, _MOST_IN_A_MATRIX = 8, 30
_MOST_SUBJECTS, _MOST_SUBJECTS_OF_MANY_CLASSES = 5, 2
_MOST_ROWS, _MOST_COLUMNS, _FIGURES_ACROSS = 16, 32, 7
_MOST_FIGURES = 4 * _FIGURES_ACROSS
_MOST_DRIVERS = 4


def driver_sentences(classifier: Classifier) -> list[str]:
    """What drives the answers, for the first page."""
    names = [subject_name(classifier, table_ref) for table_ref in classifier.table_refs[:_MOST_DRIVERS]]
    return [_("The most telling columns are {columns}.").format(columns=listed(tuple(names)))]


def model_blocks(findings: Findings, progress: Progress) -> Iterator[Block]:
    classifier, dataset = findings.classifier, None if findings.has_added_rows else findings.dataset
    yield [Paragraph(model_tables.model_summary(classifier))]
    yield from notice_blocks(findings.model_notices)
    yield from table_blocks(model_tables.priors_grid(classifier))
    if len(classifier.table_refs) > 1:
        usefulness = model_tables.usefulness_grid(classifier)
        yield from table_blocks(replace(usefulness, note=usefulness.fields[-1].about), _MOST_ROWS)
    most = _MOST_SUBJECTS if len(classifier.classes) <= _FEW_CLASSES else _MOST_SUBJECTS_OF_MANY_CLASSES
    for table_ref in progress.each(classifier.table_refs[:most]):
        tables = list(_likelihoods(classifier, table_ref))
        if (figure := likelihood_figure(classifier, table_ref, dataset)) and tables:
            tables[-1].append(Charts([figure], 190 if len(figure.legend) <= _FEW_CLASSES else 280))
        yield from tables


def _likelihoods(classifier: Classifier, table_ref: TableRef) -> Iterator[Block]:
    """Lay out a likelihood table. A long one shows its commonest values; a wide one is cut into several."""
    grid, table = model_tables.likelihood_grid(classifier, table_ref), classifier.table(table_ref)
    grid = replace(grid, title=_("Likelihoods of “{column}”").format(column=formats.shortened(grid.title, 60)))
    if not isinstance(table, FrequencyTable):
        yield from table_blocks(grid, _MOST_IN_A_MATRIX)
        return
    most = _MOST_ROWS
    if table_ref.features[0].is_text and table.counts.size:
        grid = replace(grid, order=telling_labels(table, table.counts.sum(0)))
    elif len(grid) > _MOST_ROWS:
        commonest = np.argsort(-table.counts.sum(0), kind="stable")
        grid, most = replace(grid, order=commonest), _MOST_ROWS // 2
    labels, values = grid.fields[: len(table.labels)], grid.fields[len(table.labels) :]
    if len(values) > _FIGURES_ACROSS:
        values = _one_for_each_class(values, len(classifier.classes))
    for start in range(0, min(len(values), _MOST_FIGURES), _FIGURES_ACROSS):
        yield from table_blocks(replace(grid, fields=[*labels, *values[start:][:_FIGURES_ACROSS]]), most)
    if len(values) > _MOST_FIGURES:
        cut = _("Showing {shown:,} of {classes:,} classes").format(shown=_MOST_FIGURES, classes=len(values))
        yield [Paragraph(cut, "note")]


def _one_for_each_class(fields: Sequence[Field], classes: int) -> Sequence[Field]:
    """Keep each class's last field: its probability or, in a weighted model, what it adds."""
    each = len(fields) // classes
    return fields[each - 1 :: each]


def settings_blocks(findings: Findings) -> Iterator[Block]:
    classifier, decision = findings.classifier, findings.classifier.settings.decision
    has_text = any(feature.is_text for term in classifier.terms for feature in term.features)
    words = settings_in_words(classifier.settings, has_text=has_text)
    if decision.unsure_below:
        words[_("Unsure below")] = formats.percent(decision.unsure_below, 0)
    if decision.cut_off is not None:
        words[_("Cut-off")] = cut_off_sentence(decision.cut_off.name, decision.cut_off.probability)
    fields = [texts(_("Setting"), list(words)), texts(_("Value"), list(words.values()))]
    yield from table_blocks(Grid(_("Settings"), fields))
    yield from table_blocks(_costs(decision.costs), _MOST_COLUMNS)
    yield [Paragraph(_("Formulas"), "title"), *(Box(formula, "notice") for formula in _formulas(classifier))]
    if findings.leaderboard is not None and findings.leaderboard.entries:
        yield from table_blocks(leaderboard_grid(findings.leaderboard))


def _costs(costs: dict[str, dict[str, float]]) -> Grid:
    cells = [(truth, answer, cost) for truth, answers in costs.items() for answer, cost in answers.items()]
    fields = [
        texts(_("True class"), [cell[0] for cell in cells]),
        texts(_("Answer"), [cell[1] for cell in cells]),
        figures(_("Cost"), [cell[2] for cell in cells], formats.number),
    ]
    return Grid(_("Costs of mistakes"), fields, note=_("The answer is the class of least expected cost."))


def _formulas(classifier: Classifier) -> list[str]:
    families = dict.fromkeys(term.family for term in classifier.terms)
    if classifier.tuning is not None:
        score = _("score(class) = log P(class) + offset + the sum over the tables of weight × what the table adds")
    elif families.keys() & {"aode", "complement"}:
        score = _("score(class) = log P(class) + the sum of what each table adds")
    else:
        score = _("score(class) = log P(class) + the sum over the columns of log P(value | class)")
    return [
        score,
        _("P(class | row) = exp(score) / the sum of exp(score) over all classes"),
        model_tables.prior_formula(classifier),
        *(_(model_tables.FORMULAS[family]) for family in families),
    ]
