"""The summary of a classified file as sentences, tables and charts."""

import numpy as np
import pyarrow as pa

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.evaluation.file_summary import FileSummary, Subgroup
from nbgui.core.model.decisions import cut_off_of
from nbgui.core.model.validation_summary import wilson_interval
from nbgui.core.runtime.arrays import share
from nbgui.presentation import formats
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.figures import (
    MOST_LEGEND_ENTRIES,
    Axis,
    Boxes,
    Dots,
    Figure,
    Labels,
    Mark,
    labelled_bars,
    row_axis,
)
from nbgui.presentation.grid import Field, Grid
from nbgui.presentation.language import _, ngettext

_MOST_CLASSES_NAMED = 6
_WHOLE_TICKS = [(quarter / 4, f"{quarter / 4:.0%}") for quarter in range(5)]


def counts_line(summary: FileSummary) -> str:
    """Such as: No: 1,620 · Yes: 423."""
    classes, answered = summary.classifier.classes, summary.whole.answered
    commonest = np.argsort(-answered[:-1], kind="stable")[:_MOST_CLASSES_NAMED].tolist()
    entries = [(formats.shortened(classes[index]), answered[index]) for index in commonest]
    entries += [(_("no answer"), answered[-1]), (_("unsure"), summary.counts.unsure)]
    entries += [
        (_("with values never seen"), summary.counts.unseen_values),
        (_("mostly unknown words"), summary.counts.unknown_words),
    ]
    return " · ".join(f"{name}: {count:,.0f}" for name, count in entries if count)


def findings(summary: FileSummary) -> list[str]:
    """The rows answered and expected, the cut-off, and the accuracy if the file has true classes."""
    return list(filter(None, [_main_share(summary), cut_off_note(summary), accuracy_on_file(summary)]))


def cut_off_note(summary: FileSummary) -> str:
    classifier = summary.classifier
    cut_off = cut_off_of(classifier.classes, classifier.settings.decision, classifier.statistics.class_weights)
    return "" if cut_off is None else cut_off_sentence(cut_off.name, cut_off.probability)


def accuracy_on_file(summary: FileSummary) -> str:
    counts = summary.counts
    if not counts.labelled:
        return ""
    accuracy = counts.right / counts.labelled
    column = formats.shortened(summary.classifier.schema.target or "")
    if summary.was_trained_on:
        return _(
            "{accuracy} of the answers agree with this file's own “{column}”. That is optimistic, as the model was "
            "trained on some or all of these rows."
        ).format(accuracy=formats.percent(accuracy), column=column)
    low, high = map(formats.percent, wilson_interval(accuracy, counts.labelled))
    return ngettext(
        "{accuracy} of the answers agree with this file's own “{column}” (likely {low} to {high}, from {rows:,} row).",
        "{accuracy} of the answers agree with this file's own “{column}” (likely {low} to {high}, from {rows:,} rows).",
        counts.labelled,
    ).format(
        accuracy=formats.percent(accuracy),
        column=column,
        low=low,
        high=high,
        rows=counts.labelled,
    )


def summary_grid(summary: FileSummary, *, split: bool) -> Grid:
    """One row for each class or, if `split`, for each part and class."""
    parts = summary.parts if split else [summary.whole]
    classes = summary.classifier.classes
    answers = [*classes, _("no answer")][: len(classes) + bool(summary.whole.answered[-1])]
    answered = np.array([part.answered[: len(answers)] for part in parts]).reshape(len(parts), len(answers))
    codes = np.tile(np.arange(len(answers)), len(parts))
    fields = [
        Field(
            _("Answer"),
            pa.DictionaryArray.from_arrays(codes, strings_of(answers)),
            sort_key=lambda: codes,
            swatch=lambda row: int(codes[row]) if codes[row] < len(classes) else None,
        ),
        Field(_("Rows answered"), answered.ravel(), formats.count),
        Field(_("Share answered"), share(answered, answered.sum(1, keepdims=True)).ravel(), formats.percent),
    ]
    # No row is expected to have no answer.
    expected = np.array([np.append(part.expected, 0)[: len(answers)] for part in parts]).reshape(answered.shape)
    fields += [
        Field(_("Rows expected"), expected.ravel(), _whole_rows),
        Field(_("Share expected"), share(expected, answered.sum(1, keepdims=True)).ravel(), formats.percent),
    ]
    note = _(
        "The number expected is the sum of the probabilities, so it also counts the rows that are less likely to be "
        "of a class. It understates a sudden change in the mix of classes."
    )
    if not split:
        return Grid(_("Answers by class"), fields, note=note)
    owners = np.repeat(np.arange(len(parts)), len(answers))
    labels = strings_of([_part_name(part) for part in parts]).take(owners)
    fields.insert(0, Field(_split_name(summary), labels, sort_key=lambda: owners))
    return Grid(_split_title(summary), fields, note=note)


