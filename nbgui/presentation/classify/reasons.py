"""Each classified row's main reasons, in words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.data.cases import Cases
from nbgui.core.data.cells.strings import HAN, strings_of
from nbgui.core.explain.reasons import Reasons, Subject, main_reasons
from nbgui.core.features.features import Feature, Unit, column_of
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.listing import Listing
from nbgui.core.model.prediction import Classified
from nbgui.core.runtime.arrays import Ints
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.language import N_, _
from nbgui.presentation.short_names import short_name

_LOW_SHARE, _HIGH_SHARE = 0.3, 0.7
_LONGEST_QUOTE = 40
_BAGS = {
    Unit.WORD: N_("{column} has “{value}”"),
    Unit.OPTION: N_("{column} includes {value}"),
    Unit.COLUMN: N_("the amount of {value}"),
}


def reason_columns(
    classified: Classified, rows: Ints | None, listing: Listing, progress: Progress
) -> list[pa.StringArray]:
    """A column of sentences for each reason asked for, with an entry for each of `rows`, or for every row."""
    if not listing.reasons:
        return []
    reasons = find_reasons(classified, rows, listing, progress.part(0, 0.6))
    return in_words(classified, rows, reasons, progress.part(0.6, 1))


def find_reasons(classified: Classified, rows: Ints | None, listing: Listing, progress: Progress) -> Reasons:
    """Find the reasons for the ranked class, or else for each row's own answer."""
    answers = classified.answers
    cases = Cases(classified.table) if rows is None else Cases(classified.table, rows)
    if listing.rank is None:
        classes = answers.chosen[cases.rows]
    else:
        classes = np.full(len(cases), answers.classes.index(listing.rank), np.int32)
    return main_reasons(classified.classifier, cases, classes, listing.reasons, progress)


def in_words(
    classified: Classified, rows: Ints | None, reasons: Reasons, progress: Progress, *, with_numbers: bool = True
) -> list[pa.StringArray]:
    """Without numbers, all the low values of a column are worded alike, and so are the high ones."""
    table_rows = np.arange(len(classified.table)) if rows is None else rows
    sentences = [strings_of([""])]
    places = np.zeros(reasons.chosen.shape, np.intp)
    for index, subject in enumerate(progress.each(reasons.subjects)):
        is_about = reasons.chosen == index
        if subject.bag is not None and subject.labels is not None:
            own = np.zeros(places.shape, np.intp)
            used, own[is_about] = np.unique(reasons.labels[is_about], return_inverse=True)
            name = short_name(classified.classifier.schema, subject.columns[0])
            said = _filled(_(_BAGS[subject.bag.unit]), name, _as_written(subject.bag, subject.labels.take(used)))
        else:
            has_it = is_about.any(0)
            said = _values_in_words(classified, subject, table_rows[has_it], with_numbers)
            own = np.broadcast_to(np.cumsum(has_it) - 1, places.shape)
        np.copyto(places, own + sum(map(len, sentences)), where=is_about)
        sentences.append(said)
    everything = pa.concat_arrays(sentences)
    return [everything.take(column) for column in places]


def _as_written(feature: Feature, labels: pa.StringArray) -> pa.StringArray:
    """Phrases without the spaces that were put between Chinese words, or between characters."""
    if isinstance(feature, WordsOf) and feature.is_of_characters:
        return pc.replace_substring(labels, " ", "")
    return phrases_as_written(labels)


def phrases_as_written(phrases: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring_regex(phrases, f" ([{HAN}])", r"\1")


def _values_in_words(classified: Classified, subject: Subject, rows: Ints, with_numbers: bool) -> pa.StringArray:
    if subject.is_filling:
        (full_name,) = subject.columns
        is_blank = column_of(classified.table, full_name).blank[rows]
        name = short_name(classified.classifier.schema, full_name)
        return pc.if_else(
            is_blank, _("{column} is blank").format(column=name), _("{column} is filled").format(column=name)
        )
    clauses = [_value_in_words(classified, name, rows, with_numbers) for name in subject.columns]
    return clauses[0] if len(clauses) == 1 else pc.binary_join_element_wise(*clauses, _(" and "))


def _value_in_words(classified: Classified, full_name: str, rows: Ints, with_numbers: bool) -> pa.StringArray:
    """Such as: Contract is Monthly; tenure is low (2)."""
    column, name = column_of(classified.table, full_name), short_name(classified.classifier.schema, full_name)
    plain, blank = _("{column} is {value}"), _("{column} is blank").format(column=name)
    if column.type.has_labels:
        values = column.categories[rows]
        labels = pa.concat_arrays([strings_of([blank]), _filled(plain, name, values.labels)])
        return labels.take(values.codes + 1)
    cells = pc.utf8_trim_whitespace(column.store.at(rows).combine_chunks())
    if column.type.has_words:
        cut = pc.binary_join_element_wise(pc.utf8_slice_codeunits(cells, 0, _LONGEST_QUOTE), "…", "")
        quoted = pc.if_else(pc.greater(pc.utf8_length(cells), _LONGEST_QUOTE), cut, cells)
        return _filled(_("{column} is “{value}”, as in earlier rows"), name, quoted)
    low, high = _usual_range(classified, full_name)
    levels = np.zeros(len(rows), np.int8)
    if column.type.is_quantity:
        levels[column.numbers[rows] <= low] = 1
        levels[column.numbers[rows] > high] = 2
    templates = (plain, _("{column} is low ({value})"), _("{column} is high ({value})"))
    if not with_numbers:
        templates = (plain, _("{column} is low") + "{value}", _("{column} is high") + "{value}")
        cells = pc.if_else(levels > 0, "", cells)
    before, after = (
        strings_of(ends).take(levels) for ends in zip(*(_ends(one, name) for one in templates), strict=True)
    )
    return pc.if_else(column.blank[rows], blank, pc.binary_join_element_wise(before, cells, after, ""))


def _usual_range(classified: Classified, name: str) -> tuple[float, float]:
    """About the 30th and 70th percentiles of a number in training, or no bounds if they are not known."""
    profile = classified.classifier.profile
    column = next((one for one in profile.columns if one.name == name and one.is_number), None) if profile else None
    if column is None:
        return -np.inf, np.inf
    edges = np.array(column.edges)
    below = np.cumsum(column.shares[: len(edges)]) / sum(column.shares[:-1])
    low = edges[below <= _LOW_SHARE + 0.05].max(initial=-np.inf)
    high = edges[below >= _HIGH_SHARE - 0.05].min(initial=np.inf)
    return float(low), float(high)


def _filled(template: str, column: str, values: pa.StringArray) -> pa.StringArray:
    before, after = _ends(template, column)
    return pc.binary_join_element_wise(before, values, after, "")


def _ends(template: str, column: str) -> list[str]:
    """What stands before and after the value."""
    return [part.format(column=column) for part in template.split("{value}")]
