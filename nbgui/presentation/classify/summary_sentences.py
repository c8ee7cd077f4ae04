"""The summary of some rows by class, in sentences."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.summary.rounds import Round
from nbgui.presentation import formats
from nbgui.presentation.explore.scopes import unsettled_sentence
from nbgui.presentation.language import _, ngettext, sentences


def summary_sentences(summary: ClassSummary) -> list[str]:
    """Say who answered, which class matters most, what the total is, and what has changed."""
    whole = summary.whole
    if not whole.rows:
        return []
    said = [
        who_answered(whole.by_person, whole.by_model),
        _main_class(summary),
        total_sentence(summary),
        _change(summary),
    ]
    return list(filter(None, said))


def who_answered(by_person: int, by_model: int) -> str:
    if not by_person:
        return ngettext("The model answered {count:,} row.", "The model answered all {count:,} rows.", by_model).format(
            count=by_model
        )
    if not by_model:
        return ngettext(
            "A person gave the class of {count:,} row.", "A person gave the class of all {count:,} rows.", by_person
        ).format(count=by_person)
    return _("Of {rows:,} rows, a person gave the class of {given:,} and the model answered {answered:,}.").format(
        rows=by_person + by_model, given=by_person, answered=by_model
    )


def round_sentence(checked: Round) -> str:
    return ngettext(
        "The model had {right:,} right of the {count:,} row that a person checked.",
        "The model had {right:,} right of the {count:,} rows that a person checked.",
        checked.checked,
    ).format(right=checked.right, count=checked.checked)


def weighted_sentence(summary: ClassSummary, place: int) -> str:
    """Give a class's share by weight, after its share of the rows. Empty if the rows have no weights."""
    if summary.weighted is None or summary.weighted_shares is None:
        return ""
    return _("That counts each row once. Weighted by “{column}”, the share is {share}.").format(
        column=formats.shortened(summary.weighted.label or ""), share=formats.percent(summary.weighted_shares[place])
    )


def whole_rows(rows: float) -> str:
    return formats.fixed(rows, 0)


def amount_format(summary: ClassSummary) -> Callable[[float], str]:
    """Write totals to the cent, unless all of them are whole."""
    totals = np.append(summary.whole.totals, summary.earlier.totals if summary.earlier else [])
    return partial(_amount, decimals=2 if (totals.round(6) % 1).any() else 0)


def _amount(total: float, decimals: int) -> str:
    return f"{round(total, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def _main_class(summary: ClassSummary) -> str:
    """About the class of interest if there is one, and otherwise about the largest."""
    whole, place = summary.whole, summary.class_of_interest
    text = _("“{name}” has {count} of them ({share}).")
    if place is None:
        place = int(summary.largest_first[0])
        if summary.has_clear_largest:
            text = _largest_template(summary, place)
    name = formats.shortened(summary.classes[place])
    said = [text.format(name=name, count=formats.count(whole.sizes[place]), share=formats.percent(whole.shares[place]))]
    said.append(weighted_sentence(summary, place))
    if whole.by_model:
        text = _("Adding up the probabilities, about {expected} are expected to be “{name}” ({share}).")
        share = formats.percent(whole.expected_shares[place])
        said.append(text.format(name=name, expected=whole_rows(whole.expected[place]), share=share))
    if summary.class_of_interest is None and not summary.has_clear_largest:
        said.append(unsettled_sentence())
    return sentences(*said)


def _largest_template(summary: ClassSummary, place: int) -> str:
    sizes = summary.whole.sizes[:-1]
    if np.count_nonzero(sizes == sizes[place]) > 1:
        return _("“{name}” ties for the most rows, with {count} ({share}).")
    if summary.counts.has_tags:
        return _("The commonest tag is “{name}”, with {count} of them ({share}).")
    return _("The largest class is “{name}”, with {count} of them ({share}).")


def total_sentence(summary: ClassSummary) -> str:
    if summary.total_of is None:
        return ""
    whole, written, column = summary.whole, amount_format(summary), formats.shortened(summary.total_of)
    place = int(np.abs(whole.totals[:-1]).argmax())
    total = _("“{column}” adds up to {total}, of which {most} is in the rows counted as “{name}”.").format(
        column=column,
        total=written(whole.total),
        name=formats.shortened(summary.classes[place]),
        most=written(whole.totals[place]),
    )
    if not (count := summary.counts.rows_without_number):
        return total
    left_out = ngettext("{count:,} row has no number there.", "{count:,} rows have no number there.", count)
    return sentences(total, left_out.format(count=count))


def _change(summary: ClassSummary) -> str:
    if (earlier := summary.earlier) is None:
        return ""
    file = formats.shortened(earlier.label or "")
    if not len(summary.changed):
        return _("Since “{file}”, no share has clearly changed.").format(file=file)
    place = int(summary.changed[0])
    text = _("Since “{file}”, “{name}” has changed most: from {before} to {now} of the rows.")
    if summary.is_change_estimated:
        text = _("Since “{file}”, “{name}” has changed most: from {before} to an expected {now} of the rows.")
    return text.format(
        file=file,
        name=formats.shortened(summary.classes[place]),
        before=formats.percent(earlier.expected_shares[place]),
        now=formats.percent(summary.whole.expected_shares[place]),
    )
