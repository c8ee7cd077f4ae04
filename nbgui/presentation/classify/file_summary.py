"""How the model fared on a classified file, in sentences."""

import numpy as np

from nbgui.core.evaluation.file_summary import FileSummary
from nbgui.core.model.decisions import cut_off_of
from nbgui.core.model.validation_summary import wilson_interval
from nbgui.presentation import formats
from nbgui.presentation.evaluate.headlines import cut_off_sentence
from nbgui.presentation.language import _, ngettext

_MOST_CLASSES_NAMED = 6


def counts_line(summary: FileSummary) -> str:
    """Such as: No: 1,620 · Yes: 423."""
    classes, answered = summary.classifier.classes, summary.answers.whole.answered
    commonest = np.argsort(-answered[:-1], kind="stable")[:_MOST_CLASSES_NAMED].tolist()
    entries = [(formats.shortened(classes[index]), answered[index]) for index in commonest]
    entries += [(_("no answer"), answered[-1]), (_("unsure"), summary.counts.unsure)]
    entries.append((_("with values never seen"), summary.counts.unseen_values))
    said = [f"{name}: {count:,.0f}" for name, count in entries if count]
    if unknown := summary.counts.unknown_words:
        said.append(_("mostly unknown words: {count:,}").format(count=unknown))
    return " · ".join(said)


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
            "{accuracy} of the answers agree with this file's own “{column}” ({right:,} of {rows:,}). That is "
            "optimistic, as the model was trained on some or all of these rows."
        ).format(accuracy=formats.percent(accuracy), column=column, right=counts.right, rows=counts.labelled)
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
