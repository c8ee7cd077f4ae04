"""The smallest single change to a case that gives another answer. Every candidate is really scored."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

import numpy as np
import pyarrow as pa

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.settings import Tokenizer, TokenizerOptions
from nbgui.core.data.cases import Cases
from nbgui.core.data.dataset import Schema
from nbgui.core.data.table import Column, ColumnReading, Table
from nbgui.core.explain.explanation import LONGEST_TINTED, Explanation, TintedText, tinted_texts
from nbgui.core.explain.scorecard import Scorecard, ScorePart, ScoreTable
from nbgui.core.explain.telling_words import telling_by_class
from nbgui.core.features.features import BinsOf, Feature, Unit, column_of
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.classifier import TableRef
from nbgui.core.model.decisions import Answers, posterior
from nbgui.core.model.terms.tables import DensityTable, FrequencyTable
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.progress import Progress

_PLAUSIBLE_DEVIATIONS = 2.5
_MOST_WORDS_TRIED = 10
_MOST_CATEGORIES_TRIED = 1000
_MOST_COLUMNS_TRIED = 300  # the most important ones
_MOST_COLUMN_READS = 20_000  # a change to one of many counts re-reads them all
_STEPS = np.geomspace(0.002, 8, 300)  # in deviations


class Change(StrEnum):
    SET = "set"
    REMOVE_WORD = "remove_word"
    ADD_WORD = "add_word"


@dataclass(frozen=True)
class Counterfactual:
    column: str
    change: Change
    value: str
    answer: int
    probability: float


@dataclass(frozen=True)
class _Candidates:
    change: Change
    kind: Kind
    values: list[str]
    cells: list[str]
    sizes: Floats
    """A number's change is measured in deviations. Another value or a word less is 1, and a word more is larger."""


def smallest_counterfactual(explanation: Explanation, progress: Progress) -> Counterfactual | None:
    """Find the smallest change to one column that gives another answer. Of equal ones, the most convincing wins."""
    classifier, case = explanation.classifier, explanation.case
    if len(explanation.answers.best_classes(0)) != 1:
        return None
    readers: dict[str, list[TableRef]] = {}
    fixed = _derived_and_operands(classifier.schema)
    for table_ref in classifier.table_refs:
        for column in dict.fromkeys(name for feature in table_ref.features for name in feature.columns):
            readers.setdefault(column, []).append(table_ref)
    blend = explanation.blend
    parts = np.hstack([classifier.term_scores(Cases(case), term, blend) for term in range(len(classifier.terms))])
    vetoes = np.isneginf(parts)  # counted apart, as they cannot be subtracted
    parts[vetoes] = 0
    total, veto_count = explanation.start + parts.sum(1), vetoes.sum(1)
    texts = {text.column: text for text in tinted_texts(explanation)}
    best: Counterfactual | None = None
    least, reads = (math.inf, 0.0), 0  # the best one's size, and its probability negated
    for column in progress.each([column for column in readers if column not in fixed][:_MOST_COLUMNS_TRIED]):
        terms = sorted({table_ref.term for table_ref in readers[column]})
        needed = {name for term in terms for name in classifier.terms[term].columns}
        if (reads := reads + len(needed)) > _MOST_COLUMN_READS:
            break
        others = np.where(veto_count > vetoes[:, terms].sum(1), -np.inf, total - parts[:, terms].sum(1))
        for candidates in _candidates(explanation, column, readers[column], texts, least[0]):
            if not (candidates.sizes <= least[0]).any():
                continue
            varied = Cases(_varied(case, needed, column, candidates))
            scores = sum((classifier.term_scores(varied, term, blend) for term in terms), others[:, None])
            answers = Answers.of(classifier.classes, posterior(scores), classifier.settings.decision)
            for row in np.flatnonzero(~np.isin(answers.chosen, [-1, explanation.contenders[0]]) & ~answers.tied):
                rank = (float(candidates.sizes[row]), -float(answers.confidence[row]))
                if rank < least and _keeps_evidence(explanation, varied[row : row + 1], terms):
                    counterfactual = Counterfactual(
                        column, candidates.change, candidates.values[row], int(answers.chosen[row]), -rank[1]
                    )
                    best, least = counterfactual, rank
    return best


def _derived_and_operands(schema: Schema) -> set[str]:
    """Return the columns that cannot change alone, as one is worked out from the others."""
    derived = [column.name for column in schema.predictors if column.derivation is not None]
    return {*derived, *schema.inputs_of(derived)}


def _keeps_evidence(explanation: Explanation, varied: Cases, terms: list[int]) -> bool:
    """Whether the change leaves the same terms with evidence. If not, the weights that scored it would not hold."""
    if explanation.blend is None:
        return True
    had = (explanation.blend.fitted + explanation.blend.alone)[terms, 0] > 0
    has = [explanation.classifier.likelihood(term).score(varied).any() for term in terms]
    return bool((had == has).all())


def _varied(case: Table, needed: set[str], column: str, candidates: _Candidates) -> Table:
    single = Table({name: column_of(case, name) for name in needed}, case.positions)
    copies = single.take(np.zeros(len(candidates.cells), np.intp))
    labels = tuple(filter(None, candidates.cells)) if candidates.kind is Kind.CATEGORY else ()
    reading = ColumnReading(column, candidates.kind, is_numeric=single[column].reading.is_numeric, spellings=labels)
    changed = Column(reading, pa.chunked_array([candidates.cells], pa.string()))
    return Table(copies.columns | {column: changed}, copies.positions)


