"""P(t | c) = (N_ct + λ·p_c) / (N_c + S·λ·p_c) for a whole text, where p_c is the class's share of the texts.

Each class gets its share of λ, so alone the term gives a text that n rows had the classes (N_ct + λ·p_c) / (n + λ).
That is a look-up table, however many and small the classes are.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from msgspec import field

from nbgui.core.contract.settings import Family
from nbgui.core.data.cases import Cases, Examples
from nbgui.core.features.counts import Counts, Crosstab, crosstabs
from nbgui.core.features.features import column_of
from nbgui.core.features.word_features import WholeTextOf
from nbgui.core.model.terms.base import Evidence, Mention, Term, Use
from nbgui.core.model.terms.categorical import ValueLikelihood
from nbgui.core.model.terms.tables import Ratio
from nbgui.core.runtime.arrays import Floats, share


class WholeText(Term, frozen=True, tag="WholeText"):
    family: ClassVar[Family] = Family.WHOLE_TEXT
    feature: WholeTextOf = field(name="feature")

    def count(self, examples: Examples) -> Counts:
        """The texts, the filled rows of each class, and the texts again without the rows' weights."""
        values = self.feature.read(examples)
        texts = Crosstab.of(examples, values)
        holders = texts if examples.weights is None else Crosstab.of(replace(examples, weights=None), values)
        return texts, Crosstab.of(examples[np.flatnonzero(values.codes >= 0)]), holders

    def likelihood(self, counts: Counts, smoothing: float) -> "WholeTextLikelihood":
        return WholeTextLikelihood(self.feature, counts, smoothing)


class WholeTextLikelihood(ValueLikelihood):
    def __init__(self, feature: WholeTextOf, counts: Counts, smoothing: float) -> None:
        super().__init__(feature, counts, smoothing)
        _, filled, holders = crosstabs(counts)
        self.totals = filled.counts
        self._holders = np.append(holders.totals[feature.vocabulary(counts)], 0)

    def cell_ratio(self, count: Floats, class_total: Floats, label_total: Floats) -> Ratio:
        return Ratio(count, class_total, len(self.labels), self._smoothing * share(class_total, self.totals.sum()))

    def word_shares(self, cases: Cases) -> Floats:
        """Return (rows,) how much the words of each text still count beside this term."""
        return word_shares(self._holders[self.places_of(cases)])

    def evidence(self, case: Cases) -> list[Evidence]:
        """Name a known text as it was typed. A new one gives no step, as its words speak for it."""
        typed = column_of(case.table, self.feature.column).texts[case.rows][0].as_py()
        return [replace(one, values=(typed.strip(),)) for one in super().evidence(case) if one.use is Use.COUNTED]

    def unseen(self, cases: Cases) -> list[Mention]:
        return []


def word_shares(holders: Floats) -> Floats:
    """Return how much a text's words count if so many training rows had that very text, which says more than they."""
    return np.asarray((1.0 + holders) ** -2)


def whole_text_places(terms: Sequence[Term]) -> dict[int, int]:
    """Map the place of each term of words to that of the term for its column's whole texts, where there is one.

    Inferred words are left out. They always count in full, as the model's offsets are there to centre them.
    """
    wholes = {term.columns: place for place, term in enumerate(terms) if isinstance(term, WholeText)}
    if not wholes:
        return {}
    return {
        place: wholes[term.columns]
        for place, term in enumerate(terms)
        if term.columns in wholes and term.features[0].is_text and term.family is not Family.INFERRED_WORDS
    }
