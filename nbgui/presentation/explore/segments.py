"""Segments as sentences and as a table."""

from dataclasses import replace

import numpy as np

from nbgui.core.explore.scope import Scope
from nbgui.core.explore.segments import Segment, find_segments
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.explore.conditions import conditions_text
from nbgui.presentation.explore.exhibits import Exhibit, Pick
from nbgui.presentation.explore.scopes import coverage
from nbgui.presentation.explore.statistics import whole_percent
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _, sentences


def segment_sentence(scope: Scope, segment: Segment) -> str:
    """Such as: Where tenure < 7, 74% of 619 rows are “Yes”, against 27% overall."""
    return _("Where {conditions}: {share} of {rows} rows are “{name}”, against {overall} overall.").format(
        conditions=conditions_text(scope, segment.conditions),
        share=whole_percent(segment.share),
        rows=formats.count(segment.observed),
        name=formats.shortened(segment.class_name),
        overall=whole_percent(segment.overall),
    )


def segments_exhibit(scope: Scope, progress: Progress) -> Exhibit:
    """Tabulate the segments, the strongest first. Without any, the excuse says why."""
    if not scope.compares_classes:
        return Exhibit(excuse=_("Segments compare classes. Choose a column with two or more under “Split by”."))
    if not (segments := scope.remembered(find_segments, progress)):
        return Exhibit(excuse=_("No group differs from the rest by more than chance could explain in so many rows."))
    shares = np.array([segment.share for segment in segments])
    confirmed = _("The share in the half of the rows that had no part in finding the segment.")
    fields = [
        replace(
            texts(_("Class"), [segment.class_name for segment in segments]),
            swatch=lambda row: segments[row].class_index,
        ),
        replace(
            texts(_("Rows where"), [conditions_text(scope, segment.conditions) for segment in segments]),
            tip=lambda row: segment_sentence(scope, segments[row]),
        ),
        figures(_("Rows"), [segment.observed for segment in segments], formats.count),
        Field(_("Share"), shares, formats.percent, tint=lambda row: (segments[row].class_index, shares[row]), bar=True),
        replace(figures(_("Overall"), [segment.overall for segment in segments], formats.percent), muted=True),
        replace(
            figures(_("Confirmed"), [one.confirmed_share for one in segments], formats.percent, confirmed), muted=True
        ),
    ]
    note = sentences(
        _("Each was found on half of the rows and confirmed on the others."), coverage(scope, by_class=True)
    )
    grid = Grid(_("Groups in which a class is unusually common"), fields, note=note)
    return Exhibit(grid, lambda row, _field: Pick(segments[row].conditions, by_class=True))
