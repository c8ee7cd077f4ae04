"""The controller of answering in the grid of Many rows, and of how much is left to check."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from nbgui.controllers.classify.giving import Giving
from nbgui.controllers.classify.rows import final_of
from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.messages import Refusal
from nbgui.core.data.tag_lists import join_tags, split_tags
from nbgui.core.labelling.class_edits import class_name
from nbgui.core.labelling.learning import class_counts
from nbgui.core.labelling.same_rows import SameRows, find_same_rows
from nbgui.core.model.final_classes import FinalClasses
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.model.validation_summary import OFFERED_SHARES
from nbgui.core.runtime.arrays import Flags, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.finishing import NO_CHANGES, as_the_model_reads, with_classes_given
from nbgui.models.model_names import name_changes
from nbgui.models.state import Batch, Page, State
from nbgui.presentation.classify import sureness
from nbgui.presentation.classify.results_grid import ResultsGrid, with_final_classes
from nbgui.presentation.formats import as_tooltip
from nbgui.presentation.language import _, ngettext
from nbgui.views.pages.classify.file_tabs import BatchTab


@dataclass(frozen=True, eq=False)
class Answered:
    """The rows on show, with their classes as they are now."""

    batch: Batch
    final: FinalClasses
    is_doubtful: Flags
    classes: tuple[str, ...]
    """All that a row can be given, in the order of the Label page's keys."""
    colours: dict[str, int]

    @property
    def to_check(self) -> Flags:
        return self.is_doubtful & ~self.final.by_person


