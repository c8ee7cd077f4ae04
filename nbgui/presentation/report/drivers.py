"""What goes with the classes, in sentences and a chart. Only what the rows confirm is said."""

from dataclasses import replace

import numpy as np

from nbgui.core.explain.scorecard import Scorecard, ScoreTable
from nbgui.core.explain.telling_words import are_plain
from nbgui.core.explore.profiles import Distribution, blank_rates, class_rates
from nbgui.core.explore.ranking import rank_all_columns
from nbgui.core.explore.scope import Scope
from nbgui.core.explore.word_counts import telling_words
from nbgui.core.features.features import DatePartOf, Unit
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import conditions_text
from nbgui.presentation.explore.rates import rates_exhibit
from nbgui.presentation.language import _, sentences
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.score_tables import table_name
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Bullets, Paragraph, chart_block, topic
from nbgui.presentation.report.naming import class_phrase, quoted_list
from nbgui.presentation.short_names import short_name

MOST_DRIVERS = 3
_WORDS_NAMED, _CLASSES_WITH_WORDS = 5, 3
_SMALL_SHARE = 0.1
_MOST_TEXTS = 50_000


def driving_tables(card: Scorecard) -> list[ScoreTable]:
    return [table for table in card.tables[:MOST_DRIVERS] if table.is_confirmed and not table.is_interaction]


def driver_sentences(card: Scorecard, scope: Scope | None, index: int | None, progress: Progress) -> list[str]:
    """Say what each of the most important columns does: by the rows' own shares or, without them, by its points."""
    said = []
    for table, part in progress.shared(driving_tables(card)):
        found = None if scope is None else table_rates(scope, table, part)
        by_rows = _rates_sentence(scope, found, index) if scope and found else ""
        said.append(by_rows or effect_sentence(card, table))
    return said or [_("No column is confirmed to tell the classes apart by itself. More rows might show one.")]


def table_rates(scope: Scope, table: ScoreTable, progress: Progress) -> Distribution | None:
    """Count the classes by a column as the model reads it: by its blanks, a date by its month or weekday."""
    feature, column = max(table.refs, key=lambda ref: ref.importance).features[0], table.columns[0]
    if len(table.columns) > 1 or table.is_text or column not in scope.columns or not scope.compares_classes:
        return None
    if feature.unit is Unit.BLANK:
        return blank_rates(scope, column)
    return class_rates(scope, column, feature.part if isinstance(feature, DatePartOf) else "time", progress)


def drivers_block(findings: Findings, progress: Progress) -> Block:
    card, scope = findings.card, findings.scope
    tables = driving_tables(card)
    block = topic(_("What drives it"))
    if len(tables) > 1:
        lead = _("The model relies most on {columns}.")
        block.append(
            Paragraph(lead.format(columns=quoted_list([findings.name_of(table_name(card, table)) for table in tables])))
        )
    block.append(Bullets(driver_sentences(card, scope, scope_class(findings), progress.part(0, 0.5))))
    if tables:
        block.append(Paragraph(sentences(not_causes(), ranking_note(findings, progress.part(0.5, 1))), "note"))
    return block


def not_causes() -> str:
    return _("These are patterns in the data, and need not be causes.")


def ranking_note(findings: Findings, progress: Progress) -> str:
    """Say why a column that tells much by itself is not among the model's first, if one is not."""
    card, scope = findings.card, findings.scope
    if scope is None or not scope.compares_classes or len(card.tables) < 2:
        return ""
    ranking = scope.remembered(rank_all_columns, progress)
    alone = [name for name, is_confirmed in zip(ranking.names, ranking.confirmed, strict=True) if is_confirmed]
    together = list(dict.fromkeys(column for table in card.tables for column in table.columns))
    for place, name in enumerate(alone[:MOST_DRIVERS]):
        if name not in findings.classifier.columns:
            text = _("Taken alone, “{column}” also tells much, but the model does not use it.")
        elif name not in together[: MOST_DRIVERS if place else 1]:
            text = _(
                "Taken alone, “{column}” ranks higher than it does in the model, which weighs all columns together: "
                "columns that say the same thing share their importance."
            )
        else:
            continue
        return text.format(column=findings.name_of(name))
    return ""


def scope_class(findings: Findings) -> int | None:
    """Find the class of interest among the classes of the explored rows."""
    if findings.scope is None or (index := findings.class_of_interest) is None:
        return None
    place = findings.scope.labelled.classes.index(findings.classifier.classes[index]).as_py()
    return None if place < 0 else int(place)


def column_sentence(scope: Scope, column: str, index: int | None, progress: Progress) -> str:
    """Say how a column goes with the classes, of which the scope must have two or more."""
    if scope.type(column).has_words:
        return _words_sentence(scope, column, progress)
    found = class_rates(scope, column, "time", progress)
    return "" if found is None else _rates_sentence(scope, found, index)


