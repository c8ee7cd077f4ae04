"""The first pages where the job is to sort texts: how many each class has, what has changed, and what is typical."""

from collections.abc import Iterator

import numpy as np

from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.presentation import formats
from nbgui.presentation.classify.class_summary import classes_figure, typical_words, weighted_fields
from nbgui.presentation.classify.summary_sentences import (
    amount_format,
    total_sentence,
    weighted_sentence,
    who_answered,
    whole_rows,
)
from nbgui.presentation.explore.statistics import whole_percent
from nbgui.presentation.grid import Field, Grid, texts
from nbgui.presentation.language import _, sentences
from nbgui.presentation.report.answer import answer_block, tags_note
from nbgui.presentation.report.drivers import share_text
from nbgui.presentation.report.examples import own_rows_note, shown_text
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Paragraph, chart_block, led_by, table_blocks, topic
from nbgui.presentation.report.naming import class_phrase
from nbgui.presentation.report.next_steps import file_warnings, steps_block

_MOST_CLASSES, _MOST_CHANGES, _MOST_EXAMPLES = 8, 2, 8
_WIDEST_EXAMPLE = 110


def sorted_text_blocks(findings: Findings, with_examples: bool, progress: Progress) -> Iterator[Block]:
    summary = findings.summary(progress)
    yield topic(_("The question"), Paragraph(_question(findings, summary)))
    yield topic(_("The answer"), _verdict(findings, summary), *file_warnings(findings))
    yield chart_block(classes_figure(summary, _MOST_CLASSES))
    yield from led_by(Paragraph(_("What is typical"), "topic"), table_blocks(_typical_grid(summary, with_examples)))
    if tags := tags_note(findings):
        yield [Paragraph(tags)]
    yield steps_block(findings, progress.quiet())
    yield answer_block(findings, _("How far the model can be trusted"))
    if summary.earlier is not None or summary.total_of is not None:
        yield from led_by(Paragraph(_("The figures"), "topic"), table_blocks(_counts_grid(summary)))


def file_count_blocks(findings: Findings, progress: Progress) -> Iterator[Block]:
    """Say how the rows that a model has answered divide, where that is not the main job."""
    summary = findings.summary(progress)
    verdict = _verdict(findings, summary)
    title = _("The answers for “{file}”").format(file=formats.shortened(summary.name))
    yield topic(title, Paragraph(sentences(verdict.lead, verdict.text)), *file_warnings(findings))
    yield from table_blocks(_counts_grid(summary))


def _question(findings: Findings, summary: ClassSummary) -> str:
    if summary.earlier is None:
        question = _("How do the texts in “{file}” divide by “{target}”?")
    else:
        question = _("How do the texts in “{file}” divide by “{target}”, and what has changed since “{earlier}”?")
    question = question.format(
        file=formats.shortened(summary.name),
        target=findings.name_of(findings.classifier.schema.target or ""),
        earlier=summary.earlier and formats.shortened(summary.earlier.label or ""),
    )
    whole, learned = summary.whole, formats.count(findings.classifier.statistics.rows)
    if not whole.by_model:
        return sentences(question, who_answered(whole.by_person, 0))
    if whole.by_person:
        method = _("A person sorted {given:,} of them. A model learned from {rows} sorted texts, and sorted the rest.")
    else:
        method = _("A model sorted them, after learning from {rows} texts that had been sorted before.")
    return sentences(question, method.format(given=whole.by_person, rows=learned))


def _verdict(findings: Findings, summary: ClassSummary) -> Box:
    whole, place, closeness = summary.whole, summary.class_of_interest, ""
    text = _("“{name}” makes up {share} of the rows: {count} of {rows}.")
    if place is None:
        place = int(summary.largest_first[0])
        if summary.has_clear_largest:
            text = _("“{name}” is the commonest, with {count} of {rows} rows ({share}).")
        else:
            closeness = _("Other classes are too close to say that it is the commonest.")
    name = _phrase(summary, place)
    lead = text.format(
        name=name,
        share=share_text(whole.shares[place]),
        count=formats.count(whole.sizes[place]),
        rows=formats.count(whole.rows),
    )
    caveat = _caveat(findings, summary, place) if whole.by_model else ""
    return Box(sentences(weighted_sentence(summary, place), closeness, *_changes(summary), caveat), "verdict", lead)


def _caveat(findings: Findings, summary: ClassSummary, place: int) -> str:
    """Say how far counts that rest on the model's answers may be off."""
    record, whole = findings.record, summary.whole
    if record is None or not record.unseen or record.accuracy == 1 or summary.model.tags:
        said = [_("These counts may include mistakes by the model.")]
    else:
        text = _("These counts include the model's mistakes: in its test, {share} of its answers were wrong.")
        said = [text.format(share=formats.percent(1 - record.accuracy))]
    if whole_percent(whole.expected_shares[place]) != whole_percent(whole.shares[place]):
        text = _("Allowing for how sure it is of each row, about {expected} ({share}) are expected to be “{name}”.")
        expected, share = whole_rows(whole.expected[place]), whole_percent(whole.expected_shares[place])
        said.append(text.format(expected=expected, share=share, name=_phrase(summary, place)))
    if summary.is_change_estimated and len(summary.changed):
        said.append(_("A model tends to understate a change, so the true one may be larger."))
    return sentences(*said)


