"""What is typical of each class: its words, and a few of its rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.choices import Kind
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.values import Bag, positions_in
from nbgui.core.evaluation.class_counts import Memberships
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.explain.telling_words import are_plain
from nbgui.core.explore.word_counts import RankedWords, telling_words
from nbgui.core.features.text.bags import count_words
from nbgui.core.model.model import Model
from nbgui.core.runtime.arrays import Flags, Floats, Ints, count_codes, highest_first
from nbgui.core.runtime.progress import Progress

_MOST_WORDS, _MOST_EXAMPLES = 5, 3
_MOST_TEXTS_READ = 20_000
_MOST_COLUMNS_QUOTED = 4
_MOST_ROWS_COMPARED = 20
_LESSER_WEIGHT = 0.1  # of a weak word, and of one that an earlier example has shown


@dataclass(frozen=True)
class Typical:
    words: tuple[str, ...] = ()
    """The most telling first. What may be chance is left out."""
    examples: tuple[dict[str, str], ...] = ()
    """For each example row, its cells in the `quoted_columns`, by heading."""


def quoted_columns(model: Model, table: Table) -> list[str]:
    """Name the columns that stand for a row in an example: its longest text, or else those that the model uses most."""
    by_importance = (name for one in scorecard(model.classifier).tables for name in one.columns)
    names = [
        name
        for name in dict.fromkeys(by_importance)
        if name in table.columns and table[name].reading.kind is not Kind.ID
    ]
    if texts := [name for name in names if table[name].type.has_words]:
        first_rows = table.take(slice(1000))
        return [max(texts, key=lambda name: first_rows[name].texts.nbytes)]
    return names[:_MOST_COLUMNS_QUOTED]


def typical_of_classes(
    model: Model, table: Table, members: Memberships, probabilities: Floats, progress: Progress
) -> dict[str, Typical]:
    """Describe each class that has rows. The words of a long table are counted in a sample of its rows."""
    columns = [table[name] for name in quoted_columns(model, table)]
    sample = np.arange(len(table))
    if len(table) > _MOST_TEXTS_READ:
        sample = np.sort(np.random.default_rng(0).choice(len(table), _MOST_TEXTS_READ, replace=False))
    bag, telling = None, []
    if columns and columns[0].type.has_words:
        tokenizing = model.classifier.settings.effective_tokenizing
        bag = count_words(columns[0].take(sample).texts, tokenizing, progress.part(0, 0.5))
        telling = _telling(Cases(table, sample), bag, members, progress.part(0.5, 0.7))
    typical = {}
    for place, name in enumerate(progress.part(0.7, 1).each(members.classes.to_pylist())):
        if not len(rows := members.rows_of(place)):
            continue
        fit = probabilities[place] if place < len(probabilities) else np.ones(len(table))
        words: list[str] = []
        if bag is not None and (found := telling[place]).confirmed:
            own = np.flatnonzero(np.isin(sample, rows, kind="table"))
            picked = sample[own[_covering(bag[own], found, fit[sample[own]])]]
            words = _without_repeats(found.words[: found.confirmed])
        else:
            picked = rows[highest_first(fit[rows])[:_MOST_ROWS_COMPARED]]
        quoted = dict.fromkeys(tuple(column.cells[row].as_py() for column in columns) for row in picked.tolist())
        headings = [column.heading for column in columns]
        examples = [dict(zip(headings, cells, strict=True)) for cells in quoted if any(cells)]
        typical[name] = Typical(tuple(words), tuple(examples[:_MOST_EXAMPLES]))
    return typical


def _telling(sample: Cases, bag: Bag, members: Memberships, progress: Progress) -> list[RankedWords]:
    """Rank each class's words against all the other rows. Tags overlap, so each is a comparison of its own."""

    def ranked(classes: pa.StringArray, labels: Ints) -> list[RankedWords]:
        named = pa.concat_arrays([strings_of([""]), classes])
        examples = Examples(sample.table, sample.rows, classes=named, labels=labels[sample.rows])
        return telling_words(examples, bag, progress.quiet())[1:]

    if not members.has_tags:
        return ranked(members.classes, members.places + 1)
    found = []
    for place in progress.each(range(len(members.classes))):
        found += ranked(members.classes[place : place + 1], count_codes(members.rows_of(place), len(sample.table)))
    return found


def _without_repeats(phrases: pa.StringArray) -> list[str]:
    """Keep the first few phrases that share no word with an earlier one. Weak ones are the last resort."""
    kept: list[str] = []
    for phrase in phrases.filter(~_are_weak(phrases)).to_pylist() or phrases.to_pylist():
        if len(kept) < _MOST_WORDS and set(phrase.split()).isdisjoint(" ".join(kept).split()):
            kept.append(phrase)
    return kept


def _are_weak(words: pa.StringArray) -> Flags:
    """Mark stop words, numbers and lone characters, which say little out of their sentence."""
    return np.asarray(are_plain(words) | (np.asarray(pc.utf8_length(words)) == 1))


def _covering(texts: Bag, words: RankedWords, fit: Floats) -> Ints:
    """Pick texts that are rich in the class's words, each for other words than those before it."""
    weights = np.zeros(len(texts.labels))
    confirmed, strengths = words.words[: words.confirmed], words.strength[: words.confirmed]
    weights[positions_in(texts.labels, confirmed)] = strengths * np.where(_are_weak(confirmed), _LESSER_WEIGHT, 1)
    holding = texts.presence().matrix
    # Dividing by the root of the length favours neither one-word texts nor essays.
    worth = fit / np.sqrt(np.maximum(texts.lengths, 1))
    picked = []
    for _ in range(_MOST_EXAMPLES):
        scores = np.asarray(holding @ weights) * worth
        if not scores.any():
            break
        picked.append(best := int(scores.argmax()))
        own_words = holding[[best]].toarray()[0]
        worth[(holding @ own_words) == texts.lengths] = 0  # these say nothing more than it does
        weights[own_words > 0] *= _LESSER_WEIGHT
    return np.array(picked, np.intp)
