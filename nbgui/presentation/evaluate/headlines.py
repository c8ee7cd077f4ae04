"""A model's accuracy in sentences. Every page and the report word it from the same summary."""

from nbgui.core.model.validation_summary import (
    DOMINANT_SHARE,
    FEWEST_TO_JUDGE,
    TopTenth,
    ValidationSummary,
    wilson_interval,
)
from nbgui.presentation import formats
from nbgui.presentation.language import _, sentences

_FEW_ROWS = 100
TENTH = 0.1
_NOTABLY_FEWER = 0.95


def headline(record: ValidationSummary) -> str:
    if (top := record.rare_class) is not None:
        return _rare_headline(record, top)
    if not record.unseen:
        template = _("Right {accuracy} of the time on its own training rows, which is optimistic")
    elif record.seen_rows:
        template = _("Right {accuracy} of the time on test rows, of which it had trained on {seen}")
    elif record.rows < FEWEST_TO_JUDGE:
        template = _("Too few rows were tested to say how often it is right")
    elif record.ordered_by is not None:
        template = _("Right {accuracy} of the time on later rows")
    else:
        template = _("Right {accuracy} of the time on rows it had not seen")
    return template.format(accuracy=formats.percent(record.accuracy), seen=formats.count(record.seen_rows))


def headline_detail(record: ValidationSummary, *, with_advice: bool = True) -> str:
    """The interval, the comparison with guessing and, unless it is for a reader, what to try next."""
    top = record.rare_class
    parts = [_interval(record)] if top is None else _top_tenth_detail(record, top)
    if record.unseen_accuracy is not None:
        unseen = _("On the rows that repeat no training row, it is right {accuracy}.")
        parts.append(unseen.format(accuracy=formats.percent(record.unseen_accuracy)))
    if record.on_texts is not None:
        seen, new = map(formats.percent, record.on_texts)
        parts.append(_("It is right {seen} on texts seen before, and {new} on new ones.").format(seen=seen, new=new))
    parts.append(_against_guessing(record) if top is None else _accuracy_in_passing(record))
    if record.cut_off is not None:
        parts.append(cut_off_sentence(*record.cut_off))
    elif record.uses_costs:
        parts.append(_("Answers follow the costs of mistakes, not the highest probability."))
    elif with_advice and not record.beats_guessing:
        parts.append(_advice(record) if top is None else _ranking_advice(record, top))
    if record.drifts_with is not None:
        drift = _("The class drifts with “{column}”, so new rows may do worse: test in time order.")
        parts.append(drift.format(column=formats.shortened(record.drifts_with)))
    return sentences(*parts)


def cut_off_sentence(name: str, threshold: float) -> str:
    return _("The cut-off: it answers “{name}” when that is over {threshold} probable.").format(
        name=formats.shortened(name), threshold=f"{threshold * 100:.3g}%"
    )


def reliability(record: ValidationSummary | None, name: str, confidence: float) -> str:
    """How often answers like this one were right; empty without an honest validation."""
    if record is None or not record.unseen:
        return ""
    band = record.band_of(confidence)
    if band is not None and (sentence := _reliability_of_class(record, name, band.right / band.rows)):
        return sentence
    if band is None or band.rows * record.sample_size / record.rows < FEWEST_TO_JUDGE:
        return _("Validation gave too few answers at this confidence to say how often they are right.")
    return _(
        "In validation, answers {low} to {high} confident were right {share} of the time ({right} of {rows})."
    ).format(
        low=f"{band.low * 100:g}%",
        high=f"{band.high * 100:g}%",
        share=formats.percent(band.right / band.rows, 0),
        right=formats.count(band.right),
        rows=formats.count(band.rows),
    )


def top_tenth_sentence(record: ValidationSummary | None) -> str:
    """What to expect of a ranked list, whose own probabilities may promise more. Empty unless a class is rare."""
    if record is None or (top := record.rare_class) is None:
        return ""
    return _("In the test, {precision} of the top tenth were “{name}”.").format(
        precision=formats.percent(top.precision), name=formats.shortened(top.name)
    )


