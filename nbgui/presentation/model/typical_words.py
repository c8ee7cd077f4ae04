"""Each class's typical words, side by side."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.explain.confirmed import confirmed_values
from nbgui.core.explain.scorecard import Scorecard, ScorePart
from nbgui.core.explain.telling_words import telling_by_class
from nbgui.core.runtime.arrays import Ints
from nbgui.presentation.feature_names import value_name
from nbgui.presentation.grid import Grid, class_names, texts
from nbgui.presentation.language import _
from nbgui.presentation.model.score_tables import labels_of

_MOST_CLASSES_ACROSS = 6
_WORDS_DOWN, _WORDS_ACROSS = 30, 5
_NO_WORD = -1


@dataclass(frozen=True, eq=False)
class TypicalWords:
    grid: Grid
    places: Ints
    """For each row and field of the grid, the word's row in its table."""

    def word_at(self, row: int, field: int) -> int | None:
        place = int(self.places[row, field])
        return None if place == _NO_WORD else place


def typical_words(card: Scorecard, part: ScorePart, title: str) -> TypicalWords | None:
    """List the words that point to each class by more than chance could. None if there are none.

    Few classes have a column each, and many a row each if they have such a word.
    """
    classes = card.classifier.classes
    has_columns = len(classes) <= _MOST_CLASSES_ACROSS
    each = _WORDS_DOWN if has_columns else _WORDS_ACROSS
    by_class = telling_by_class(part, each, confirmed_values(card.classifier, part))
    longest = max(map(len, by_class))
    if not longest:
        return None
    places = np.array([np.pad(words, (0, longest - len(words)), constant_values=_NO_WORD) for words in by_class])
    note = _("The most telling come first. Words that may be chance are left out.")
    if has_columns:
        fields = [texts(name, _names(part, words)) for name, words in zip(classes, places, strict=True)]
        return TypicalWords(Grid(title, fields, note=note), places.T)
    shown = [index for index, words in enumerate(by_class) if len(words)]
    places = places[shown]
    names = replace(class_names(_("Class"), [classes[index] for index in shown]), swatch=shown.__getitem__)
    fields = [texts(str(rank), _names(part, words)) for rank, words in enumerate(places.T, 1)]
    grid = Grid(title, [names, *fields], note=note)
    return TypicalWords(grid, np.insert(places, 0, _NO_WORD, axis=1))


def _names(part: ScorePart, places: Ints) -> list[str]:
    labels = labels_of(part)[0]
    return ["" if place == _NO_WORD else value_name(part.features[0], labels[place].as_py()) for place in places]
