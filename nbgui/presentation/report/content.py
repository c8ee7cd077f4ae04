"""What a report says: its findings on the first page, then the sections that the user picked."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain

from nbgui import __version__
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Method
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.explore.scatter import answers_for, component_scatter
from nbgui.core.explore.scope import Scope, whole_scope
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats, names
from nbgui.presentation.classify import file_summary
from nbgui.presentation.classify.shifts import shift_figure, shifts_grid
from nbgui.presentation.data.data_tables import columns_grid, data_summary
from nbgui.presentation.explore.scatter import Look, scatter_figure, scatter_note
from nbgui.presentation.language import _
from nbgui.presentation.report import exploration
from nbgui.presentation.report.findings import SECTIONS, Findings, Section
from nbgui.presentation.report.first_page import finding_blocks
from nbgui.presentation.report.layout import (
    NEW_PAGE,
    Block,
    Box,
    Charts,
    Paragraph,
    led_by,
    notice_blocks,
    table_blocks,
)
from nbgui.presentation.report.model import model_blocks, settings_blocks
from nbgui.presentation.report.testing import accuracy_blocks, cut_off_blocks

_MOST_COLUMNS = 32
_MOST_POINTS = 1000
_MOST_PART_ROWS = 64
_MOST_SHIFTS_CHARTED = 2
_AXIS_HEIGHT = 70


def report_title(classifier: Classifier) -> str:
    return _("Predicting “{target}”").format(target=formats.shortened(classifier.schema.target or "", 60))


def report_blocks(findings: Findings, chosen: Container[str], progress: Progress) -> list[Block]:
    """Write the first page, and then the `chosen` sections."""
    opening: Block = [_origin(findings.source), Paragraph(report_title(findings.classifier), "h1")]
    if not findings.is_current:
        outdated = _(
            "Out of date: the data or settings were changed after training. "
            "This report describes the earlier model, with the settings that it was trained with."
        )
        opening.append(Box(outdated, "warning"))
    first_page = [opening, *finding_blocks(findings, progress.part(0, 0.3))]
    # Generators, so that only the chosen sections are worked out.
    contents: dict[Section, Iterable[Block]] = {
        Section.TEST: accuracy_blocks(findings, progress.part(0.3, 0.5)),
        Section.CUT_OFF: cut_off_blocks(findings),
        Section.MODEL: model_blocks(findings, progress.part(0.5, 0.7)),
        Section.SEGMENTS: _segments(findings, progress.quiet()),
        Section.FILE: _file(findings.file) if findings.file else (),
        Section.DATA: _data(findings, progress.part(0.7, 1)),
        Section.SETTINGS: settings_blocks(findings),
    }
    details = _under_headings({_(SECTIONS[key]): blocks for key, blocks in contents.items() if key in chosen})
    return [*first_page, NEW_PAGE, *details] if details else first_page


def data_report_title(source: str) -> str:
    return _("Exploring “{file}”").format(file=formats.shortened(source, 60)) if source else _("Exploring the data")


def data_report_blocks(
    source: str, scope: Scope, filtering: str, notices: Sequence[Notice], progress: Progress
) -> list[Block]:
    """Write a report on data that has no model. `filtering` says which rows the scope holds, if not all."""
    opening: Block = [
        _origin(source),
        Paragraph(data_report_title(source), "h1"),
        Paragraph(" · ".join(filter(None, (data_summary(scope.dataset), filtering)))),
        *exploration.findings_block(scope, progress.part(0, 0.4)),
    ]
    sections: dict[str, Iterable[Block]] = {
        _("The data"): chain(exploration.overview_blocks(scope, progress.part(0.4, 0.55)), notice_blocks(notices)),
        _("Each column"): exploration.column_blocks(scope, progress.part(0.55, 0.8)),
        _("Segments"): exploration.segment_blocks(scope, progress.quiet()),
        _("Relationships"): exploration.relationship_blocks(scope, progress.part(0.8, 1)),
    }
    return [opening, *_under_headings(sections)]


def _origin(source: str) -> Paragraph:
    parts = (source, date.today().isoformat(), f"{_(names.APPLICATION)} {__version__}")
    return Paragraph(" · ".join(filter(None, parts)), "eyebrow")


def _under_headings(sections: Mapping[str, Iterable[Block]]) -> list[Block]:
    return [block for heading, blocks in sections.items() for block in led_by(Paragraph(heading, "h2"), blocks)]


def _segments(findings: Findings, progress: Progress) -> Iterator[Block]:
    if findings.scope is not None and findings.scope.compares_classes:
        yield from exploration.segment_blocks(findings.scope, progress)


def _file(summary: FileSummary) -> Iterator[Block]:
    for split in (False, True)[: 1 + bool(summary.parts)]:
        yield from table_blocks(file_summary.summary_grid(summary, split=split), _MOST_PART_ROWS)
        figure = file_summary.summary_figure(summary, split=split)
        yield [Charts([figure], max(220 if split else 150, figure.least_height + _AXIS_HEIGHT))]
    yield from notice_blocks(summary.notices)
    if summary.shifts:
        yield from table_blocks(shifts_grid(summary.shifts), _MOST_COLUMNS)
        charted = [shift_figure(shift) for shift in summary.shifts[:_MOST_SHIFTS_CHARTED]]
        yield [Charts(charted, max(figure.least_height for figure in charted) + 2 * _AXIS_HEIGHT)]


def _data(findings: Findings, progress: Progress) -> Iterator[Block]:
    dataset = findings.dataset
    if dataset is None:
        yield [Paragraph(_("The rows that this model learned from are not open, so they are not described here."))]
        return
    choices = dataset.choices
    edits = {_("Rows excluded"): len(choices.excluded_rows), _("Cells edited"): choices.edited_cell_count}
    facts = (findings.source, data_summary(dataset), *(f"{name}: {count:,}" for name, count in edits.items() if count))
    yield from led_by(Paragraph(" · ".join(filter(None, facts))), table_blocks(columns_grid(dataset), _MOST_COLUMNS))
    yield from notice_blocks(findings.data_notices)
    if findings.has_added_rows:
        yield [Box(_("The model has also learned from added rows, which are not described here."), "notice")]
    yield from _components(findings, dataset, progress)


def _components(findings: Findings, dataset: Dataset, progress: Progress) -> Iterator[Block]:
    evaluation, tokenizing = findings.evaluation, findings.classifier.settings.effective_tokenizing
    if (scatter := component_scatter(whole_scope(dataset, tokenizing), progress, _MOST_POINTS)) is not None:
        source = evaluation if evaluation and evaluation.validation.method is not Method.TEST_FILE else None
        figure = scatter_figure(scatter, answers_for(scatter, source, progress) if source else None, Look())
        yield [Charts([figure], 340), Paragraph(scatter_note(scatter, source, Look()), "note")]