def _changes(summary: ClassSummary) -> list[str]:
    if (earlier := summary.earlier) is None:
        return []
    file = formats.shortened(earlier.label or "")
    if not len(summary.changed):
        return [_("Since “{file}”, no share has clearly changed.").format(file=file)]
    said, places = [], summary.changed[:_MOST_CHANGES].tolist()
    if summary.class_of_interest is not None and summary.class_of_interest in places:
        places = [summary.class_of_interest]  # of two classes, one's rise is the other's fall
    for place in places:
        before, now = earlier.expected_shares[place], summary.whole.expected_shares[place]
        if now > before:
            text = _("“{name}” has risen from {before} in “{file}” to {now}.")
        else:
            text = _("“{name}” has fallen from {before} in “{file}” to {now}.")
        reached = share_text(now)
        if summary.is_change_estimated:
            reached = _("an estimated {share}").format(share=reached)
        said.append(text.format(name=_phrase(summary, place), file=file, before=share_text(before), now=reached))
    return said


def _phrase(summary: ClassSummary, place: int) -> str:
    return class_phrase(summary.model.schema, summary.classes, place)


def _filled(summary: ClassSummary) -> Ints:
    """List the classes that have rows, now or before, the largest first."""
    sizes = summary.whole.sizes + (0 if summary.earlier is None else summary.earlier.sizes)
    return np.asarray(summary.largest_first[sizes[summary.largest_first] > 0])


def _counts_grid(summary: ClassSummary) -> Grid:
    whole, places = summary.whole, _filled(summary)[:_MOST_CLASSES]
    fields = [
        texts(_("Tag") if summary.model.tags else _("Class"), [summary.classes[place] for place in places]),
        Field(_("Rows"), whole.sizes[places], formats.count),
        Field(_("Share"), whole.shares[places], formats.percent),
        *weighted_fields(summary, places),
    ]
    if summary.total_of is not None:
        heading = _("Total of {column}").format(column=formats.shortened(summary.total_of, 30))
        fields.append(Field(heading, whole.totals[places], amount_format(summary)))
    title = _("The rows of “{file}” by class").format(file=formats.shortened(summary.name))
    rest = sentences(_unlisted(summary), total_sentence(summary))
    if (earlier := summary.earlier) is None:
        return Grid(title, fields, note=rest)
    change = 100 * (whole.expected_shares - earlier.expected_shares)[places]
    if whole.by_model:
        fields.append(Field(_("Share expected"), whole.expected_shares[places], formats.percent))
    fields += [
        Field(_("Share before"), earlier.expected_shares[places], formats.percent),
        Field(_("Change (points)"), change, lambda points: formats.signed(points, 1)),
        texts(_("Beyond chance"), [_("Yes") if place in summary.changed else _("No") for place in places]),
    ]
    note = _("The share before is that among the {rows} rows of “{file}”.")
    note = note.format(rows=formats.count(earlier.rows), file=earlier.label)
    method = _("The change goes by the share expected, which allows for how sure the model is of each row.")
    return Grid(title, fields, note=sentences(rest, note, method if whole.by_model else ""))


def _unlisted(summary: ClassSummary) -> str:
    """Account for the rows of the classes that the table has no room for."""
    sizes = summary.whole.sizes[_filled(summary)[_MOST_CLASSES:]]
    if not (count := int(np.count_nonzero(sizes))):
        return ""
    if summary.model.tags:
        return _("Rarer tags that are not listed: {count:,}.").format(count=count)
    text = _("Smaller classes that are not listed: {count:,}, with {rows} of the rows.")
    return text.format(count=count, rows=formats.count(sizes.sum()))


def _typical_grid(summary: ClassSummary, with_examples: bool) -> Grid:
    places = [place for place in _filled(summary).tolist() if summary.classes[place] in summary.typical][:_MOST_CLASSES]
    each = _MOST_EXAMPLES // max(len(places), 1) if with_examples else 1
    names, words, examples = [], [], []
    for place in places:
        for number, cells in enumerate(summary.typical[summary.classes[place]].examples[:each]):
            names.append("" if number else summary.classes[place])
            words.append("" if number else typical_words(summary, place) or _("(none beyond chance)"))
            examples.append(shown_text(" · ".join(cells.values()), _WIDEST_EXAMPLE))
    fields = [texts(_("Tag") if summary.model.tags else _("Class"), names), texts(_("Typical words"), words)]
    if not with_examples:
        return Grid(_("Typical words"), fields)
    return Grid(_("Typical words and examples"), [*fields, texts(_("Example"), examples)], note=own_rows_note())