def _candidates(
    explanation: Explanation, column: str, table_refs: list[TableRef], texts: dict[str, TintedText], largest: float
) -> Iterator[_Candidates]:
    """A number is changed by at most `largest` deviations."""
    table_ref = min(table_refs, key=_breadth)
    index, feature = next(entry for entry in enumerate(table_ref.features) if column in entry[1].columns)
    table, cell = explanation.classifier.table(table_ref), column_of(explanation.case, column)
    if feature.is_text and isinstance(table, FrequencyTable):
        of_words = ScoreTable(
            (column,), tuple(ref for ref in table_refs if _breadth(ref) == _breadth(table_ref)), 0, False
        )
        card = Scorecard(explanation.classifier, (of_words,))
        yield from _word_changes(explanation, texts[column], card.parts(of_words)[0])
    elif feature.unit is Unit.VALUE and isinstance(table, FrequencyTable):
        values = list(filter(None, table.labels[index].unique()[:_MOST_CATEGORIES_TRIED].to_pylist()))
        if values:
            yield _Candidates(Change.SET, Kind.CATEGORY, values, values, np.ones(len(values)))
    elif feature.is_date:
        if not np.isnat(cell.dates[0]):
            days = np.arange(-183, 184)
            values = [str(date) for date in cell.dates[0] + days.astype("timedelta64[D]")]
            yield _Candidates(Change.SET, Kind.DATE, values, values, 1 + np.abs(days) / 366)
    elif feature.reads_numbers and not np.isnan(number := float(cell.numbers[0])):
        yield _number_changes(number, feature, table, largest)


def _breadth(table_ref: TableRef) -> tuple[float, bool, int]:
    """Least for a table of one column, or of whole single words. One of blanks has no value to try."""
    feature = table_ref.features[0]
    if feature.unit is Unit.BLANK:
        return math.inf, False, 0
    if feature.unit is Unit.TEXT:
        return 2, True, 1
    tokenizing = feature.tokenizing if isinstance(feature, WordsOf) else TokenizerOptions()
    return len(table_ref.features), tokenizing.tokenizer is Tokenizer.CHARACTERS, tokenizing.shortest


def _number_changes(
    number: float, feature: Feature, table: DensityTable | FrequencyTable, largest: float
) -> _Candidates:
    if isinstance(table, DensityTable):
        landmarks, spread = table.means, float(np.hypot(table.means.std(), table.deviations.mean()))
    else:
        landmarks = np.array(feature.edges if isinstance(feature, BinsOf) else [])
        spread = float(np.std([*landmarks, number]))
    spread = spread if 1e-100 < spread < 1e100 else max(abs(number), 1.0)
    # As many decimals as the value has, or as the spread calls for.
    typed = -int(Decimal(f"{number:.12g}").normalize().as_tuple().exponent)
    called_for = 1 - math.floor(math.log10(spread * 3))
    decimals = min(max(min(typed, called_for + 2), called_for, 0), 100)
    if isinstance(feature, BinsOf) and typed <= 0 and feature.edges and not (np.array(feature.edges) * 2 % 1).any():
        decimals = 0  # the training values were whole too
    values = np.unique(np.round(number + spread * np.concatenate([-_STEPS, _STEPS]), decimals)) + 0.0
    if number >= 0 and (landmarks >= 0).all() and (feature.unit is Unit.NUMBER or 0 not in landmarks):
        values = np.unique(np.maximum(values, 0))
    if isinstance(table, DensityTable):  # far outside every class, a flip is only the widest curve winning
        reach = _PLAUSIBLE_DEVIATIONS * table.deviations
        low, high = min((table.means - reach).min(), number), max((table.means + reach).max(), number)
        values = values[(values >= low) & (values <= high)]
    sizes = np.abs(values - number) / spread
    cells = [f"{value:.15g}" for value in values[sizes <= largest].tolist()]
    return _Candidates(Change.SET, Kind.NUMBER, cells, cells, sizes[sizes <= largest])


def _word_changes(explanation: Explanation, tinted: TintedText, words: ScorePart) -> Iterator[_Candidates]:
    """Try the text without each of its strongest words, and with a telling word of the rival class."""
    if len(tinted.text) > LONGEST_TINTED:
        return
    pulls: dict[str, float] = defaultdict(float)
    for span, pull in tinted.words:
        pulls[span.word] += pull or 0
    removable = (word for word, pull in pulls.items() if pull > 0 and any(map(str.isalpha, word)))
    strongest = sorted(removable, key=lambda word: -pulls[word])[:_MOST_WORDS_TRIED]
    cells, typed = [], []
    for word in strongest:
        spans = [span for span, _ in tinted.words if span.word == word]
        cuts = [0, *(end for span in spans for end in (span.start, span.end)), None]
        cells.append(" ".join(tinted.text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)))
        typed.append(tinted.text[spans[0].start : spans[0].end])
    if strongest:
        yield _Candidates(Change.REMOVE_WORD, Kind.TEXT, typed, cells, np.ones(len(strongest)))
    assert isinstance(words.table, FrequencyTable)
    telling = words.table.labels[0].take(telling_by_class(words, _MOST_WORDS_TRIED)[explanation.contenders[1]])
    if added := [word for word in telling.to_pylist() if word.isalpha() and not words.is_of_characters]:
        cells = [f"{tinted.text} {word}" for word in added]
        yield _Candidates(Change.ADD_WORD, Kind.TEXT, added, cells, np.full(len(added), _STEPS[-1]))
