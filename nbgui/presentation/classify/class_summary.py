"""The summary of some rows by class, as tables and charts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from nbgui.core.data.cells.strings import strings_of
from nbgui.core.evaluation.class_counts import Subgroup
from nbgui.core.io.export import Sheet
from nbgui.core.runtime.arrays import Floats, Ints
from nbgui.core.runtime.progress import Progress
from nbgui.core.summary.class_summary import ClassSummary
from nbgui.core.summary.rounds import Round
from nbgui.presentation import formats
from nbgui.presentation.classify.reasons import phrases_as_written
from nbgui.presentation.classify.summary_sentences import amount_format, summary_sentences, whole_rows
from nbgui.presentation.figures import MOST_LEGEND_ENTRIES, Axis, Boxes, Figure, Labels, Mark, labelled_bars, row_axis
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _, sentences

_LONGEST_EXAMPLE = 160
_MOST_CLASSES_IN_PARTS = 8  # so many are drawn as shapes, which tell apart classes of one colour
_PALE = 0.5


def listed_classes(summary: ClassSummary) -> Ints:
    """Give the places of the classes in the order of the tables' rows. The rows without any come last, if there are."""
    groups = [summary.whole, *([summary.earlier] if summary.earlier else [])]
    has_none = any(group.sizes[-1] for group in groups)
    # A class that only a person uses is listed only where it has rows.
    is_used = np.any([group.sizes[:-1] + group.expected[:-1] > 0 for group in groups], axis=0)
    is_used[: len(summary.model.classes)] |= not summary.whole.by_person
    order = summary.largest_first[is_used[summary.largest_first]]
    return np.append(order, len(summary.classes)) if has_none else order


def class_name(summary: ClassSummary, place: int) -> str:
    if place < len(summary.classes):
        return summary.classes[place]
    return _("no tag") if summary.counts.has_tags else _("no answer")


def classes_grid(summary: ClassSummary) -> Grid:
    """One row for each class, the largest first."""
    places = listed_classes(summary)
    fields = [_class_field(summary, places), *_figure_fields(summary, [summary.whole], places)]
    fields += weighted_fields(summary, places)
    if (earlier := summary.earlier) is not None:
        about = _("In “{file}”.").format(file=earlier.label)
        change = 100 * (summary.whole.expected_shares - earlier.expected_shares)[places]
        heading = _("Expected change") if summary.is_change_estimated else _("Change in share")
        fields += [
            Field(heading, change, _points, about=_("In percentage points, since the file before.")),
            Field(_("Rows before"), earlier.sizes[places], formats.count, about=about),
        ]
        if summary.total_of is not None and earlier.total:
            fields.append(Field(_("Total before"), earlier.totals[places], amount_format(summary), about=about))
    return Grid(_("Tags by size") if summary.counts.has_tags else _("Classes by size"), fields, note=_note(summary))


def weighted_fields(summary: ClassSummary, places: Ints) -> list[Field]:
    """Give the classes' shares by weight, if the rows have weights."""
    shares = summary.weighted_shares
    return [] if shares is None else [Field(_("Share (weighted)"), shares[places], formats.percent)]


def parts_grid(summary: ClassSummary) -> Grid:
    """One row for each part and class."""
    parts, places = summary.parts, listed_classes(summary)
    owners = np.repeat(np.arange(len(parts)), len(places))
    labels = strings_of([part_name(part) for part in parts]).take(owners)
    fields = [
        Field(_split_name(summary), labels, sort_key=lambda: owners),
        _class_field(summary, np.tile(places, len(parts))),
        *_figure_fields(summary, parts, places),
    ]
    return Grid(_split_title(summary), fields, note=_note(summary))


