"""Finds what was renamed between two states of the data, and makes all that names a column or class follow."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.choices import ColumnChoice, DataChoices
from nbgui.core.contract.edits import relabelled_names
from nbgui.core.contract.references import References, RowFilter
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Decision, Method, Prior, Settings, Validation

if TYPE_CHECKING:
    from nbgui.core.data.dataset import Schema

NewNames = Mapping[str, str | None]
"""By old name. None is for what was deleted, and a name that is not listed stays."""

_NO_CHOICE = ColumnChoice()


class Names(Saved, frozen=True):
    """What the columns and classes were called at one time."""

    choices: DataChoices = field(name="choices")
    """Only those that give names."""
    target: str | None = field(name="target")
    class_edges: tuple[float, ...] = field(name="class_edges")
    """Where the class column was cut into ranges."""

    @classmethod
    def of(cls, choices: DataChoices, schema: Schema) -> Self:
        edges = next((column.range_edges for column in schema.columns if column.name == schema.target), ())
        return cls(naming_choices(choices), schema.target, edges)


def naming_choices(choices: DataChoices) -> DataChoices:
    """Keep only the choices that give names."""
    return DataChoices(
        columns=choices.columns, added_columns=choices.added_columns, renamed_columns=choices.renamed_columns
    )


@dataclass(frozen=True)
class Renaming:
    """What an edit, an undo or several of them did to the names."""

    columns: Mapping[str, str]
    present_columns: Collection[str]
    values: Mapping[str, NewNames]
    """The new names of categories' values, by the column's old name."""
    classes: NewNames
    relabelled: NewNames
    """Those classes or tags whose cells were rewritten."""
    has_other_classes: bool
    """The class column is another one, or is cut into other ranges."""

    @classmethod
    def between(cls, old: Names, choices: DataChoices, schema: Schema) -> Self:
        """Compare earlier names with those of the data that has these choices and this schema."""
        new = Names.of(choices, schema)
        columns = renamed_columns(old.choices, choices)
        old_names = {name: old_name for old_name, name in columns.items()}
        values, relabelled = {}, {}
        for reading in schema.columns:
            old_name = old_names.get(reading.name, reading.name)
            before, now = old.choices.columns.get(old_name, _NO_CHOICE), choices.columns.get(reading.name, _NO_CHOICE)
            if before is not now:
                relabelled[old_name] = relabelled_names(before.relabellings, now.relabellings)
                values[old_name] = _renamed_values(before, now, set(reading.labels)) | relabelled[old_name]
        target = old.target or ""
        has_other_classes = (columns.get(target, target), old.class_edges) != (new.target or "", new.class_edges)
        present = {reading.name for reading in schema.columns}
        return cls(columns, present, values, values.get(target, {}), relabelled.get(target, {}), has_other_classes)

    def column(self, name: str | None) -> str | None:
        """A column's new name, or None if it is gone."""
        name = self.columns.get(name or "", name)
        return name if name in self.present_columns else None

    def case(self, cells: Mapping[str, str]) -> dict[str, str]:
        """A typed case under the new names of its columns and values."""
        stale = set(self.columns.values()).difference(self.columns)
        return {
            self.columns.get(name, name): self.values.get(name, {}).get(cell, cell) or ""
            for name, cell in cells.items()
            if name not in stale
        }

    def follow(self, references: References) -> References:
        """Give the references the new names, and drop those to what is gone."""
        split_by = references.split_by and self.column(references.split_by)
        return References(
            self._settings(references.settings),
            self._validation(references.validation),
            self._row_filter(references.row_filter),
            split_by,
            self._remaining(references.summary_columns),
        )

    def _remaining(self, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if names is None else tuple(filter(None, map(self.column, names)))

    def _settings(self, settings: Settings) -> Settings:
        families = {new: family for name, family in settings.families.items() if (new := self.column(name))}
        settings = replace(settings, families=families)
        tag = settings.tag and self.relabelled.get(settings.tag, settings.tag)
        if self.has_other_classes or (settings.tag and not tag):
            prior = Prior.SMOOTHED if settings.prior is Prior.TYPED else settings.prior
            return replace(settings, prior=prior, typed_priors={}, decision=Decision(), tag=None)
        classes = self._modelled_classes(settings.tag)
        priors, decision = _priors(settings.typed_priors, classes), _decision(settings.decision, classes)
        return replace(settings, typed_priors=priors, decision=decision, tag=tag)

    def _validation(self, validation: Validation) -> Validation:
        by = self.column(validation.by)
        if validation.by and not by and validation.method in (Method.TIME_ORDER, Method.LATEST, Method.SET_ASIDE):
            validation = replace(validation, method=Method.AUTO)
        if self.has_other_classes:
            return replace(validation, by=by, label_map={})
        label_map = {label: self.classes.get(name, name) for label, name in validation.label_map.items()}
        label_map_left = {label: name for label, name in label_map.items() if name and name != label}
        return replace(validation, by=by, label_map=label_map_left)

    def _row_filter(self, row_filter: RowFilter) -> RowFilter:
        """A search for the whole of a value follows that value."""
        column = row_filter.column and self.column(row_filter.column)
        if row_filter.column and not column:
            return RowFilter()
        for name, values in self.values.items():
            if row_filter.column in (None, name) and (search := values.get(row_filter.search)):
                return RowFilter(search, column)
        return RowFilter(row_filter.search, column)

    def _modelled_classes(self, tag: str | None) -> NewNames:
        """The new names of the classes that a model answers with: for a tag, its no and its yes."""
        if tag is None:
            return self.classes
        from nbgui.core.data.tag_lists import tag_classes

        return dict(zip(tag_classes(tag), tag_classes(self.relabelled.get(tag) or tag), strict=True))


def renamed_columns(old: DataChoices, new: DataChoices) -> dict[str, str]:
    """Find the new names by the old. A source's column is known by its name there, and an added one by its place."""
    sources = old.renamed_columns | new.renamed_columns
    names = {old.renamed_columns.get(source, source): new.renamed_columns.get(source, source) for source in sources}
    were_added, added = ([column.name for column in choices.added_columns] for choices in (old, new))
    for before, now in zip(were_added, added, strict=False):
        if before not in added and now not in were_added:
            names[before] = now
    return {before: now for before, now in names.items() if before != now}


def _renamed_values(old: ColumnChoice, new: ColumnChoice, labels: Collection[str]) -> dict[str, str | None]:
    """Compare the names that values are shown by. When a merge is taken apart, a name that remains stays."""
    before, now = dict(old.renamed_values), dict(new.renamed_values)
    pairs = [(before.get(value, value), now.get(value, value)) for value in before | now]
    remaining = set(labels).difference(now.values())
    remaining |= {name for name, new_name in pairs if name == new_name or (name in labels and new_name not in labels)}
    return {name: new_name for name, new_name in reversed(pairs) if name not in remaining}


def _priors(priors: Mapping[str, float], classes: NewNames) -> dict[str, float]:
    """Merged classes add up their priors."""
    renamed: dict[str, float] = {}
    for old_name, prior in priors.items():
        if (name := classes.get(old_name, old_name)) is not None:
            renamed[name] = renamed.get(name, 0) + prior
    return renamed


def _decision(decision: Decision, classes: NewNames) -> Decision:
    """Where merged classes had different costs, the higher holds. Mistaking one for the other is no mistake now."""
    costs: dict[str, dict[str, float]] = {}
    for old_truth, answers in decision.costs.items():
        for old_answer, cost in answers.items():
            truth, answer = classes.get(old_truth, old_truth), classes.get(old_answer, old_answer)
            if truth is not None and answer is not None and (truth == answer) == (old_truth == old_answer):
                row = costs.setdefault(truth, {})
                row[answer] = max(cost, row.get(answer, 0))
    cut_off = decision.cut_off
    if cut_off is not None:
        name = classes.get(cut_off.name, cut_off.name)
        cut_off = None if name is None else replace(cut_off, name=name)
    return replace(decision, costs=costs, cut_off=cut_off)
