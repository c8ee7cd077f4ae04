"""The features that the scaling section times, called as the window's jobs call them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from nbgui.core.choices import DataChoices, Kind, ReadOptions, Source
from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.counterfactuals import smallest_counterfactual
from nbgui.core.explain.explanation import explain, tinted_texts
from nbgui.core.explore.classes import explored_rows
from nbgui.core.explore.profiles import distribution, words_in
from nbgui.core.explore.ranking import rank_columns
from nbgui.core.explore.scatter import component_scatter
from nbgui.core.explore.words import telling_words
from nbgui.core.io.export import Sheet, export
from nbgui.core.io.open import open_dataset
from nbgui.core.io.open_for_model import open_for_model
from nbgui.core.messages import Refusal
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.prediction import classify_table
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings, Stage, TokenizerOptions, Validation, Variant
from nbgui.core.storage.model_file import load_model, save_model
from nbgui.core.workflows.train import train
from nbgui.core.workflows.update import add_rows
from nbgui.core.workflows.validate import Evaluation, validate
from nbgui.presentation.predictions import export_predictions
from nbgui.presentation.report.content import Findings, report_blocks
from nbgui.presentation.report.layout import as_html
from tools.benchmarking.inputs import TARGET
from tools.benchmarking.stopwatch import Timing, timed

_CLASSIFIED_SHARE = 10  # each variant classifies one row in that many
_VARIANTS = {variant: Settings(variant) for variant in Variant if variant not in (Variant.AUTO, Variant.BEST)}
_VARIANTS["weighted, with pairs"] = Settings(Variant.BEST, stage=Stage.PAIRS)


def time_features(data: Path, workbook_share: float) -> dict[str, Timing | None]:
    """None where the engine refuses: a variant that does not fit the columns, or a stated limit."""
    timings: dict[str, Timing | None] = {}

    def measure(name: str, work: Callable[[Progress], Any]) -> Any:
        try:
            result, timings[name] = timed(work)
        except Refusal:
            result = timings[name] = None
        return result

    dataset = measure("Read CSV", partial(_opened, data))
    if workbook_share:
        workbook = data.with_suffix(".xlsx")
        measure("Write workbook", partial(_write_workbook, dataset, int(dataset.row_count * workbook_share), workbook))
        measure("Read workbook", partial(_opened, workbook))
    classifier = measure("Train", partial(train, dataset, Settings())).classifier
    evaluation = measure("10-fold validation", partial(validate, dataset, Settings(), Validation()))
    for name, settings in _VARIANTS.items():
        measure(f"Variant: {name}", partial(_train_and_classify, dataset, settings))
    measure("Search", partial(train, dataset, Settings(Variant.BEST)))
    measure("Explore", partial(_explore, dataset))
    measure("Principal components", partial(component_scatter, dataset, TokenizerOptions()))
    measure("Report, without drawing", partial(_report, classifier, dataset, evaluation))
    measure("Explanation", partial(_explain, classifier, dataset))
    model = data.with_suffix(".nbmodel")
    measure("Save", lambda _progress: save_model(classifier, model))
    measure("Load", partial(load_model, model))
    again = measure("Read for a model", partial(_opened_for, classifier, data))
    measure("Update", partial(add_rows, classifier, again))
    measure("Classify and export", partial(export_predictions, classifier, again, data.with_name("out.csv")))
    return timings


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
    classify_table(classifier, dataset.table.take(slice(dataset.row_count // _CLASSIFIED_SHARE)), progress)


def _explore(dataset: Dataset, progress: Progress) -> None:
    """Every column ranked, and the first one charted."""
    rows, first = explored_rows(dataset), dataset.schema.columns[0]
    rank_columns(rows, dataset.schema, TokenizerOptions(), progress)
    distribution(rows, first.name, TokenizerOptions(), "month", progress)
    if first.kind is Kind.TEXT:
        telling_words(rows, words_in(rows, first.name, TokenizerOptions(), progress), progress)


def _report(classifier: Classifier, dataset: Dataset, evaluation: Evaluation, progress: Progress) -> None:
    findings = Findings(
        source="",
        classifier=classifier,
        is_current=True,
        model_notices=(),
        leaderboard=None,
        record=evaluation.results.record,
        dataset=dataset,
        has_added_rows=False,
        data_notices=dataset.notices,
        evaluation=evaluation,
        evaluation_notices=(),
    )
    as_html("", report_blocks(findings, progress), lambda _figure: b"", in_browser=True)


def _explain(classifier: Classifier, dataset: Dataset, progress: Progress) -> None:
    explanation = explain(classifier, dataset.table.take(slice(1)), progress)
    tinted_texts(explanation)
    smallest_counterfactual(explanation, progress)