def typical_grid(summary: ClassSummary) -> Grid:
    """List each class's typical words, with a row for each example."""
    places, words, examples = [], [], []
    for place in summary.largest_first.tolist():
        if (typical := summary.typical.get(summary.classes[place])) is not None:
            for number, cells in enumerate(typical.examples):
                places.append(place)
                words.append("" if number else typical_words(summary, place))
                examples.append(_example_text(cells))
    fields = [
        _class_field(summary, np.array(places, np.intp)),
        Field(_("Example"), strings_of(examples), is_prose=True),
    ]
    if not any(words):
        return Grid(_("Example rows"), fields)
    fields.insert(1, Field(_("Typical words"), strings_of(words), is_prose=True))
    return Grid(_("Typical words and examples"), fields)


def typical_words(summary: ClassSummary, place: int) -> str:
    typical = summary.typical.get(class_name(summary, place))
    return _(", ").join(phrases_as_written(strings_of(typical.words)).to_pylist()) if typical else ""


def _example_text(cells: dict[str, str]) -> str:
    """Quote a text, or list a row's cells under their headings."""
    named = [f"{formats.shortened(heading, 30)}: {cell}" for heading, cell in cells.items() if cell]
    text = " · ".join(named if len(cells) > 1 else cells.values())
    return formats.cut_short(" ".join(text.split()), _LONGEST_EXAMPLE)


def classes_figure(summary: ClassSummary, most: int = MOST_LEGEND_ENTRIES) -> Figure:
    """A bar for each of the largest classes. Its key is the class's place."""
    whole = summary.whole
    filled = summary.largest_first[whole.sizes[summary.largest_first] > 0]
    shown = summary.largest_first if len(summary.classes) == 2 else filled[:most]
    is_mixed = bool(whole.by_person and whole.by_model)
    marks: list[Mark] = []
    for row, place in enumerate(shown.tolist()):
        ends = np.array([0, whole.given[place], whole.sizes[place]])
        bottom, opacity = np.full(2, row - 0.32), np.array([0.9, _PALE if is_mixed else 0.9])
        marks.append(Boxes(ends[:-1], ends[1:], bottom, bottom + 0.64, place, opacity, keys=np.full(2, place)))
    sizes = whole.sizes[shown]
    said = [formats.count(size) for size in sizes.tolist()]
    marks.append(Labels(sizes, np.arange(len(shown), dtype=float), said))
    reach = 1.3 * float(sizes.max(initial=1))  # leaves room for the labels
    measure = Axis(_("Rows (pale: answered by the model)") if is_mixed else _("Rows"), span=(0, reach))
    names = row_axis(_kind_name(summary), [summary.classes[place] for place in shown], least_rows=3)
    title = _("Tags by size") if summary.counts.has_tags else _("Classes by size")
    if len(shown) < len(filled):
        title = _("The largest {shown:,} of {count:,}").format(shown=len(shown), count=len(filled))
    return Figure(title, measure, names, marks, least_height=20 * len(shown))


def parts_figure(summary: ClassSummary) -> Figure:
    """The shares of the largest classes in each part."""
    shown = np.sort(summary.largest_first[:_MOST_CLASSES_IN_PARTS]).tolist()
    shares = np.array([part.shares[shown] for part in summary.parts]).T
    labels, names = [part_name(part) for part in summary.parts], [summary.classes[place] for place in shown]
    measure = Axis(_("Share of the rows"), is_percent=True)
    figure = labelled_bars(_split_title(summary), _split_name(summary), labels, measure, shares, names)
    marks = [replace(mark, colour=place) for mark, place in zip(figure.marks, shown, strict=True)]
    return replace(figure, marks=marks, legend=list(zip(names, shown, strict=True)))


def rounds_grid(rounds: Sequence[Round]) -> Grid:
    shares = np.array([one.right / one.checked for one in rounds])
    fields = [
        texts(_("File"), [one.file or _("All rows") for one in rounds]),
        figures(_("Rows"), [one.rows for one in rounds], formats.count),
        figures(_("Checked by a person"), [one.checked for one in rounds], formats.count),
        figures(_("The model had right"), [one.right for one in rounds], formats.count),
        Field(_("Share right"), shares, formats.percent, tint=lambda row: (None, shares[row]), bar=True),
    ]
    note = _(
        "Only the rows that a person checked are counted, by the answer that the model gave before. "
        "Those are mostly the doubtful rows, so the model is right more often in the whole file."
    )
    return Grid(_("Rounds"), fields, note=note)


