"""What the Label page's controllers share: the latest labels, and the learning that follows them in the background."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.label_notes import LabelNotes
from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Dataset
from nbgui.core.data.tagging import has_tags, notes_of
from nbgui.core.labelling.accuracy import LearningCurve, measure_curve
from nbgui.core.labelling.keywords import Topic, find_topics, suggest_words
from nbgui.core.labelling.learning import Lesson, class_counts, learn
from nbgui.core.labelling.pool import Pool
from nbgui.core.runtime.progress import Progress
from nbgui.models.state import Page, State
from nbgui.presentation.label.cards import RowCard, plain_card, suggesting_card
from nbgui.presentation.language import _

_ROWS_AHEAD = 16
_CHECKS_AT_A_TIME = 5


@dataclass(frozen=True, eq=False)
class Prepared:
    """A lesson, with all that the page needs to go on without waiting."""

    lesson: Lesson
    teaching: list[RowCard]
    checking: list[RowCard]
    current: RowCard | None
    """The row that was on show, as this lesson sees it."""
    words: dict[str, tuple[str, ...]]


class LabelSession(QObject):
    restarted = Signal()
    """Other rows, or another class column, are being labelled."""
    edited = Signal()
    learned = Signal()
    measured = Signal()
    grouped = Signal()
    refused = Signal(object)

    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self._services = services
        self.dataset: Dataset | None = None
        """None unless there is data with a class column."""
        self.counts: dict[str, int] = {}
        self.has_tags = False
        self.came_labelled = False
        """Every row has a class, and none got it on this page. There is then nothing to learn or ask."""
        self.prepared: Prepared | None = None
        self.curve: LearningCurve | None = None
        self.topics: list[Topic] = []
        self.shown_position: int | None = None
        self._opening = -1
        self._learning: Part[Prepared] = Part(services.runner, self._take_lesson, self._take_refusal)
        self._measuring: Part[LearningCurve] = Part(services.runner, self._take_curve)
        self._grouping: Part[list[Topic]] = Part(services.runner, self._take_topics)

    def follow(self) -> None:
        """Start following the workspace, once the signals are connected."""
        self._services.workspace.watch(
            lambda state: (state.dataset, state.settings.tokenizing, state.settings.min_count), self._update, Page.LABEL
        )

    @property
    def notes(self) -> LabelNotes:
        """The latest, even while the dataset is catching up."""
        target = self.dataset.schema.target if self.dataset else None
        return self._services.data.choices.label_notes.get(target or "", LabelNotes())

    @property
    def given(self) -> Mapping[int, str]:
        """The latest labels that the user gave, by position."""
        return self._services.data.choices.corrected_labels

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.counts)

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.dataset.schema.predictors] if self.dataset else []

    @property
    def lesson(self) -> Lesson | None:
        return None if self.prepared is None else self.prepared.lesson

    @property
    def pool(self) -> Pool | None:
        return None if self.prepared is None else self.prepared.lesson.pool

    def ordered_notes(self) -> LabelNotes:
        """The notes to build an edit on. They list every class, so that no key moves when rows are labelled."""
        notes = self.notes
        return replace(notes, classes=tuple(dict.fromkeys((*notes.classes, *self._unlisted_classes()))))

    def store(self, notes: LabelNotes, labels: Mapping[int, str] | None = None) -> None:
        """Make one undoable edit."""
        self._services.data.label(labels or {}, notes)

    def _unlisted_classes(self) -> list[str]:
        if self.dataset is None:
            return []
        listed = self.dataset.choices.label_notes.get(self.dataset.schema.target or "", LabelNotes()).classes
        return [name for name in self.counts if name not in listed]

    def _update(self, state: State) -> None:
        old = self.dataset
        new = self.dataset = state.dataset if state.dataset and state.dataset.schema.target else None
        self.counts = class_counts(new) if new else {}
        self.has_tags = new is not None and has_tags(new)
        self.came_labelled = new is not None and _came_labelled(new)
        is_new = self._opening != state.opening or self.came_labelled
        if is_new or old is None or new is None or not _has_same_rows(old, new):
            self._opening = state.opening
            self._restart()
        self.edited.emit()
        self._learn()

    def _restart(self) -> None:
        for part in (self._learning, self._measuring, self._grouping):
            part.clear()
        self.prepared = self.curve = self.shown_position = None
        self.topics = []
        self.restarted.emit()

    def _learn(self) -> None:
        """A running job is left to finish, or quick labelling would never let one end. The next follows it."""
        dataset, settings = self.dataset, self._services.workspace.state.settings
        if dataset is None or self.came_labelled or self._learning.is_running:
            return
        earlier, position, columns = self.lesson, self.shown_position, self.columns

        def work(progress: Progress) -> Prepared:
            return _prepare(learn(dataset, settings, progress, earlier), position, columns, progress.quiet())

        self._learning.ask((dataset.choices, settings), work, label="" if earlier else _("Studying the rows…"))

    def _take_lesson(self, prepared: Prepared | None) -> None:
        if prepared is None:
            return
        self.prepared, pool = prepared, prepared.lesson.pool
        self._grouping.ask(pool, partial(find_topics, pool))
        self.learned.emit()
        self._learn()
        self._measure()

    def _take_refusal(self, notice: Notice) -> None:
        self.refused.emit(notice)
        self._learn()

    def _measure(self) -> None:
        """This takes several fits, so during quick labelling it waits for a few more checked rows."""
        lesson, earlier = self.lesson, self.curve
        if self._learning.is_running and earlier and len(self.notes.checked) < earlier.checked + _CHECKS_AT_A_TIME:
            return
        if lesson is not None and not self._measuring.is_running:
            self._measuring.ask(lesson, partial(measure_curve, lesson, earlier))

    def _take_curve(self, curve: LearningCurve | None) -> None:
        if curve is not None:
            self.curve = curve
            self.measured.emit()
            self._measure()

    def _take_topics(self, topics: list[Topic] | None) -> None:
        if topics is not None:
            self.topics = topics
            self.grouped.emit()


def _came_labelled(dataset: Dataset) -> bool:
    target = dataset.schema.target
    return target is not None and not dataset.included[target].missing and not notes_of(dataset).asked


def _has_same_rows(old: Dataset, new: Dataset) -> bool:
    """Whether cards made from `old` still show the rows of `new`."""
    names = [column.name for column in new.schema.predictors]
    return (
        old.schema.target == new.schema.target
        and old.choices.excluded_rows == new.choices.excluded_rows
        and names == [column.name for column in old.schema.predictors]
        and all(old.table[name] is new.table[name] for name in names)
    )


def _prepare(lesson: Lesson, position: int | None, columns: list[str], progress: Progress) -> Prepared:
    table, model = lesson.pool.table, lesson.model

    def card(row: int) -> RowCard:
        return (
            plain_card(table, row, columns) if model is None else suggesting_card(table, row, columns, model, progress)
        )

    teaching = [card(row) for row in lesson.teaching_rows(_ROWS_AHEAD, progress).tolist()]
    checking = [plain_card(table, row, columns, is_check=True) for row in lesson.checking_rows(_ROWS_AHEAD).tolist()]
    current = [card(row) for row in lesson.pool.find([] if position is None else [position]).tolist()]
    return Prepared(lesson, teaching, checking, next(iter(current), None), suggest_words(lesson, progress))
