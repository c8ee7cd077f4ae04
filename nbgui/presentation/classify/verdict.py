"""One case's answer and the reasons for it, ready to show."""

import math
from dataclasses import dataclass

import numpy as np

from nbgui.core.explain.counterfactuals import Change, Counterfactual
from nbgui.core.explain.explanation import RULED_OUT, Explanation, TintedText, tinted_texts
from nbgui.core.model.terms.base import Use
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.presentation import formats
from nbgui.presentation.classify.calculation import calculation, skipped
from nbgui.presentation.classify.calculation_table import (
    calculation_html,
    calculation_table,
    calculation_text,
    evidence_lines,
    without_formulas,
)
from nbgui.presentation.evaluate.headlines import cut_off_sentence, reliability
from nbgui.presentation.feature_names import evidence_name
from nbgui.presentation.figures import Axis, Boxes, Figure, Labels, Line, Mark, favours_legend, padded, row_axis
from nbgui.presentation.grid import Field, Grid, class_names
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.predictions import shown_probabilities
from nbgui.presentation.short_names import short_name
from nbgui.presentation.wording import listed

_MOST_BARS = 8
_MOST_TINTED_WORDS = 600
_BAR_HEIGHT = 15
_NARROWEST_SCALE = 3.0  # log odds, so that weak evidence looks weak
_CHANGES = {
    Change.SET: N_("With {column} = {value}, the answer would be “{answer}” ({probability})."),
    Change.REMOVE_WORD: N_("Without the word “{value}”, the answer would be “{answer}” ({probability})."),
    Change.ADD_WORD: N_("With the word “{value}” added, the answer would be “{answer}” ({probability})."),
}


@dataclass(frozen=True)
class Piece:
    """A stretch of a text as typed."""

    text: str
    favours: int | None = None
    strength: float = 0.0
    is_against: bool = False
    is_unknown: bool = False


@dataclass(frozen=True)
class Verdict:
    answer: str
    remarks: str
    bars: Grid
    evidence: Figure
    pieces: list[Piece]
    skipped: str
    calculation: str
    """Every term, as plain text."""
    table_text: str
    table_html: str


def verdict(explanation: Explanation, record: ValidationSummary | None) -> Verdict:
    """`record` is that of the validation to quote beside the posterior."""
    classes = explanation.classifier.classes
    shown = shown_probabilities(explanation.answers.probabilities[:, 0], np.isneginf(explanation.scores))
    posteriors = [formats.percent(value) for value in shown]
    column = Field(_("Posterior"), shown, formats.percent, tint=lambda row: (row, shown[row]), bar=True)
    bars = Grid(
        _("Posterior"), [class_names(_("Class"), classes), column], np.argsort(-explanation.scores, kind="stable")
    )
    (answer, remarks), texts = _answer(explanation, posteriors, record), tinted_texts(explanation)
    table = calculation_table(explanation, texts, posteriors)
    return Verdict(
        answer=answer,
        remarks=sentences(*remarks),
        bars=bars,
        evidence=_evidence_figure(explanation, texts, posteriors),
        pieces=_pieces(explanation, texts),
        skipped="\n".join(skipped(explanation)),
        calculation=without_formulas(calculation(explanation, posteriors)),
        table_text=calculation_text(table),
        table_html=calculation_html(explanation, table),
    )


def _has_evidence(explanation: Explanation) -> bool:
    return any(step.evidence.use in (Use.COUNTED, Use.ABSENT) for step in explanation.steps)


def flip_sentence(explanation: Explanation, counterfactual: Counterfactual | None) -> str:
    if counterfactual is None:
        is_decided = len(explanation.answers.best_classes(0)) == 1 and _has_evidence(explanation)
        return _("No single change that was tried would give another answer.") if is_decided else ""
    decision = explanation.classifier.settings.decision
    with_costs = ""
    if decision.cut_off is not None:
        with_costs = _("That takes the cut-off into account.")
    elif decision.costs:
        with_costs = _("That takes the costs of mistakes into account.")
    change = _(_CHANGES[counterfactual.change]).format(
        column=short_name(explanation.classifier.schema, counterfactual.column),
        value=formats.shortened(counterfactual.value),
        answer=formats.shortened(explanation.classifier.classes[counterfactual.answer]),
        probability=formats.percent(float(shown_probabilities(np.array(counterfactual.probability)))),
    )
    return sentences(change, with_costs)