def summary_figure(summary: FileSummary, *, split: bool) -> Figure:
    classes = summary.classifier.classes
    if split:
        shares = np.array([share(part.answered[:-1], part.answered.sum()) for part in summary.parts]).T
        labels = [_part_name(part) for part in summary.parts]
        measure = Axis(_("Share of the answers"), is_percent=True)
        return labelled_bars(_split_title(summary), _split_name(summary), labels, measure, shares, classes)
    whole = summary.whole
    shown = np.sort(np.argsort(-whole.expected, kind="stable")[:MOST_LEGEND_ENTRIES])
    shares = share(whole.answered[shown], whole.answered.sum())
    rows = np.arange(len(shown), dtype=float)
    marks: list[Mark] = [
        Boxes(np.zeros(1), shares[[row]], rows[[row]] - 0.3, rows[[row]] + 0.3, index, 0.75)
        for row, index in enumerate(shown.tolist())
    ]
    expected = share(whole.expected[shown], whole.answered.sum())
    ends = np.maximum(shares, expected)
    label = _("{answered} ({expected} expected)").format
    said = [
        "  " + label(answered=formats.percent(bar), expected=formats.percent(dot))
        for bar, dot in zip(shares.tolist(), expected.tolist(), strict=True)
    ]
    marks += [Dots(expected, rows, "text", "o"), Labels(ends, rows, said)]
    title = _("Share answered (bar) and expected (dot)")
    reach = 1.6 * float(ends.max() or 1)  # leaves room for the labels
    measure = Axis(title, _WHOLE_TICKS if reach > 1 else None, (0, reach), is_percent=True)
    names = row_axis(_("Answer"), [classes[index] for index in shown], least_rows=3)
    return Figure(_("Answers by class"), measure, names, marks, least_height=20 * len(shown))


def _main_share(summary: FileSummary) -> str:
    """About the class of the cut-off, else the rarer of two classes, else the commonest answer."""
    classifier, whole = summary.classifier, summary.whole
    if not summary.rows:
        return ""
    cut_off = classifier.settings.decision.cut_off
    if cut_off is not None and cut_off.name in classifier.classes:
        index = classifier.classes.index(cut_off.name)
    elif len(classifier.classes) == 2:
        index = int(classifier.statistics.class_weights.argmin())
    else:
        index = int(whole.answered[:-1].argmax())
    return _(
        "The answer is “{name}” for {count} of {rows} rows ({share}). "
        "Adding up the probabilities, about {expected} are expected to be “{name}” ({expected_share})."
    ).format(
        name=formats.shortened(classifier.classes[index]),
        count=formats.count(whole.answered[index]),
        rows=formats.count(summary.rows),
        share=formats.percent(whole.answered[index] / summary.rows),
        expected=_whole_rows(whole.expected[index]),
        expected_share=formats.percent(whole.expected[index] / summary.rows),
    )


def _split_name(summary: FileSummary) -> str:
    assert summary.breakdown is not None
    return _("Month") if summary.breakdown.is_by_month else summary.breakdown.reading.name


def _split_title(summary: FileSummary) -> str:
    assert summary.breakdown is not None
    title = _("Answers by month of {column}") if summary.breakdown.is_by_month else _("Answers by {column}")
    return title.format(column=formats.shortened(summary.breakdown.reading.name))


def _part_name(part: Subgroup) -> str:
    return _("(all others)") if part.label is None else part.label or _("(blank)")


def _whole_rows(rows: float) -> str:
    return formats.fixed(rows, 0)
