"""What a report says: the verdict first, then the evidence for it, the model, the data and the settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain

import numpy as np

from nbgui import __version__
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.results import Results
from nbgui.core.explore.scatter import answers_for, component_scatter
from nbgui.core.explore.scope import Scope, whole_scope
from nbgui.core.messages import Notice
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.progress import Progress
from nbgui.core.search.leaderboard import Leaderboard
from nbgui.core.settings import Method
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation import formats, names
from nbgui.presentation.data.data_tables import columns_grid, data_summary
from nbgui.presentation.evaluate import evaluation_tables
from nbgui.presentation.evaluate.evaluation_figures import curve_figures
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.evaluate.methods import method_name
from nbgui.presentation.evaluate.run_tables import settings_in_words
from nbgui.presentation.explore.scatter import Look, scatter_figure, scatter_note
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.model import model_tables
from nbgui.presentation.model.model_figures import likelihood_figure, telling_labels
from nbgui.presentation.model.search_tables import leaderboard_grid
from nbgui.presentation.report import exploration
from nbgui.presentation.report.layout import Block, Box, Charts, Paragraph, Tiles, table_blocks
from nbgui.presentation.wording import sentence

_FEW_CLASSES, _MOST_IN_A_MATRIX = 8, 30
_MOST_SUBJECTS, _MOST_SUBJECTS_OF_MANY_CLASSES = 5, 2
_MOST_ROWS, _MOST_COLUMNS, _MOST_NOTICES, _FIGURES_ACROSS = 16, 32, 12, 7
_MOST_FIGURES = 4 * _FIGURES_ACROSS
_MATRIX_CHARACTERS, _MOST_POINTS = 110, 1000


@dataclass(frozen=True)
class Findings:
    """What a report describes: a model, with the data and the test that belong to it."""

    source: str
    """The name of its file, if any."""
    classifier: Classifier
    is_current: bool
    model_notices: Sequence[Notice]
    leaderboard: Leaderboard | None
    record: ValidationSummary | None
    """The accuracy to report."""
    dataset: Dataset | None
    has_added_rows: bool
    """The model has also learned from rows that `dataset` does not hold."""
    data_notices: Sequence[Notice]
    evaluation: Evaluation | None
    evaluation_notices: Sequence[Notice]


def report_title(classifier: Classifier) -> str:
    return _("Predicting “{target}”").format(target=formats.shortened(classifier.schema.target or "", 60))


def report_blocks(findings: Findings, progress: Progress) -> list[Block]:
    sections = {
        _("How good the model is"): _evaluation(findings, progress.part(0, 0.3)),
        _("What the model learned"): _model(findings, progress.part(0.3, 0.6)),
        _("The data"): _data(findings, progress.part(0.6, 1)),
        _("Settings and formulas"): _settings(findings),
    }
    return _under_headings(_opening(findings), sections)


def data_report_title(source: str) -> str:
    return _("Exploring “{file}”").format(file=formats.shortened(source, 60)) if source else _("Exploring the data")


def data_report_blocks(
    source: str, scope: Scope, filtering: str, notices: Sequence[Notice], progress: Progress
) -> list[Block]:
    """Write a report on data that has no model. `filtering` says which rows the scope holds, if not all."""
    opening: Block = [
        _origin(source),
        Paragraph(data_report_title(source), "h1"),
        Paragraph(" · ".join(filter(None, (data_summary(scope.dataset), filtering)))),
        *exploration.findings_block(scope, progress.part(0, 0.4)),
    ]
    sections: dict[str, Iterable[Block]] = {
        _("The data"): chain(exploration.overview_blocks(scope, progress.part(0.4, 0.55)), _notices(notices)),
        _("Each column"): exploration.column_blocks(scope, progress.part(0.55, 0.8)),
        _("Segments"): exploration.segment_blocks(scope, progress.quiet()),
        _("Relationships"): exploration.relationship_blocks(scope, progress.part(0.8, 1)),
    }
    return _under_headings(opening, sections)


def _origin(source: str) -> Paragraph:
    parts = (source, date.today().isoformat(), f"{_(names.APPLICATION)} {__version__}")
    return Paragraph(" · ".join(filter(None, parts)), "eyebrow")


def _under_headings(opening: Block, sections: Mapping[str, Iterable[Block]]) -> list[Block]:
    blocks = [opening]
    for heading, section in sections.items():
        blocks += _led_by(Paragraph(heading, "h2"), section)
    return blocks


def _led_by(lead: Paragraph, blocks: Iterable[Block]) -> Iterator[Block]:
    for index, block in enumerate(blocks):
        yield block if index else [lead, *block]


def _opening(findings: Findings) -> Block:
    classifier, record = findings.classifier, findings.record
    block: Block = [
        _origin(findings.source),
        Paragraph(report_title(classifier), "h1"),
        Paragraph(model_tables.model_summary(classifier)),
    ]
    if not findings.is_current:
        outdated = _(
            "Out of date: the data or settings were changed after training. "
            "This report describes the earlier model, with the settings that it was trained with."
        )
        block.append(Box(outdated, "warning"))
    if record is None:
        return [*block, Box(_("Nothing is known yet about how often it is right."), "verdict", _("Not tested"))]
    return [*block, Box(headline_detail(record), "verdict", headline(record))]


def _notices(notices: Sequence[Notice]) -> Iterator[Block]:
    for notice in notices[:_MOST_NOTICES]:
        yield [Box(sentence(notice), "warning" if notice.warning else "notice")]
    if (more := len(notices) - _MOST_NOTICES) > 0:
        text = ngettext("{count:,} more notice is left out.", "{count:,} more notices are left out.", more)
        yield [Paragraph(text.format(count=more), "note")]


def _evaluation(findings: Findings, progress: Progress) -> Iterator[Block]:
    evaluation, record = findings.evaluation, findings.record
    if evaluation is not None:
        method = _("Tested by: {method}").format(method=method_name(evaluation.validation))
        yield [Paragraph(method), Tiles(evaluation_tables.summary_figures(evaluation.metrics))]
    elif record is not None:
        yield [Paragraph(_("These figures are those that the model keeps from its last test."))]
    yield from _notices(findings.evaluation_notices)
    if evaluation is not None:
        yield from table_blocks(evaluation_tables.per_class_grid(evaluation.metrics))
        yield from _confusion(evaluation.results)
        if curves := curve_figures(evaluation.results, None, progress):
            yield [Charts(curves)]
    if record is not None:
        yield from table_blocks(evaluation_tables.reliability_grid(record))


def _confusion(results: Results) -> Iterator[Block]:
    grid, classes = evaluation_tables.confusion_grid(results), results.classes
    if len(classes) <= _MOST_IN_A_MATRIX:
        yield from table_blocks(_matrix(grid, classes), compact=len(classes) > _FEW_CLASSES)
    if len(classes) > _FEW_CLASSES:
        yield from table_blocks(_commonest_mistakes(results))


def _matrix(grid: Grid, classes: Sequence[str]) -> Grid:
    """Number the classes of a confusion matrix if their names would not fit across the page."""
    if len(classes) * (max(map(formats.display_width, classes)) + 1) <= _MATRIX_CHARACTERS:
        return grid
    first, *answers = grid.fields
    numbered = texts("", [f"{index + 1} {name}" for index, name in enumerate(classes)])
    answers[: len(classes)] = [replace(answers[index], heading=str(index + 1)) for index in range(len(classes))]
    return Grid(grid.title, [replace(first, values=numbered.values), *answers])


def _commonest_mistakes(results: Results) -> Grid:
    mistakes = results.confusion[:, :-1] * (1 - np.eye(len(results.classes)))
    cells = np.argsort(-mistakes, axis=None, kind="stable")[: min(np.count_nonzero(mistakes), _MOST_ROWS // 2)]
    truths, answers = np.divmod(cells, len(results.classes))
    fields = [
        texts(_("True class"), [results.classes[index] for index in truths]),
        texts(_("Answer"), [results.classes[index] for index in answers]),
        figures(_("Rows"), mistakes[truths, answers].tolist(), formats.count),
    ]
    return Grid(_("The commonest mistakes"), fields)


def _model(findings: Findings, progress: Progress) -> Iterator[Block]:
    classifier, dataset = findings.classifier, None if findings.has_added_rows else findings.dataset
    yield from _notices(findings.model_notices)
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


def _data(findings: Findings, progress: Progress) -> Iterator[Block]:
    dataset = findings.dataset
    if dataset is None:
        yield [Paragraph(_("The rows that this model learned from are not open, so they are not described here."))]
        return
    choices = dataset.choices
    edits = {_("Rows excluded"): len(choices.excluded_rows), _("Labels corrected"): len(choices.corrected_labels)}
    facts = (findings.source, data_summary(dataset), *(f"{name}: {count:,}" for name, count in edits.items() if count))
    yield from _led_by(Paragraph(" · ".join(filter(None, facts))), table_blocks(columns_grid(dataset), _MOST_COLUMNS))
    yield from _notices(findings.data_notices)
    if findings.has_added_rows:
        yield [Box(_("The model has also learned from added rows, which are not described here."), "notice")]
    yield from _components(findings, dataset, progress)


def _components(findings: Findings, dataset: Dataset, progress: Progress) -> Iterator[Block]:
    evaluation, tokenizing = findings.evaluation, findings.classifier.settings.effective_tokenizing
    if (scatter := component_scatter(whole_scope(dataset, tokenizing), progress, _MOST_POINTS)) is not None:
        source = evaluation if evaluation and evaluation.validation.method is not Method.TEST_FILE else None
        figure = scatter_figure(scatter, answers_for(scatter, source, progress) if source else None, Look())
        yield [Charts([figure], 340), Paragraph(scatter_note(scatter, source, Look()), "note")]


def _settings(findings: Findings) -> Iterator[Block]:
    classifier, decision = findings.classifier, findings.classifier.settings.decision
    has_text = any(feature.is_text for term in classifier.terms for feature in term.features)
    words = settings_in_words(classifier.settings, has_text=has_text)
    if decision.unsure_below:
        words[_("Unsure below")] = formats.percent(decision.unsure_below, 0)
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
