"""A history of runs as tables."""

from collections.abc import Sequence

from nbgui.core.contract.choices import DataChoices
from nbgui.core.contract.settings import Method
from nbgui.core.project.document.project import Run
from nbgui.presentation import formats
from nbgui.presentation.evaluate.evaluation_tables import summary_figures
from nbgui.presentation.evaluate.methods import method_name
from nbgui.presentation.grid import Field, Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.settings_in_words import settings_in_words, variant_name, without_idle


def runs_grid(runs: Sequence[Run]) -> Grid:
    return Grid(
        _("Runs, newest first"),
        [
            figures("#", [run.number for run in runs], formats.count),
            *([texts(_("Name"), [run.name for run in runs])] if any(run.name for run in runs) else []),
            *([texts(_("Predict"), [run.target for run in runs])] if len({run.target for run in runs}) > 1 else []),
            texts(_("Variant"), [variant_name(run.model.settings) for run in runs]),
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
    described = _described(runs)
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


def _described(runs: Sequence[Run]) -> list[dict[str, str]]:
    """Describe each run by its test, settings and data, without what is blank or 0 in all of them."""
    models = [without_idle(run.model.settings, [notice.code for notice in run.model.notices]) for run in runs]
    described = [
        _test_in_words(run) | settings | _data_in_words(run)
        for run, settings in zip(runs, settings_in_words(*models), strict=True)
    ]
    shown = [name for name in described[0] if any(facts[name] not in ("", "0") for facts in described)]
    return [{name: facts[name] or "–" for name in shown} for facts in described]


def _test_in_words(run: Run) -> dict[str, str]:
    is_random = run.validation.method in (Method.FOLDS, Method.RANDOM)
    return {
        _("Predict"): run.target,
        _("Tag"): run.model.settings.tag or "",
        _("Test by"): method_name(run.validation),
        _("Seed"): str(run.validation.seed) if is_random else "",
    }


def _data_in_words(run: Run) -> dict[str, str]:
    data = run.model.trained_on
    choices = data.choices if data else DataChoices()
    counts = {
        _("Rows excluded"): data.excluded_rows if data else 0,
        _("Cells edited"): data.edited_cells if data else 0,
        _("Rows added"): data.added_rows if data else 0,
    }
    return {
        _("Columns changed"): _(", ").join(choices.columns),
        _("Row weight"): choices.weight or "",
        _("Group"): choices.group or "",
        **{name: f"{count:,}" for name, count in counts.items()},
    }
