"""A history of runs as tables, and settings in words."""

from collections.abc import Sequence

from nbgui.core.choices import DataChoices
from nbgui.core.project.document import Run
from nbgui.core.settings import Settings
from nbgui.presentation import formats, names
from nbgui.presentation.evaluate.evaluation_tables import summary_figures
from nbgui.presentation.evaluate.methods import method_name
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _


def runs_grid(runs: Sequence[Run]) -> Grid:
    return Grid(
        _("Runs, newest first"),
        [
            figures("#", [run.number for run in runs], formats.count),
            *([texts(_("Name"), [run.name for run in runs])] if any(run.name for run in runs) else []),
            *([texts(_("Predict"), [run.target for run in runs])] if len({run.target for run in runs}) > 1 else []),
            texts(_("Variant"), [_(names.VARIANTS[run.model.settings.variant]) for run in runs]),
            figures("λ", [run.model.settings.smoothing for run in runs], formats.number),
            figures(_("Accuracy"), [run.metrics.accuracy for run in runs], formats.percent),
            figures(_("Log loss"), [run.metrics.log_loss for run in runs], formats.fixed),
            texts(_("Test by"), [method_name(run.validation) for run in runs]),
        ],
        note=_("Select several to compare them."),
    )


def comparison_grid(runs: Sequence[Run]) -> Grid:
    """One column a run. Settings that differ between them are shaded, and come first."""
    if not runs:
        return Grid("", [])
    described = [_described(run) for run in runs]
    differing = [name for name in described[0] if len({facts[name] for facts in described}) > 1]
    scores = [{name: value for name, value, _meaning in summary_figures(run.metrics)} for run in runs]
    rows = [*scores[0], *differing, *(name for name in described[0] if name not in differing)]

    def shade(row: int) -> tuple[None, float] | None:
        return (None, 0.35) if rows[row] in differing else None

    columns = [
        Field(
            run.name or _("Run {number}").format(number=run.number),
            texts("", [(score | facts)[name] for name in rows]).values,
            tint=shade,
        )
        for run, score, facts in zip(runs, scores, described, strict=True)
    ]
    return Grid(_("Side by side"), [texts(_("Figure or setting"), rows), *columns])


def settings_in_words(settings: Settings, *, has_text: bool = True) -> dict[str, str]:
    tokenizing, binning = settings.tokenizing, settings.binning
    tuning = [_("Learn column weights")] * settings.learn_weights + [_("Calibrate probabilities")] * settings.calibrate
    general = {
        _("Variant"): _(names.VARIANTS[settings.variant]),
        _("Smoothing λ"): f"{settings.smoothing:g}",
        _("Priors"): _(names.PRIORS[settings.prior])
        + "".join(f" {prior:g}" for prior in list(settings.typed_priors.values())[:8]),
        _("Bins"): _("Where classes change")
        if binning.supervised
        else _("{count} equally full").format(count=binning.count),
        _("Present above"): f"{settings.threshold:g}",
        _("More options"): _(", ").join(
            [*tuning, *(f"{c}: {_(names.FAMILIES[f])}" for c, f in settings.families.items())]
        )
        or "–",
    }
    text = {
        _("Splitting"): _(names.TOKENIZERS[tokenizing.tokenizer]) + (" + !?" if tokenizing.punctuation else ""),
        _("Counting"): _(names.WORDS[settings.words]),
        _("Longest phrase"): str(tokenizing.ngrams),
        _("Minimum word count"): f"{settings.min_count:,}",
        _("Stop words"): f"{len(tokenizing.stop_words):,}",
        _("My own words"): f"{len(tokenizing.user_words):,}",
    }
    return general | text if has_text else general


def _described(run: Run) -> dict[str, str]:
    data = run.model.trained_on
    choices = data.choices if data else DataChoices()
    return {
        _("Predict"): run.target,
        _("Test by"): method_name(run.validation),
        _("Seed"): str(run.validation.seed),
        **settings_in_words(run.model.settings),
        _("Columns changed"): _(", ").join(choices.columns) or "–",
        _("Row weight"): choices.weight or "–",
        _("Rows excluded"): f"{data.excluded_rows if data else 0:,}",
        _("Cells edited"): f"{data.edited_cells if data else 0:,}",
        _("Rows added"): f"{data.added_rows if data else 0:,}",
    }
