"""One case's calculation as a table, with a column for each class, which pastes into a word processor."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape

import numpy as np

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.explain.explanation import Explanation, Step, TintedText
from nbgui.core.io.export import escape_formulas
from nbgui.core.model.importance import centre_points
from nbgui.core.model.terms.base import Use
from nbgui.core.runtime.arrays import Floats
from nbgui.presentation import formats
from nbgui.presentation.classify.calculation import counted_steps, is_multiplied, shown_classes
from nbgui.presentation.feature_names import evidence_name
from nbgui.presentation.language import _
from nbgui.presentation.model.formulas import term_formula, worked_ratio
from nbgui.presentation.short_names import short_name

_MOST_CLASSES, _MOST_LINES = 6, 200
_WORD_JOINER = "\u2060"
_CELL_STYLE = "border-bottom: 1px solid #b0b4c0"


def evidence_lines(explanation: Explanation, texts: Sequence[TintedText]) -> dict[str, Floats]:
    """Return the (classes,) points of each value and of each typed word, however many phrases and tables it is in.

    Together with the explanation's start they add up to its scores.
    """
    lines: dict[str, Floats] = defaultdict(lambda: np.zeros(len(explanation.scores)))
    schema = explanation.classifier.schema
    for step in counted_steps(explanation):
        if not _is_word(step):
            lines[evidence_name(step.term, step.evidence, schema)] += step.added
    for text in texts:
        for span, points in text.points:
            lines[f"“{formats.shortened(text.text[span.start : span.end].casefold())}”"] += points
        if np.abs(text.rest).max() > 0.005:
            lines[_("The rest of {column}").format(column=short_name(schema, text.column))] += text.rest
    return lines


def calculation_table(
    explanation: Explanation, texts: Sequence[TintedText], posteriors: Sequence[str]
) -> list[list[str]]:
    """Return the rows of the table, headings first: factors for a small textbook case, and otherwise points."""
    classes = shown_classes(explanation)[:_MOST_CLASSES]
    if is_multiplied(explanation):
        return _factor_rows(explanation, classes, posteriors)
    lines = sorted(evidence_lines(explanation, texts).items(), key=lambda line: -abs(explanation.pull(line[1])))
    if rest := lines[_MOST_LINES:]:
        lines[_MOST_LINES:] = [(_("All the rest"), np.sum([points for _name, points in rest], 0))]
    lines = [(_("Start"), explanation.start), *lines, (_("Total"), explanation.scores)]
    names = explanation.classifier.classes
    if _is_log_odds(explanation):
        answer, rival = explanation.contenders
        heading = _("Points for “{answer}” against “{rival}”").format(answer=names[answer], rival=names[rival])
        rows = [[name, formats.signed(explanation.pull(points))] for name, points in lines]
        return [[_("Evidence"), heading], *rows, [_("Posterior"), posteriors[answer]]]
    rows = [[name, *map(formats.signed, centre_points(points[:, None])[classes, 0].tolist())] for name, points in lines]
    return [
        [_("Points"), *(names[index] for index in classes)],
        *rows,
        [_("Posterior"), *(posteriors[index] for index in classes)],
    ]


def calculation_html(explanation: Explanation, rows: list[list[str]]) -> str:
    """Format the table, with the formulas that it uses. Users' text is escaped."""

    def line(cells: list[str], tag: str) -> str:
        first, *others = map(escape, cells)
        figures = "".join(f'<{tag} align="right" style="{_CELL_STYLE}">{cell}</{tag}>' for cell in others)
        return f'<tr><{tag} align="left" width="35%" style="{_CELL_STYLE}">{first}</{tag}>{figures}</tr>'

    rows = [list(map(without_formulas, rows[0])), *([without_formulas(name), *rest] for name, *rest in rows[1:])]
    body = "".join(line(cells, "th" if index in (0, len(rows) - 1) else "td") for index, cells in enumerate(rows))
    settings = explanation.classifier.settings
    notes = list(dict.fromkeys(term_formula(step.term, settings) for step in counted_steps(explanation)))
    if _is_log_odds(explanation):
        notes = [_("Points are log odds. The posterior is 1 / (1 + e to minus the total).")]
    elif not is_multiplied(explanation):
        notes = [
            _("Points are natural logarithms. A class's posterior is e to its total, over the same for all classes.")
        ]
    table = f'<table width="100%" cellspacing="0" cellpadding="4" style="border-collapse: collapse">{body}</table>'
    return table + "".join(f"<p>{escape(note)}</p>" for note in notes)


def calculation_text(rows: list[list[str]]) -> str:
    """Join the table with tabs, for a program that takes no formatting."""
    lines = [[" ".join(cell.split()) for cell in cells] for cells in rows]
    # The other cells are figures, whose signs must stay signs.
    lines[0] = escape_formulas(strings_of(lines[0])).to_pylist()
    names = escape_formulas(strings_of(cells[0] for cells in lines)).to_pylist()
    return "\n".join("\t".join([name, *cells[1:]]) for name, cells in zip(names, lines, strict=True))


def without_formulas(text: str) -> str:
    """Put an invisible character before each line that a spreadsheet would run, for text that is also shown."""
    lines = text.split("\n")
    escaped = escape_formulas(strings_of(lines)).to_pylist()
    return "\n".join(line if line == safe else _WORD_JOINER + line for line, safe in zip(lines, escaped, strict=True))


def _factor_rows(explanation: Explanation, classes: list[int], posteriors: Sequence[str]) -> list[list[str]]:
    classifier, steps = explanation.classifier, counted_steps(explanation)
    names = [evidence_name(step.term, step.evidence, classifier.schema) for step in steps]
    return [
        [_("Factor"), *(classifier.classes[index] for index in classes)],
        [_("Prior"), *(worked_ratio(classifier.prior, index) for index in classes)],
        *([name, *(_factor(step, index) for index in classes)] for name, step in zip(names, steps, strict=True)),
        [_("Product"), *map(formats.number, np.exp(explanation.scores[classes]).tolist())],
        [_("Posterior"), *(posteriors[index] for index in classes)],
    ]


def _is_log_odds(explanation: Explanation) -> bool:
    """Whether one column of points says it all: two classes, neither ruled out."""
    scores = explanation.scores
    return len(scores) == 2 and bool(np.isfinite(scores).all()) and not is_multiplied(explanation)


def _is_word(step: Step) -> bool:
    return step.evidence.use is Use.COUNTED and step.evidence.features[0].is_text


def _factor(step: Step, index: int) -> str:
    evidence, value = step.evidence, formats.number(float(np.exp(step.added[index])))
    if evidence.normal is not None:
        mean, deviation = (formats.number(values[index]) for values in evidence.normal)
        return f"N(μ = {mean}, σ = {deviation}) = {value}"
    if evidence.ratio is None:
        return value
    worked = worked_ratio(evidence.ratio, index)
    if evidence.times == 1 and not evidence.ratio.inverted:
        return worked
    power = formats.number(-evidence.times if evidence.ratio.inverted else evidence.times, 3)
    return f"[{worked}]^{power} = {value}"
