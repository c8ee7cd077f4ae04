"""Some of the user's own rows, fit to be shown to others: no ID column, and personal details masked."""

from collections.abc import Iterator

import numpy as np

from nbgui.core.data.cases import locate
from nbgui.core.data.personal_details import masked
from nbgui.core.data.table import Column, Table
from nbgui.core.explore.disclosure import FEWEST_SUMMARISED
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.workflows.validate import Evaluation
from nbgui.presentation import formats
from nbgui.presentation.explore.statistics import whole_percent
from nbgui.presentation.grid import Field, Grid, texts
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.predictions import row_numbers, shown_probabilities
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, table_blocks

_MOST_COLUMNS, _MOST_CLASSES, _FEW_CLASSES = 4, 5, 2
_WIDEST_TEXT, _WIDEST_VALUE, _LONGEST_MASKED = 130, 30, 2000
_PLACEHOLDERS = {
    "<link>": N_("[link]"),
    "<email>": N_("[email]"),
    "<address>": N_("[address]"),
    "<number>": N_("[number]"),
    "<name>": N_("[name]"),
}


def own_rows_note() -> str:
    return _("These are real rows. ID columns are left out, and what looks like a personal detail is masked.")


def shown_text(text: str, width: int = _WIDEST_TEXT) -> str:
    """Mask a text, and then cut it to a width in letters."""
    line = " ".join(masked(text[:_LONGEST_MASKED]).split())
    for placeholder, wording in _PLACEHOLDERS.items():
        line = line.replace(placeholder, _(wording))
    return _cut(line, width)


def row_fields(findings: Findings, table: Table, rows: Ints) -> list[Field]:
    """Show some rows by the columns that matter most to the model."""
    tables = [one for one in findings.card.tables if one.is_confirmed] or findings.card.tables
    used = dict.fromkeys(name for one in tables for name in one.columns)
    columns = [table[name] for name in used if name in table.columns and table[name].type.is_evidence][:_MOST_COLUMNS]
    width = _WIDEST_TEXT // max(sum(column.type.has_words for column in columns), 1)
    return [
        texts(findings.name_of(column.reading.name), [_shown_cell(column, row, width) for row in rows.tolist()])
        for column in columns
    ]


def tested_rows(evaluation: Evaluation) -> tuple[Ints, Ints]:
    """Return the rows of the test's table that were tested and are in memory, and their places in its results."""
    table, places = evaluation.dataset.table, np.arange(len(evaluation.results.truth))
    rows, found = locate(evaluation.positions, table)
    return np.arange(len(table))[rows], places[found]


def example_blocks(findings: Findings) -> Iterator[Block]:
    """Show typical right answers for the largest classes, and the commonest kind of mistake."""
    if (evaluation := findings.evaluation) is None:
        return
    results, table = evaluation.results, evaluation.dataset.table
    rows, places = tested_rows(evaluation)
    truth, chosen = results.truth[places], results.answers.chosen[places]
    confidence = results.answers.confidence[places]

    def typical(is_of_kind: Flags, count: int) -> list[int]:
        members = np.flatnonzero(is_of_kind)
        by_confidence = members[np.argsort(-confidence[members], kind="stable")]
        spread = np.arange(1, count + 1) * len(members) // (count + 1)
        return by_confidence[np.unique(spread)].tolist() if len(members) else []

    largest = np.argsort(-results.support, kind="stable")[:_MOST_CLASSES].tolist()
    each = 2 if len(largest) <= _FEW_CLASSES else 1
    picks = [row for index in largest for row in typical((truth == index) & (chosen == index), each)]
    given, answered = results.commonest_mistake()
    mistakes = typical((truth == given) & (chosen == answered), 1) if given != answered else []
    if not (picks := picks + mistakes):
        return
    fields = [
        row_numbers(table.positions[rows[picks]]),
        *row_fields(findings, table, rows[picks]),
        texts(_("True class"), [results.classes[index] for index in truth[picks]]),
        texts(_("Answer"), [results.classes[index] for index in chosen[picks]]),
        Field(_("Confidence"), shown_probabilities(confidence[picks]), whole_percent),
    ]
    note = sentences(_("The last row shows the commonest kind of mistake.") if mistakes else "", own_rows_note())
    yield from table_blocks(Grid(_("Typical answers in the test"), fields, note=note))


def _shown_cell(column: Column, row: int, width: int) -> str:
    if column.blank[row]:
        return ""
    if column.type.has_words:
        return shown_text(column.cells[row].as_py(), width)
    if not column.type.has_labels:
        return _cut(column.cells[row].as_py().strip(), _WIDEST_VALUE)
    values = column.categories
    label = values.labels[values.codes[row]].as_py()
    # A range that many rows share is no personal detail, though 20000-29000 looks like a telephone number.
    is_common = np.count_nonzero(values.codes == values.codes[row]) >= FEWEST_SUMMARISED
    return _cut(label, _WIDEST_VALUE) if is_common else shown_text(label, _WIDEST_VALUE)


def _cut(line: str, width: int) -> str:
    if formats.display_width(line) <= width:
        return line
    widths = np.cumsum([formats.display_width(character) for character in line[:width]])
    return line[: int(np.searchsorted(widths, width))].rstrip() + "…"
