"""The report's first page: its findings in plain sentences, for a reader who was not there."""

from collections.abc import Iterator, Sequence

from nbgui.core.explore.segments import find_segments
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.classify import file_summary
from nbgui.presentation.evaluate.cut_off import gains_sentence
from nbgui.presentation.evaluate.headlines import headline, headline_detail
from nbgui.presentation.explore.segments import segment_sentence
from nbgui.presentation.language import _, ngettext, sentences
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Bullets, Paragraph
from nbgui.presentation.report.model import driver_sentences
from nbgui.presentation.wording import listed, sentence

_MOST_SEGMENTS = 3
_MOST_WARNINGS = 2


def finding_blocks(findings: Findings, progress: Progress) -> Iterator[Block]:
    yield _topic(_("What was predicted"), [_what(findings)])
    yield _how_well(findings)
    yield _topic(_("What drives it"), driver_sentences(findings.classifier))
    if segments := _segments(findings, progress):
        yield _topic(_("The main segments"), segments)
    if findings.file is not None:
        title = _("The classified file: {file}").format(file=findings.file_name)
        yield _topic(title, [*file_summary.findings(findings.file), *map(sentence, findings.file.notices)])


def _topic(title: str, points: Sequence[str]) -> Block:
    return [Paragraph(title, "topic"), Bullets(points)]


def _what(findings: Findings) -> str:
    classifier = findings.classifier
    sizes = classifier.statistics.class_weights
    index = int(sizes.argmax()) if findings.class_of_interest is None else findings.class_of_interest
    predicts = ngettext(
        "The model predicts “{target}” ({classes}) from {count:,} column.",
        "The model predicts “{target}” ({classes}) from {count:,} columns.",
        len(classifier.columns),
    ).format(target=classifier.schema.target, classes=listed(classifier.classes), count=len(classifier.columns))
    learned = _("It learned from {rows} rows, of which {share} were “{name}”.").format(
        rows=formats.count(classifier.statistics.rows),
        share=formats.percent(sizes[index] / sizes.sum(), 0),
        name=classifier.classes[index],
    )
    return sentences(predicts, learned)


def _how_well(findings: Findings) -> Block:
    record, evaluation, index = findings.record, findings.evaluation, findings.class_of_interest
    block: Block = [Paragraph(_("How well"), "topic")]
    if record is None:
        return [*block, Box(_("Nothing is known yet about how often it is right."), "verdict", _("Not tested"))]
    block.append(Box(headline_detail(record, with_advice=False), "verdict", headline(record)))
    points = []
    if evaluation is not None and index is not None:
        name = findings.classifier.classes[index]
        one = evaluation.metrics.per_class[name]
        if one.recall is not None and one.precision is not None:
            found = _(
                "It finds {recall} of the “{name}” rows. When it answers “{name}”, it is right {precision} of the time."
            )
            recall, precision = formats.percent(one.recall), formats.percent(one.precision)
            points += [found.format(name=name, recall=recall, precision=precision)]
        points += filter(None, [gains_sentence(evaluation.metrics, name)])
    points += [sentence(notice) for notice in findings.evaluation_notices if notice.warning][:_MOST_WARNINGS]
    return [*block, Bullets(points)] if points else block


def _segments(findings: Findings, progress: Progress) -> list[str]:
    """The strongest segments, those of the class of interest first."""
    scope, index = findings.scope, findings.class_of_interest
    if scope is None or not scope.compares_classes:
        return []
    name = None if index is None else findings.classifier.classes[index]
    segments = sorted(scope.remembered(find_segments, progress), key=lambda segment: segment.class_name != name)
    return [segment_sentence(scope, segment) for segment in segments[:_MOST_SEGMENTS]]
