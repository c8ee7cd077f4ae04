"""Adding rows to a trained model, without its old data."""

from dataclasses import replace

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.contract.settings import Prior, Variant
from nbgui.core.data.cases import TrainingData
from nbgui.core.data.cells.spellings import natural_order
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Dataset, Schema
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.data.tagging import for_tag, tags_of
from nbgui.core.data.values import unite_labels
from nbgui.core.fitting.count import count_rows, training_data, with_met_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.joint_tables import as_counted, with_merged_tables
from nbgui.core.model.lone_values import with_lone_values_rounded
from nbgui.core.model.model import Model
from nbgui.core.model.sealed_words import with_repeats_opened
from nbgui.core.runtime.parallel import abandonable
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.train import Trained


@abandonable
def add_rows(model: Model, dataset: Dataset, progress: Progress, *, again: bool = False) -> Trained:
    """Count more rows into every classifier of a model. The notices include those of `dataset`.

    The result equals training on all the rows at once, except that bins, links and weights are kept; notices name them.
    Rows that the model has counted before are refused, unless they are to count `again`.
    """
    parts = [
        _add_to_classifier(classifier, for_tag(dataset, classifier.settings.tag), part, again)
        for classifier, part in progress.shared(model.classifiers)
    ]
    trained = Trained.joining(parts, model.classifier.settings.tag)
    notices = [*trained.notices, *(notice.without_fixes() for notice in dataset.notices)]
    known = {tag.casefold() for tag in model.tags}
    if known and (unknown := [tag for tag in tags_of(dataset) if tag.casefold() not in known]):
        notices.append(Notice("new_tags_not_learned", {"tags": unknown}, warning=True))
    return replace(trained, notices=tuple(notices))


def _add_to_classifier(classifier: Classifier, dataset: Dataset, progress: Progress, again: bool) -> Trained:
    classifier = as_counted(classifier)
    _, added_weighting = training_data(dataset, progress.part(0, 0.05))
    weighting = classifier.weighting.merged(added_weighting)
    weighted = added_weighting.rows > 0
    training = TrainingData(dataset, weighting.scale)
    fingerprint = classifier.fingerprint
    if fingerprint is not None and len(training.sample):
        if not again and fingerprint.has_counted(training.sample):
            raise Refusal("rows_already_counted")
        fingerprint = fingerprint.with_rows(training.sample)
    terms = [
        term.extended(training, subprogress) for term, subprogress in progress.part(0.05, 0.4).shared(classifier.terms)
    ]
    added = count_rows(terms, training, progress.part(0.4, 1))
    if not added.rows:
        raise Refusal("no_labelled_rows", column=dataset.schema.target)
    old = classifier.statistics.for_classes(classifier.statistics.classes, weighting.scale / classifier.weighting.scale)
    merged = with_met_classes(old.merged(added), dataset)
    opened = list(map(with_repeats_opened, terms, merged.terms))
    terms = [term for term, _ in opened]
    statistics = replace_fields(merged, terms=tuple(counts for _, counts in opened))

    notices = [*training.found, Notice("rows_added", {"rows": added.rows, "total": statistics.rows})]
    if classifier.schema.weight and not weighted:
        notices.append(Notice("added_without_weights", {"column": classifier.schema.weight}))
    settings, new_classes = classifier.settings, sorted(set(statistics.classes.to_pylist()) - set(classifier.classes))
    if new_classes:
        notices.append(Notice("classes_added", {"classes": new_classes}))
    if new_classes and settings.prior is Prior.TYPED:
        settings = replace_fields(settings, prior=Prior.SMOOTHED, typed_priors={})
        notices.append(Notice("typed_priors_dropped", warning=True))
    kept = {what for term in terms for what in term.learns} | ({"weights"} if classifier.tuning else set())
    if settings.variant is Variant.AUTO and classifier.tuning:
        kept.add("choices")
    notices += [Notice(f"kept_{what}") for what in sorted(kept)]
    tuning = classifier.tuning and classifier.tuning.for_classes(classifier.statistics.classes, statistics.classes)
    schema = _with_new_spellings(classifier.schema, dataset.included)
    updated = Classifier(
        schema,
        settings,
        tuple(terms),
        statistics,
        tuning,
        weighting,
        fingerprint=fingerprint,
        profile=classifier.profile,
        moved_from=classifier.moved_from,
    )
    return Trained(Model.of(with_merged_tables(with_lone_values_rounded(updated))), tuple(notices))


def _with_new_spellings(schema: Schema, added: Table) -> Schema:
    """Add the categories of the added rows to the schema, so that they are recognised however they are typed."""

    def widened(column: ColumnReading) -> ColumnReading:
        if column.kind is not Kind.CATEGORY or not column.used or column.name not in added.columns:
            return column
        labels, _ = unite_labels(strings_of(column.spellings), added[column.name].categories.labels)
        return replace_fields(column, spellings=tuple(labels.take(natural_order(labels)).to_pylist()))

    return replace_fields(schema, columns=tuple(map(widened, schema.columns)))
