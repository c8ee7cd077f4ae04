"""How each kind of column is named, and how its values and their summary are written."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from nbgui.core.contract.choices import Kind
from nbgui.core.runtime.arrays import Floats
from nbgui.presentation import formats
from nbgui.presentation.language import N_, _

if TYPE_CHECKING:
    from nbgui.core.explore.summaries import NumberSummary

_DATE_TICKS = 5


class KindWording:
    """The words for one kind of column. Unless a subclass says otherwise, its values are written as plain numbers."""

    name: ClassVar[str]
    placeholder: ClassVar[str] = N_("unknown")
    """What an empty field of a typed case shows."""
    why_no_chart: ClassVar[str] = N_("This column has no values to chart.")
    extremes: ClassVar[tuple[str, str]] = (N_("Least"), N_("Greatest"))
    has_mean: ClassVar[bool] = True
    """A mean and a deviation are worth showing beside the median."""

    def measure_name(self, column: str) -> str:
        """Name a column where it is measured as a number."""
        return column

    def rounded(self, value: float) -> str:
        return formats.ungrouped_if_short(formats.number(value))

    def exact(self, value: float) -> str:
        if value % 1 == 0 and 0 < value < 10_000:  # it may be a year
            return f"{value:.0f}"
        return formats.fixed(value, 0) if value % 1 == 0 else formats.number(value, 15)

    def ticks(self, values: Floats) -> list[tuple[float, str]] | None:
        """Label an axis of these values, or leave that to the chart."""
        return None

    def span(self, numbers: "NumberSummary") -> str:
        return _("{low} to {high}").format(low=self.rounded(numbers.min), high=self.rounded(numbers.max))

    def landmarks(self, numbers: "NumberSummary") -> list[tuple[str, str]]:
        """List the extremes and what lies between them, each under its heading."""
        least, greatest = self.extremes
        middle = [(_("Median"), numbers.median), (_("Mean"), numbers.mean)] if self.has_mean else []
        landmarks = [(_(least), numbers.min), *middle, (_(greatest), numbers.max)]
        return [(heading, self.rounded(value)) for heading, value in landmarks]

    def as_json(self, numbers: "NumberSummary") -> dict[str, object]:
        return {key: float(value) if math.isfinite(value) else None for key, value in asdict(numbers).items()}


class _Category(KindWording):
    name = N_("Category")


class _Number(KindWording):
    name = N_("Number")


class _Text(KindWording):
    """A text is measured by its length in words."""

    name = N_("Text")
    placeholder = N_("Type or paste a text. The answer follows as you type.")
    extremes = (N_("Fewest words"), N_("Most words"))

    def measure_name(self, column: str) -> str:
        return _("Words in “{column}”").format(column=column)

    def span(self, numbers: "NumberSummary") -> str:
        text = _("{low:,.0f} to {high:,.0f} words, median {median:,.0f}")
        return text.format(low=numbers.min, high=numbers.max, median=numbers.median)

    def as_json(self, numbers: "NumberSummary") -> dict[str, object]:
        return {"words": super().as_json(numbers)}


class _Date(KindWording):
    """A date is measured in days from 1970."""

    name = N_("Date")
    placeholder = N_("unknown, or such as 2024-03-31")
    extremes = (N_("Earliest"), N_("Latest"))
    has_mean = False

    def rounded(self, value: float) -> str:
        return self.exact(value)

    def exact(self, value: float) -> str:
        return str(np.datetime64(math.floor(value), "D"))

    def ticks(self, values: Floats) -> list[tuple[float, str]]:
        if np.isnan(values).all():
            return []
        days = np.unique(np.linspace(np.nanmin(values), np.nanmax(values), 2 * _DATE_TICKS + 1)[1::2].round())
        return [(day, self.exact(day)) for day in days.tolist()]

    def as_json(self, numbers: "NumberSummary") -> dict[str, object]:
        return {"earliest": self.exact(numbers.min), "latest": self.exact(numbers.max)}


class _Id(KindWording):
    name = N_("ID")
    why_no_chart = N_("An ID names a row, and says nothing about its class.")


KIND_WORDING = {
    Kind.CATEGORY: _Category(),
    Kind.NUMBER: _Number(),
    Kind.TEXT: _Text(),
    Kind.DATE: _Date(),
    Kind.ID: _Id(),
}
KIND_NAMES = {kind: wording.name for kind, wording in KIND_WORDING.items()}