def _answer(explanation: Explanation, posteriors: list[str], record: ValidationSummary | None) -> tuple[str, list[str]]:
    answers, classes = explanation.answers, explanation.classifier.classes
    best = answers.best_classes(0)
    if not best:
        vetoes = [
            evidence_name(step.term, step.evidence, explanation.classifier.schema)
            for step in explanation.steps
            if np.isinf(step.added).any()
        ]
        reason = _("Every class is ruled out, by {values}. Use λ above 0, so that nothing is impossible.")
        return _("No answer"), [reason.format(values=_(", ").join(vetoes[:6]))]
    if len(best) > 1:
        return _("A tie"), [
            _("These classes are level: {classes}.").format(classes=listed([classes[index] for index in best]))
        ]
    name, remarks = formats.shortened(classes[best[0]]), []
    if not _has_evidence(explanation):
        remarks.append(_("There is no evidence yet, so this comes from the priors alone."))
    else:
        remarks.append(reliability(record, classes[best[0]], float(answers.confidence[0])))
    if (cut_off := answers.decision.cut_off) is not None:
        remarks.append(cut_off_sentence(cut_off.name, cut_off.probability))
    elif best[0] != explanation.scores.argmax():
        remarks.append(_("It is not the most probable class, but has the least expected cost."))
    if answers.unsure[0]:
        return _("Unsure: perhaps {name} · {probability}").format(name=name, probability=posteriors[best[0]]), remarks
    return f"{name} · {posteriors[best[0]]}", remarks


def _evidence_figure(explanation: Explanation, texts: list[TintedText], posteriors: list[str]) -> Figure:
    """A waterfall from the prior to the posterior, in log odds of the answer against its rival."""
    answer, rival = explanation.contenders
    classes = explanation.classifier.classes
    lines = ((name, explanation.pull(points)) for name, points in evidence_lines(explanation, texts).items())
    ranked = sorted(
        ((name, float(np.clip(pull, -RULED_OUT, RULED_OUT))) for name, pull in lines), key=lambda line: -abs(line[1])
    )
    strongest, others = ranked[:_MOST_BARS], ranked[_MOST_BARS:]
    first = _("Prior") if explanation.classifier.tuning is None else _("Start")
    rows = [(first, explanation.pull(explanation.start)), *sorted(strongest, key=lambda line: -line[1])]
    if others:
        rows.append((_("All the rest"), sum(pull for _name, pull in others)))
    pulls = np.array([math.copysign(math.inf, pull) if abs(pull) > RULED_OUT / 100 else pull for _name, pull in rows])
    # What rules a class out is infinite; it is drawn just longer than the rest together.
    endless = np.abs(pulls[np.isfinite(pulls)]).sum() + 1
    ends = np.cumsum(np.clip(pulls, -endless, endless))
    starts, ends = np.concatenate([[0], ends[:-1], [0]]), np.append(ends, ends[-1])
    left, right, places = np.minimum(starts, ends), np.maximum(starts, ends), np.arange(len(ends), dtype=float)
    amounts = [*map(formats.signed, pulls.tolist()), posteriors[answer]]
    marks: list[Mark] = [
        Line(np.zeros(2), np.array([-1.0, len(ends) - 0.5]), "faint", dashed=True),
        *(
            Boxes(left[side], right[side], places[side] - 0.34, places[side] + 0.34, colour)
            for colour, side in ((answer, ends >= starts), (rival, ends < starts))
            if side.any()
        ),
        Labels(right, places, amounts),
    ]
    return Figure(
        _("Evidence for and against"),
        Axis(
            _("Log odds of “{answer}” against “{rival}”").format(answer=classes[answer], rival=classes[rival]),
            span=padded(left.min(), max(right.max(), left.min() + _NARROWEST_SCALE), 0.03, 0.42),
        ),
        row_axis(_("Evidence"), [*(name for name, _pull in rows), _("Posterior")], least_rows=_MOST_BARS - 1),
        marks,
        favours_legend(classes, (answer, rival)),
        _BAR_HEIGHT * len(ends),
    )


def _pieces(explanation: Explanation, texts: list[TintedText]) -> list[Piece]:
    pieces: list[Piece] = []
    for tinted in texts:
        at, words = 0, tinted.words[:_MOST_TINTED_WORDS]
        if not words:
            continue
        pieces += [Piece("\n")] if pieces else []
        for span, pull in words:
            pieces.append(Piece(tinted.text[at : max(span.start, at)]))
            word, at = tinted.text[max(span.start, at) : span.end], max(span.end, at)
            if pull is None:
                pieces.append(Piece(word, is_unknown=True))
            else:
                pieces.append(Piece(word, explanation.contenders[pull < 0], math.tanh(abs(pull) / 1.5), pull < -0.1))
        pieces.append(Piece(formats.shortened(tinted.text[at:], 60)))
    return pieces
