"""Sentences about validation."""

from nbgui.presentation.language import N_

TEMPLATES = {
    "nothing_to_test": N_("Too few different rows ({rows}) are left to both train and test in this way."),
    "fewer_folds": N_("There are only enough different rows for {folds} folds."),
    "small_classes": N_(
        "Fewer rows than the {folds} folds: {classes}. Each of those rows is still tested once, "
        "but the figures for such a class are rough."
    ),
    "classes_not_trained": N_("No training row has the class {classes}, so it can never be the answer."),
    "repeats_not_tested": N_("Rows left out of the test because they repeat a training text: {rows}."),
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
        "If they are survey weights or amounts, these figures are too good: test on a separate file."
    ),
    "no_test_file": N_("Choose the test file first."),
    "unknown_test_labels": N_(
        "The test rows have classes that the model never saw: {labels}. They count as wrong unless mapped to "
        "one of {classes}."
    ),
}
