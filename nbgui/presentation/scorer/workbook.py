"""Lays out the scoring workbook: the sheet to type on, the scorecard, and the workings between them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from xlsxwriter.utility import quote_sheetname

from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.io.export import add_worksheet, new_workbook, write_text
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.decisions import cost_matrix, cut_off_of
from nbgui.core.model.terms.tables import log_of
from nbgui.core.model.tuning import Fallback
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.typed_case import columns_with_telling_blanks
from nbgui.presentation.evaluate.headlines import cut_off_sentence, headline, headline_detail
from nbgui.presentation.language import _
from nbgui.presentation.predictions import unique_headings
from nbgui.presentation.scorer.inputs import Inputs
from nbgui.presentation.scorer.sheets import (
    ROW,
    RULED_OUT,
    Cell,
    SheetTable,
    Styles,
    TableSheet,
    Workings,
    literal,
    quoted,
)
from nbgui.presentation.scorer.terms import TermFormulas, TermWriter
from nbgui.presentation.scorer.typed_cells import SPARE_COLUMNS, FrontSheet, front_columns, input_columns
from nbgui.presentation.wording import listed

_FEWEST_ROWS, _MOST_ROWS = 200, 1000
_USUAL_FORMULAS = 100_000
_MOST_FORMULAS_A_ROW = 4000
_MOST_COLUMNS_NOTED = 70  # a formula holds 8,192 characters


def why_no_scorer(classifier: Classifier) -> Notice | None:
    """The reason that formulas cannot express this model, if there is one."""
    if texts := [
        one.name for one in classifier.schema.columns if one.name in classifier.columns and one.type.has_words
    ]:
        return Notice("scorer_has_text", {"columns": texts})
    if not all(term.is_additive for term in classifier.terms):
        return Notice("scorer_not_additive")
    if max(len(classifier.terms), len(classifier.columns)) * (len(classifier.classes) + 8) > _MOST_FORMULAS_A_ROW:
        return Notice("scorer_too_large")
    return None


def export_scorer(classifier: Classifier, path: Path, progress: Progress) -> None:
    """Write a workbook whose formulas give the model's own answers. Raises `Refusal` if they cannot."""
    if notice := why_no_scorer(classifier):
        raise Refusal(notice.code, **notice.parameters)  # type: ignore[arg-type]
    with new_workbook(path) as (workbook, _stream):
        styles = Styles(workbook)
        front = add_worksheet(workbook, _("Score"))
        guide = add_worksheet(workbook, _("How to use"))
        names = (_("Scorecard"), _("Combinations"), _("Curves"), _("Values"), _("Rules"))
        scorecard, combinations, curves, values, rules = (TableSheet(workbook, name, styles) for name in names)
        typed = FrontSheet(front.name, classifier, values)
        workings = Workings(typed.area)
        inputs = Inputs(classifier, typed, workings, values)

        start = _start_table(classifier, scorecard)
        writer = TermWriter(classifier, inputs, workings, (scorecard, combinations, curves))
        ranked = dict.fromkeys(ref.term for ref in classifier.table_refs)
        written = {term: writer.write(term) for term in progress.part(0, 0.2).each(list(ranked))}
        terms = [written[term] for term in range(len(classifier.terms))]
        probabilities = _probabilities(classifier, _scores(classifier, terms, start, workings, rules), workings)
        answer = _answer(classifier, probabilities, start, workings, rules)
        note = _note(classifier, inputs, answer, probabilities, start, workings)

        rows = int(np.clip(_USUAL_FORMULAS // len(workings.columns) // 100 * 100, _FEWEST_ROWS, _MOST_ROWS))
        hidden = add_worksheet(workbook, _("Workings"))
        workings.write(hidden, rows, styles, progress.part(0.2, 0.9))
        _write_front(front, classifier, inputs, rows, styles)
        _write_answers(front, classifier, [answer, *probabilities, note], hidden.name, rows, styles)
        _write_guide(guide, classifier, rows, styles)


def _start_table(classifier: Classifier, scorecard: TableSheet) -> SheetTable:
    rows: list[list[Cell]] = [
        [_("Class"), *classifier.classes],
        [_("Log of the prior"), *np.maximum(log_of(classifier.priors), RULED_OUT).tolist()],
    ]
    if classifier.tuning is not None:
        rows.append([_("Offset"), *classifier.tuning.offsets.tolist()])
    return scorecard.add([_("Starting points")], rows, range(1, 1 + len(classifier.classes)))


def _scores(
    classifier: Classifier, terms: Sequence[TermFormulas], start: SheetTable, workings: Workings, rules: TableSheet
) -> tuple[list[str], str]:
    """Add each term's points and each class's total. They restate `Blend.points` and `Blend.offsets`."""
    tuning = classifier.tuning
    fitted: list[str] = []
    alone: list[str] = []
    offsets = "1"
    if tuning is not None and tuning.fallback is not None:
        fitted, alone, offsets = _blend(tuning.fallback, terms, workings, rules)
    totals = []
    for index, name in enumerate(classifier.classes):
        points = [term.points(index, False) for term in terms]
        if fitted:
            points = [
                f"{own}*{share}+IF({rest}=0,0,({term.points(index, True)})*{rest})"
                for term, own, share, rest in zip(terms, (f"({one})" for one in points), fitted, alone, strict=True)
            ]
        heading = _("{column}: points for {name}")
        span = workings.add_block(
            [(heading.format(column=term.name, name=name), one) for term, one in zip(terms, points, strict=True)]
        )[1]
        offset = "" if tuning is None else f"+{start.cell(2, 1 + index)}*{offsets}"
        totals.append((_("Total for {name}").format(name=name), f"{start.cell(1, 1 + index)}{offset}+SUM({span})"))
    return workings.add_block(totals)


def _blend(
    fallback: Fallback, terms: Sequence[TermFormulas], workings: Workings, rules: TableSheet
) -> tuple[list[str], list[str], str]:
    """`Fallback.blend` as formulas: each term's share as fitted and alone, and the share of the offsets."""
    names = [term.name for term in terms]
    overlap = fallback.overlap if fallback.overlap.size > 1 else fallback.overlap * (1 - np.eye(len(terms)))
    rows: list[list[Cell]] = [
        list(row) for row in zip(names, fallback.usual.tolist(), *overlap.T.tolist(), strict=True)
    ]
    table = rules.add([_("How much of its evidence the others repeat"), _("In a usual row"), *names], rows)

    def block(heading: str, formulas: Sequence[str]) -> tuple[list[str], str]:
        return workings.add_block(
            [(heading.format(column=name), one) for name, one in zip(names, formulas, strict=True)]
        )

    each = range(len(terms))
    known, all_known = block(_("{column}: gives evidence"), [term.is_known for term in terms])
    present = block(
        _("{column}: repeated by filled columns"),
        [f"SUMPRODUCT({table.row(row, 2, len(terms))},{all_known})" for row in each],
    )[0]
    fitted, all_fitted = block(
        _("{column}: share as fitted"),
        [f"IF({table.cell(row, 1)}>0,MIN({present[row]}/{table.cell(row, 1)},1),1)*{known[row]}" for row in each],
    )
    alone = block(_("{column}: share alone"), [f"(1-{fitted[row]})/(1+{present[row]})*{known[row]}" for row in each])[0]
    return fitted, alone, workings.add(_("Share of the offset"), f"SUM({all_fitted})/MAX(SUM({all_known}),1)")


def _probabilities(classifier: Classifier, scores: tuple[list[str], str], workings: Workings) -> list[str]:
    """The softmax of the totals. It is "" where every class is ruled out."""
    totals, span = scores
    odds, all_odds = workings.add_block(
        [
            (_("Odds of {name}").format(name=name), f"IF({total}-MAX({span})<-700,0,EXP({total}-MAX({span})))")
            for name, total in zip(classifier.classes, totals, strict=True)
        ]
    )
    is_impossible = f"MAX({span})<{literal(RULED_OUT * 1e-50)}"
    return workings.add_block(
        [
            (f"P({name})", f'IF({is_impossible},"",{one}/SUM({all_odds}))')
            for name, one in zip(classifier.classes, odds, strict=True)
        ]
    )[0]


def _answer(
    classifier: Classifier, probabilities: list[str], start: SheetTable, workings: Workings, rules: TableSheet
) -> str:
    """The class of the cut-off if it is over it, else the first of least expected cost."""
    classes, decision = classifier.classes, classifier.settings.decision
    merits = list(probabilities)
    if decision.costs:
        costs = cost_matrix(classes, decision).T.tolist()
        rows: list[list[Cell]] = [[name, *row] for name, row in zip(classes, costs, strict=True)]
        table = rules.add([_("Cost of this answer, if the true class is…"), *classes], rows)
        span = f"{probabilities[0]}:{probabilities[-1]}"
        merits = [f"-SUMPRODUCT({table.row(index, 1, len(classes))},{span})" for index in range(len(classes))]
    merits = [f"ROUND({merit},12)" for merit in merits]  # so that a tie stays one
    if decision.cut_off is not None and decision.cut_off.name in classes:
        index = classes.index(decision.cut_off.name)
        table = rules.add([_("Cut-off"), _("Probability")], [[classes[index], decision.cut_off.probability]])
        merits[index] = f"IF({probabilities[index]}>{table.cell(0, 1)},1E+99,-1E+99)"
    heading = _("Merit of answering {name}")
    span = workings.add_block(
        [
            (heading.format(name=name), f'IF({probabilities[0]}="","",{merit})')
            for name, merit in zip(classes, merits, strict=True)
        ]
    )[1]
    chosen = f"INDEX({start.row(0, 1, len(classes))},MATCH(MAX({span}),{span},0))"
    return workings.add("predicted", f'IF({probabilities[0]}="","",{chosen})')


def _note(
    classifier: Classifier, inputs: Inputs, answer: str, probabilities: list[str], start: SheetTable, workings: Workings
) -> str:
    """Says that an answer is unsure or missing, and names the missing columns and the cells that gave no evidence."""
    parts = [f'IF({answer}="",{quoted(_("No answer: every class is ruled out.") + " ")},"")']
    if level := classifier.settings.decision.unsure_below:
        names = start.row(0, 1, len(classifier.classes))
        confidence = f"SUMPRODUCT(EXACT({names},{answer})*{probabilities[0]}:{probabilities[-1]})"
        unsure = quoted(_("Unsure: below the chosen confidence.") + " ")
        parts.append(f'IF({answer}="","",IF({confidence}<{literal(level)},{unsure},""))')
    missing = {name: inputs.front.is_missing(name) for name in input_columns(classifier)}
    for title, conditions in ((_("Missing columns:"), missing), (_("Not recognised:"), inputs.unknown)):
        noted = [name for name in missing if name in conditions][:_MOST_COLUMNS_NOTED]
        if flagged := [f'IF({conditions[name]},", "&{inputs.front.heading(name)},"")' for name in noted]:
            listed = workings.add(title, "&".join(flagged))
            parts.append(f'IF({listed}="","",{quoted(title)}&MID({listed},2,999)&" ")')
    return workings.add("note", f"TRIM({'&'.join(parts)})")


def _write_front(front: Any, classifier: Classifier, inputs: Inputs, rows: int, styles: Styles) -> None:
    front.freeze_panes(1, 0)
    used = set(input_columns(classifier))
    for column, name in enumerate(front_columns(classifier)):
        reading = inputs.readings[name]
        # A spreadsheet would turn 45% into 0.45, 1:30 into a part of a day, and the label 1-2 into a date.
        is_text = reading.number_format.unit == "%" or reading.number_format.time_unit is not None
        is_text = is_text or (reading.type.has_labels and not reading.is_numeric and not reading.range_edges)
        style = None
        if reading.type.is_time:
            style = styles.date
        elif is_text:
            style = styles.text
        front.set_column(column, column, min(max(len(name) + 3, 12), 28), style)
        write_text(front, 0, column, name, styles.heading if name in used else styles.unused_heading)
        if name in inputs.choices:
            drop_down = {"validate": "list", "source": "=" + inputs.choices[name], "show_error": False}
            front.data_validation(1, column, rows, column, drop_down)


def _write_answers(
    front: Any, classifier: Classifier, cells: list[str], workings: str, rows: int, styles: Styles
) -> None:
    added = ["predicted", *(f"P({name})" for name in classifier.classes), "note"]
    names = front_columns(classifier)
    first = len(names) + SPARE_COLUMNS
    headings = unique_headings(names, added)[len(names) :]
    for column, (heading, cell) in enumerate(zip(headings, cells, strict=True), first):
        front.set_column(column, column, 40 if cell is cells[-1] else min(max(len(heading) + 3, 12), 28))
        write_text(front, 0, column, heading, styles.answer_heading)
        letters = cell.removesuffix(ROW)
        formula = f"INDEX({quote_sheetname(workings)}!{letters}:{letters},ROW())"
        for row in range(1, rows + 1):
            front.write_formula(row, column, formula, styles.answer, "")


def _write_guide(guide: Any, classifier: Classifier, rows: int, styles: Styles) -> None:
    record = classifier.record
    cut_off = cut_off_of(classifier.classes, classifier.settings.decision, classifier.statistics.class_weights)
    lines = [
        _("Type or paste rows on the first sheet, under its headings. The shaded columns give the answer."),
        _("If your columns differ, paste them with their headings at A1. Columns with grey headings are not read."),
        _("A blank cell, or a value that the model never saw, gives no evidence. The note names such values."),
        _("The formulas fill {rows:,} rows. For more, fill the last row down on the first and last sheets.").format(
            rows=rows
        ),
        _("On the scorecard, each value adds points to each class, and 0 means no effect."),
        _("A class's probability is exp(its total points), divided by the sum of that over all the classes."),
    ]
    if classifier.tuning is not None and classifier.tuning.fallback is not None:
        lines.append(
            _("Where columns that repeat its evidence are blank, a value moves towards its points when alone.")
        )
    if telling := columns_with_telling_blanks(classifier):
        exception = _(
            "Except in {columns}: there a blank is evidence, as in a file. Leave such a column wholly empty if you do "
            "not know it, and type ? for a blank if no row has a value."
        )
        lines.insert(3, exception.format(columns=listed(telling)))
    if record is not None:
        lines += ["", headline(record), headline_detail(record, with_advice=False)]
    elif cut_off is not None:
        lines += ["", cut_off_sentence(cut_off.name, cut_off.probability)]
    guide.hide_gridlines(2)
    guide.set_column(0, 0, 110, styles.wrapped)
    write_text(guide, 0, 0, _("Predicting “{target}”").format(target=classifier.schema.target), styles.title)
    for line, text in enumerate(lines, 2):
        write_text(guide, line, 0, text, styles.wrapped)
