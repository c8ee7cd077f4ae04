"""The report's account of what the model learned, and of its settings and formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nbgui.core.explain.confirmed import confirmed_values
from nbgui.core.explain.scorecard import Scorecard, ScorePart, ScoreTable, scorecard
from nbgui.core.model.idle_settings import idle_settings
from nbgui.core.model.terms.tables import FrequencyTable
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _, sentences
from nbgui.presentation.model import model_tables
from nbgui.presentation.model.choices import auto_choices
from nbgui.presentation.model.effect_figures import table_figure
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.formulas import formulas
from nbgui.presentation.model.score_tables import importance_grid, table_grid, table_name
from nbgui.presentation.model.search_tables import leaderboard_grid
from nbgui.presentation.report.drivers import ranking_note
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Charts, Paragraph, notice_blocks, table_blocks
from nbgui.presentation.settings_in_words import settings_in_words, without_idle

_FEW_CLASSES, _MOST_IN_A_MATRIX = 8, 30
_MOST_SUBJECTS, _MOST_SUBJECTS_OF_MANY_CLASSES = 5, 2
_MOST_ROWS, _MOST_COLUMNS, _FIGURES_ACROSS = 16, 32, 7
_MOST_FIGURES = 4 * _FIGURES_ACROSS
# A report gives one accuracy.
_SECOND_ACCURACIES = (
    "search_compared",
    "search_compared_ranking",
    "search_kept_earlier",
    "search_kept_ranking",
    "search_gained",
    "search_no_gain",
)


def model_blocks(findings: Findings, progress: Progress) -> Iterator[Block]:
    classifier, dataset = findings.classifier, None if findings.has_added_rows else findings.dataset
    card = findings.card
    yield [Paragraph(model_tables.model_summary(classifier)), *map(Paragraph, filter(None, [auto_choices(classifier)]))]
    yield from notice_blocks([notice for notice in findings.model_notices if notice.code not in _SECOND_ACCURACIES])
    yield from table_blocks(model_tables.priors_grid(classifier))
    if len(card.tables) > 1:
        importance = importance_grid(card)
        # Word has no bars, by which the window marks the confirmed ones.
        confirmed = texts(_("Beyond chance"), [_("Yes") if table.is_confirmed else _("No") for table in card.tables])
        note = sentences(importance.fields[-1].about, ranking_note(findings, progress.quiet()))
        yield from table_blocks(replace(importance, fields=[*importance.fields, confirmed], note=note), _MOST_ROWS)
    most = _MOST_SUBJECTS if len(classifier.classes) <= _FEW_CLASSES else _MOST_SUBJECTS_OF_MANY_CLASSES
    for table in progress.each(card.tables[:most]):
        parts = card.parts(table)
        blocks = list(_table_blocks(card, table, parts))
        if blocks:
            blocks[-1].append(Paragraph(effect_sentence(card, table, parts)))
        if (figure := table_figure(card, table, dataset, parts)) and blocks:
            title = _("{name}: {text}").format(name=table_name(card, table), text=figure.title)
            blocks[-1].append(
                Charts([replace(figure, title=title)], 190 if len(figure.legend) <= _FEW_CLASSES else 280)
            )
        yield from blocks


def _table_blocks(card: Scorecard, table: ScoreTable, parts: list[ScorePart]) -> Iterator[Block]:
    """Lay out one table. A long one shows the values that stand out most; a wide one is cut into several."""
    grid = table_grid(card, table, parts)
    column = formats.shortened(grid.title, 60)
    if not isinstance(parts[0].table, FrequencyTable):
        title = _("Likelihoods of “{column}”: the curve of each class").format(column=column)
        yield from table_blocks(replace(grid, title=title), _MOST_IN_A_MATRIX)
        return
    most = _MOST_ROWS
    if (len(grid) > _MOST_ROWS or table.is_interaction) and not table.is_text:
        is_confirmed = np.concatenate([confirmed_values(card.classifier, part).any(0) for part in parts])
        strongest = np.lexsort((-np.concatenate([part.strengths for part in parts]), ~is_confirmed))
        has_rows = np.concatenate([part.rows for part in parts]) > 0
        shown = strongest[has_rows[strongest]][: _MOST_ROWS // 2]
        # They keep the table's own order, and the rest follow so that the note says how many there are.
        is_shown = np.isin(grid.rows(), shown)
        grid, most = replace(grid, order=np.concatenate([grid.rows()[is_shown], grid.rows()[~is_shown]])), len(shown)
    labels = [field for field in grid.fields if not field.is_figure]
    points = [field for field in grid.fields if field.format is formats.signed]
    counted = [field for field in grid.fields if field.is_figure and field.format is not formats.signed]
    if len(counted) > _FIGURES_ACROSS:
        counted = [field for field in counted if field.format is formats.probability]
    if not (table.is_interaction and points):
        title = _("Likelihoods of “{column}”").format(column=column)
        yield from _in_slices(replace(grid, title=title, note="" if points else grid.note), labels, counted, most)
    yield from _in_slices(replace(grid, title=_("Points of “{column}”").format(column=column)), labels, points, most)


def _in_slices(grid: Grid, labels: Sequence[Field], values: Sequence[Field], most: int) -> Iterator[Block]:
    for start in range(0, min(len(values), _MOST_FIGURES), _FIGURES_ACROSS):
        yield from table_blocks(replace(grid, fields=[*labels, *values[start:][:_FIGURES_ACROSS]]), most)
    if len(values) > _MOST_FIGURES:
        cut = _("Showing {shown:,} of {classes:,} classes").format(shown=_MOST_FIGURES, classes=len(values))
        yield [Paragraph(cut, "note")]


def settings_blocks(findings: Findings) -> Iterator[Block]:
    classifier, decision = findings.classifier, findings.classifier.settings.decision
    idle = [notice.code for notice in idle_settings(classifier)]
    [words] = settings_in_words(without_idle(classifier.settings, idle))
    words.pop(_("Costs of mistakes"), None)  # they have a table of their own
    if decision.cut_off is not None:
        words[_("Cut-off")] = cut_off_sentence(decision.cut_off.name, decision.cut_off.probability)
    fields = [texts(_("Setting"), list(words)), texts(_("Value"), list(words.values()))]
    yield from table_blocks(Grid(_("Settings"), fields))
    yield from table_blocks(_costs(decision.costs), _MOST_COLUMNS)
    yield [Paragraph(_("Formulas"), "title"), *(Box(formula, "notice") for formula in formulas(scorecard(classifier)))]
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
