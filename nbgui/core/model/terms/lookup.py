"""The base of the likelihoods that look each label up in a table."""

from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pyarrow as pa

from nbgui.core.data.cases import Cases
from nbgui.core.data.values import Bag, Categories
from nbgui.core.features.counts import Counts, crosstabs
from nbgui.core.features.features import DiscreteFeature
from nbgui.core.features.sparse_counts import keep_labels, to_dense
from nbgui.core.features.text.sealing import find_words
from nbgui.core.features.word_features import BagFeature, WholeTextOf
from nbgui.core.model.terms.base import Likelihood, Mention
from nbgui.core.model.terms.sparse_logs import Formula, SparseLogs
from nbgui.core.model.terms.tables import FrequencyTable, Ratio, log_of, pooled_where_blank
from nbgui.core.runtime.arrays import Flags, Floats, Ints, take_rows
from nbgui.core.runtime.caching import locked_cached_property

if TYPE_CHECKING:
    from nbgui.core.model.terms.sparse_logs import Amounts

MOST_SHOWN_CELLS = 1_000_000


class LookupLikelihood(Likelihood):
    """A subclass gives the formula of one cell, which serves dense and sparse counts alike.

    `counts`, `ratio` and `log_factors` are whole (classes, labels) arrays. Scoring sparse counts needs none of them.
    """

    pools: ClassVar[bool] = True
    """A class that never filled the column takes the counts of all classes."""

    def __init__(self, feature: DiscreteFeature | WholeTextOf | BagFeature, counts: Counts) -> None:
        self._source, self._term_counts = feature, counts
        crosstab, known = crosstabs(counts)[0], feature.vocabulary(counts)
        self._known = known
        counted, is_whole = crosstab.axes[0], known.all()
        self.labels = counted if is_whole else counted.filter(known)
        self._cells = crosstab.cells if is_whole else keep_labels(crosstab.cells, known)
        self.is_sparse = not isinstance(self._cells, np.ndarray)
        self.totals: Floats = np.asarray(self._cells.sum(1))
        """(classes,) what each class's counts are shares of."""
        self._places = (counted, np.where(known, np.cumsum(known) - 1, -1))
        self._factors: tuple[pa.StringArray, Floats] | None = None

    def cell_ratio(self, count: Floats, class_total: Floats, label_total: Floats) -> Ratio:
        """Return the smoothed frequency of some cells. The arguments broadcast."""
        raise NotImplementedError

    def logs_of(self, ratio: Ratio) -> Floats:
        return log_of(ratio.value)

    @locked_cached_property
    def counts(self) -> Floats:
        return to_dense(self._cells)

    @locked_cached_property
    def ratio(self) -> Ratio:
        return self._ratio_of(self.counts)

    @locked_cached_property
    def log_factors(self) -> Floats:
        return self.logs_of(self.ratio)

    @locked_cached_property
    def sparse_logs(self) -> SparseLogs:
        return self._sparse(lambda *cells: self.logs_of(self.cell_ratio(*cells)))

    @property
    def log_odds(self) -> Floats:
        """(classes, labels) what holding each label adds to a row's score."""
        return self.log_factors

    @property
    def sparse_log_odds(self) -> SparseLogs:
        return self.sparse_logs

    def ratios_at(self, places: Ints) -> list[Ratio]:
        """Return the (classes,) ratios of the labels at these places in the table."""
        if not self.is_sparse:
            return [self.ratio.at(place) for place in places.tolist()]
        some = self._ratio_of(to_dense(self._cells[:, places]))
        return [some.at(index) for index in range(len(places))]

    def places(self, labels: pa.StringArray) -> Ints:
        """Return each label's index in this table, or -1. Cached, as every slice of a batch has the same labels."""
        remembered = self._places
        if remembered[0] is not labels:
            remembered = self._places = (labels, find_words(self.labels, labels))
        return remembered[1]

    def factors_of(self, labels: pa.StringArray) -> Floats:
        """(labels + 1, classes): zeros for an unknown label, and in the last row for a blank."""
        remembered = self._factors
        if remembered is None or remembered[0] is not labels:
            remembered = self._factors = (labels, take_rows(self.log_factors.T, np.append(self.places(labels), -1)))
        return remembered[1]

    def amounts_of(self, values: Categories | Bag) -> "Amounts":
        """Return how much of each of the table's own labels every row holds."""
        from scipy.sparse import csr_array

        places = np.append(self.places(values.labels), -1)
        starts: Ints
        if isinstance(values, Bag):
            amounts, places, starts = values.matrix.data, places[values.matrix.indices], values.matrix.indptr
        else:
            amounts, places, starts = np.ones(len(values.codes)), places[values.codes], np.arange(len(values.codes) + 1)
        is_known = places >= 0
        known_starts = np.append(0, np.cumsum(is_known))[starts].astype(np.int32)
        cells = (amounts[is_known], places[is_known].astype(np.int32), known_starts)
        return csr_array(cells, shape=(len(starts) - 1, len(self.labels)))

    def table(self, table_ref: int) -> FrequencyTable:
        """Without its secrets and, of sparse counts, with only the commonest labels."""
        listed = self._listed()
        if listed.all():
            return FrequencyTable((self.labels,), self.counts, self.ratio.value, self.log_factors, self.ratio)
        counts = to_dense(keep_labels(self._cells, listed))
        ratio, left_out = self._ratio_of(counts), int(np.count_nonzero(~listed))
        labels = (self.labels.filter(listed),)
        return FrequencyTable(labels, counts, ratio.value, self.logs_of(ratio), ratio, left_out=left_out)

    def as_written(self, cases: Cases) -> Categories | Bag:
        """Read the cases, including values that the model does not know."""
        return self._source.read(cases)

    def unseen(self, cases: Cases) -> list[Mention]:
        values = self.as_written(cases)
        unknown = self.places(values.labels) < 0
        return [Mention(self._source.columns[0], *values.naming(unknown))] if unknown.any() else []

    def vetoes(self, cases: Cases) -> list[Mention]:
        values = self._source.read(cases)
        if self.is_sparse:
            zero = np.append(self.sparse_logs.rules_out(), False)[self.places(values.labels)]
        else:
            zero = np.isneginf(self.factors_of(values.labels)[:-1].min(1))
        return [Mention(", ".join(self._source.columns), *values.naming(zero))]

    def _listed(self) -> Flags:
        secrets = self._source.secrets(self._term_counts)
        listed = np.ones(len(self.labels), bool) if secrets is None else ~secrets[self._known]
        if self.is_sparse:
            commonest_first = np.argsort(-self._cells.sum(0) * listed, kind="stable")
            listed[commonest_first[MOST_SHOWN_CELLS // len(self.totals) :]] = False
        return listed

    def _ratio_of(self, counts: Floats) -> Ratio:
        """Return the ratios of the (classes, labels) counts of any of the labels."""
        if not self.pools:
            return self.cell_ratio(counts, self.totals[:, None], counts.sum(0))
        totals = pooled_where_blank(self.totals, self.totals)
        return self.cell_ratio(pooled_where_blank(counts, self.totals), totals[:, None], counts.sum(0))

    def _sparse(self, formula: Formula) -> SparseLogs:
        assert not isinstance(self._cells, np.ndarray)
        return SparseLogs(self._cells, self.totals, formula, pools=self.pools)