def _reliability_of_class(record: ValidationSummary, name: str, right_in_band: float) -> str:
    """Speak of one class if its answers do clearly worse than those of all classes, as a rare class's may."""
    if not record.confusion or name == record.commonest:
        return ""
    rows = sum(answers.get(name, 0.0) for answers in record.confusion.values())
    right = record.confusion.get(name, {}).get(name, 0.0)
    worth = rows * record.sample_size / record.rows
    if worth < FEWEST_TO_JUDGE and record.rare_class is not None:
        return _("Too few answers in validation were “{name}” to say how often they are right.").format(
            name=formats.shortened(name)
        )
    if not rows or wilson_interval(min(right / rows, 1), worth)[1] >= right_in_band:
        return ""
    return _("In validation, the answer “{name}” was right {share} of the time ({right} of {rows}).").format(
        name=formats.shortened(name),
        share=formats.percent(right / rows, 0),
        right=formats.count(right),
        rows=formats.count(rows),
    )


def _rare_headline(record: ValidationSummary, top: TopTenth) -> str:
    if record.ordered_by is None:
        template = _("On rows it had not seen, checking the top tenth finds {found} of “{name}”; chance finds 10%")
    else:
        template = _("On later rows, checking the top tenth finds {found} of “{name}”; chance finds 10%")
    return template.format(found=formats.percent(top.found, 0), name=formats.shortened(top.name))


def found_interval(record: ValidationSummary, top: TopTenth) -> tuple[float, float]:
    """Return the 95% interval of the share of a rare class that checking the top tenth finds."""
    return wilson_interval(top.found, top.share * record.sample_size)


def _top_tenth_detail(record: ValidationSummary, top: TopTenth) -> list[str]:
    low, high = found_interval(record, top)
    detail = _(
        "Likely between {low} and {high}. In the test, {precision} of that tenth were “{name}”, against {share} of "
        "all {rows} rows."
    ).format(
        low=formats.percent(low, 0),
        high=formats.percent(high, 0),
        precision=formats.percent(top.precision),
        name=formats.shortened(top.name),
        share=formats.percent(top.share),
        rows=formats.count(round(record.rows)),
    )
    return [detail] if low > TENTH else [detail, _("That is not clearly better than chance.")]


def _accuracy_in_passing(record: ValidationSummary) -> str:
    return _("Its answers are right {accuracy} of the time, and always answering “{name}” {baseline}.").format(
        accuracy=formats.percent(record.accuracy),
        name=formats.shortened(record.commonest),
        baseline=formats.percent(record.baseline),
    )


def _ranking_advice(record: ValidationSummary, top: TopTenth) -> str:
    if found_interval(record, top)[0] <= TENTH:
        return _("Add more rows, or columns that say more about the class.")
    return _("To list the rows to check, open a file on the Classify page and choose “Rank by”.")


def _interval(record: ValidationSummary) -> str:
    low, high = map(formats.percent, record.interval)
    if record.period_spread:
        template = _("Likely between {low} and {high} next time, judging by {rows} rows and how periods differ.")
        return template.format(low=low, high=high, rows=formats.count(round(record.rows)))
    if record.sample_size < _NOTABLY_FEWER * record.rows:
        template = _("Likely between {low} and {high}, judging by an effective sample size of {rows}.")
        return template.format(low=low, high=high, rows=formats.count(round(record.sample_size)))
    template = _("Likely between {low} and {high}, judging by {rows} rows.")
    return template.format(low=low, high=high, rows=formats.count(round(record.rows)))


def _against_guessing(record: ValidationSummary) -> str:
    baseline = formats.percent(record.baseline)
    # With costs, fewer right answers are the price of fewer costly mistakes.
    if record.beats_guessing or record.uses_costs:
        template = _("Always answering “{name}” would be right {baseline}.")
    elif record.accuracy < record.baseline and formats.percent(record.accuracy) != baseline:
        template = _("That is worse than guessing: always answering “{name}” would be right {baseline}.")
    else:
        template = _("That is not clearly better than always answering “{name}”, which would be right {baseline}.")
    return template.format(name=formats.shortened(record.commonest), baseline=baseline)


def _advice(record: ValidationSummary) -> str:
    if record.sample_size < _FEW_ROWS:
        return _("Add more rows, or columns that say more about the class.")
    if record.baseline > DOMINANT_SHARE:
        return _("Try “Find best model”, or choose a cut-off on the Evaluate page to catch the rarer class.")
    return _("Try “Find best model”, or add columns that say more about the class.")
