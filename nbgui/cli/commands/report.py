"""`nbgui report` writes the window's report."""

from argparse import Namespace
from dataclasses import replace

from nbgui.cli.inputs import (
    incumbent_for,
    open_data,
    open_to_evaluate,
    right_at_least_for,
    stored_test_cells_for,
    summary_columns_for,
    validation_for,
    weights_are_repeats,
)
from nbgui.cli.options import check_named_classes, check_right_at_least
from nbgui.cli.output import print_notices
from nbgui.cli.sources import other_files
from nbgui.core.contract.choices import ReadOptions, Source
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.report_sections import APPENDIX, DEFAULT_SECTIONS, Section
from nbgui.core.contract.settings import Settings, Validation
from nbgui.core.data.tagging import as_modelled, for_tag
from nbgui.core.explore.scope import whole_scope
from nbgui.core.io.open import SourceDataset
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.project.document.model_record import ModelRecord
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.core.project.document.testing import validate_in_project, validation_caveats
from nbgui.core.project.editing.new_models import record_after_training, validation_after_training
from nbgui.core.runtime.files import refuse_overwriting
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.summarising import FileSeries
from nbgui.core.workflows.train import train
from nbgui.core.workflows.validate import Evaluation, validate
from nbgui.presentation.names import table_name
from nbgui.presentation.report.content import data_report, model_report
from nbgui.presentation.report.findings import ClassifiedFile, Findings
from nbgui.presentation.report.layout import ENDINGS, Report


def run(options: Namespace, progress: Progress) -> None:
    """`options.write_report` draws and writes the report. The launcher supplies it, as it needs Qt."""
    if options.output.suffix.lower() not in ENDINGS:
        raise Refusal("wrong_ending", file=options.output.name, endings=ENDINGS)
    inputs = [options.data, options.replace_data, options.classify, options.test, options.test_class_file]
    refuse_overwriting(options.output, [*inputs, *options.test_join, *other_files(options)])
    sections = {*(APPENDIX if "all" in options.appendix else options.appendix)}
    if options.summarise:
        sections.add(Section.BY_CLASS)
    if not options.no_examples:
        sections |= DEFAULT_SECTIONS
    if options.no_model:
        report = _on_data(options, sections, progress.part(0, 0.9))
    else:
        report = model_report(_findings(options, progress.part(0, 0.7)), sections, progress.part(0.7, 0.9))
    options.write_report(report, options.output, progress.part(0.9, 1))


def _on_data(options: Namespace, sections: set[str], progress: Progress) -> Report:
    dataset = open_data(options, progress.part(0, 0.4))
    print_notices(dataset.notices)
    rows, tokenizing = as_modelled(dataset, None), Settings().effective_tokenizing
    scope = whole_scope(rows, tokenizing, weights_are_repeats=weights_are_repeats(options))
    return data_report(
        table_name(dataset), scope, "", dataset.notices, summary_columns_for(options), sections, progress.part(0.4, 1)
    )


def _findings(options: Namespace, progress: Progress) -> Findings:
    """Train and test a model as the window would, or test the one that a project has."""
    check_right_at_least(options)
    dataset, settings, project = open_to_evaluate(options, progress.part(0, 0.3))
    wanted, validation = right_at_least_for(options), validation_for(options)
    if project is not None:
        model, lineage = project.model(progress.quiet()), project.document.model
        assert lineage is not None
        model = model.pick(lineage.settings.tag)
        holdouts, testing = project.content.holdouts, progress.part(0.3, 1)
        evaluation = validate_in_project(lineage, model.classifier, dataset, validation, holdouts, testing)
    else:
        assert dataset is not None
        model, lineage, evaluation = _train_and_test(dataset, settings, validation, options, progress.part(0.3, 1))
    classifier, scope = model.classifier.with_summary(evaluation.record), None
    if dataset is not None and not lineage.is_guest:
        rows, tokenizing = for_tag(dataset, classifier.settings.tag), classifier.settings.effective_tokenizing
        scope = whole_scope(rows, tokenizing, weights_are_repeats=validation.weights_are_repeats)
    notices = [*evaluation.fitted_folds.notices, *validation_caveats(lineage, evaluation.validation)]
    print_notices([*(dataset.notices if dataset else ()), *notices])
    file = _classified_file(classifier, options.classify, progress.quiet()) if options.classify else None
    table = AnsweredRows(table_name(dataset), model, dataset) if dataset and scope else None
    newer = AnsweredRows(file.name, model, file.dataset) if file else None
    findings = Findings(
        source=table_name(dataset) if dataset else "",
        model=model,
        record=evaluation.record,
        evaluation=evaluation,
        scope=scope,
        file=file,
        series=FileSeries.of(table, newer) if table or newer else None,
        summary_columns=summary_columns_for(options),
        has_added_rows=lineage.is_extended,
        leaderboard=lineage.leaderboard,
        model_notices=lineage.notices,
        data_notices=dataset.notices if dataset else (),
        evaluation_notices=notices,
    )
    return findings if wanted is None else replace(findings, right_at_least=wanted)


def _train_and_test(
    dataset: SourceDataset, settings: Settings, validation: Validation, options: Namespace, progress: Progress
) -> tuple[Model, ModelRecord, Evaluation]:
    trained = train(dataset, settings, progress.part(0, 0.4), incumbent_for(dataset, options))
    check_named_classes(options, trained.classifier.classes)
    record = record_after_training(None, settings, trained, TrainedOn.of(dataset.version, dataset.choices))
    validation, learned = validation_after_training(validation, None, record), trained.classifier.settings
    cells = stored_test_cells_for(validation, options)
    evaluation = validate(for_tag(dataset, learned.tag), learned, validation, progress.part(0.4, 1), test_cells=cells)
    return trained.model, record, evaluation


def _classified_file(classifier: Classifier, path: str, progress: Progress) -> ClassifiedFile:
    dataset = open_for_model(Source(path), classifier.schema, ReadOptions(), progress, needed=classifier.columns)
    return ClassifiedFile.of(classifier, dataset, progress)
