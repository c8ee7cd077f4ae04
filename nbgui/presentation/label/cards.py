"""One row as it is put to the person who labels it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.tag_lists import YES
from nbgui.core.explain.explanation import LONGEST_TINTED, Explanation, explain, tinted_texts
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.language import _
from nbgui.presentation.predictions import shown_probabilities

KEYS = "1234567890abcdefghijklmnopqrstuvwxyz"
"""The key of each class in turn."""
_MOST_COLUMNS = 60
_FULL_PULL = 1.0  # log odds
_FAINTEST_PULL = 0.05


@dataclass(frozen=True)
class Stretch:
    """Some of a row's text, with the class that it pulls towards."""

    text: str
    favours: str | None = None
    strength: float = 0.0
    is_heading: bool = False


@dataclass(frozen=True)
class RowCard:
    position: int
    stretches: tuple[Stretch, ...]
    suggested: tuple[str, ...] | None = None
    """The model's class or tags; None if it has no say."""
    remark: str = ""
    is_check: bool = False
    likeliest: tuple[str, ...] = ()
    """The classes by their probability, where the model has a say."""


Tints = dict[tuple[int, int], tuple[str, float]]
"""For the start and end of a word or cell, a class and the pull towards it."""


def class_colours(classes: Sequence[str]) -> dict[str, int]:
    """Each class's place in a trained model, which gives it its colour on every page."""
    return {classes[place]: colour for colour, place in enumerate(natural_order(strings_of(classes)).tolist())}


def plain_card(table: Table, row: int, columns: Sequence[str], *, is_check: bool = False) -> RowCard:
    """A row without a suggestion."""
    remark = _("Drawn at random to measure the accuracy, so no suggestion is shown.") if is_check else ""
    stretches = _stretches(table.take(slice(row, row + 1)), columns, {})
    return RowCard(int(table.positions[row]), stretches, None, remark, is_check)


def suggesting_card(table: Table, row: int, columns: Sequence[str], model: Model, progress: Progress) -> RowCard:
    """A row with the model's answer, and its words and cells tinted by their pull."""
    case = table.take(slice(row, row + 1))
    explanations = [explain(classifier, case, progress) for classifier in model.classifiers]
    answers = model.joined([explanation.answers for explanation in explanations])
    suggested = tuple(name for name, given in zip(answers.classes, answers.given[:, 0], strict=True) if given)
    tints: dict[str, Tints] = {}
    for explanation in explanations:
        _add_tints(tints, explanation)
    remark = _("Suggestion: {answer} · {probability}").format(
        answer=answers.cells[0].as_py() if suggested else _("no tag"),
        probability=formats.percent(float(shown_probabilities(answers.confidence)[0]), 0),
    )
    stretches = _stretches(case, columns, tints)
    likeliest = tuple(answers.classes[place] for place in np.argsort(-answers.probabilities[:, 0], kind="stable"))
    position = int(table.positions[row])
    if not suggested and not model.tags:  # every class is ruled out
        return RowCard(position, stretches, likeliest=likeliest)
    return RowCard(position, stretches, suggested, remark, likeliest=likeliest)


def row_summary(table: Table, row: int, columns: Sequence[str]) -> str:
    """The start of a row on one line, its texts first."""
    cells = (str(table[name].cells[row].as_py()).lstrip()[:200] for name in _texts_first(table, columns)[:8])
    return " ".join(" · ".join(filter(None, cells)).split())


def _add_tints(tints: dict[str, Tints], explanation: Explanation) -> None:
    """Give each word and cell the class that it pulls towards. Of several tags, the strongest pull wins."""
    classifier, tag = explanation.classifier, explanation.classifier.settings.tag

    def add(column: str, span: tuple[int, int], pull: float) -> None:
        favoured = explanation.contenders[pull < 0]
        if tag is not None and (favoured != YES or explanation.contenders[0] != YES):
            return
        own = tints.setdefault(column, {})
        if abs(pull) > own.get(span, ("", _FAINTEST_PULL))[1]:
            own[span] = tag or classifier.classes[favoured], abs(pull)

    for text in tinted_texts(explanation):
        for span, pull in text.words:
            add(text.column, (span.start, span.end), pull or 0.0)
    cell_pulls: dict[str, float] = {}
    for step in explanation.steps:
        feature = step.evidence.features[0]
        if not feature.is_bag:
            cell_pulls[feature.columns[0]] = cell_pulls.get(feature.columns[0], 0) + explanation.pull(step.added)
    for column, pull in cell_pulls.items():
        add(column, (0, LONGEST_TINTED), pull)


def _stretches(case: Table, columns: Sequence[str], tints: Mapping[str, Tints]) -> tuple[Stretch, ...]:
    stretches: list[Stretch] = []
    shown = _texts_first(case, columns)[:_MOST_COLUMNS]
    for name in shown:
        cell = str(case[name].cells[0].as_py())
        is_text = case[name].type.has_words
        if len(shown) > 1:
            stretches.append(Stretch(f"{case[name].heading}\u00a0\u00a0", is_heading=True))
        stretches += _tinted(cell[:LONGEST_TINTED], tints.get(name, {}))
        gap = "\n" if is_text else "\u2003\u2003 "
        stretches.append(Stretch("…" + gap if len(cell) > LONGEST_TINTED else gap))
    return tuple(stretches)


def _tinted(text: str, tints: Tints) -> list[Stretch]:
    stretches, at = [], 0
    for (start, end), (name, pull) in sorted(tints.items()):
        if start >= at:
            stretches += [Stretch(text[at:start]), Stretch(text[start:end], name, math.tanh(pull / _FULL_PULL))]
            at = end
    return [stretch for stretch in (*stretches, Stretch(text[at:])) if stretch.text]


def _texts_first(table: Table, columns: Sequence[str]) -> list[str]:
    present = (name for name in columns if name in table.columns)
    return sorted(present, key=lambda name: not table[name].type.has_words)
