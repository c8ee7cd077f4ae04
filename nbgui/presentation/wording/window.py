"""Sentences about what only the window does."""

from nbgui.presentation.language import N_

TEMPLATES = {
    "choices_remembered": N_("The choices that you made about this file last time were applied again."),
    "row_edits_held_back": N_(
        "The file has been saved again since you excluded or corrected rows in it. "
        "Those edits go by row number, so they were not applied."
    ),
    "apply_row_edits": N_("Apply them anyway"),
    "choices_do_not_fit": N_(
        "The choices that you made about this file last time no longer fit it, and were not applied."
    ),
    "forget_choices": N_("Start afresh"),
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
