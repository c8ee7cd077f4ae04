"""Upgrades a saved document from an earlier format version, one version at a time."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

Document: TypeAlias = dict[str, Any]
"""Decoded JSON, with its format's `version`."""
Migration: TypeAlias = Callable[[Document], Document]

# What format 1 meant by each field that it left out or lacked. These stay as they are when a default changes.
_ERROR_CELLS_1 = (
    "N/A DIV/0! VALUE! REF! NAME? NUM! NULL! SPILL! CALC! FIELD! ERROR! BLOCKED! CONNECT! BUSY! UNKNOWN! EXTERNAL! "
    "PYTHON! TIMEOUT! GETTING_DATA"
)
_COLUMN_1: Document = {
    **dict.fromkeys(("kind_is_chosen", "is_numeric", "day_first"), False),
    **dict.fromkeys(("used", "join_spellings"), True),
    **dict.fromkeys(("magnitude", "tag", "source_name", "derivation")),
    **dict.fromkeys(("range_edges", "ticks", "renamed_values", "order", "spellings"), ()),
    "option_separator": "",
    "number_format": {},
    "missing_markers": ["?", "NaN", "nan", "NULL", "\\N", *(f"#{name}" for name in _ERROR_CELLS_1.split())],
}
_NUMBER_FORMAT_1: Document = {
    "decimal_mark": ".",
    "unit": "",
    "reads_bounds": False,
    "scale_with_unit": 1.0,
    "scale_without_unit": 1.0,
    "time_unit": None,
}
_TOKENIZER_1: Document = {"revision": 1, "gaps": False, "emoji": False, "simplify": False, "placeholders": False}
_SETTINGS_1: Document = {
    "chooses_ngrams": True,
    "clean_text": False,
    "variance": "population",
    "denominator": "vocabulary",
    "flexibility": "cautious",
    "sharpness": 1.0,
    "tag": None,
}
_RECORD_1: Document = {
    **dict.fromkeys(("effective_rows", "unseen_accuracy", "drifts_with", "cut_off")),
    "seen_rows": 0.0,
    "uses_costs": False,
    "confusion": {},
}
_BY_TYPE_1: dict[str, Document] = {
    **{name: {"limits": None} for name in ("NumberOf", "BinsOf")},
    **{name: {"drops_singletons": False} for name in ("WordsOf", "ScaledWordsOf", "TfIdfOf")},
    **{name: {"denominator": "vocabulary"} for name in ("Multinomial", "Complement", "Phrases")},
    "Gaussian": {"variance": "population"},
}


def _structures(node: object) -> Iterator[Document]:
    """Yield the settings, and each term and feature. Dictionaries that are keyed by users' names are not entered."""
    if isinstance(node, list):
        for item in node:
            yield from _structures(item)
    elif isinstance(node, dict):
        yield node
        for key in ("settings", "terms", "feature", "parent", "members"):
            yield from _structures(node.get(key))


def _model_1_to_2(model: Document) -> Document:
    """Write out every field. Format 1's Auto is now Standard, and its search winners are the additive variant."""
    settings, schema = model["settings"], model["schema"]
    settings |= _SETTINGS_1
    settings["variant"] = {"auto": "standard", "best": "additive"}.get(settings["variant"], settings["variant"])
    settings["decision"]["cut_off"] = None
    columns = [_COLUMN_1 | column for column in schema["columns"]]
    schema["columns"] = [column | {"number_format": _NUMBER_FORMAT_1 | column["number_format"]} for column in columns]
    schema["group"] = None
    for structure in _structures(model):
        structure |= _BY_TYPE_1.get(structure.get("type", ""), {})
        if "splitting" in structure:
            structure["splitting"] |= _TOKENIZER_1
    if model["tuning"] is not None:
        model["tuning"] |= {"smoothing": settings["smoothing"], "fallback": None}
    if model["record"] is not None:
        model["record"] |= _RECORD_1
    del model["usefulness"]
    return model | {"fingerprint": None, "profile": None}


def _model_2_to_3(model: Document) -> Document:
    """Give the new fields the values that answer as before. Format 2 keeps a class's row of points as a mean."""
    for structure in _structures(model):
        if structure.get("type") == "BinsOf":
            structure["start_at_edges"] = False
        if structure.get("type") == "Gaussian":
            structure["borrowed_rows"] = 0.0
        if structure.get("type") == "CategoryOf":
            structure["rare_up_to"] = 0.0
        if "splitting" in structure:
            structure["splitting"]["sites"] = False
    for term, counts in zip(model["terms"], model["tally"]["terms"], strict=True):
        if "drops_singletons" in term.get("feature", {}):
            _rare_words_2_to_3(term["feature"], counts, model["tally"]["rows"])
        if term["type"] == "Points":
            counts[1] = {"type": "ClassRows", "rows": counts[1]["mean"]}
    for column in model["schema"]["columns"]:
        column |= {"joined_on": None, "names_the_file": False, "relabellings": ()}
    if model["record"] is not None:
        model["record"] |= {"top_tenth": None, "ordered_by": None, "period_spread": 0.0, "on_texts": None}
        model["record"]["sure_levels"] = ()
    return model


def _rare_words_2_to_3(feature: Document, counts: list[Document], rows: int) -> None:
    """Set `rare_words` so that every word held is scored. Drop the counts by which format 2 left rare ones out."""
    feature["rare_words"] = "readable"
    if not feature.pop("drops_singletons"):
        return
    counts.pop()
    if rows >= 1000:
        feature["rare_words"] = "sealed"
    else:
        counts.pop()


MODEL_MIGRATIONS: Mapping[int, Migration] = {1: _model_1_to_2, 2: _model_2_to_3}
"""By the version that each one reads."""


def migrate(document: Document, migrations: Mapping[int, Migration], version: int) -> Document:
    """Run the migrations from the document's own version up to `version`."""
    for old_version in range(document["version"], version):
        document = migrations[old_version](document) | {"version": old_version + 1}
    return document
