"""The confidence interval of an area under the ROC curve."""

from nbgui.core.model.validation_summary import Z_95

_BISECTIONS = 24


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
