"""Names for a model's features and their values."""

import math
from collections.abc import Sequence
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from nbgui.core.contract.settings import Family
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.dataset import Schema
from nbgui.core.features.features import BinsOf, BlankOf, Feature, NumberOf, Unit
from nbgui.core.features.text.tokens import END_MARKS
from nbgui.core.features.word_features import WordsOf
from nbgui.core.model.terms.base import Evidence, Term, Use
from nbgui.presentation.formats import number, shortened
from nbgui.presentation.language import _, current_language
from nbgui.presentation.short_names import short_name

_LONGEST_NAME = 60


def feature_name(feature: Feature, schema: Schema | None = None) -> str:
    """Name a feature; with the `schema`, by its column's short name."""
    column = short_name(schema, feature.columns[0])
    if feature.unit is Unit.BLANK:
        return _("{column} (filled or blank)").format(column=column)
    if feature.is_date:
        return f"{column} ({reading_name([feature])})"
    if feature.unit is Unit.COLUMN and len(feature.columns) > 1:
        return _("{count:,} columns of counts").format(count=len(feature.columns))
    return column


def reading_name(features: Sequence[Feature]) -> str:
    """Name the way in which a date or a text is read, such as "month" or "2 words"."""
    feature = features[0]
    if feature.unit is Unit.TEXT:
        return _("whole text")
    if not isinstance(feature, WordsOf):
        return " × ".join(_("month") if one.unit is Unit.MONTH else _("weekday") for one in features)
    shortest, longest = feature.tokenizing.shortest, feature.tokenizing.ngrams
    if feature.is_of_characters and shortest < longest:
        return _("run of characters")
    if feature.is_of_characters:
        return _("character") if longest == 1 else _("{count} characters").format(count=longest)
    if shortest < longest:
        return _("words and phrases")
    return _("word") if longest == 1 else _("{count} words").format(count=longest)


def evidence_name(term: Term, evidence: Evidence, schema: Schema) -> str:
    """Name one factor of a score, such as "outlook = sunny"."""
    feature = evidence.features[0]
    if evidence.parts:
        return _("average over {count} parents").format(count=len(evidence.parts))
    if evidence.use is Use.BLANK:
        return feature_name(feature, schema)
    if evidence.use is Use.ABSENT:
        absent = _("{count:,} words absent from {column}") if feature.is_text else _("{count:,} not ticked in {column}")
        return absent.format(count=int(evidence.values[0]), column=short_name(schema, feature.columns[0]))
    if not feature.is_bag:
        return cell_name(term, evidence.features, evidence.values, schema)
    name = f"“{shortened(value_name(feature, evidence.values[0]))}”"
    return _("{name}, learned").format(name=name) if term.family is Family.NGRAM_RIDGE else name


def cell_name(term: Term, features: Sequence[Feature], labels: Sequence[str], schema: Schema | None = None) -> str:
    """Name a cell of a table by its columns and values."""
    equations = [_equation(feature, label, schema) for feature, label in zip(features, labels, strict=True)]
    return joined_names(term, equations, _(", "))


def joined_names(term: Term, names: Sequence[str], joint: str) -> str:
    if term.is_conditional and len(names) == 2:
        return _("{column} given {parent}").format(column=names[0], parent=names[1])
    return joint.join(names)


def value_names(feature: Feature, labels: pa.StringArray) -> pa.StringArray:
    """Word a table's labels. A phrase is spaced as it was typed, so that a search finds it."""
    if feature.unit is Unit.BLANK:
        return pc.if_else(pc.equal(labels, BlankOf.FILLED), _("(filled)"), _("(blank)"))
    if feature.is_date:
        return strings_of([_date_part_name(feature, label) for label in labels.to_pylist()])
    if isinstance(feature, BinsOf) and feature.limits is not None and feature.limits.is_whole and feature.edges:
        labels = pc.coalesce(_whole_bin_names(feature.tops).take(pc.index_in(labels, feature.labels)), labels)
    if not isinstance(feature, WordsOf):
        return pc.if_else(pc.equal(labels, ""), _("(blank)"), labels)
    if feature.tokenizing.ngrams == 1:
        return labels
    if feature.is_of_characters:
        labels = pc.replace_substring(labels, " ", "")
    else:
        for _pass in range(1 + (feature.tokenizing.ngrams > 2)):  # one pass cannot join three single characters
            labels = pc.replace_substring_regex(labels, r"(\p{Han}) (\p{Han})", r"\1\2")
    for mark, name in zip(END_MARKS, (_("(start)"), _("(end)")), strict=True) if feature.tokenizing.ends else ():
        labels = pc.replace_substring(labels, mark, name)
    return labels


def value_name(feature: Feature, label: str) -> str:
    return str(value_names(feature, strings_of([label]))[0].as_py())


def _whole_bin_names(tops: tuple[float, ...]) -> pa.StringArray:
    """Name bins by the whole numbers in them: "18" and "19 – 24", rather than "17.5 – 18.5"."""
    ends = [math.floor(top) for top in tops]
    inner = (str(high) if low + 1 >= high else f"{low + 1} – {high}" for low, high in pairwise(ends))
    return strings_of([f"≤ {ends[0]}", *inner, f"≥ {ends[-1] + 1}"])


def edge_name(feature: Feature, edge: float, digits: int) -> str:
    """Word a value that parts two bins. In a column of whole numbers it is the highest of the lower bin."""
    if not (isinstance(feature, BinsOf | NumberOf) and feature.limits is not None and feature.limits.is_whole):
        return number(edge, digits)
    is_in_upper_bin = isinstance(feature, BinsOf) and feature.start_at_edges
    return f"{math.ceil(edge) - 1 if is_in_upper_bin else math.floor(edge):,}"


def _date_part_name(feature: Feature, label: str) -> str:
    from babel.dates import get_day_names, get_month_names

    if not label:
        return _("(blank)")
    if feature.unit is Unit.MONTH:
        return str(get_month_names(locale=current_language())[int(label)])
    return str(get_day_names(locale=current_language())[int(label) - 1])


def _equation(feature: Feature, label: str, schema: Schema | None) -> str:
    if feature.unit is Unit.BLANK:
        template = _("{column} is filled") if label == BlankOf.FILLED else _("{column} is blank")
        return template.format(column=short_name(schema, feature.columns[0]))
    value = value_name(feature, label)
    sign = " " if feature.unit is Unit.BIN and value.startswith(("< ", "≤ ", "> ", "≥ ")) else " = "
    return f"{feature_name(feature, schema)}{sign}{shortened(value, _LONGEST_NAME)}"
