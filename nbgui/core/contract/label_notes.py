"""What the user has decided while labelling one class column, apart from the labels. Imports nothing heavy."""

from collections.abc import Mapping
from typing import Self

from msgspec import field
from msgspec.structs import replace

from nbgui.core.contract.saved import Saved


class LabelNotes(Saved, frozen=True):
    """Rows are named by their source positions, as labels are."""

    classes: tuple[str, ...] = field(name="classes", default=())
    """In the order of their keys. A class is listed before any row has it."""
    keywords: dict[str, tuple[str, ...]] = field(name="keywords", default_factory=dict)
    """By class."""
    rejected_words: dict[str, tuple[str, ...]] = field(name="rejected_words", default_factory=dict)
    """By class: suggested words that the user turned down."""
    asked: tuple[int, ...] = field(name="asked", default=())
    """The rows that the product offered and the user labelled, oldest first."""
    checked: tuple[int, ...] = field(name="checked", default=())
    """Those of `asked` that were drawn at random and shown without a suggestion."""
    skipped: tuple[int, ...] = field(name="skipped", default=())
    has_tags: bool | None = field(name="has_tags", default=None)
    """Whether a cell lists several tags rather than one class. None means "guess"."""
    model_said: dict[int, str] = field(name="model_said", default_factory=dict)
    """For each row that a person checked in a classified file: the model's answer at the time, or ""."""

    @property
    def rows(self) -> frozenset[int]:
        """Every row that the notes name."""
        return frozenset((*self.asked, *self.checked, *self.skipped, *self.model_said))

    def with_classes_renamed(self, new_names: Mapping[str, str | None]) -> Self:
        """Rename classes, and delete those whose new name is None. One that joins another gives up its key."""
        staying = {name for name in self.classes if new_names.get(name, name) == name}
        kept = [name for name in self.classes if name in staying or new_names[name] not in staying]

        def move(words: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
            moved: dict[str, tuple[str, ...]] = {}
            for old_name in sorted(words, key=new_names.__contains__):
                if (name := new_names.get(old_name, old_name)) is not None:
                    moved[name] = tuple(dict.fromkeys((*moved.get(name, ()), *words[old_name])))
            return moved

        classes = tuple(dict.fromkeys(filter(None, (new_names.get(name, name) for name in kept))))
        return replace(
            self,
            classes=classes,
            keywords=move(self.keywords),
            rejected_words=move(self.rejected_words),
            model_said={row: new_names.get(cell, cell) or "" for row, cell in self.model_said.items()},
        )

    def with_rows_moved(self, new_positions: Mapping[int, int]) -> Self:
        """Follow the rows into a changed source. A row that `new_positions` lacks is forgotten."""

        def move(rows: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(new_positions[row] for row in rows if row in new_positions)

        said = {new_positions[row]: cell for row, cell in self.model_said.items() if row in new_positions}
        return replace(
            self, asked=move(self.asked), checked=move(self.checked), skipped=move(self.skipped), model_said=said
        )
