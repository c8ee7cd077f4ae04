"""The names of the ways to test a model."""

from nbgui.core.contract.settings import Method, Validation
from nbgui.presentation import formats
from nbgui.presentation.language import N_, _

METHODS = {
    Method.AUTO: N_("Automatic"),
    Method.TIME_ORDER: N_("Later rows, in time order"),
    Method.FOLDS: N_("Cross-validation"),
    Method.LEAVE_ONE_OUT: N_("Leave one out"),
    Method.RANDOM: N_("Random hold-out"),
    Method.LATEST: N_("Test on the latest rows"),
    Method.FIRST_ROWS: N_("First rows, in file order"),
    Method.SET_ASIDE: N_("Rows that the search set aside"),
    Method.TEST_FILE: N_("A separate test file"),
    Method.TRAINING: N_("Training data (optimistic)"),
}


def method_name(validation: Validation) -> str:
    if validation.method is Method.FOLDS:
        return _("{folds}-fold cross-validation").format(folds=validation.folds)
    if validation.method is Method.TIME_ORDER and validation.by is not None:
        return _("Later rows, in the order of “{column}”").format(column=formats.shortened(validation.by))
    if validation.method is Method.LATEST and validation.by is not None:
        share = formats.percent(validation.test_share, 0)
        return _("Latest {share} by “{column}”").format(share=share, column=formats.shortened(validation.by))
    return _(METHODS[validation.method])