def _rates_sentence(scope: Scope, found: Distribution, index: int | None) -> str:
    """Say where a class is commonest and rarest. Without an `index`, it is the class that stands out most."""
    if (contrast := _clearest_contrast(scope, found, index)) is None:
        return ""
    index, most, least = contrast
    rates = found.rates[index]
    commonest = {
        "name": scope_phrase(scope, index),
        "most": conditions_text(scope, [found.conditions[most]]),
        "high": share_text(rates[most]),
    }
    if least is None:
        text = _("“{name}” makes up {high} of the rows where {most}, against {rest} of the other rows.")
        return text.format(rest=share_text(_share_elsewhere(scope, found, index, most)), **commonest)
    text = _("“{name}” makes up {high} of the rows where {most}, against {low} where {least}.")
    return text.format(
        least=conditions_text(scope, [found.conditions[least]]), low=share_text(rates[least]), **commonest
    )


def rates_chart(scope: Scope, found: Distribution | None, index: int | None) -> Block | None:
    """Chart a class's share in each group of a column, if they differ by more than chance."""
    if found is None or (contrast := _clearest_contrast(scope, found, index)) is None:
        return None
    index, column = contrast[0], short_name(scope.dataset.schema, found.conditions[0].column)
    figure, measure = rates_exhibit(scope, found, index).figure, _("Share of the rows")
    assert figure is not None
    if figure.x.is_percent:
        figure = replace(figure, x=replace(figure.x, title=measure))
    else:
        figure = replace(figure, y=replace(figure.y, title=measure))
    title = _("Share of “{name}” by “{column}”").format(name=scope_phrase(scope, index), column=column)
    note = _("The dashed line is the share in all rows, {share}. Each share is drawn with its 95% interval.")
    note = note.format(share=share_text(_overall(scope)[index]))
    if figure.y.ticks and len(figure.y.ticks) < len(found.conditions):
        note = sentences(note, _("Only the commonest values are shown."))
    return chart_block(replace(figure, title=title), note)


def scope_phrase(scope: Scope, index: int) -> str:
    return class_phrase(scope.dataset.schema, scope.labelled.classes.to_pylist(), index, scope.target)


def share_text(share: float) -> str:
    """Format a share as a whole percentage, unless it is small."""
    return formats.percent(share, 1 if share < _SMALL_SHARE else 0)


def _overall(scope: Scope) -> list[float]:
    sizes = scope.labelled.class_weights
    return list(sizes / sizes.sum())


def _share_elsewhere(scope: Scope, found: Distribution, index: int, group: int) -> float:
    """Return a class's share of the rows outside one group."""
    others = (scope.labelled.class_weights - found.counts[:, group]).clip(0)
    return float(others[index] / (others.sum() or 1))


def _clearest_contrast(scope: Scope, found: Distribution, index: int | None) -> tuple[int, int, int | None] | None:
    """Find a class, the group where it is commonest and, if that is confirmed too, the group where it is rarest.

    Without an `index`, it is the class whose share differs most. Going by the ends of the intervals keeps a handful
    of rows from being the extreme.
    """
    confirmed, overall = found.confirmed(len(scope.columns)), _overall(scope)
    contrasts: dict[tuple[int, int, int | None], float] = {}
    for one in np.flatnonzero(confirmed.any(1)).tolist():
        if index in (None, one):
            low, high = found.intervals(one)
            most, least = int(np.where(confirmed[one], low, -1).argmax()), int(np.nanargmin(high))
            is_rare_there = np.delete(confirmed, one, axis=0)[:, least].any() and high[least] < overall[one]
            gap = low[most] - (high[least] if is_rare_there else _share_elsewhere(scope, found, one, most))
            contrasts[one, most, least if is_rare_there else None] = gap
    return max(contrasts, key=contrasts.__getitem__, default=None)


def _words_sentence(scope: Scope, column: str, progress: Progress) -> str:
    rows = scope.labelled.at_most(_MOST_TEXTS)
    by_class = telling_words(rows, scope.words(rows, column, progress), progress.quiet(), scope.counts_repeats)
    largest = np.argsort(-rows.class_weights, kind="stable")[:_CLASSES_WITH_WORDS].tolist()
    text, said = _("In “{column}”, the words that point most to “{name}” are {words}."), []
    for index in largest:
        telling, name = by_class[index], scope_phrase(scope, index)
        confirmed = telling.words[: telling.confirmed]
        if words := confirmed.filter(~are_plain(confirmed))[:_WORDS_NAMED].to_pylist():
            said.append(
                text.format(column=short_name(scope.dataset.schema, column), name=name, words=quoted_list(words))
            )
    return sentences(*said)
