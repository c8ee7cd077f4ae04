"""Says how much of a classified file can be left to the model, and who gave a row its class."""

from nbgui.core.model.final_classes import FinalClasses
from nbgui.core.model.sure_rule import SureRule
from nbgui.core.runtime.arrays import Flags
from nbgui.presentation import formats
from nbgui.presentation.language import _, ngettext
from nbgui.presentation.predictions import shown_probabilities


def share_in_words(share: float) -> str:
    out_of = 10 if round(100 * share) % 10 == 0 else 100
    return _("{right} times in {all}").format(right=round(share * out_of), all=out_of)


def progress_line(final: FinalClasses, is_doubtful: Flags) -> str:
    given = int(final.by_person.sum())
    to_check = int((is_doubtful & ~final.by_person).sum())
    parts = [
        _("{count:,} answered surely").format(count=len(is_doubtful) - given - to_check),
        _("{count:,} to check").format(count=to_check),
    ]
    if given:
        parts.append(_("{count:,} given by a person").format(count=given))
    return " · ".join(parts)


def rule_in_words(rule: SureRule) -> str:
    share = share_in_words(rule.right_at_least)
    if rule.level is None and not rule.is_tested:
        return _("The test had too few rows to show that any answers are right {share}.").format(share=share)
    if rule.level is None:
        return _("In the test, not even the surest answers were right {share}.").format(share=share)
    level = formats.percent(rule.level)
    if not rule.is_tested:
        untested = _("No test shows how often these answers are right, so those above {level} are taken as sure.")
        return untested.format(level=level)
    if not rule.level:
        return _("In the test, all the answers together were right at least {share}.").format(share=share)
    tested = _("In the test, answers with a confidence of {level} or more were right at least {share}.")
    return tested.format(level=level, share=share)


def who_gave(final: FinalClasses, row: int) -> str:
    """Nothing for the model's answer, which its explanation heads."""
    name = formats.shortened(final.labels[final.codes[row]])
    return _("{name} · given by a person").format(name=name) if final.by_person[row] else ""


def model_said(final: FinalClasses, row: int) -> str:
    """What the model answers for a row that a person has given a class."""
    if not final.by_person[row] or not final.model_codes[row]:
        return ""
    confidence = float(shown_probabilities(final.answers.confidence[row : row + 1])[0])
    return _("The model says {name}, {probability}").format(
        name=formats.shortened(final.labels[final.model_codes[row]]), probability=formats.percent(confidence, 0)
    )


def same_rows(count: int, *, is_mixed: bool) -> str:
    same = ngettext("{count:,} more row is the same", "{count:,} more rows are the same", count)
    return with_caution(same.format(count=count), is_mixed=is_mixed)


def with_caution(offer: str, *, is_mixed: bool) -> str:
    return _("{offer} (such rows have had different classes)").format(offer=offer) if is_mixed else offer
