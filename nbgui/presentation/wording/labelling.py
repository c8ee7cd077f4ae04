"""Sentences about labelling, unlabelled texts and tags."""

from nbgui.presentation.language import N_

TEMPLATES = {
    "learned_from_unlabelled": N_(
        "Labels are few, so Auto also learned from the {unlabelled} unlabelled texts. "
        "The table of words shows what was counted and what was inferred."
    ),
    "learned_from_keywords": N_("It also learned from your keywords: {keywords}."),
    "unlabelled_tested_worse": N_(
        "Learning from the {unlabelled} unlabelled texts too did not help, so only the labelled rows were used."
    ),
    "kept_inferred_words": N_(
        "The list of words and what was inferred from unlabelled texts were kept; the new rows add to the counts."
    ),
    "tested_on_checked_rows": N_(
        "Most labelled rows were chosen for what they teach, so only the {rows} drawn at random test the model."
    ),
    "tested_on_chosen_rows": N_(
        "These rows were chosen for what they teach, so their accuracy says little about the others. "
        "Label some more, and the random rows among them will give a fair figure."
    ),
    "unfit_class_name": N_("“{name}” cannot name a class: it would be read as a blank, or is too long."),
    "tag_name_is_list": N_("“{name}” would be read as several tags. Leave out commas, semicolons and bars."),
    "class_is_in_streamed_file": N_(
        "This file is too large to relabel every row of “{name}” here. Rename or merge its values on the Data page."
    ),
    "export_not_corrected": N_(
        "This file holds only the model's own answers, which would teach it nothing. Correct the wrong ones in "
        "“{answers}” first. If they are all right, rename that column to “{column}”."
    ),
    "corrected_export_added": N_(
        "The classes come from “{answers}”: {corrected} that you corrected, and {confirmed} left as they were and "
        "taken as right."
    ),
    "export_corrections_added": N_(
        "The answers that you corrected in “{answers}” ({corrected}) were taken as classes; the others were not."
    ),
    "new_tags_not_learned": N_("The model has no classifier for these tags; train it again to learn them: {tags}."),
    "too_large_to_copy": N_(
        "This file is too large to join the table under other headings. Give it the table's, and open it again."
    ),
    "classes_already_given": N_("The table already has these rows, with the same classes."),
    "doubtful_rows_not_tested": N_(
        "The {rows} rows that you checked in partly answered files are harder than most, so this test leaves them out."
    ),
    "row_not_held": N_("Row {row} is not among the rows held of this large file, so its other tags are not known."),
    "reasons_need_a_tag": N_("Reasons are given for one tag at a time. Name it with --rank."),
    "not_for_tags": N_("This is a model of several tags, which this command cannot take."),
    "only_keywords": N_("This model comes from keywords alone. Label some rows on the Label page to measure it."),
    "tag_limit": N_("“{column}” lists {count} different tags, and at most {limit} can be learned."),
    "class_has_tags": N_("“{column}” lists several tags in a row. Each tag gets a yes-or-no classifier: {tags}."),
    "tags_left_out": N_("These tags are on every labelled row or on none, so they cannot be learned: {tags}."),
    "no_tag_to_learn": N_("No tag of “{column}” is on some labelled rows and not on others, so none can be learned."),
}
