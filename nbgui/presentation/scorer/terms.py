"""Each term of a model as a lookup table and the formulas that read it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pyarrow as pa

from nbgui.core.contract.messages import Refusal
from nbgui.core.explain.scorecard import scorecard
from nbgui.core.features.features import CountsOf, DiscreteFeature, NumberOf, OptionsOf
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.terms.bernoulli import BernoulliLikelihood
from nbgui.core.model.terms.categorical import CategoricalLikelihood
from nbgui.core.model.terms.conditional import ConditionalLikelihood
from nbgui.core.model.terms.gaussian import GaussianLikelihood
from nbgui.core.model.terms.kernel import KernelLikelihood
from nbgui.core.model.terms.multinomial import BagLikelihood
from nbgui.core.model.terms.points import PointsLikelihood
from nbgui.core.model.tuning import scale_logs
from nbgui.core.runtime.arrays import Floats
from nbgui.presentation.feature_names import feature_name
from nbgui.presentation.language import _
from nbgui.presentation.scorer.inputs import Inputs
from nbgui.presentation.scorer.sheets import RULED_OUT, Cell, SheetTable, TableSheet, Workings, literal, quoted

_MOST_TABLE_ROWS = 50_000


@dataclass(frozen=True)
class TermFormulas:
    name: str
    is_known: str
    """1 if the term has evidence in this row, else 0."""
    points: Callable[[int, bool], str]
    """For a class: what the term adds as fitted or, if the flag is set, when it stands alone."""


class TermWriter:
    """Writes terms' tables, with their weights multiplied in, and returns the formulas that look a row up."""

    def __init__(
        self,
        classifier: Classifier,
        inputs: Inputs,
        workings: Workings,
        sheets: tuple[TableSheet, TableSheet, TableSheet],
    ) -> None:
        self._classifier, self._inputs, self._workings = classifier, inputs, workings
        self._scorecard, self._combinations, self._curves = sheets
        self._classes = classifier.classes
        self._focus = scorecard(classifier).focus
        self._fallback = None if classifier.tuning is None else classifier.tuning.fallback

    def write(self, term: int) -> TermFormulas:
        match likelihood := self._classifier.likelihood(term):
            case CategoricalLikelihood():
                logs = np.pad(likelihood.log_factors, ((0, 0), (0, 1)))
                return self._lookup(term, [likelihood.feature], [likelihood.labels], logs, logs)
            case ConditionalLikelihood():
                axes = (likelihood.parent, likelihood.alone)
                parents, places = np.indices([len(axis.labels) + 1 for axis in axes])
                logs = likelihood.score_places(parents.ravel(), places.ravel()).reshape(-1, *parents.shape)
                return self._lookup(term, [axis.feature for axis in axes], [axis.labels for axis in axes], logs, logs)
            case PointsLikelihood():
                return self._lookup(term, likelihood.members, likelihood.labels, likelihood.points, likelihood.alone)
            case GaussianLikelihood() if likelihood.is_constant:
                return TermFormulas(likelihood.feature.column, "0", lambda _index, _alone: "0")
            case KernelLikelihood():
                return self._curve(term, likelihood)
            case GaussianLikelihood():
                return self._normal(term, likelihood)
            case BernoulliLikelihood() if isinstance(likelihood.feature, OptionsOf):
                return self._options(term, likelihood)
            case BagLikelihood() if isinstance(likelihood.feature, CountsOf):
                return self._counts(term, likelihood)
        raise Refusal("scorer_not_additive")

    def _lookup(
        self,
        term: int,
        features: Sequence[DiscreteFeature],
        labels: Sequence[pa.StringArray],
        logs: Floats,
        alone: Floats,
    ) -> TermFormulas:
        """A table with a row for each combination of levels. `logs` has a last entry on each axis for a blank."""
        axes = [self._inputs.levels(feature, known) for feature, known in zip(features, labels, strict=True)]
        name = " × ".join(map(feature_name, features))
        if math.prod(len(axis.names) for axis in axes) > _MOST_TABLE_ROWS:
            raise Refusal("scorer_too_large")
        cells = np.ix_(np.arange(len(logs)), *(axis.sources for axis in axes))
        logs, alone = (values[cells].reshape(len(values), -1) for values in (logs, alone))
        names = [" · ".join(combination) for combination in product(*(axis.names for axis in axes))]
        sheet = self._scorecard if len(axes) == 1 else self._combinations
        table = self._points_table(sheet, term, name, names, logs, alone)
        row = axes[0].cell
        for axis in axes[1:]:
            row = f"({row}-1)*{len(axis.names)}+{axis.cell}"
        if len(axes) > 1:
            row = self._workings.add(_("{column}: level").format(column=name), row)
        is_known = f"INDEX({table.column(1 + 2 * len(self._classes))},{row})"
        return TermFormulas(
            name, is_known, lambda index, is_alone: f"INDEX({self._column(table, index, is_alone)},{row})"
        )

    def _curve(self, term: int, likelihood: KernelLikelihood) -> TermFormulas:
        """Straight lines between the nodes of a grid, and level beyond its ends."""
        name, number = self._number(likelihood.feature)
        table = self._points_table(self._curves, term, name, likelihood.grid.tolist(), likelihood.logs, likelihood.logs)
        grid, last = table.column(0), len(likelihood.grid) - 1
        heading = _("{column}: level").format(column=name)
        node = self._workings.add(heading, f'IF({number}="",1,MIN(IFERROR(MATCH({number},{grid},1),1),{last}))')
        along = f"({number}-INDEX({grid},{node}))/(INDEX({grid},{node}+1)-INDEX({grid},{node}))"
        step = self._workings.add(heading, f'IF({number}="",0,MIN(MAX({along},0),1))')

        def points(index: int, is_alone: bool) -> str:
            column = self._column(table, index, is_alone)
            return f'IF({number}="",0,INDEX({column},{node})*(1-{step})+INDEX({column},{node}+1)*{step})'

        return TermFormulas(name, f'IF({number}="",0,1)', points)

    def _normal(self, term: int, likelihood: GaussianLikelihood) -> TermFormulas:
        name, number = self._number(likelihood.feature)
        ones = np.ones((len(self._classes), 1))
        rows = {
            _("Mean"): likelihood.means,
            _("Standard deviation"): likelihood.deviations,
            _("Weight of the log density"): self._classifier.weighted(term, ones)[:, 0],
        }
        if self._fallback is not None:
            rows[_("Weight when alone")] = ones[:, 0] * self._fallback.weights[term]
            rows[_("Offset when alone")] = self._fallback.offsets[term]
        table = self._scorecard.add([name, *self._classes], [[label, *row.tolist()] for label, row in rows.items()])

        def points(index: int, is_alone: bool) -> str:
            mean, deviation, weight, alone, offset = (table.cell(row, 1 + index) for row in range(5))
            log_density = f"(-LN({deviation}*SQRT(2*PI()))-(({number}-{mean})/{deviation})^2/2)"
            weighted = f"{log_density}*{alone}+{offset}" if is_alone else f"{log_density}*{weight}"
            return f'IF({number}="",0,{weighted})'

        return TermFormulas(name, f'IF({number}="",0,1)', points)

    def _options(self, term: int, likelihood: BernoulliLikelihood) -> TermFormulas:
        """One table for the options that are listed, and one for those that are not."""
        name = likelihood.feature.columns[0]
        reading, text = self._inputs.readings[name], self._inputs.text(name)
        mark = quoted(reading.option_separator)
        listed = f'{mark}&SUBSTITUTE(SUBSTITUTE({text},{mark}&" ",{mark})," "&{mark},{mark})&{mark}'
        is_blank = ",".join(f"EXACT({text},{quoted(marker)})" for marker in ("", *reading.missing_markers))
        listed = self._workings.add(name, f'IF(OR({is_blank}),"",{listed})')
        labels = likelihood.labels.to_pylist()
        absent = likelihood.table(0).log_absent
        assert absent is not None
        if likelihood.ratio.smoothing == 0:  # an option that a class always has rules it out when absent
            absent = np.where(likelihood.ratio.value >= 1, -np.inf, absent)
        titles = (_("{column}: if listed"), _("{column}: if not listed"))
        present, lacking = (
            self._points_table(self._scorecard, term, title.format(column=name), labels, logs, logs, with_offsets=False)
            for title, logs in zip(titles, (likelihood.log_factors, absent), strict=True)
        )
        found = f"FIND({mark}&{present.column(0)}&{mark},{listed})"

        def points(index: int, is_alone: bool) -> str:
            with_it, without = (self._column(table, index, is_alone) for table in (present, lacking))
            total = f"SUMPRODUCT(ISNUMBER({found})*{with_it}+ISERROR({found})*{without})"
            return f'IF({listed}="",0,{total}{self._plus_offset(term, index, is_alone)})'

        return TermFormulas(name, f'IF({listed}="",0,1)', points)

    def _counts(self, term: int, likelihood: BagLikelihood) -> TermFormulas:
        """Each column adds its points as many times as its number says."""
        name, labels = feature_name(likelihood.feature), likelihood.labels.to_pylist()
        numbers = [self._number(NumberOf(label))[1] for label in labels]
        amounts = [(label, f'IF({cell}="",0,MAX({cell},0))') for label, cell in zip(labels, numbers, strict=True)]
        span = self._workings.add_block(amounts)[1]
        logs = likelihood.log_factors
        title = _("{column}: for each one").format(column=name)
        table = self._points_table(self._scorecard, term, title, labels, logs, logs, with_offsets=False)

        def points(index: int, is_alone: bool) -> str:
            total = f"SUMPRODUCT(MMULT({span},{self._column(table, index, is_alone)}))"
            return total + self._plus_offset(term, index, is_alone)

        return TermFormulas(name, f"IF(SUM({span})>0,1,0)" if logs.any() else "0", points)

    def _number(self, feature: NumberOf) -> tuple[str, str]:
        name, cell = feature.column, self._inputs.number(feature)
        self._inputs.unknown.setdefault(name, f'AND({cell}="",{self._inputs.text(name)}<>"")')
        return name, cell

    def _points_table(
        self,
        sheet: TableSheet,
        term: int,
        name: str,
        labels: Sequence[Cell],
        logs: Floats,
        alone: Floats,
        *,
        with_offsets: bool = True,
    ) -> SheetTable:
        """Write (classes, labels) points and, if weights depend on blanks, the points alone and a flag for evidence."""
        headings = [name, *self._classes]
        columns = [self._centred(self._classifier.weighted(term, logs))]
        if self._fallback is not None:
            alone = scale_logs(alone, self._fallback.weights[[term]])
            if with_offsets:
                alone = alone + self._fallback.offsets[term][:, None]
            columns.append(self._centred(alone))
            columns.append(np.array([logs.any(0)], float))
            headings += [*(_("{name}, when alone").format(name=one) for one in self._classes), _("Gives evidence")]
        rows = [[label, *row] for label, row in zip(labels, np.vstack(columns).T.tolist(), strict=True)]
        return sheet.add(headings, rows, range(1, 1 + 2 * len(self._classes)))

    def _column(self, table: SheetTable, index: int, is_alone: bool) -> str:
        first = 1 + len(self._classes) if is_alone else 1
        return table.column(first + index)

    def _plus_offset(self, term: int, index: int, is_alone: bool) -> str:
        if not is_alone or self._fallback is None:
            return ""
        return "+" + literal(float(self._fallback.offsets[term, index]))

    def _centred(self, logs: Floats) -> Floats:
        """Shift each label's points so that 0 means no effect, which changes no probability.

        Of two classes, one gets all the points, as on the Model page.
        """
        is_finite = np.isfinite(logs)
        finite = np.where(is_finite, logs, 0)
        zero = finite[1 - self._focus] if len(logs) == 2 else finite.sum(0) / np.maximum(is_finite.sum(0), 1)
        return np.where(is_finite, logs - zero, RULED_OUT)
