"""Sentences about validation and about classified files."""

from nbgui.presentation.language import N_

TEMPLATES = {
    "nothing_to_test": N_("Too few different rows ({rows}) are left to both train and test in this way."),
    "fewer_folds": N_("There are only enough different rows for {folds} folds."),
    "small_classes": N_(
        "Fewer rows than the {folds} folds: {classes}. Each of those rows is still tested once, "
        "but the figures for such a class are rough."
    ),
    "classes_not_trained": N_("No training row has the class {classes}, so it can never be the answer."),
    "classes_came_later": N_(
        "Only the latest rows have {classes}, so the test counts those as wrong. The model itself has learned them."
    ),
    "one_group": N_("Every row has the same “{column}”, so no group is left to test on. Give the column another role."),
    "related_not_tested": N_(
        "Rows left out of the test because they repeat a training row or share its group: {rows}."
    ),
    "groups_kept_together": N_(
        "Rows with the same “{column}” are never split between training and testing, "
        "so this is the accuracy on a new one. Groups: {groups}."
    ),
    "texts_kept_together": N_(
        "Rows with the same text are never split between training and testing. "
        "Rows that share an earlier row's text: {rows}."
    ),
    "repeats_kept_together": N_(
        "Rows that repeat another are never split from it between training and testing. Repeats: {rows}."
    ),
    "groups_on_both_sides": N_(
        "{count} of the {rows} tested rows have a “{column}” that it trained on, "
        "so it may be right less often for a new one."
    ),
    "no_time_column": N_("There is no date column. Choose the date or number that puts the rows in order."),
    "cannot_order_by": N_("“{column}” is not a column of dates or numbers, so it cannot say which rows are latest."),
    "undated_rows_train": N_("Rows without a “{column}” train and are not tested: {rows}."),
    "weights_stay_whole": N_(
        "Each row is tested whole, as suits survey weights. "
        "If “{column}” counts separate cases, choose “Weights are counts”."
    ),
    "weights_cannot_repeat": N_("Each row is tested whole, because “{column}” has fractions or some rows are related."),
    "too_many_to_leave_out": N_(
        "Leave-one-out takes at most {limit} rows, and there are {rows}. "
        "Cross-validation gives nearly the same figures."
    ),
    "too_many_to_tune": N_(
        "Weights would be learned afresh for every row left out, so this takes at most {limit} rows. "
        "Use cross-validation."
    ),
    "weights_are_repeats": N_(
        "The whole numbers in “{column}” count as repeats, so copies of one row both train and test. "
        "If they are survey weights or amounts, these figures are too good."
    ),
    "columns_shifted": N_(
        "This file differs from the training rows in {columns}, so the answers may be less accurate than in the test."
    ),
    "rows_with_unseen_values": N_(
        "{count} of the {rows} rows have a value that training never saw, in {columns}. Such a value gives no evidence."
    ),
    "rows_with_unknown_words": N_(
        "In {count} of the {rows} rows, most of the words are unknown to the model, so their answers rest on little."
    ),
    "no_column_to_split_by": N_("There is no column “{column}” to split the summary by. The columns are {columns}."),
    "top_needs_rank": N_("To keep the top rows, choose the class to rank them by."),
    "rank_needs_top": N_("This file is too large to rank whole. Say how many of the top rows to keep."),
    "no_reasons": N_(
        "This variant averages several models, so no column has an effect of its own to give as a reason."
    ),
    "scorer_has_text": N_(
        "A workbook cannot score this model: spreadsheet formulas cannot split the text of {columns} into words. "
        "Classify the file here, or train with that column as a category or without it."
    ),
    "scorer_not_additive": N_(
        "A workbook cannot score this variant, as it averages several models and has no table of points. "
        "Train with another variant."
    ),
    "scorer_too_large": N_(
        "A workbook for this model would need too many formulas to stay usable. Train with fewer columns or classes."
    ),
    "curves_from_sample": N_(
        "With so many classes and rows, AUC, gains and the curves compare each class with a random {rows} of the "
        "tested rows. All other figures count every row."
    ),
    "no_test_file": N_("Choose the test file first."),
    "unknown_test_labels": N_(
        "The test rows have classes that the model never saw: {labels}. They count as wrong unless mapped to "
        "one of {classes}."
    ),
}
