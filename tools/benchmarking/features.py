"""The features that the scaling section times, called as the window's jobs call them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from nbgui.core.contract.choices import DataChoices, Kind, ReadOptions, Source
from nbgui.core.contract.report_sections import DEFAULT_SECTIONS
from nbgui.core.contract.settings import Method, Settings, Validation, Variant
from nbgui.core.contract.summary_options import SummaryOptions
from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.confirmed import confirmed_first
from nbgui.core.explain.counterfactuals import smallest_counterfactual
from nbgui.core.explain.explanation import explain, tinted_texts
from nbgui.core.explain.nomogram import nomogram
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.explore.scatter import component_scatter
from nbgui.core.explore.scope import Scope, whole_scope
from nbgui.core.io.export import Sheet, export
from nbgui.core.io.open import SourceDataset, open_dataset
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.listing import Listing
from nbgui.core.model.model import Model
from nbgui.core.model.prediction import classify_table
from nbgui.core.project.storing.standalone import SavedProject, save_trained
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.core.summary.answered_rows import AnsweredRows
from nbgui.core.summary.summarising import FileSeries, summarise_classes
from nbgui.core.workflows.train import train
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import Evaluation, validate
from nbgui.presentation.answers_file import AnswerLayout, export_answers
from nbgui.presentation.explore.by_class import by_class_exhibit
from nbgui.presentation.explore.columns import Bars, column_profile, ranking_grid
from nbgui.presentation.explore.exhibits import Pick, in_class, rows_grid
from nbgui.presentation.explore.findings import findings
from nbgui.presentation.explore.overview import blanks_exhibit, overview_grid
from nbgui.presentation.explore.relationships import relationships
from nbgui.presentation.explore.segments import segments_exhibit
from nbgui.presentation.explore.two_columns import CrossTabCells, pair_view
from nbgui.presentation.explore.word_tables import telling_tables
from nbgui.presentation.model.model_tables import export_tables
from nbgui.presentation.model.score_tables import importance_grid, table_grid
from nbgui.presentation.report.content import model_report
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.web_page import as_html
from nbgui.presentation.scorer.workbook import export_scorer
from tools.benchmarking import formats, labelling
from tools.benchmarking.inputs import TARGET
from tools.benchmarking.stopwatch import Stopwatch, Timing

_CLASSIFIED_SHARE = 10  # each variant classifies one row in that many
_VARIANTS = {variant: Settings(variant) for variant in Variant if variant not in (Variant.AUTO, Variant.BEST)}


def time_features(data: Path, workbook_share: float) -> dict[str, Timing | None]:
    """None where the engine refuses: a variant that does not fit the columns, or a stated limit."""
    stopwatch = Stopwatch()
    measure = stopwatch.measure
    dataset = measure("Read CSV", partial(_opened, data))
    if workbook_share:
        rows, workbook = int(dataset.row_count * workbook_share), data.with_suffix(".xlsx")
        measure("Write workbook", partial(_write_workbook, dataset, rows, workbook))
        measure("Read workbook", partial(_opened, workbook))
        for name, path in formats.written(dataset, rows, data.parent):
            measure(f"Read {name}", partial(_opened, path))
    measure("Edit a cell", partial(_edit_a_cell, dataset))
    trained = measure("Train", partial(train, dataset, Settings()))
    classifier = trained.classifier
    evaluation = measure("10-fold validation", partial(validate, dataset, Settings(), Validation(Method.FOLDS)))
    measure("Test on the latest rows", partial(validate, dataset, Settings(), Validation(Method.LATEST, by="measure0")))
    for name, settings in _VARIANTS.items():
        measure(f"Variant: {name}", partial(_train_and_classify, dataset, settings))
    measure("Search", partial(train, dataset, Settings(Variant.BEST)))
    for name, view in _explore_views(dataset).items():
        measure(f"Explore: {name}", partial(view, whole_scope(dataset)))
    measure("Principal components", partial(component_scatter, whole_scope(dataset)))
    measure("Scorecard and nomogram", partial(_scorecard, classifier))
    measure("Export the tables", partial(export_tables, trained.model, data.with_name("tables.xlsx")))
    measure("Scoring workbook", partial(export_scorer, classifier, data.with_name("scorer.xlsx")))
    measure("Report, without drawing or appendix", partial(_report, classifier, dataset, evaluation))
    series = FileSeries.of(AnsweredRows("", trained.model, dataset))
    measure("Summary by final class", partial(summarise_classes, series, SummaryOptions()))
    measure("Explanation", partial(_explain, classifier, dataset))
    model, project = data.with_suffix(".nbmodel"), data.with_suffix(".nbproject")
    measure("Save a model", lambda _progress: save_model(trained.model, model))
    measure("Load a model", partial(load_model, model))
    measure("Save a project", partial(save_trained, trained, dataset, None, project))
    measure("Open a project", lambda progress: SavedProject.load(project).dataset(progress))
    again = measure("Read for a model", partial(_opened_for, classifier, data))
    measure("Add rows", partial(add_rows, trained.model, again, again=True))
    listings = {"": Listing(), ", 3 reasons": Listing(reasons=3), ", top 100": Listing(classifier.classes[0], 100)}
    for name, listing in listings.items():
        out = data.with_name("out.csv")
        measure(
            f"Classify and export{name}",
            partial(export_answers, trained.model, again, AnswerLayout(listing), out),
        )
    labelling.time_labelling(stopwatch, dataset, data.parent)
    return stopwatch.timings


def _edit_a_cell(dataset: SourceDataset, progress: Progress) -> None:
    edited = replace(dataset.choices, edited_cells={dataset.schema.columns[0].name: {0: "1"}})
    open_dataset(dataset.source, edited, progress, dataset)


def _scorecard(classifier: Classifier, progress: Progress) -> None:
    card = confirmed_first(scorecard(classifier))
    importance_grid(card)
    table_grid(card, card.tables[0])
    nomogram(classifier, 0, 1, progress)


def _opened(path: Path, progress: Progress) -> Dataset:
    return open_dataset(Source(str(path)), DataChoices(target=TARGET), progress)


def _opened_for(classifier: Classifier, path: Path, progress: Progress) -> Dataset:
    source, needed = Source(str(path)), classifier.columns
    return open_for_model(source, classifier.schema, ReadOptions(), progress, needed=needed, labelled=True)


def _write_workbook(dataset: Dataset, rows: int, path: Path, progress: Progress) -> None:
    cells = pa.table({name: column.cells[:rows] for name, column in dataset.table.columns.items()})
    export(path, Sheet("Data", [(cells, progress)], frozenset(cells.column_names)))


def _train_and_classify(dataset: Dataset, settings: Settings, progress: Progress) -> None:
    classifier = train(dataset, settings, progress).classifier
    classify_table(Model.of(classifier), dataset.table.take(slice(dataset.row_count // _CLASSIFIED_SHARE)), progress)


def _explore_views(dataset: Dataset) -> dict[str, Callable[[Scope, Progress], object]]:
    """List the views of the Explore page that apply to a dataset, as its controllers call them."""
    columns = dataset.schema.columns
    first = columns[0].name
    numbers = [column.name for column in columns if column.kind is Kind.NUMBER]
    categories = [column.name for column in columns if column.kind is Kind.CATEGORY]
    views = {
        "findings": findings,
        "overview": overview_grid,
        "summary by class": by_class_exhibit,
        "blanks": blanks_exhibit,
        "ranking": ranking_grid,
        "rates": lambda scope, progress: column_profile(scope, first, Bars.RATES, "time", None, progress),
        "segments": segments_exhibit,
        "rows of a bar": lambda scope, progress: rows_grid(scope, Pick(in_class(scope, 0)), progress),
    }
    if not numbers:
        return views | {"telling words": lambda scope, progress: telling_tables(scope, first, progress)}
    pairs = {"cross-tab": categories[:2], "box plots": [numbers[0], TARGET], "scatter": numbers[:2]}
    return views | {"heat map": relationships} | {name: partial(_pair, *columns) for name, columns in pairs.items()}


def _pair(first: str, second: str, scope: Scope, progress: Progress) -> None:
    pair_view(scope, first, second, CrossTabCells.COUNTS, progress)


def _report(classifier: Classifier, dataset: Dataset, evaluation: Evaluation, progress: Progress) -> None:
    findings = Findings("", Model.of(classifier), evaluation.record, evaluation, whole_scope(dataset))
    as_html(model_report(findings, DEFAULT_SECTIONS, progress), lambda _figure: b"")


def _explain(classifier: Classifier, dataset: Dataset, progress: Progress) -> None:
    explanation = explain(classifier, dataset.table.take(slice(1)), progress)
    tinted_texts(explanation)
    smallest_counterfactual(explanation, progress)
