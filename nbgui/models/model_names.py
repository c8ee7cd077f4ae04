"""Goes between the data's names and those of a model that was trained before a column or class was renamed."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.references import References
from nbgui.core.contract.settings import Settings, Validation
from nbgui.core.project.editing.renaming import Names, Renaming
from nbgui.models.state import State, TrainedModel

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Schema
    from nbgui.core.workflows.finishing import NameChanges


def with_references(state: State, references: References) -> State:
    return replace(state, **asdict(references))


def in_model_names(state: State, settings: Settings) -> Settings:
    """Give the priors, costs and cut-off the class names that the state's model knows."""
    model, dataset = state.model, state.dataset
    if model is None or model.trained_on is None or dataset is None or model.data == state.data:
        return settings
    names = Names.of(dataset.choices, dataset.schema)
    renaming = Renaming.between(names, model.trained_on.choices, model.classifier.schema)
    return settings if renaming.has_other_classes else renaming.follow(References(settings)).settings


def in_data_names(state: State, settings: Settings, validation: Validation) -> tuple[Settings, Validation]:
    """Give what was set for the state's model the names that the data has now."""
    model, dataset = state.model, state.dataset
    if model is None or model.trained_on is None or dataset is None or model.data == state.data:
        return settings, validation
    renaming = _renaming_since(model, dataset.choices, dataset.schema)
    if renaming.has_other_classes:
        return settings, validation
    followed = renaming.follow(References(settings, validation))
    return followed.settings, followed.validation


def with_model(state: State, model: TrainedModel) -> State:
    """Replace the model, and give the typed case and the summary's columns the names that the new one knows."""
    old, options = state.model, state.summary_options
    state = replace(state, model=model)
    if old is None or old.trained_on is None or model.trained_on is None:
        return state
    renaming = _renaming_since(old, model.trained_on.choices, model.classifier.schema)
    split_by, total_of = (name and renaming.columns.get(name, name) for name in (options.split_by, options.total_of))
    options = replace(options, split_by=split_by, total_of=total_of)
    return replace(state, case=renaming.case(state.case), summary_options=options)


def name_changes(state: State) -> NameChanges | None:
    """What has been renamed since training. None unless the model learned the class column of the open data."""
    from nbgui.core.workflows.finishing import NameChanges

    model, dataset = state.model, state.dataset
    if model is None or model.trained_on is None or model.is_guest or dataset is None:
        return None
    renaming = _renaming_since(model, dataset.choices, dataset.schema)
    return None if renaming.has_other_classes else NameChanges(renaming.columns, renaming.classes)


def _renaming_since(model: TrainedModel, choices: DataChoices, schema: Schema) -> Renaming:
    """Compare the names that a model was trained with to those under these choices."""
    assert model.trained_on is not None
    return Renaming.between(Names.of(model.trained_on.choices, model.classifier.schema), choices, schema)
