"""A text column's telling words, its document-by-word table, and the words of one row."""

from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from nbgui.core.data.dataset import Dataset
from nbgui.core.explore.classes import explored_rows
from nbgui.core.explore.profiles import words_in
from nbgui.core.explore.words import TellingWords, telling_words, word_page
from nbgui.core.features.text.bags import bag_of
from nbgui.core.features.text.tokenizer import split_words
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import TokenizerOptions
from nbgui.presentation import formats
from nbgui.presentation.data.data_tables import class_swatch
from nbgui.presentation.explore.columns import bar_lengths, coverage, sample_note
from nbgui.presentation.grid import Field, Grid, class_names, texts
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.predictions import row_numbers

_WORDS_IN_A_LINE, _MOST_WORDS_SHOWN, _LONGEST_TEXT_SHOWN = 16, 500, 3000


@dataclass(frozen=True)
class Telling:
    overview: Grid
    by_class: list[Grid]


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


def telling_tables(dataset: Dataset, name: str, tokenizing: TokenizerOptions, progress: Progress) -> Telling | None:
    """Tabulate the telling words of each class; None without two classes."""
    examples = explored_rows(dataset)
    if len(classes := examples.classes.to_pylist()) < 2:
        return None
    found = telling_words(examples, words_in(examples, name, tokenizing, progress.part(0, 0.8)), progress.part(0.8, 1))
    lines = [" · ".join(telling.words[:_WORDS_IN_A_LINE].to_pylist()) for telling in found]
    overview = Grid(
        _("The most telling words of each class"),
        [class_names(_("Class"), classes), texts(_("Words"), lines)],
        note=coverage(dataset, examples),
    )
    return Telling(overview, list(map(_telling_grid, range(len(classes)), classes, found)))


def word_table(
    dataset: Dataset, name: str, tokenizing: TokenizerOptions, search: str, page: int, progress: Progress
) -> WordTable:
    table, target = dataset.included, dataset.schema.target
    shown = word_page(bag_of(table[name], tokenizing, progress), search, page)
    fields = [row_numbers(table.positions)]
    if target is not None:
        classes = table[target].categories
        labels = pa.DictionaryArray.from_arrays(pa.array(classes.codes, mask=classes.codes < 0), classes.labels)
        fields.append(Field(target, labels, swatch=class_swatch(dataset, table)))
    fields.append(Field(name, table[name].cells))
    for word, counts in zip(shown.words, shown.counts, strict=True):
        fields.append(Field(word, counts, formats.sparse_count, tint=partial(_count_tint, counts)))
    end = shown.start + len(shown.words)
    span = _("Words {first:,} to {last:,} of {words:,}, the commonest first.")
    note = span.format(first=shown.start + 1, last=end, words=shown.found) if shown.words else _("No word was found.")
    grid = Grid(_("How often each row holds each word"), fields, note=f"{note} {sample_note(dataset)}".strip())
    return WordTable(grid, table.positions, shown.start > 0, end < shown.found)


def row_words(dataset: Dataset, name: str, tokenizing: TokenizerOptions, row: int, progress: Progress) -> RowWords:
    """Split the text of one of the included rows into words."""
    cell = dataset.included[name].cells[row : row + 1].cast(pa.string())
    tokens, text = split_words(cell, tokenizing, progress), cell[0].as_py()
    words = tokens.labels.take(pa.chunked_array(tokens.parts)[0].values)
    summary = ngettext("{count:,} word, {distinct:,} distinct", "{count:,} words, {distinct:,} distinct", len(words))
    return RowWords(
        text[:_LONGEST_TEXT_SHOWN] + "…" * (len(text) > _LONGEST_TEXT_SHOWN),
        summary.format(count=len(words), distinct=len(words.unique())),
        "  |  ".join([*words[:_MOST_WORDS_SHOWN].to_pylist(), *["…"] * (len(words) > _MOST_WORDS_SHOWN)]),
    )


def _telling_grid(index: int, name: str, telling: TellingWords) -> Grid:
    about = _("How much of the uncertainty about being in this class the word removes (mutual information).")
    bars = bar_lengths(telling.strength, index)
    fields = [
        Field(_("Word"), telling.words),
        Field(_("In its texts"), telling.inside, formats.percent),
        Field(_("In other texts"), telling.outside, formats.percent, muted=True),
        Field(_("Tells"), telling.strength, formats.percent, tint=bars, bar=True, about=about),
    ]
    return Grid(_("Words that point to “{name}”").format(name=name), fields)


def _count_tint(counts: Ints, row: int) -> tuple[None, float] | None:
    return (None, min(0.25 * int(counts[row]), 1.0)) if counts[row] else None
