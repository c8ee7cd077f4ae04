"""What was asked of a model, and the answer that its test gave, with the caveats that limit it."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method
from nbgui.core.model.validation_summary import TopTenth, ValidationSummary
from nbgui.core.summary.answered_scope import needs_answers
from nbgui.presentation import formats
from nbgui.presentation.evaluate.headlines import TENTH, found_interval, headline, headline_detail
from nbgui.presentation.explore.scopes import weights_note
from nbgui.presentation.language import _, ngettext, sentences
from nbgui.presentation.report.drivers import share_text
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Paragraph, topic
from nbgui.presentation.report.naming import quoted_list
from nbgui.presentation.wording import sentence

_MOST_WARNINGS, _MOST_COLUMNS_NAMED = 2, 5
_LEAKS = ("gives_answer_away", "gives_class_away")
_FOR_A_READER = {"searched_on_these_rows": Notice("searched_in_report")}  # a report has no pages to point to


def question_block(findings: Findings) -> Block:
    classifier, target = findings.classifier, findings.target
    if findings.rare_class is not None:
        question = _("Which rows should be checked first to find “{name}”?")
        question = question.format(name=findings.phrase(findings.rare_class))
    else:
        question = _("How well can “{target}” be told from the rest of a row?").format(target=target)
    sizes = classifier.statistics.class_weights
    index = int(sizes.argmax()) if findings.class_of_interest is None else findings.class_of_interest
    learned = ngettext(
        "A model learned from {rows} rows and uses {count:,} column.",
        "A model learned from {rows} rows and uses {count:,} columns.",
        len(classifier.columns),
    ).format(rows=formats.count(classifier.statistics.rows), count=len(classifier.columns))
    # A few labelled rows say little about which class of the table is the largest.
    is_partly_labelled = findings.dataset is not None and needs_answers(findings.dataset)
    if findings.class_of_interest is None and not is_partly_labelled:
        mix = _("The rows fall into {count:,} classes, of which “{name}” is the largest, with {share}.")
    else:
        mix = _("Of those rows, {share} are “{name}”.")
    mix = mix.format(count=len(sizes), name=findings.phrase(index), share=share_text(sizes[index] / sizes.sum()))
    weights = weights_note(findings.scope, findings.scope.labelled) if findings.scope else ""
    return topic(_("The question"), Paragraph(sentences(question, learned, mix, weights, tags_note(findings))))


def tags_note(findings: Findings) -> str:
    if len(findings.model.tags) < 2:
        return ""
    text = _("A row can have several of {count:,} tags. What follows is about “{tag}” alone.")
    return text.format(count=len(findings.model.tags), tag=findings.target)


def answer_block(findings: Findings, title: str) -> Block:
    record = findings.record
    if record is None:
        verdict = Box(_("Nothing is known yet about how often it is right."), "verdict", _("Not tested"))
    elif record.rare_class is not None and findings.rare_class is not None:
        verdict = _ranking_verdict(record, record.rare_class, findings.phrase(findings.rare_class))
    else:
        classes, named = findings.classifier.classes, record
        if record.commonest in classes:
            named = replace(record, commonest=findings.phrase(classes.index(record.commonest)))
        verdict = Box(headline_detail(named, with_advice=False), "verdict", _accuracy_sentence(record))
    warnings = [*_leak_warnings(findings), *(sentence(one) for one in notices_of_test(findings) if one.warning)]
    block = topic(title, verdict, *(Box(warning, "warning") for warning in warnings[:_MOST_WARNINGS]))
    method = _method_sentence(findings)
    return [*block, Paragraph(method, "note")] if method else block


def _leak_warnings(findings: Findings) -> Iterator[str]:
    """Of the notices about the data, only these limit the figure. The others are questions for the author."""
    for notice in findings.data_notices:
        if notice.code in _LEAKS:
            text = _(
                "A class nearly always follows from {columns} alone. If that is known only after the class is, "
                "this figure is too good."
            )
            columns = cast("Sequence[str]", notice.parameters["columns"])[:_MOST_COLUMNS_NAMED]
            yield text.format(columns=quoted_list(list(map(findings.name_of, columns))))


def notices_of_test(findings: Findings) -> Sequence[Notice]:
    return [_FOR_A_READER.get(notice.code, notice) for notice in findings.evaluation_notices]


def _accuracy_sentence(record: ValidationSummary) -> str:
    if not record.unseen or record.seen_rows:
        return headline(record)
    if record.ordered_by is None:
        text = _("The model is right {accuracy} of the time on rows it had not seen.")
    else:
        text = _("The model is right {accuracy} of the time on later rows.")
    return text.format(accuracy=formats.percent(record.accuracy))


def _ranking_verdict(record: ValidationSummary, top: TopTenth, name: str) -> Box:
    low, high = found_interval(record, top)
    lead = _("Checking the 10% of rows that the model ranks highest finds {found} of all “{name}” rows.")
    detail = _("On new rows it is likely to find between {low} and {high}, where a random pick would find 10%.").format(
        low=formats.percent(low, 0), high=formats.percent(high, 0)
    )
    if low <= TENTH:
        caveat = _("That is not clearly better than chance.")
    else:
        caveat = _("Of the rows checked, {precision} were “{name}”, against {share} of all tested rows.").format(
            precision=share_text(top.precision), name=name, share=share_text(top.share)
        )
    return Box(sentences(detail, caveat), "verdict", lead.format(found=formats.percent(top.found, 0), name=name))


def _method_sentence(findings: Findings) -> str:
    """Say how the figure was measured."""
    record, evaluation = findings.record, findings.evaluation
    if record is None or not record.unseen:
        return ""
    rows = formats.count(round(record.rows) if evaluation is None else len(evaluation.results.truth))
    if record.ordered_by is not None:
        text = _(
            "Tested on {rows} rows, each answered by a model that had learned only from earlier ones, by “{column}”."
        )
        return text.format(rows=rows, column=findings.name_of(record.ordered_by))
    if evaluation is not None and evaluation.validation.method is Method.FOLDS:
        text = _(
            "Tested on {rows} rows, each answered by a model that had not learned from it "
            "({folds}-fold cross-validation)."
        )
        return text.format(rows=rows, folds=evaluation.validation.folds)
    return "" if record.seen_rows else _("Tested on {rows} rows that the model had not learned from.").format(rows=rows)
