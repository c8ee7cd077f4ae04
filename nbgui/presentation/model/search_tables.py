"""The search's leaderboard as a table, and why its winner won."""

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Settings
from nbgui.core.search.leaderboard import Entry, Leaderboard
from nbgui.presentation import formats
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.wording import sentence
from nbgui.presentation.wording.search import recipe_name


def leaderboard_grid(leaderboard: Leaderboard, in_use: Settings | None = None) -> Grid:
    """List the entries in the order of `ranked`, marking the winner and the one whose settings are `in_use`."""
    entries = leaderboard.ranked

    def name(entry: Entry) -> str:
        star = "★ " if entry is leaderboard.winner else ""
        marked = star + recipe_name(entry.settings)
        return _("{model} (in use)").format(model=marked) if in_use and is_in_use(entry, in_use) else marked

    surprise = _("How far the probabilities were from the truth. Lower is better.")
    fields = [
        texts(_("Model"), list(map(name, entries))),
        figures(_("Right"), [entry.accuracy for entry in entries], formats.percent),
        figures(_("Surprise (log loss)"), [entry.log_loss for entry in entries], formats.fixed, surprise),
        figures(_("Tables"), [entry.tables for entry in entries], formats.count),
        figures(
            _("Rows to read"), [entry.table_rows for entry in entries], formats.count, _("In all its tables together.")
        ),
    ]
    note = _(
        "The least surprised model wins, or a simpler one that is nearly as good. "
        "These figures chose the winner, so its own accuracy is measured on other rows."
    )
    return Grid(_("Models tried"), fields, note=note)


def is_in_use(entry: Entry, settings: Settings) -> bool:
    """Whether the settings are the entry's, apart from the priors and costs."""
    return entry.settings.smoothing == settings.smoothing and entry.settings.with_live_part_of(settings) == settings


def why_it_won(leaderboard: Leaderboard) -> str:
    """Explain the choice if another entry was right more often."""
    if not leaderboard.entries:
        return ""
    winner, rival = leaderboard.winner, max(leaderboard.ranked, key=lambda entry: entry.accuracy)
    own, best = formats.percent(winner.accuracy), formats.percent(rival.accuracy)
    if own == best:
        return ""
    if rival.log_loss >= winner.log_loss:
        reason = _(
            "“{model}” was right more often ({best} against {own}), but its probabilities were further from the truth, "
            "and they are the steadier guide to how a model will do on new rows."
        )
    else:
        reason = _(
            "“{model}” was right more often ({best} against {own}), but its probabilities were no better than luck "
            "could explain, so the winner was preferred."
        )
    return reason.format(model=recipe_name(rival.settings), best=best, own=own)


def offer_sentence(comparison: Notice) -> str:
    """Offer the search's winner, with its figure and the user's model's on the same rows."""
    is_of_ranking = comparison.code == "search_compared_ranking"
    return sentence(Notice("better_ranking_found" if is_of_ranking else "better_model_found", comparison.parameters))
