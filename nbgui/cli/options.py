"""Command-line options as the same choices and settings that the window makes."""

import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, TypeVar

from msgspec.structs import replace

from nbgui.cli.sources import with_test_files
from nbgui.core.contract.choices import ColumnChoice, DataChoices, Kind, ReadOptions, UnevenRows
from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.settings import (
    COLUMN_FAMILIES,
    MAX_BINS,
    Binning,
    CutOff,
    Decision,
    Denominator,
    Method,
    Prior,
    Settings,
    Tokenizer,
    TokenizerOptions,
    Validation,
    Variance,
    Variant,
    Words,
)
from nbgui.core.features.text.word_lists import bundled_stop_words, read_word_list

Value = TypeVar("Value")

_KINDS: dict[str, dict[str, Any]] = {
    **{kind: {"kind": kind, "used": True} for kind in Kind if kind is not Kind.ID},
    "ignore": {"used": False},
}

_NAMED_PRIORS = (Prior.SMOOTHED, Prior.FREQUENCY, Prior.UNIFORM)


def read_options(options: Namespace) -> ReadOptions:
    """Return how DATA itself is read. `with_other_files` adds what goes with it."""
    formats = _formats(options)
    return ReadOptions(
        encoding=options.encoding,
        separator=options.separator,
        header_row=options.header_row,
        sheet=options.sheet,
        quotes=options.quotes,
        uneven_rows=options.uneven_rows and UnevenRows(options.uneven_rows),
        keep_all_rows=options.keep_all_rows,
        last_row=options.last_row,
        replace_bad_bytes=options.replace_bad_bytes,
        decimal_mark=formats["decimal_mark"].get(""),
        day_first=formats["day_first"].get(""),
    )


def data_choices(options: Namespace) -> DataChoices:
    columns = {name: dict(fields) for name, fields in _chosen("--column", options.column, _KINDS).items()}
    for field, values in (
        ("ranges", _pairs("--ranges", options.ranges, _range_count, "NAME=N")),
        *_formats(options).items(),
    ):
        for name, value in filter(itemgetter(0), values.items()):
            columns.setdefault(name, {})[field] = value
    for entry in options.blank:
        name, code = _pairs("--blank", [entry], str, "NAME=CODE").popitem()
        fields = columns.setdefault(name, {})
        fields["missing_codes"] = (*fields.get("missing_codes", ()), code)
    return DataChoices(
        reading=read_options(options),
        target=options.target,
        weight=options.weight,
        group=options.group,
        columns={name: ColumnChoice(**fields) for name, fields in columns.items()},
        missing_markers=tuple(options.missing) or None,
    )


def settings(options: Namespace) -> Settings:
    return Settings(
        variant=Variant(options.variant),
        smoothing=options.smoothing,
        prior=Prior(options.prior) if options.prior in _NAMED_PRIORS else Prior.TYPED,
        typed_priors=_typed_priors(options.prior),
        families=_chosen("--family", options.family, {str(family): family for family in COLUMN_FAMILIES}),
        threshold=options.threshold,
        binning=Binning() if options.bins is None else Binning(supervised=False, count=options.bins),
        tokenizing=TokenizerOptions(
            tokenizer=Tokenizer(options.tokenizer),
            ngrams=1 if options.ngrams is None else options.ngrams,
            punctuation=options.punctuation,
            stop_words=bundled_stop_words() if options.stop_words == "bundled" else _word_list(options.stop_words),
            user_words=_word_list(options.user_words),
        ),
        words=Words(options.words),
        chooses_ngrams=options.ngrams is None,
        clean_text=options.clean_text,
        variance=Variance(options.variance),
        denominator=Denominator(options.denominator),
        min_count=options.min_count,
        learn_weights=options.learn_weights,
        calibrate=options.calibrate,
        decision=Decision(_costs(options.cost), options.unsure_below, _cut_off(options.cut_off)),
    )


def check_named_classes(options: Namespace, classes: tuple[str, ...]) -> None:
    """Refuse options that name a class which does not exist. A project's own settings may outlive a class."""
    costs, cut_off = _costs(options.cost), _cut_off(options.cut_off)
    named = {*_typed_priors(options.prior), *costs, *(answer for answers in costs.values() for answer in answers)}
    if cut_off is not None:
        named.add(cut_off.name)
    if unknown := sorted(named - set(classes)):
        raise Refusal("unknown_classes", classes=unknown, known=classes)


