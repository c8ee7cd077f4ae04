"""The help that the window shows."""

from html import escape

from nbgui.core.contract.settings import Variant
from nbgui.presentation import names
from nbgui.presentation.language import N_, _


def help_html() -> str:
    sections = [
        (_("The whole job"), _steps()),
        (_("How an answer is worked out"), _example()),
        (_("The variants"), _variants()),
        (_("Reading a model"), _model_terms()),
        (_("The figures"), _figures()),
        (_("Keeping and sharing your work"), _files()),
        (_("The keyboard"), _keys()),
    ]
    return "".join(
        f"<h3>{escape(title)}</h3><table cellspacing=0 cellpadding=4 width=100%>"
        + "".join(f"<tr><td width=27%><b>{escape(term)}</b></td><td>{escape(text)}</td></tr>" for term, text in entries)
        + "</table>"
        for title, entries in sections
    )


def _steps() -> list[tuple[str, str]]:
    return [
        (_("Data"), _("Open a table with one row for each case, and check the column to predict.")),
        (_("Label"), _("Only if the rows have no class yet: make up classes, label some rows, and fill in the rest.")),
        (_("Explore"), _("Needs no model. Read the findings, and click a bar, cell or segment to see its rows.")),
        (
            _("Model"),
            _("Press Train, then read the priors and likelihoods. Find best model tries the options for you."),
        ),
        (_("Evaluate"), _("See how often the model is right on rows that it has not seen, and where it goes wrong.")),
        (_("Classify"), _("Type a case or open a file, and get each answer with its reasons.")),
    ]


def _variants() -> list[tuple[str, str]]:
    uses = names.VARIANT_USES | {
        Variant.AUTO: N_(
            "Chooses what suits each column, and learns weights so that related columns do not count twice. "
            "Under 100 rows it is the same as Standard."
        ),
        Variant.STANDARD: N_("The textbook model, with nothing tuned. Choose it to check a calculation by hand."),
    }
    return [(_(names.VARIANTS[variant]), _(uses[variant])) for variant in Variant if variant is not Variant.BEST]


def _model_terms() -> list[tuple[str, str]]:
    return [
        (_("Points"), _("What a value adds to the log odds of a class. 0 is no effect, and +0.7 doubles the odds.")),
        (_("Importance"), _("A column's share of all the points that the model gives. Related columns divide it.")),
        (_("Tells alone"), _("On the Explore page: how much a column says about the class without any other.")),
        (
            _("Nomogram"),
            _("The model as rulers: each value is worth some points, and their sum gives the probability."),
        ),
    ]


def _files() -> list[tuple[str, str]]:
    return [
        (_("As you go"), _("Your work is stored on this computer. Open the same data again to carry on.")),
        (_("Save project"), _("One file with the data, your edits, the models and the history.")),
        (_("Export the model"), _("The model without the rows. It can classify on another computer.")),
        (_("Report"), _("The findings as a Word document, PDF or web page, for people without this program.")),
    ]


def _example() -> list[tuple[str, str]]:
    return [
        (_("The case"), _("In the textbook sample, with λ = 0: which class has a row with X1 = 2 and X2 = S?")),
        (_("Prior"), _("How common each class is. Class 1 has 9 of the 15 rows, and class −1 has 6.")),
        (
            _("Likelihood"),
            _("How common a value is within a class. Of class 1's 9 rows, 3 have X1 = 2 and 1 has X2 = S."),
        ),
        (_("Product"), _("Class 1: 9/15 × 3/9 × 1/9 = 1/45. Class −1: 6/15 × 2/6 × 3/6 = 1/15.")),
        (_("Posterior"), _("Each product divided by their sum: 25% and 75%. The answer is −1.")),
        (
            _("Smoothing λ"),
            _("Added to every count, so that one unseen value cannot rule a class out. With λ = 1, 1/9 becomes 2/12."),
        ),
        (
            _("Why “naive”"),
            _("Multiplying treats the columns as unrelated. If they are not, the model is too sure of itself."),
        ),
    ]


def _figures() -> list[tuple[str, str]]:
    return [
        (
            _("Example"),
            _("Of 100 messages, 20 are spam. The model answers “spam” 25 times, and 15 of those are right."),
        ),
        (_("Accuracy"), _("The share of rows answered rightly: (15 + 70) / 100 = 85%.")),
        (_("Answers right (precision)"), _("How often a “spam” answer is right: 15 / 25 = 60%.")),
        (_("Rows found (recall)"), _("How much of the spam is found: 15 / 20 = 75%.")),
        (_("F1 score"), _("A mean of those two that is high only if both are: 67%.")),
        (_("Balanced accuracy"), _("The mean of each class's recall: (75% + 87.5%) / 2 = 81%.")),
        (
            _("Kappa"),
            _("The gain over answering at random, which would be right 65% here: (85 − 65) / (100 − 65) = 0.57."),
        ),
        (
            _("Log loss"),
            _("The mean penalty for the probability given to the true class: 0.1 for 90%, but 4.6 for 1%."),
        ),
        (_("AUC"), _("The chance that a spam message is rated more spam-like than a normal one. 0.5 is guessing.")),
        (
            _("Calibration"),
            _("Whether answers given with 90% are right nine times in ten. Such a curve lies on the diagonal."),
        ),
        (
            _("Cross-validation"),
            _("The rows are dealt into ten parts, and each is tested by a model trained on the other nine."),
        ),
        (_("Cut-off"), _("The probability above which a class is the answer. A lower one finds more, less precisely.")),
    ]


def _keys() -> list[tuple[str, str]]:
    return [
        ("Ctrl+0 … Ctrl+6", _("Go to a page.")),
        ("Ctrl+T, Ctrl+B, Esc", _("Train, find the best model, cancel.")),
        ("Ctrl+O, Ctrl+R, F5", _("Open a file, save a report, refresh the data.")),
        ("Ctrl+S, Ctrl+E", _("Save the project, export the model.")),
        ("Ctrl+F, Alt+S, Ctrl+C", _("In a table: search, sort by the current column, copy.")),
        ("Ctrl+Shift+C", _("Copy for Word")),
        ("F2, Delete, Ctrl+Z", _("On the Data page: edit a cell, exclude rows, undo.")),
        ("1 … 9, Enter", _("On the Label page: give a class, accept the suggestion.")),
        ("Space, Backspace", _("On the Label page: skip the row, undo.")),
    ]