def summary_sheets(summary: ClassSummary, remarks: Sequence[str], progress: Progress) -> Iterator[Sheet]:
    """The summary as sheets of a workbook, with its sentences and any other `remarks` under the first."""
    whole = classes_grid(summary)
    tables = [(whole, _("Summary"), [*summary_sentences(summary), *remarks, whole.note])]
    if summary.parts:
        tables.append((parts_grid(summary), _split_title(summary), [whole.note]))
    for grid, name, notes in tables:
        percents = [one.heading for one in grid.fields if one.format is formats.percent]
        sheet = replace(grid.sheet(progress), name=name, percents=frozenset(percents), charted=percents[0])
        yield replace(sheet, notes=list(filter(None, notes)))
    if len(typical := typical_grid(summary)):
        yield typical.sheet(progress)


def _class_field(summary: ClassSummary, places: Ints) -> Field:
    names = strings_of([class_name(summary, place) for place in range(len(summary.classes) + 1)]).take(places)
    return Field(
        _kind_name(summary), names, swatch=lambda row: int(places[row]) if places[row] < len(summary.classes) else None
    )


def _figure_fields(summary: ClassSummary, groups: Sequence[Subgroup], places: Ints) -> list[Field]:
    """Give each group's figures for the classes at `places`. Who answered is told only where both did."""

    def of_each(figure: Callable[[Subgroup], Floats]) -> Floats:
        return np.array([figure(group)[places] for group in groups]).ravel()

    whole = summary.whole
    fields = [
        Field(_("Rows") if whole.by_person else _("Rows answered"), of_each(lambda one: one.sizes), formats.count),
        Field(_("Share") if whole.by_person else _("Share answered"), of_each(lambda one: one.shares), formats.percent),
    ]
    if summary.total_of is not None:
        heading = _("Total of {column}").format(column=formats.shortened(summary.total_of, 30))
        # Rounding leaves out the errors of adding many binary fractions.
        fields.append(Field(heading, of_each(lambda one: one.totals.round(6)), amount_format(summary)))
    if whole.by_person and whole.by_model:
        fields.append(Field(_("By the model"), of_each(lambda one: one.answered), formats.count))
    if whole.by_model:
        fields.append(Field(_("Rows expected"), of_each(lambda one: one.expected), whole_rows))
    if not whole.by_person and summary.earlier is None:
        fields.append(Field(_("Share expected"), of_each(lambda one: one.expected_shares), formats.percent))
    return fields


def _note(summary: ClassSummary) -> str:
    expected = _(
        "The number expected is the sum of the probabilities, so it also counts the rows that are less likely to be "
        "of a class. It understates a sudden change in the mix of classes."
    )
    several = _("A row can have several tags, so the shares need not add up to 100%.")
    return sentences(several if summary.counts.has_tags else "", expected if summary.whole.by_model else "")


def _kind_name(summary: ClassSummary) -> str:
    return _("Tag") if summary.counts.has_tags else _("Class")


def _points(change: float) -> str:
    return _("{change} points").format(change=formats.signed(change, 1)) if round(change, 1) else "0"


def _split_name(summary: ClassSummary) -> str:
    breakdown = summary.counts.breakdown
    assert breakdown is not None
    return _("Month") if breakdown.is_by_month else breakdown.reading.name


def _split_title(summary: ClassSummary) -> str:
    breakdown = summary.counts.breakdown
    assert breakdown is not None
    title = _("Answers by month of {column}") if breakdown.is_by_month else _("Answers by {column}")
    return title.format(column=formats.shortened(breakdown.reading.name))


def part_name(part: Subgroup) -> str:
    return _("(all others)") if part.label is None else part.label or _("(blank)")