def check_right_at_least(options: Namespace) -> None:
    if options.right_at_least is not None and not 0 < options.right_at_least <= 1:
        raise Refusal("setting_out_of_range", setting="--right-at-least", value=options.right_at_least, least=0, most=1)


def validation(options: Namespace) -> Validation:
    """Return the way of testing that the options name."""
    if options.latest is not None:
        return Validation(Method.LATEST, test_share=options.latest, by=options.by)
    if options.test is not None:
        # The test file is likely in the same dialect, but these are about one file alone.
        reading = with_test_files(replace(read_options(options), sheet=None, header_row=None, last_row=None), options)
        label_map = _pairs("--map-label", options.map_label, str, "TEST=CLASS")
        return Validation(Method.TEST_FILE, test_file=options.test, test_reading=reading, label_map=label_map)
    if options.hold_out is not None:
        return Validation(Method.RANDOM, test_share=options.hold_out, seed=options.seed)
    if options.first_rows is not None:
        return Validation(Method.FIRST_ROWS, training_rows=options.first_rows)
    if options.folds is not None:
        return Validation(Method.FOLDS, options.folds, seed=options.seed)
    if options.leave_one_out:
        return Validation(Method.LEAVE_ONE_OUT, seed=options.seed)
    if options.on_training:
        return Validation(Method.TRAINING, seed=options.seed)
    if options.in_time_order or options.by is not None:
        return Validation(Method.TIME_ORDER, by=options.by)
    # A seed is for shuffling.
    return Validation(Method.FOLDS if "--seed" in options.flags else Method.AUTO, seed=options.seed)


def _range_count(text: str) -> int:
    if not 2 <= (count := int(text)) <= MAX_BINS:
        raise Refusal("setting_out_of_range", setting="--ranges", value=count, least=2, most=MAX_BINS)
    return count


def _formats(options: Namespace) -> dict[str, dict[str, Any]]:
    """By column name; "" stands for every column."""

    def chosen(flag: str, entries: list[str], allowed: dict[str, Value]) -> dict[str, Value]:
        named = [entry for entry in entries if "=" in entry]
        if named and "column" not in options:  # a file read for a model has no choices by column
            raise Refusal("setting_unreadable", setting=flag, value=named[0], expected="|".join(allowed))
        return _chosen(flag, [entry if entry in named else f"={entry}" for entry in entries], allowed)

    return {
        "decimal_mark": chosen("--decimal-mark", options.decimal_mark, {".": ".", ",": ","}),
        "day_first": chosen("--date-order", options.date_order, {"day-first": True, "month-first": False}),
    }


def _typed_priors(prior: str) -> dict[str, float]:
    if prior in _NAMED_PRIORS:
        return {}
    # A comma ends an entry only after its "=P", so class names may hold commas and equals signs.
    entries = re.findall(r"(.+?=\s*[\d.eE+-]+\s*(?=[,，]|$)|.+)[,，]?", prior)
    return _pairs("--prior", entries, float, "smoothed, frequency, uniform, CLASS=P,CLASS=P")


def _word_list(path: str | None) -> tuple[str, ...]:
    return () if path is None else read_word_list(path)


def _cut_off(entry: str | None) -> CutOff | None:
    return None if entry is None else CutOff(*_pairs("--cut-off", [entry], float, "CLASS=P").popitem())


def _costs(entries: list[str]) -> dict[str, dict[str, float]]:
    costs: dict[str, dict[str, float]] = {}
    for mistake, cost in _pairs("--cost", entries, float, "TRUE:ANSWER=COST").items():
        # Two colons part class names that hold one, such as 9:30.
        truth, _, answer = map(str.strip, mistake.partition("::" if "::" in mistake else ":"))
        if not (truth and answer):
            raise Refusal("setting_unreadable", setting="--cost", value=mistake, expected="TRUE:ANSWER=COST")
        costs.setdefault(truth, {})[answer] = cost
    return costs


def _chosen(flag: str, entries: Iterable[str], allowed: dict[str, Value]) -> dict[str, Value]:
    return _pairs(flag, entries, allowed.__getitem__, "NAME=" + "|".join(allowed))


def _pairs(flag: str, entries: Iterable[str], convert: Callable[[str], Value], expected: str) -> dict[str, Value]:
    pairs = {}
    for entry in entries:
        try:
            name, value = entry.rsplit("=", 1)
            pairs[name.strip()] = convert(value.strip())
        except (ValueError, KeyError):
            raise Refusal("setting_unreadable", setting=flag, value=entry, expected=expected) from None
    return pairs
