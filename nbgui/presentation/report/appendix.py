"""The appendix: the sections that the user ticked. Each is a generator, so only those are worked out."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from string import ascii_uppercase

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.report_sections import APPENDIX, Section
from nbgui.core.contract.settings import Method
from nbgui.core.explore.scatter import answers_for, component_scatter
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.rounds import rounds_of
from nbgui.presentation.classify.class_summary import classes_grid, parts_figure, parts_grid, rounds_grid
from nbgui.presentation.classify.file_summary import accuracy_on_file
from nbgui.presentation.classify.shifts import shift_figure, shifts_grid
from nbgui.presentation.classify.summary_sentences import summary_sentences
from nbgui.presentation.data.data_tables import columns_grid, data_summary
from nbgui.presentation.explore.scatter import Look, scatter_figure, scatter_note
from nbgui.presentation.language import N_, _, sentences
from nbgui.presentation.report import exploration
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import (
    NEW_PAGE,
    Block,
    Box,
    Charts,
    Paragraph,
    chart_block,
    led_by,
    notice_blocks,
    table_blocks,
)
from nbgui.presentation.report.model import model_blocks, settings_blocks
from nbgui.presentation.report.testing import accuracy_blocks, cut_off_blocks

SECTION_NAMES = {
    Section.TEST: N_("How good the model is"),
    Section.CUT_OFF: N_("Ranking and the cut-off"),
    Section.MODEL: N_("What the model learned"),
    Section.FILE: N_("The classified file"),
    Section.BY_CLASS: N_("Summary by class"),
    Section.COLUMNS: N_("The most telling columns"),
    Section.SEGMENTS: N_("Segments"),
    Section.RELATIONSHIPS: N_("Relationships"),
    Section.DATA: N_("The data"),
    Section.SETTINGS: N_("Settings and formulas"),
}
_ABOUT_GUESSING_THE_CLASS = ("class_guessed", "class_in_doubt", "no_class_guessed")
_MOST_COLUMNS = 32
_MOST_PART_ROWS = 64
_MOST_POINTS = 1000
_MOST_SHIFTS_CHARTED = 2
_AXES_HEIGHT = 140


def model_appendix(findings: Findings, chosen: Container[str], progress: Progress) -> list[Block]:
    contents: dict[Section, Iterable[Block]] = {
        Section.TEST: accuracy_blocks(findings, progress.part(0, 0.2)),
        Section.CUT_OFF: cut_off_blocks(findings),
        Section.MODEL: model_blocks(findings, progress.part(0.2, 0.4)),
        Section.FILE: _file(findings, progress.quiet()),
        Section.DATA: _data(findings, progress.part(0.8, 1)),
        Section.SETTINGS: settings_blocks(findings),
    }
    explored = (
        {} if findings.scope is None else _explored(findings.scope, findings.summary_columns, progress.part(0.4, 0.8))
    )
    return _lettered(contents | explored, chosen)


def data_appendix(
    scope: Scope,
    notices: Sequence[Notice],
    summary_columns: Sequence[str] | None,
    chosen: Container[str],
    progress: Progress,
) -> list[Block]:
    overview = chain(exploration.overview_blocks(scope, progress.part(0.8, 1)), _data_notices(notices))
    return _lettered(_explored(scope, summary_columns, progress.part(0, 0.8)) | {Section.DATA: overview}, chosen)


def _explored(
    scope: Scope, summary_columns: Sequence[str] | None, progress: Progress
) -> dict[Section, Iterable[Block]]:
    return {
        Section.BY_CLASS: exploration.by_class_blocks(scope, summary_columns, progress.part(0, 0.3)),
        Section.COLUMNS: exploration.column_blocks(scope, progress.part(0.3, 0.5)),
        Section.SEGMENTS: exploration.segment_blocks(scope, progress.part(0.5, 0.8)),
        Section.RELATIONSHIPS: exploration.relationship_blocks(scope, progress.part(0.8, 1)),
    }


def _lettered(contents: Mapping[Section, Iterable[Block]], chosen: Container[str]) -> list[Block]:
    """Head the chosen sections that have something to say, from a new page."""
    written = {section: list(contents.get(section, ())) for section in APPENDIX if section in chosen}
    sections = [(section, blocks) for section, blocks in written.items() if blocks]
    appendix: list[Block] = []
    for letter, (section, blocks) in zip(ascii_uppercase, sections, strict=False):
        heading = _("Appendix {letter}. {title}").format(letter=letter, title=_(SECTION_NAMES[section]))
        appendix += led_by(Paragraph(heading, "h2"), blocks)
    return [NEW_PAGE, *appendix] if appendix else []


def _file(findings: Findings, progress: Progress) -> Iterator[Block]:
    if findings.sorted_rows is not None:
        classes = findings.summary(progress)
        yield from led_by(Paragraph(sentences(*summary_sentences(classes))), table_blocks(classes_grid(classes)))
        if classes.parts:
            yield from table_blocks(parts_grid(classes), _MOST_PART_ROWS)
            yield chart_block(parts_figure(classes))
    if findings.dataset is not None:
        yield from table_blocks(rounds_grid(rounds_of(findings.dataset)))
    if findings.file is None:
        return
    summary = findings.file.summary
    if agreement := accuracy_on_file(summary):
        yield [Paragraph(agreement)]
    yield from notice_blocks(summary.notices)
    if summary.shifts:
        yield from table_blocks(shifts_grid(summary.shifts), _MOST_COLUMNS)
        charted = [shift_figure(shift, findings.classifier.schema) for shift in summary.shifts[:_MOST_SHIFTS_CHARTED]]
        yield [Charts(charted, max(figure.least_height for figure in charted) + _AXES_HEIGHT)]


def _data(findings: Findings, progress: Progress) -> Iterator[Block]:
    if findings.scope is None:
        yield [Paragraph(_("The rows that this model learned from are not open, so they are not described here."))]
        return
    dataset = findings.scope.dataset
    choices = dataset.choices
    edits = {_("Rows excluded"): len(choices.excluded_rows), _("Cells edited"): choices.edited_cell_count}
    facts = (findings.source, data_summary(dataset), *(f"{name}: {count:,}" for name, count in edits.items() if count))
    yield from led_by(Paragraph(" · ".join(filter(None, facts))), table_blocks(columns_grid(dataset), _MOST_COLUMNS))
    yield from _data_notices(findings.data_notices)
    if findings.has_added_rows:
        yield [Box(_("The model has also learned from added rows, which are not described here."), "notice")]
    yield from _components(findings, findings.scope, progress)


def _data_notices(notices: Sequence[Notice]) -> Iterator[Block]:
    """Lay out the notices about the data. Which column to predict is the author's question, and not the reader's."""
    return notice_blocks([notice for notice in notices if notice.code not in _ABOUT_GUESSING_THE_CLASS])


def _components(findings: Findings, scope: Scope, progress: Progress) -> Iterator[Block]:
    evaluation = findings.evaluation
    if (scatter := component_scatter(scope, progress, _MOST_POINTS)) is not None:
        source = evaluation if evaluation and evaluation.validation.method is not Method.TEST_FILE else None
        figure = scatter_figure(scatter, answers_for(scatter, source, progress) if source else None, Look())
        yield [Charts([figure], 340), Paragraph(scatter_note(scatter, source, Look()), "note")]
