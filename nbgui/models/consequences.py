"""What follows from training, an edit or a new setting: the pure rules behind the workspace's transitions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec.structs import replace as replace_fields

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import Decision, Method, Prior, Settings, Validation
from nbgui.core.project.document.provenance import TrainedOn
from nbgui.models.state import DataVersion, Model, Problem, State

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Dataset
    from nbgui.core.model.tag_model import AnyModel, TagModel
    from nbgui.core.workflows.train import Trained


def settings_after_edit(new: Dataset, old: Dataset, settings: Settings) -> Settings:
    """Follow renamed columns, and drop the priors and costs that were typed for other classes."""
    old_names, new_names = list(old.table.columns), list(new.table.columns)
    renamed = dict(zip(old_names, new_names, strict=True)) if len(old_names) == len(new_names) else {}
    if settings.families and old_names != new_names:
        families = {renamed.get(name, name): family for name, family in settings.families.items()}
        settings = replace_fields(settings, families=families)
    old_target = old.schema.target and renamed.get(old.schema.target, old.schema.target)
    if (old_target, _class_naming(old)) == (new.schema.target, _class_naming(new)):
        return settings
    prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
    return replace_fields(settings, prior=prior, typed_priors={}, decision=Decision())


def _class_naming(dataset: Dataset) -> object:
    """Return what decides the names of the classes, apart from the cells."""
    if dataset.schema.target is None:
        return None
    reading = dataset.table[dataset.schema.target].reading
    return reading.range_edges, reading.renamed_values


def settings_after_training(current: Settings, asked_with: Settings, trained: Trained) -> Settings:
    """Put the settings that training chose in the controls, unless the user has changed those meanwhile."""
    chosen = trained.classifier.settings
    if current.tag == asked_with.tag:  # training picks a tag if none was
        current, asked_with = (replace_fields(settings, tag=chosen.tag) for settings in (current, asked_with))
    if trained.leaderboard is not None and current.with_live_part_of(asked_with) == asked_with:
        return replace_fields(chosen.with_live_part_of(current), smoothing=chosen.smoothing)
    return chosen if current == asked_with else current


def validation_after_training(state: State, trained: Trained, data: DataVersion) -> Validation:
    """After a search, test on the rows that it set aside, since all the others helped to choose the settings."""
    old = state.model
    validation = Validation() if old is not None and old.is_guest else state.validation
    if trained.leaderboard is not None and trained.classifier.record is not None:
        has_test_file = validation.method is Method.TEST_FILE and validation.test_file is not None
        return validation if has_test_file else replace_fields(validation, method=Method.SET_ASIDE)
    is_same = old is not None and old.data == data and old.classifier.settings == trained.classifier.settings
    if validation.method is Method.SET_ASIDE and not is_same:
        return replace_fields(validation, method=Method.FOLDS)
    return validation


def trained_model(state: State, trained: Trained, data: DataVersion) -> Model:
    old, classifier = state.model, trained.classifier
    # Save must not replace unasked a file with added rows, someone else's model, or a model of another column.
    is_successor = (
        old is not None
        and not (old.is_extended or old.is_guest)
        and old.classifier.schema.target == classifier.schema.target
    )
    path = state.model_path if is_successor else None
    model = Model(
        classifier,
        data,
        trained.notices,
        trained_on=TrainedOn.of(data.version, data.choices),
        path=path,
        tags=tags_of(trained),
    )
    if trained.leaderboard is not None:
        was_searched = classifier.record is not None
        return replace(
            model, leaderboard=trained.leaderboard, searched_from=state.own_settings, was_searched=was_searched
        )
    if old is not None and old.data == data and not old.is_extended:
        model = replace(model, was_searched=old.was_searched)
        entries = old.leaderboard.entries if old.leaderboard else ()
        if any(entry.settings.with_live_part_of(classifier.settings) == classifier.settings for entry in entries):
            return replace(model, leaderboard=old.leaderboard, searched_from=old.searched_from)
    return model


def tags_of(trained: Trained) -> TagModel | None:
    from nbgui.core.model.tag_model import as_tags
    from nbgui.core.workflows.tags import whole_of

    return as_tags(whole_of(trained))


def with_whole(model: Model, whole: AnyModel, tag: str | None) -> Model:
    """Give a model other classifiers, and pick that of `tag`. A model that was saved stays so."""
    from nbgui.core.model.tag_model import as_tags, classifier_for

    classifier = classifier_for(whole, tag)
    saved_settings = classifier.settings if model.is_saved else None if model.tags else model.saved_settings
    return replace(model, classifier=classifier, tags=as_tags(whole), saved_settings=saved_settings)


def with_summary(state: State) -> State:
    """Store in the model the accuracy that is to be reported for it."""
    model = state.model
    if model is None:
        return state
    evaluation = state.evaluation if state.evaluation_is_current else None
    has_these_costs = evaluation is not None and evaluation.results.answers.decision == state.settings.decision
    tested = evaluation.record if evaluation is not None and has_these_costs else None
    summary = model.reported_summary(state.test, tested)
    if summary is None or summary is model.classifier.record:
        return state
    return replace(state, model=replace(model, classifier=model.classifier.with_summary(summary)))


def with_live_settings(model: Model | None, settings: Settings) -> tuple[Model | None, Problem | None]:
    """Apply λ, priors and costs to a model, or return it unchanged with the reason."""
    if model is None:
        return None, None
    if settings.tag != model.classifier.settings.tag:  # its priors and costs are about other classes
        return model, None
    try:
        classifier = model.classifier.with_settings(settings)
    except Refusal as refusal:
        is_live_change = model.classifier.settings.with_live_part_of(settings) == settings
        return model, Problem(refusal.notice) if is_live_change else None
    return model if classifier is model.classifier else replace(model, classifier=classifier), None
