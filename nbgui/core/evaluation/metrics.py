"""Classification metrics. One that is undefined is None, and is left out of averages."""

import numpy as np
from msgspec import field

from nbgui.core.contract.saved import Saved
from nbgui.core.evaluation.curves import Ranking, ranking_of
from nbgui.core.evaluation.results import Results
from nbgui.core.model.decisions import cost_matrix
from nbgui.core.model.validation_summary import Z_95, wilson_interval
from nbgui.core.runtime.arrays import Floats
from nbgui.core.runtime.parallel import in_parallel
from nbgui.core.runtime.progress import Progress

SMALLEST_PROBABILITY = 1e-15
_BISECTIONS = 24
_MOST_ROWS_FOR_THREADS = 4_000_000  # each thread sorts a copy of one class's probabilities

Interval = tuple[float, float]


class ClassMetrics(Saved, frozen=True):
    precision: float | None = field(name="precision")
    recall: float | None = field(name="recall")
    f1: float | None = field(name="f1")
    auc: float | None = field(name="auc")
    support: float = field(name="support")
    specificity: float | None = field(name="specificity", default=None)
    """Recall is the sensitivity."""
    sensitivity_interval: Interval | None = field(name="sensitivity_interval", default=None)
    specificity_interval: Interval | None = field(name="specificity_interval", default=None)
    auc_interval: Interval | None = field(name="auc_interval", default=None)
    """All three are at 95%. An average has none."""


class Metrics(Saved, frozen=True):
    accuracy: float = field(name="accuracy")
    balanced_accuracy: float | None = field(name="balanced_accuracy")
    kappa: float | None = field(name="kappa")
    log_loss: float = field(name="log_loss")
    auc: float | None = field(name="auc")
    mean_cost: float = field(name="mean_cost")
    per_class: dict[str, ClassMetrics] = field(name="per_class")
    macro: ClassMetrics = field(name="macro")
    weighted: ClassMetrics = field(name="weighted")
    unanswered: float = field(name="unanswered")
    sure_share: float = field(name="sure_share")
    """The share of rows at or above the "unsure" level."""
    sure_accuracy: float | None = field(name="sure_accuracy")
    gains: dict[str, tuple[float, ...] | None] = field(name="gains")
    """For each class, the share of it that is in the top 10%, 20% … 100% of the rows by its probability."""


def measure(results: Results, before: Metrics | None = None, progress: Progress | None = None) -> Metrics:
    """Compute every metric. If only the costs have changed, the AUC and gains are taken from `before`."""
    confusion = results.confusion
    hits = np.diag(confusion)
    support = confusion.sum(1)
    answered = confusion.sum(0)[:-1]
    total = confusion.sum()
    if before is None:
        rankings = _rankings(results, progress or Progress())
        areas = [ranking.auc if ranking else None for ranking in rankings]
        gains = [ranking.gains if ranking else None for ranking in rankings]
    else:
        areas = [metrics.auc for metrics in before.per_class.values()]
        gains = list(before.gains.values())
    per_class = [
        _class_metrics(hit, said, rows, area, results)
        for hit, said, rows, area in zip(hits, answered, support, areas, strict=True)
    ]
    macro = _average(per_class, [1.0] * len(per_class))
    chance = support @ answered / total
    costs = cost_matrix(results.classes, results.answers.decision)
    loss, sure, sure_and_right = results.summed(_totals)
    return Metrics(
        accuracy=float(hits.sum() / total),
        balanced_accuracy=macro.recall,
        kappa=_ratio(hits.sum() - chance, total - chance),
        log_loss=float(loss / total),
        auc=macro.auc,
        mean_cost=float((confusion * np.column_stack([costs, costs.max(1)])).sum() / total),
        per_class=dict(zip(results.classes, per_class, strict=True)),
        macro=macro,
        weighted=_average(per_class, support.tolist()),
        unanswered=float(confusion[:, -1].sum()),
        sure_share=float(sure / total),
        sure_accuracy=_ratio(sure_and_right, sure),
        gains=dict(zip(results.classes, gains, strict=True)),
    )


def _class_metrics(hits: float, answered: float, support: float, auc: float | None, results: Results) -> ClassMetrics:
    record = results.record
    others = max(record.rows - support, 0.0)
    recall = _ratio(hits, support)
    false_positive_rate = _ratio(answered - hits, others)
    specificity = None if false_positive_rate is None else float(np.clip(1 - false_positive_rate, 0, 1))
    positives, negatives = (float(rows * record.sample_size / record.rows) for rows in (support, others))
    return ClassMetrics(
        precision=_ratio(hits, answered),
        recall=recall,
        f1=_ratio(2 * hits, answered + support),
        auc=auc,
        support=float(support),
        specificity=specificity,
        sensitivity_interval=None if recall is None else wilson_interval(recall, positives),
        specificity_interval=None if specificity is None else wilson_interval(specificity, negatives),
        auc_interval=None if auc is None else auc_interval(auc, positives, negatives),
    )


def _rankings(results: Results, progress: Progress) -> list[Ranking | None]:
    spread = in_parallel if len(results.truth) <= _MOST_ROWS_FOR_THREADS else map
    return list(spread(lambda index: ranking_of(results, index), progress.each(range(len(results.classes)))))


def _totals(results: Results) -> Floats:
    """The log loss, the rows that are answered and not unsure, and those of them that are right."""
    losses = -np.log(np.maximum(results.truth_probability, SMALLEST_PROBABILITY))
    sure = ~results.answers.unsure & (results.answers.chosen >= 0)
    loss = losses.sum() if results.weights is None else losses @ results.weights
    return np.array([loss, results.total(sure), results.total(sure & results.right)])


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _average(per_class: list[ClassMetrics], weights: list[float]) -> ClassMetrics:
    def mean(figure: str) -> float | None:
        pairs = [(getattr(metrics, figure), weight) for metrics, weight in zip(per_class, weights, strict=True)]
        defined = [(value, weight) for value, weight in pairs if value is not None]
        return _ratio(sum(value * weight for value, weight in defined), sum(weight for _, weight in defined))

    support = sum(metrics.support for metrics in per_class)
    return ClassMetrics(mean("precision"), mean("recall"), mean("f1"), mean("auc"), support, mean("specificity"))


def auc_interval(auc: float, positives: float, negatives: float) -> tuple[float, float]:
    """Newcombe's 95% score interval, from the Hanley-McNeil variance. It has a width even where the AUC is 1."""
    others = max((positives + negatives) / 2 - 1, 0)

    def is_inside(area: float) -> bool:
        pairing = 1 + others * ((1 - area) / (2 - area) + area / (1 + area))
        return (area - auc) ** 2 <= Z_95**2 * area * (1 - area) * pairing / (positives * negatives)

    def edge_towards(outside: float) -> float:
        inside = auc
        for _ in range(_BISECTIONS):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
        return inside

    return edge_towards(0.0), edge_towards(1.0)
