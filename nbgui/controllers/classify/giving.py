"""Stores a person's answers to the classified rows, wherever on the page they are given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from nbgui.controllers.classify.rows import final_of, place_in
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import TableSource
from nbgui.core.data.dataset import Dataset
from nbgui.core.project.editing.held_answers import with_answers_held
from nbgui.core.project.editing.joining_rows import sources_for
from nbgui.core.project.editing.places import key_of, place_of, stacked_parts
from nbgui.core.runtime.progress import Progress
from nbgui.models.model_names import name_changes
from nbgui.models.state import Batch, State
from nbgui.presentation.language import _

_LANE = "keeping a file"


@dataclass
class _Waiting:
    """The answers to a file that is on its way into the table, by position in the file."""

    rows: Dataset
    labels: dict[int, str] = field(default_factory=dict)
    model_said: dict[int, str] = field(default_factory=dict)


class Giving:
    def __init__(self, services: Services) -> None:
        self._workspace, self._runner, self._data = services.workspace, services.runner, services.data
        self._waiting: _Waiting | None = None

    def give(self, by_row: Mapping[int, str]) -> None:
        """Give rows of the batch their classes, as one step. "" leaves a row to the model again."""
        state = self._workspace.state
        if (batch := state.batch) is None:
            return
        final, positions = final_of(state, batch), batch.dataset.table.positions
        labels, said = {}, {}
        for row, label in by_row.items():
            if label != (final.labels[final.codes[row]] if final.by_person[row] else ""):
                labels[int(positions[row])] = label
                if not final.by_person[row]:
                    said[int(positions[row])] = final.labels[final.model_codes[row]]
        if not labels:
            return
        if place := place_in(state, batch):
            self._store(place.start, labels, said)
        elif name_changes(state) is None:
            self._hold(batch, labels)
        elif batch.place is None:
            self._keep_file(state, batch, labels, said)

    def _store(self, start: int, labels: Mapping[int, str], said: Mapping[int, str], joins_step: bool = False) -> None:
        self._data.answer(
            {start + position: label for position, label in labels.items()},
            {start + position: cell for position, cell in said.items()},
            joins_step=joins_step,
        )

    def _hold(self, batch: Batch, labels: Mapping[int, str]) -> None:
        columns = batch.whole.schema.inputs_of(batch.whole.columns)
        self._data.hold_answers(partial(with_answers_held, table=batch.dataset.table, columns=columns, labels=labels))
        self._workspace.change_batch(replace(batch, given={**batch.given, **labels}))

    def _keep_file(self, state: State, batch: Batch, labels: dict[int, str], said: dict[int, str]) -> None:
        """The first answer makes a kept copy of the file a source of the table. Those that follow wait with it."""
        dataset, changes, session = state.dataset, name_changes(state), state.session
        assert dataset is not None and changes is not None and session is not None
        is_same_file = self._waiting is not None and self._waiting.rows is batch.dataset
        waiting = self._waiting = self._waiting if self._waiting and is_same_file else _Waiting(batch.dataset)
        waiting.labels |= labels
        waiting.model_said = said | waiting.model_said
        self._workspace.change_batch(replace(batch, given=dict(waiting.labels)))
        if is_same_file and (self._runner.is_running(_LANE) or self._data.is_reading):
            return

        def work(progress: Progress) -> list[TableSource]:
            sources = sources_for(batch.dataset, batch.parts, dataset, batch.whole, changes, progress)
            return session.store.kept.in_place_of(sources, batch.dataset, dataset)

        def add(sources: list[TableSource]) -> None:
            if self._workspace.state.opening == state.opening:
                self._data.add_sources(sources, then=partial(self._store_waiting, waiting, len(sources)))

        self._runner.start(_LANE, work, add, label=_("Adding the file…"))

    def _store_waiting(self, waiting: _Waiting, file_count: int) -> None:
        state = self._workspace.state
        assert state.dataset is not None
        files = tuple(map(key_of, stacked_parts(state.dataset.raw)[-file_count:]))
        place = place_of(state.dataset, files)
        assert place is not None
        self._store(place.start, waiting.labels, waiting.model_said, joins_step=True)
        if self._waiting is waiting:
            self._waiting = None
        if state.batch is not None and state.batch.dataset is waiting.rows:
            self._workspace.change_batch(replace(state.batch, files=files, place=place, given={}))