class AnsweringController(QObject):
    changed = Signal()
    grouped = Signal()

    def __init__(self, tab: BatchTab, services: Services) -> None:
        super().__init__(tab)
        self._tab, self._panel, self._services = tab, tab.answer, services
        self._listed: tuple[Batch, ResultsGrid] | None = None
        self._groups: Part[SameRows] = Part(services.runner, lambda _groups: self.grouped.emit())
        self.grouped.connect(self._show_row)
        self._rule: SureRule | None = None
        self.giving = Giving(services)
        self.answered: Answered | None = None
        tab.right_at_least.offer((share, sureness.share_in_words(share)) for share in OFFERED_SHARES)
        tab.right_at_least.chosen.connect(services.workspace.ask_right_at_least)
        tab.learn.clicked.connect(services.teaching.learn_held_answers)
        tab.results.class_typed.connect(self._type_in_row)
        tab.results.cell_chosen.connect(self._show_row)
        self._panel.field.picked.connect(self._type_for_selection)
        self._panel.confirm.clicked.connect(self._confirm)
        self._panel.give_same.clicked.connect(self._give_same)
        watch = services.workspace.watch
        watch(
            lambda state: (state.batch, state.dataset, state.pending_choices, state.model, state.right_at_least),
            self._refresh,
            Page.CLASSIFY,
        )
        watch(lambda state: (state.held_answers, state.busy), self._offer_learning, Page.CLASSIFY)

    def show(self, listed: tuple[Batch, ResultsGrid] | None) -> None:
        """Show a batch's grid, with the classes that its rows have now."""
        self._listed = listed
        self._refresh(self._services.workspace.state, same_rows=False)
        if listed is None:
            self._groups.clear()
        else:
            self._find_same_rows(listed[0])

    def _find_same_rows(self, batch: Batch) -> None:
        state = self._services.workspace.state
        dataset, changes = state.dataset, name_changes(state)

        def work(progress: Progress) -> SameRows:
            earlier = as_the_model_reads(dataset.included, batch.whole, changes) if dataset and changes else None
            return find_same_rows(batch.classified, earlier, state.right_at_least, progress)

        self._groups.ask(batch.classified, work)

    def is_mixed(self, row: int) -> bool:
        """Whether people have given rows like this one different classes."""
        same = self._groups.result
        return same is not None and row < len(same.is_mixed) and bool(same.is_mixed[row])

    def open_rows_like(self, row: int) -> Ints:
        """Find the other rows that are the same, and that no person has answered."""
        same = self._groups.result
        if same is None or self.answered is None or len(same.groups) != len(self.answered.is_doubtful):
            return np.zeros(0, np.intp)
        rows = np.flatnonzero(same.groups == same.groups[row])
        return rows.compress(~self.answered.final.by_person[rows] & (rows != row))

    def give_typed(self, rows: list[int], typed: str) -> bool:
        """Give rows the class or the tags that were typed. Return whether those could be read."""
        if self.answered is None:
            return False
        state, batch, classes = self._services.workspace.state, self.answered.batch, self.answered.classes
        own = (
            state.dataset
            if state.dataset and name_changes(state)
            else with_classes_given(batch.dataset, batch.whole, {})
        )
        try:
            if not typed.strip():
                label = ""
            elif batch.whole.tags:
                label = join_tags(dict.fromkeys(class_name(tag, classes, own) for tag in split_tags(typed)))
            else:
                label = typed if typed in classes else class_name(typed, classes, own)
                if label not in classes and own.table[own.schema.target or ""].reading.range_edges:
                    raise Refusal("unknown_classes", classes=[label], known=classes)
        except Refusal as refusal:
            self._services.workspace.report(refusal.notice)
            return False
        self.giving.give(dict.fromkeys(rows, label))
        return True

    def _refresh(self, state: State, *, same_rows: bool = True) -> None:
        tab, batch = self._tab, state.batch
        tab.right_at_least.show_value(state.right_at_least)
        if (
            self._listed is None
            or batch is None
            or state.model is None
            or batch.classified is not self._listed[0].classified
        ):
            self.answered = None
            self.changed.emit()
            return
        final, rule = final_of(state, batch), SureRule.of(state.model.whole, state.right_at_least)
        classes = _classes(state, batch)
        colours = _colours(state, batch, classes)
        answered = self.answered = Answered(batch, final, rule.doubtful(final.answers), classes, colours)
        has_tags = bool(batch.whole.tags)
        same_rows = same_rows and rule == self._rule  # a new rule may need a wider column
        self._rule = rule
        tab.results.offer_classes(answered.classes, has_tags=has_tags)
        self._panel.field.offer(answered.classes, has_tags=has_tags)
        grid = with_final_classes(self._listed[1], final, answered.is_doubtful, colours)
        tab.results.show_grid(grid, same_rows=same_rows)
        tab.progress.setText(sureness.progress_line(final, answered.is_doubtful))
        tab.progress.setToolTip(as_tooltip(sureness.rule_in_words(rule)))
        tab.rule.setText(sureness.rule_in_words(rule))
        # That line counts the model's answers, which would contradict the classes on show.
        tab.counts.setHidden(bool(final.by_person.any()) and not self._listed[1].shows_model)
        tab.check.allow("" if answered.to_check.any() else _("No row is left to check."))
        self._show_row()
        self.changed.emit()

    def _show_row(self) -> None:
        panel, row = self._panel, self._tab.results.current_row
        panel.setEnabled(self.answered is not None and row is not None)
        if self.answered is None or row is None:
            return
        final = self.answered.final
        same = len(self.open_rows_like(row)) if final.by_person[row] else 0
        panel.given.say(sureness.who_gave(final, row))
        panel.model_said.say(sureness.model_said(final, row))
        panel.same.say(sureness.same_rows(same, is_mixed=self.is_mixed(row)) if same else "")
        panel.give_same.setVisible(bool(same))

    def _selected(self) -> list[int]:
        rows: list[int] = self._tab.results.selection()[0].tolist()
        return rows

    def _type_in_row(self, row: int, typed: str) -> None:
        selected = self._selected()
        self.give_typed(selected if row in selected else [row], typed)

    def _type_for_selection(self, typed: str) -> None:
        if typed.strip() and self.give_typed(self._selected(), typed):
            self._panel.field.clear()

    def _confirm(self) -> None:
        if self.answered is not None:
            final = self.answered.final
            self.giving.give({row: final.labels[final.codes[row]] for row in self._selected()})

    def _give_same(self) -> None:
        row = self._tab.results.current_row
        if self.answered is not None and row is not None:
            final = self.answered.final
            self.giving.give(dict.fromkeys(self.open_rows_like(row).tolist(), final.labels[final.codes[row]]))

    def _offer_learning(self, state: State) -> None:
        count = sum(not answer.is_learned for answer in state.held_answers)
        label = ngettext("Add {count:,} answer to the model", "Add {count:,} answers to the model", count)
        self._tab.learn.setText(label.format(count=count))
        self._tab.learn.setVisible(bool(count))
        self._tab.learn.allow(_("Wait for the running job.") if state.is_changing else "")


def _classes(state: State, batch: Batch) -> tuple[str, ...]:
    changes = name_changes(state)
    given = list(class_counts(state.dataset)) if state.dataset and changes else []
    if changes is None and not batch.whole.tags:
        given = [*batch.whole.classes, *batch.given.values()]
    learned = ((changes or NO_CHANGES).classes.get(name, name) for name in batch.whole.classes)
    return tuple(dict.fromkeys(filter(None, (*given, *learned))))


def _colours(state: State, batch: Batch, classes: tuple[str, ...]) -> dict[str, int]:
    """A class keeps the colour that it has in the model, also under a new name. New classes take the next ones."""
    new_names, learned = (name_changes(state) or NO_CHANGES).classes, batch.whole.classes
    kept = {new_names.get(name, name) or "": place for place, name in enumerate(learned)}
    added = (name for name in classes if name not in kept)
    return {name: place for place, name in enumerate(added, len(learned))} | kept
