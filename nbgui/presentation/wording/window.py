"""Sentences about what only the window does."""

from nbgui.presentation.language import N_
from nbgui.presentation.wording import project

TEMPLATES = project.TEMPLATES | {
    "clipboard_empty": N_("There is no text to paste. Copy some cells in your spreadsheet first, with their headings."),
    "too_much_to_copy": N_("The clipboard takes at most {limit} cells at a time. Export the table instead."),
    "too_many_to_edit": N_("At most {limit} rows can be excluded or corrected at a time."),
    "searched_on_these_rows": N_(
        "The search used these rows to choose the settings, so these figures may be a little optimistic. "
        "The Model page gives the accuracy on rows that it never used."
    ),
    "searched_in_report": N_(
        "The search used these rows to choose the settings, so the figures in this section may be a little optimistic."
    ),
    "added_rows_not_tested": N_(
        "These figures are for the open data alone. To test the model with its added rows, use a test file."
    ),
}
