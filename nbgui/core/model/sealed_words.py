"""Seals the words that only one text holds, and opens them again when added rows hold them too."""

from functools import partial

import pyarrow as pa

from nbgui.core.data.values import positions_in
from nbgui.core.features.counts import Counts, Crosstab, crosstabs, map_parts
from nbgui.core.features.text.sealing import are_sealed, sealed
from nbgui.core.model.terms.base import Term


def with_secrets_sealed(term: Term, counts: Counts) -> tuple[Term, Counts]:
    """Replace each secret word by its digest. No answer changes."""
    secrets = term.features[0].secrets(counts)
    if secrets is None:
        return term, counts
    labels = crosstabs(counts)[0].axes[0]
    words = labels.filter(secrets & ~are_sealed(labels))
    return _relabelled(term, counts, words, sealed(words))


def with_repeats_opened(term: Term, counts: Counts) -> tuple[Term, Counts]:
    """Join each sealed word to the same word in readable form, if the counts now have both."""
    if term.features[0].secrets(counts) is None:
        return term, counts
    labels = crosstabs(counts)[0].axes[0]
    is_sealed = are_sealed(labels)
    if not is_sealed.any():
        return term, counts
    words = labels.filter(~is_sealed)
    digests = sealed(words)
    recurs = positions_in(labels, digests) >= 0
    return _relabelled(term, counts, digests.filter(recurs), words.filter(recurs))


def _relabelled(term: Term, counts: Counts, old: pa.StringArray, new: pa.StringArray) -> tuple[Term, Counts]:
    """Relabel words in what a term has learned, and in its tables of words, which are its first and last counts."""
    change = partial(Crosstab.relabelled, old=old, new=new)
    of_words = (counts[0], counts[-1])
    return term.with_word_tables(change), map_parts(lambda part: change(part) if part in of_words else part, counts)
