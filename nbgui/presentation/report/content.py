"""What a report says: two pages that follow the job, and then the appendix that the user ticked."""

import re
from collections.abc import Container, Iterator, Sequence
from datetime import date

from nbgui import __version__
from nbgui.core.contract.messages import Notice
from nbgui.core.contract.report_sections import Section
from nbgui.core.data.dataset import Schema
from nbgui.core.explore.scope import Scope
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats, names
from nbgui.presentation.language import _
from nbgui.presentation.report.appendix import data_appendix, model_appendix
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Paragraph, Report, table_blocks, words_of
from nbgui.presentation.report.no_model import no_model_blocks
from nbgui.presentation.report.ordinary_model import ordinary_model_blocks
from nbgui.presentation.report.rare_class import rare_class_blocks
from nbgui.presentation.report.sorted_rows import sorted_text_blocks
from nbgui.presentation.short_names import full_texts, name_key


def model_report(findings: Findings, chosen: Container[str], progress: Progress) -> Report:
    title = _("Predicting “{target}”").format(target=findings.target)
    write, source = ordinary_model_blocks, findings.source
    if findings.rare_class is not None:
        title, write = _("Finding “{name}”").format(name=findings.phrase(findings.rare_class)), rare_class_blocks
    elif findings.reads_texts and (rows := findings.sorted_rows) is not None:
        title = _("The texts in “{file}”, sorted").format(file=_stem(rows.name))
        write, source = sorted_text_blocks, rows.name
    opening = _opening(title, source)
    if not findings.is_current:
        outdated = _(
            "Out of date: the data or settings were changed after training. "
            "This report describes the earlier model, with the settings that it was trained with."
        )
        opening.append(Box(outdated, "warning"))
    first_pages = [opening, *write(findings, Section.EXAMPLES in chosen, progress.part(0, 0.4))]
    appendix = model_appendix(findings, chosen, progress.part(0.4, 1))
    return Report.numbered(title, _with_keys(findings.classifier.schema, first_pages, appendix))


def data_report(
    source: str,
    scope: Scope,
    filtering: str,
    notices: Sequence[Notice],
    summary_columns: Sequence[str] | None,
    chosen: Container[str],
    progress: Progress,
) -> Report:
    """Report on data that has no model. `filtering` says which rows the scope holds, if not all."""
    title = _("Findings in “{file}”").format(file=_stem(source)) if source else _("Findings in the data")
    first_pages = [_opening(title, source), *no_model_blocks(scope, filtering, progress.part(0, 0.5))]
    appendix = data_appendix(scope, notices, summary_columns, chosen, progress.part(0.5, 1))
    return Report.numbered(title, _with_keys(scope.dataset.schema, first_pages, appendix))


def _with_keys(schema: Schema, *parts: list[Block]) -> Iterator[Block]:
    """Follow each part by the full text of the short names that it is the first to use."""
    explained: set[str] = set()
    for blocks in parts:
        new = full_texts(schema, words_of(blocks)).keys() - explained
        explained |= new
        yield from blocks
        yield from table_blocks(name_key(schema, new))


def _stem(file_name: str) -> str:
    return formats.shortened(re.sub(r"(\.[A-Za-z]\w{1,8}){1,2}$", "", file_name))


def _opening(title: str, source: str) -> Block:
    origin = (source, date.today().isoformat(), f"{_(names.APPLICATION)} {__version__}")
    return [Paragraph(title, "h1"), Paragraph(" · ".join(filter(None, origin)), "eyebrow")]
