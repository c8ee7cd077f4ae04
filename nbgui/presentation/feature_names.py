"""Names for a model's features and their values."""

from collections.abc import Sequence

import pyarrow as pa

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.features.features import BinsOf, Feature, Unit, WordsOf
from nbgui.core.model.classifier import Classifier, TableRef
from nbgui.core.model.terms.base import Evidence, Term, Use
from nbgui.core.model.terms.joint import Joint
from nbgui.core.model.terms.ngrams import NgramRidge
from nbgui.core.settings import Tokenizer
from nbgui.presentation.formats import shortened
from nbgui.presentation.language import N_, _, current_language

_GRAINS = {48: N_("{table} (fine)"), 12: N_("{table} (medium)"), 0: N_("{table} (coarse)")}  # by the fewest bins


def feature_name(feature: Feature) -> str:
    column = feature.columns[0]
    if feature.is_date:
        return (_("{column} (month)") if feature.unit is Unit.MONTH else _("{column} (weekday)")).format(column=column)
    if feature.unit is Unit.COLUMN and len(feature.columns) > 1:
        return _("{count:,} columns of counts").format(count=len(feature.columns))
    if not isinstance(feature, WordsOf):
        return column
    characters, length = feature.tokenizing.tokenizer is Tokenizer.CHARACTERS, feature.tokenizing.shortest
    if length > 1:
        template = (
            _("{column} ({length} characters in a row)") if characters else _("{column} ({length} words in a row)")
        )
        return template.format(column=column, length=length)
    return _("{column} (characters)").format(column=column) if characters else column


def subject_name(classifier: Classifier, table_ref: TableRef) -> str:
    """A weighted model may have several tables about the same columns, so their names say how they differ."""
    term = classifier.terms[table_ref.term]
    name = _joined(term, [feature_name(feature) for feature in table_ref.features], " × ")
    bins = [feature.binning.count for feature in term.features if isinstance(feature, BinsOf) and feature.binning]
    if isinstance(term, Joint) and bins:
        return _(next(grain for fewest, grain in _GRAINS.items() if bins[0] >= fewest)).format(table=name)
    return _marked(term, name)


def evidence_name(term: Term, evidence: Evidence) -> str:
    """Such as: outlook = sunny."""
    feature = evidence.features[0]
    if evidence.parts:
        return _("average over {count} parents").format(count=len(evidence.parts))
    if evidence.use is Use.BLANK:
        return feature_name(feature)
    if evidence.use is Use.ABSENT:
        return _("{count:,} words absent from {column}").format(
            count=int(evidence.values[0]), column=feature.columns[0]
        )
    if feature.is_bag:
        return _marked(term, f"“{shortened(evidence.values[0])}”")
    pairs = zip(evidence.features, evidence.values, strict=True)
    return _joined(term, [_equation(*pair) for pair in pairs], ", ")


def value_names(feature: Feature, labels: pa.StringArray) -> pa.StringArray:
    if not feature.is_date:
        return labels
    return strings_of([value_name(feature, label) for label in labels.to_pylist()])


def value_name(feature: Feature, label: str) -> str:
    if not feature.is_date:
        return label
    from babel.dates import get_day_names, get_month_names

    if feature.unit is Unit.MONTH:
        return str(get_month_names(locale=current_language())[int(label)])
    return str(get_day_names(locale=current_language())[int(label) - 1])


def _marked(term: Term, name: str) -> str:
    return _("{name}, learned").format(name=name) if isinstance(term, NgramRidge) else name


def _equation(feature: Feature, label: str) -> str:
    sign = " " if label.startswith(("≤ ", "> ")) else " = "
    return f"{shortened(feature_name(feature))}{sign}{shortened(value_name(feature, label))}"


def _joined(term: Term, names: Sequence[str], joint: str) -> str:
    if term.is_conditional and len(names) == 2:
        return _("{column} given {parent}").format(column=names[0], parent=names[1])
    return joint.join(names)
