"""The search's leaderboard as a table."""

from nbgui.core.search.leaderboard import Leaderboard
from nbgui.presentation import formats
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _
from nbgui.presentation.wording.search import recipe_name


def leaderboard_grid(leaderboard: Leaderboard) -> Grid:
    """The winner so far comes first."""
    entries = leaderboard.ranked
    about = _("How far the probabilities were from the truth. Lower is better.")
    fields = [
        texts(_("Model"), ["★ " * (entry is entries[0]) + recipe_name(entry.settings) for entry in entries]),
        figures(_("Right"), [entry.accuracy for entry in entries], formats.percent),
        figures(_("Surprise (log loss)"), [entry.log_loss for entry in entries], formats.fixed, about),
    ]
    note = _(
        "The least surprised model wins, or a simpler one that is nearly as good. "
        "These figures chose the winner, so its own accuracy is measured on other rows."
    )
    return Grid(_("Models tried"), fields, note=note)
