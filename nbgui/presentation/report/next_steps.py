"""What to do with a model's answers: which can be taken as they are, and how many need a check."""

import numpy as np

from nbgui.core.evaluation.results import Results
from nbgui.core.evaluation.sure_level import sure_level
from nbgui.core.model.model import Model
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.model.validation_summary import FEWEST_TO_JUDGE
from nbgui.core.runtime.progress import Progress
from nbgui.presentation import formats
from nbgui.presentation.evaluate.cut_off import are_sure
from nbgui.presentation.explore.statistics import whole_percent
from nbgui.presentation.language import _, sentences
from nbgui.presentation.report.findings import Findings
from nbgui.presentation.report.layout import Block, Box, Bullets, Part, topic
from nbgui.presentation.wording import sentence

_LEAST_SURE_SHARE = 0.05
_NEARLY_ALL = 0.95
_DOUBTFUL_SHARE = 0.1
_MOST_WARNINGS = 2


def steps_block(findings: Findings, progress: Progress) -> Block:
    return topic(_("What to do"), Bullets(_steps(findings, progress)))


def file_warnings(findings: Findings) -> list[Part]:
    """Say how the classified file differs from the rows that the figures were measured on."""
    notices = [] if findings.file is None else findings.file.summary.notices[:_MOST_WARNINGS]
    return [Box(sentence(notice), "warning") for notice in notices]


def _steps(findings: Findings, progress: Progress) -> list[str]:
    record, evaluation = findings.record, findings.evaluation
    if record is None or not record.unseen or record.seen_rows:
        return [_("Test the model on rows that it has not learned from before relying on its answers.")]
    if not record.beats_guessing and not record.uses_costs:
        return [_("Do not rely on this model yet. It needs more rows, or columns that say more.")]
    if evaluation is None:
        wrong = _("Expect about {share} of its answers to be wrong, and check those that matter.")
        return [wrong.format(share=whole_percent(1 - record.accuracy))]
    results = evaluation.results
    rule = SureRule.of(Model((findings.classifier,)), findings.right_at_least)
    if not rule.is_tested:
        return [_("Have a person check the answers. The test is too small to show which of them can be trusted.")]
    # A record holds the level for each share that the window offers.
    level = rule.level if rule.right_at_least in dict(record.sure_levels) else sure_level(results, rule.right_at_least)
    level = findings.classifier.settings.decision.unsure_below or level
    if level is not None and are_sure(results, level).all():
        steps = [_all_will_do(results)]
    elif level is None or not _has_enough_above(results, level):
        text = _("Have a person check every answer. Hardly any were sure enough to be right {wanted} of the time.")
        steps, level = [text.format(wanted=f"{findings.right_at_least * 100:g}%")], None
    else:
        steps = _sure_and_unsure(findings, results, level)
    if level:
        steps.append(_rows_to_check(findings, level, progress))
    steps.append(_class_step(findings))
    return list(filter(None, steps))


def _has_enough_above(results: Results, level: float) -> bool:
    """A few confident answers may all be right by chance."""
    is_sure = are_sure(results, level)
    return bool(is_sure.sum() >= FEWEST_TO_JUDGE and results.total(is_sure) >= _LEAST_SURE_SHARE * results.record.rows)


def _all_will_do(results: Results) -> str:
    take = _("The answers can be taken as they are, if about {share} of them may be wrong.")
    take = take.format(share=formats.percent(1 - results.record.accuracy))
    if (~results.right).sum() < FEWEST_TO_JUDGE:
        return _("The answers can be taken as they are. Check a few from time to time, as new rows may differ.")
    confidence = results.answers.confidence
    is_doubtful = confidence <= np.quantile(confidence, _DOUBTFUL_SHARE)
    check = _("To do better, check the least sure {share} of the rows, which held {caught} of the mistakes.")
    return sentences(
        take,
        check.format(
            share=whole_percent(results.total(is_doubtful) / results.record.rows),
            caught=whole_percent(results.total(is_doubtful & ~results.right) / results.total(~results.right)),
        ),
    )


def _sure_and_unsure(findings: Findings, results: Results, level: float) -> list[str]:
    is_sure = are_sure(results, level)
    sure, unsure = results.total(is_sure), results.total(~is_sure)
    take = _(
        "Take the model's answer where it is at least {level} sure. That covered {share} of the tested rows, "
        "and {right} of those answers were right."
    ).format(
        level=f"{level * 100:.3g}%",
        share=whole_percent(sure / results.record.rows),
        right=whole_percent(results.total(is_sure & results.right) / sure),
    )
    commonest = int(np.bincount(results.answers.chosen[is_sure]).argmax())
    if results.total(is_sure & (results.answers.chosen == commonest)) >= _NEARLY_ALL * sure:
        name = findings.phrase(findings.classifier.classes.index(results.classes[commonest]))
        take = sentences(take, _("Nearly all of them were “{name}”.").format(name=name))
    check = _("Have a person check the other {share}, where only {right} of the answers were right.").format(
        share=whole_percent(unsure / results.record.rows),
        right=whole_percent(results.total(~is_sure & results.right) / unsure),
    )
    return [take, check]


def _class_step(findings: Findings) -> str:
    """Say how much of the class of interest the answers catch."""
    if findings.evaluation is None or (index := findings.class_of_interest) is None:
        return ""
    one = findings.evaluation.metrics.per_class.get(findings.classifier.classes[index])
    if one is None or one.recall is None or one.precision is None:
        return ""
    return _(
        "Expect the model alone to find {recall} of the “{name}” rows, and to be right {precision} of the time when it "
        "gives that answer."
    ).format(name=findings.phrase(index), recall=whole_percent(one.recall), precision=whole_percent(one.precision))


def _rows_to_check(findings: Findings, level: float, progress: Progress) -> str:
    if (rows := findings.sorted_rows) is None or rows.dataset.is_sample or findings.model.tags:
        return ""
    final = rows.held(progress).final
    is_doubtful = SureRule(findings.right_at_least, level, is_tested=True).doubtful(final.answers) & final.by_model
    if not is_doubtful.any():
        return ""
    text = _("In “{file}”, that leaves {unsure:,} of {rows:,} rows to check.")
    return text.format(file=formats.shortened(rows.name), unsure=is_doubtful.sum(), rows=len(is_doubtful))
