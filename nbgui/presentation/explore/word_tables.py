"""A text column's telling words, its document-by-word table, and the words of one row."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from nbgui.core.explore.conditions import HasWord
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.word_counts import RankedWords, telling_words, word_page
from nbgui.core.features.text.tokenizer import split_words
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.data.data_tables import class_swatch
from nbgui.presentation.explore.columns import bar_lengths
from nbgui.presentation.explore.exhibits import Exhibit, Pick
from nbgui.presentation.explore.scopes import coverage, sample_note
from nbgui.presentation.grid import Field, Grid, class_names, texts
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.predictions import row_numbers

_WORDS_IN_A_LINE, _MOST_WORDS_SHOWN, _LONGEST_TEXT_SHOWN = 16, 500, 3000


@dataclass(frozen=True)
class Telling:
    overview: Grid
    by_class: list[Exhibit]


@dataclass(frozen=True)
class WordTable:
    grid: Grid
    positions: Ints
    has_commoner: bool
    has_rarer: bool


@dataclass(frozen=True)
class RowWords:
    text: str
    summary: str
    words: str


def telling_tables(scope: Scope, name: str, progress: Progress) -> Telling | None:
    """Tabulate the telling words of each class; None without two classes."""
    if not scope.compares_classes:
        return None
    examples, classes = scope.labelled, scope.labelled.classes.to_pylist()
    bag = scope.words(examples, name, progress.part(0, 0.8))
    found = telling_words(examples, bag, progress.part(0.8, 1), scope.counts_repeats)
    named = (telling.words[: min(telling.confirmed, _WORDS_IN_A_LINE)].to_pylist() for telling in found)
    lines = [" · ".join(words) or _("(none beyond chance)") for words in named]
    overview = Grid(
        _("The most telling words of each class"),
        [class_names(_("Class"), classes), texts(_("Words"), lines)],
        note=coverage(scope, by_class=True),
    )
    return Telling(overview, list(map(partial(_telling_exhibit, name), range(len(classes)), classes, found)))


def word_table(scope: Scope, name: str, search: str, page: int, progress: Progress) -> WordTable:
    dataset, rows, target = scope.dataset, scope.everyone, scope.dataset.schema.target
    table = rows.table if isinstance(rows.rows, slice) else rows.table.take(rows.rows)
    shown = word_page(scope.words(rows, name, progress), search, page)
    fields = [row_numbers(table.positions)]
    if target is not None:
        classes = table[target].categories
        labels = pa.DictionaryArray.from_arrays(pa.array(classes.codes, mask=classes.codes < 0), classes.labels)
        fields.append(Field(target, labels, swatch=class_swatch(dataset, table)))
    fields.append(Field(name, table[name].cells, is_prose=True))
    for word, counts in zip(shown.words, shown.counts, strict=True):
        fields.append(Field(word, counts, formats.sparse_count, tint=partial(_count_tint, counts)))
    end = shown.start + len(shown.words)
    span = _("Words {first:,} to {last:,} of {words:,}, the commonest first.")
    note = span.format(first=shown.start + 1, last=end, words=shown.found) if shown.words else _("No word was found.")
    grid = Grid(_("How often each row holds each word"), fields, note=f"{note} {sample_note(dataset)}".strip())
    return WordTable(grid, table.positions, shown.start > 0, end < shown.found)


def row_words(scope: Scope, name: str, position: int, progress: Progress) -> RowWords:
    """Split the text of the row at a source position into words."""
    table = scope.dataset.table
    cell = table[name].cells.slice(int(table.positions.searchsorted(position)), 1).cast(pa.string())
    tokens, text = split_words(cell, scope.tokenizing, progress), cell[0].as_py().lstrip()
    words = tokens.labels.take(pa.chunked_array(tokens.parts)[0].values)
    summary = ngettext("{count:,} word, {distinct:,} distinct", "{count:,} words, {distinct:,} distinct", len(words))
    return RowWords(
        formats.cut_short(text, _LONGEST_TEXT_SHOWN),
        summary.format(count=len(words), distinct=len(words.unique())),
        "  |  ".join(formats.first_few(words[: _MOST_WORDS_SHOWN + 1].to_pylist(), _MOST_WORDS_SHOWN)),
    )


def _telling_exhibit(column: str, index: int, name: str, telling: RankedWords) -> Exhibit:
    about = _("How much of the uncertainty about being in this class the word removes (mutual information).")
    bars = bar_lengths(telling.strength * (np.arange(len(telling.words)) < telling.confirmed), index)
    fields = [
        Field(_("Word"), telling.words),
        Field(_("In its texts"), telling.inside, formats.percent),
        Field(_("In other texts"), telling.outside, formats.percent, muted=True),
        Field(_("Tells alone"), telling.strength, formats.percent, tint=bars, bar=True, about=about),
    ]
    note = _("Figures with no bar may be due to chance.") if telling.confirmed < len(telling.words) else ""
    grid = Grid(_("Words that point to “{name}”").format(name=name), fields, note=note)
    return Exhibit(grid, lambda row, _field: Pick((HasWord(column, telling.words[row].as_py()),), by_class=True))


def _count_tint(counts: Ints, row: int) -> tuple[None, float] | None:
    return (None, min(0.25 * int(counts[row]), 1.0)) if counts[row] else None
