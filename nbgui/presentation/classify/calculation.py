"""One case's calculation, step by step, as plain text."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from nbgui.core.contract.settings import Family
from nbgui.core.data.dataset import Schema
from nbgui.core.explain.explanation import Explanation, Step
from nbgui.core.model.terms.base import Evidence, Use
from nbgui.core.model.terms.tables import Ratio, log_sum
from nbgui.presentation import formats
from nbgui.presentation.feature_names import evidence_name
from nbgui.presentation.language import N_, _
from nbgui.presentation.model.formulas import worked_ratio

_MOST_MULTIPLIED = 12  # factors; more are added as logs
_MOST_LISTED = 40
_MOST_WORKED_CLASSES = 4
_MOST_CLASSES = 30
_MOST_NAMED = 10
_SMALLEST_PRODUCT_LOG = -200
_MOST_DIGITS = 6  # in a denominator; a longer fraction is written as a decimal
_INDENT = "    "
_SKIPPED = {
    Use.BLANK: N_("Not known, so skipped: {names}"),
    Use.UNSEEN: N_("Never seen in training, so no evidence: {names}"),
    Use.WILD: N_("Far outside the values seen in training, so no evidence: {names}"),
    Use.CONSTANT: N_("The same in all training rows, so no evidence: {names}"),
}
_BY_RUNS = N_("Never seen in training, so counted only by their parts: {names}")


def calculation(explanation: Explanation, posteriors: Sequence[str]) -> str:
    """Work a case term by term: in exact fractions if it is small and categorical, else in decimals or logs."""
    steps, classes = counted_steps(explanation), shown_classes(explanation)
    blocks = (_as_products if is_multiplied(explanation) else _as_logs)(explanation, steps, classes, posteriors)
    return "\n\n".join("\n".join(block) for block in (*blocks, skipped(explanation)) if block)


def counted_steps(explanation: Explanation) -> list[Step]:
    return [step for step in explanation.steps if step.evidence.use not in _SKIPPED]


def shown_classes(explanation: Explanation) -> list[int]:
    """Return the most probable classes. One that has no row, as in a fold, takes no part."""
    ranked = np.argsort(-explanation.scores, kind="stable")
    return list(ranked[explanation.classifier.statistics.class_weights[ranked] > 0][:_MOST_CLASSES].tolist())


def is_multiplied(explanation: Explanation) -> bool:
    """Whether the case is small enough to be worked as a product, as in a textbook."""
    finite = explanation.scores[np.isfinite(explanation.scores)]
    is_short = len(counted_steps(explanation)) <= _MOST_MULTIPLIED
    return explanation.classifier.tuning is None and is_short and bool((np.abs(finite) < -_SMALLEST_PRODUCT_LOG).all())


def skipped(explanation: Explanation) -> list[str]:
    by_template: dict[str, list[str]] = {template: [] for template in (*_SKIPPED.values(), _BY_RUNS)}
    for step in explanation.steps:
        if step.evidence.use in _SKIPPED and len(step.evidence.features) == 1:
            has_runs = step.term.columns[0] in explanation.classifier.columns_read_by_runs
            template = _BY_RUNS if has_runs and step.evidence.use is Use.UNSEEN else _SKIPPED[step.evidence.use]
            by_template[template].append(_skipped_name(explanation.classifier.schema, step))
    lines = []
    for template, named in by_template.items():
        if names := list(dict.fromkeys(filter(None, named))):
            more = f" … (+{len(names) - _MOST_NAMED:,})" if len(names) > _MOST_NAMED else ""
            lines.append(_(template).format(names=_(", ").join(names[:_MOST_NAMED]) + more))
    return lines


def _skipped_name(schema: Schema, step: Step) -> str:
    """Of a text, only single words are worth naming: most phrases are new."""
    feature = step.evidence.features[0]
    if step.evidence.use is Use.UNSEEN and feature.is_text:
        is_word = " " not in step.evidence.values[0]
        return f"“{formats.shortened(step.evidence.values[0])}”" if is_word else ""
    return evidence_name(step.term, step.evidence, schema)


def _as_products(
    explanation: Explanation, steps: list[Step], classes_shown: list[int], posteriors: Sequence[str]
) -> list[list[str]]:
    classifier, classes = explanation.classifier, explanation.classifier.classes
    exact = [
        _exact_product(classifier.prior, steps, index) if rows else Fraction(0)
        for index, rows in enumerate(classifier.statistics.class_weights)
    ]
    total = sum(product for product in exact if product is not None)
    has_fractions = None not in exact
    is_short = has_fractions and all(map(_is_short, (total, *exact)))
    products = list(map(str, exact)) if is_short else list(map(formats.number, np.exp(explanation.scores)))
    blocks = []
    for index in classes_shown[:_MOST_WORKED_CLASSES]:
        name = formats.shortened(classes[index])
        factors = [_fraction(classifier.prior, index) if has_fractions else formats.number(classifier.priors[index])]
        lines = [f"P({name}) = {worked_ratio(classifier.prior, index)}"]
        for step in steps:
            lines += _factor_lines(classifier.schema, step, name, index)
            factors.append(
                _exact_factor(step.evidence, index) if has_fractions else formats.number(math.exp(step.added[index]))
            )
        lines.append(_("Product: {factors} = {product}").format(factors=" × ".join(factors), product=products[index]))
        blocks.append([_("Class “{name}”").format(name=name), *(_INDENT + line for line in lines)])
    evidence = str(total) if is_short else formats.number(np.exp(explanation.scores).sum())
    terms = " + ".join(products[index] for index in classes_shown)
    if len(classes_shown) < classifier.prior.size:
        terms += " + …"
    lines = [f"P(x) = {terms} = {evidence}"]
    for index in classes_shown if np.isfinite(explanation.scores).any() else ():
        quotient = f" = {(exact[index] or 0) / total}" if is_short else ""
        name = formats.shortened(classes[index])
        lines.append(f"P({name} | x) = {products[index]} ÷ {evidence}{quotient} = {posteriors[index]}")
    return [*blocks, [_("Posterior: each product divided by their sum"), *(_INDENT + line for line in lines)]]


def _as_logs(
    explanation: Explanation, steps: list[Step], classes_shown: list[int], posteriors: Sequence[str]
) -> list[list[str]]:
    classifier, classes, scores = explanation.classifier, explanation.classifier.classes, explanation.scores
    ranked = sorted(steps, key=lambda step: -abs(explanation.pull(step.added)))
    listed, rest = ranked[:_MOST_LISTED], ranked[_MOST_LISTED:]
    blocks = [[_("The product would be too small to write, so the logarithm of each factor, at the left, is added.")]]
    if classifier.tuning is not None:
        blocks = [[_("At the left is the logarithm of each factor, times its learned weight. These are added.")]]
    for index in classes_shown[:_MOST_WORKED_CLASSES]:
        name, prior = formats.shortened(classes[index]), classifier.priors[index]
        lines = [
            _added(math.log(prior) if prior else -math.inf, f"P({name}) = {worked_ratio(classifier.prior, index)}")
        ]
        if classifier.tuning is not None:
            lines.append(_added(explanation.start[index] - math.log(prior) if prior else 0, _("learned offset")))
        for step in listed:
            first, *parts = _factor_lines(classifier.schema, step, name, index)
            if step.weights is not None:
                first += _(", weight {weight}").format(weight=formats.number(step.weights[index], 3))
            lines += [_added(step.added[index], first), *parts]
        if rest:
            lines.append(
                _added(sum(step.added[index] for step in rest), _("{count:,} smaller terms").format(count=len(rest)))
            )
        lines.append(_("Score: {score}").format(score=formats.fixed(scores[index], 4)))
        blocks.append([_("Class “{name}”").format(name=name), *(_INDENT + line for line in lines)])
    evidence = formats.fixed(log_sum(scores[:, None])[0], 4)
    lines = [_("ln P(x) = ln Σ exp(score) = {evidence}").format(evidence=evidence)]
    for index in classes_shown if np.isfinite(scores).any() else ():
        name = formats.shortened(classes[index])
        lines.append(f"P({name} | x) = exp({formats.fixed(scores[index], 4)} − ({evidence})) = {posteriors[index]}")
    return [*blocks, [_("Posterior: each score against them all"), *(_INDENT + line for line in lines)]]


def _factor_lines(schema: Schema, step: Step, class_name: str, index: int) -> list[str]:
    evidence = step.evidence
    name, ratio = evidence_name(step.term, evidence, schema), evidence.ratio
    once = math.exp(min(evidence.log_factor[index] / evidence.times, 700))
    times = "" if evidence.times == 1 else _(", counted {times} times").format(times=formats.number(evidence.times, 3))
    if step.term.family is Family.POINTS:
        return [_("{subject}: points from its table").format(subject=name)]
    if ratio is not None and ratio.inverted:
        others = _("not {name}").format(name=class_name)
        return [f"1 / P({name} | {others}) = 1 / [{worked_ratio(ratio, index)}]{times}"]
    if ratio is not None:
        return [f"P({name} | {class_name}) = {worked_ratio(ratio, index)}{times}"]
    if evidence.normal is not None:
        mean, deviation = (formats.number(values[index]) for values in evidence.normal)
        return [f"P({name} | {class_name}) = N(μ = {mean}, σ = {deviation}) = {formats.number(once)}"]
    lines = [_("{subject}: factor {factor}").format(subject=name, factor=formats.number(once)) + times]
    for parent, *children in evidence.parts[:_MOST_LISTED]:
        factors = [math.exp(part.log_factor[index]) for part in (parent, *children)]
        shown = " × ".join(formats.first_few(list(map(formats.number, factors)), _MOST_MULTIPLIED))
        product = _("with {parent} as the parent: {factors} = {product}").format(
            parent=evidence_name(step.term, parent, schema), factors=shown, product=formats.number(math.prod(factors))
        )
        lines.append(_INDENT + product)
    return lines


def _is_short(fraction: Fraction | int | None) -> bool:
    return fraction is not None and fraction.denominator < 10**_MOST_DIGITS


def _added(amount: float, what: str) -> str:
    return f"{formats.signed(amount, 4)}   {what}"


def _terms(ratio: Ratio, index: int) -> tuple[Fraction, Fraction]:
    count, total, smoothing = (Fraction(repr(value)) for value in ratio.of_class(index))
    terms = count + smoothing, total + ratio.size * smoothing
    return terms[::-1] if ratio.inverted else terms


def _fraction(ratio: Ratio, index: int) -> str:
    """Not reduced, so that the counts can be seen."""
    return "/".join(f"{float(term):.12g}" for term in _terms(ratio, index))


def _exact_factor(evidence: Evidence, index: int) -> str:
    assert evidence.ratio is not None
    fraction = _fraction(evidence.ratio, index)
    return fraction if evidence.times == 1 else f"({fraction})^{evidence.times:g}"


def _exact_product(prior: Ratio, steps: list[Step], index: int) -> Fraction | None:
    product = Fraction(1)
    for ratio, times in ((prior, 1.0), *((step.evidence.ratio, step.evidence.times) for step in steps)):
        if ratio is None or times % 1 or times > _MOST_MULTIPLIED or not (terms := _terms(ratio, index))[1]:
            return None
        product *= (terms[0] / terms[1]) ** int(times)
    return product
