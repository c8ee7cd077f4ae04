"""The commands and their options. Imports nothing heavy, as every start goes through here."""

from argparse import ArgumentParser, BooleanOptionalAction, _ArgumentGroup
from collections.abc import Iterable
from pathlib import Path

from nbgui import __version__
from nbgui.cli.help import TranslatedParser
from nbgui.core.contract.choices import UnevenRows
from nbgui.core.contract.report_sections import APPENDIX
from nbgui.core.contract.settings import Denominator, Tokenizer, Variance, Variant, Words
from nbgui.core.contract.textbooks import TEXTBOOKS
from nbgui.presentation.language import N_

COMMANDS = (
    "inspect",
    "train",
    "update",
    "show",
    "predict",
    "export",
    "evaluate",
    "report",
    "describe",
    "suggest",
    "self-test",
)


def parser() -> ArgumentParser:
    main = TranslatedParser(
        "nbgui", description=N_("Naive Bayes Studio. With no command, or just a file, opens the window.")
    )
    main.add_argument("--version", action="version", version=f"nbgui {__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    inspect = commands.add_parser("inspect", help=N_("show how a data file is read"))
    _add_data(inspect)
    _add_columns(inspect)
    inspect.add_argument("--json", action="store_true", help=N_("print JSON"))

    train = commands.add_parser("train", help=N_("train a model and save it"))
    _add_data(train)
    _add_settings(train)
    train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")

    update = commands.add_parser("update", help=N_("add rows to a model"))
    update.add_argument("model", type=Path, metavar="MODEL")
    _add_data(update)
    update.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    update.add_argument("--again", action="store_true", help=N_("add rows that the model has already counted"))

    show = commands.add_parser("show", help=N_("print a model's priors and likelihood tables"))
    show.add_argument("model", type=Path, metavar="MODEL")
    show.add_argument("--rows", type=int, default=50, metavar="N", help=N_("rows of each table (50; 0 for all)"))
    show.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help=N_("write every table to an .xlsx workbook instead")
    )
    show.add_argument("--json", action="store_true", help=N_("print JSON"))

    predict = commands.add_parser("predict", help=N_("classify a file"))
    predict.add_argument("model", type=Path, metavar="MODEL")
    _add_data(predict)
    predict.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=N_("a .csv or .xlsx file"))
    predict.add_argument("--rank", metavar="CLASS", help=N_("order the rows by this class's probability"))
    predict.add_argument("--top", type=int, metavar="N", help=N_("keep the first N rows"))
    predict.add_argument("--reasons", type=int, default=0, metavar="K", help=N_("give each row its K main reasons"))
    predict.add_argument("--summary-by", metavar="COLUMN", help=N_("split the workbook's summary by this column"))
    predict.add_argument("--json", action="store_true", help=N_("print the rows answered and expected, as JSON"))

    export = commands.add_parser("export", help=N_("write a workbook that scores rows by formulas"))
    export.add_argument("model", type=Path, metavar="MODEL")
    export.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=N_("an .xlsx file"))

    evaluate = commands.add_parser("evaluate", help=N_("measure how often a model is right"))
    _add_data(evaluate)
    _add_settings(evaluate)
    _add_validation(evaluate)
    evaluate.add_argument("--json", action="store_true", help=N_("print JSON"))

    report = commands.add_parser("report", help=N_("write a report as Word, PDF or a web page"))
    _add_data(report)
    _add_report(report)
    _add_settings(report)
    _add_validation(report)

    describe = commands.add_parser("describe", help=N_("summarise a data file: columns, relationships and segments"))
    _add_data(describe)
    _add_columns(describe)
    _add_weights_are_repeats(describe)
    _add_summarise(describe)
    describe.add_argument("--json", action="store_true", help=N_("print JSON"))

    suggest = commands.add_parser("suggest", help=N_("choose the unlabelled rows to label next"))
    _add_data(suggest)
    _add_settings(suggest)
    suggest.add_argument("--rows", type=int, default=20, metavar="N", help=N_("how many (20)"))
    suggest.add_argument("--json", action="store_true", help=N_("print JSON"))

    self_test = commands.add_parser("self-test", help=N_("drive the real window through every sample and page"))
    self_test.add_argument("--screenshots", type=Path, metavar="FOLDER", help=N_("save a picture of each page here"))
    return main


def _add_data(command: ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=N_("a table file, or a folder of tables or of texts"))
    command.add_argument("--replace-data", metavar="FILE", help=N_("for a project: use this newer file as its data"))
    group = command.add_argument_group(N_("reading (guessed unless given)"))
    group.add_argument("--encoding", help=N_("such as utf-8 or gb18030"))
    group.add_argument("--separator", help=N_("one character, or tab, space or line"))
    group.add_argument("--header-row", type=int, metavar="N", help=N_("0 for none"))
    group.add_argument("--sheet", help=N_("a sheet, a table of a web page, or a file in an archive"))
    group.add_argument(
        "--no-quotes", dest="quotes", action="store_const", const=False, help=N_("quotes are ordinary text")
    )
    group.add_argument(
        "--uneven-rows", choices=_values(UnevenRows), help=N_("for lines with too few or too many cells")
    )
    group.add_argument("--keep-all-rows", action="store_true", help=N_("read units and totals rows as data"))
    group.add_argument("--last-row", type=int, metavar="N", help=N_("read only the first N data rows"))
    group.add_argument(
        "--replace-bad-bytes", action="store_true", help=N_("read on past characters that cannot be read")
    )
    _add_list(group, "--decimal-mark", "[NAME=]MARK", N_("a point or a comma"))
    _add_list(group, "--date-order", "[NAME=]ORDER", N_("day-first or month-first"))
    group = command.add_argument_group(N_("several files (FILE::SHEET names a sheet)"))
    _add_list(group, "--add", "FILE", N_("put this file's rows under DATA's"))
    _add_list(group, "--pair", "OURS=THEIRS", N_("two names of one column in the stacked files"))
    _add_list(group, "--join", "FILE", N_("bring in this file's columns by a shared ID"))
    _add_list(group, "--on", "OURS[=THEIRS]", N_("the ID to join on (guessed unless given)"))
    group.add_argument("--class-file", metavar="FILE", help=N_("a second file with the class of each row"))


def _add_columns(command: ArgumentParser) -> None:
    group = command.add_argument_group(N_("columns"))
    group.add_argument("--target", metavar="COLUMN", help=N_("the class column"))
    group.add_argument("--weight", metavar="COLUMN", help=N_("row weights"))
    group.add_argument("--group", metavar="COLUMN", help=N_("rows that share its value stay in one fold"))
    group.add_argument(
        "--tags", action=BooleanOptionalAction, help=N_("the class cells list tags (guessed unless given)")
    )
    _add_list(group, "--column", "NAME=KIND", N_("category, number, text, date or ignore"))
    _add_list(group, "--ranges", "NAME=N", N_("cut a number into N ranges"))
    _add_list(group, "--blank", "NAME=CODE", N_("a value that stands for a blank in one column"))
    _add_list(group, "--missing", "MARKER", N_("a cell that stands for a blank"))


def _add_settings(command: ArgumentParser) -> None:
    _add_columns(command)
    group = command.add_argument_group(N_("model"))
    group.add_argument(
        "--variant",
        choices=[str(one) for one in Variant if one is not Variant.ADDITIVE],
        default=Variant.AUTO,
        help=N_("auto chooses for each column; standard is the textbook model"),
    )
    group.add_argument("--textbook", choices=TEXTBOOKS, help=N_("the standard variant, with that book's conventions"))
    _add_list(group, "--family", "NAME=FAMILY", N_("overrides the variant for one column"))
    group.add_argument("--smoothing", type=float, default=1.0, metavar="λ", help=N_("added to every count (1)"))
    group.add_argument("--prior", default="smoothed", help=N_("smoothed, frequency, uniform, or CLASS=P,CLASS=P"))
    group.add_argument("--threshold", type=float, default=0.0, help=N_("for Bernoulli, a number above this is present"))
    group.add_argument("--bins", type=int, metavar="N", help=N_("N equally full bins instead of supervised cuts"))
    group.add_argument(
        "--variance", choices=_values(Variance), default=Variance.POPULATION, help=N_("sample: by n − 1")
    )
    group.add_argument(
        "--denominator", choices=_values(Denominator), default=Denominator.VOCABULARY, help=N_("two: + 2λ")
    )
    group.add_argument("--learn-weights", action="store_true", help=N_("learn a weight for each column"))
    group.add_argument("--calibrate", action="store_true", help=N_("calibrate the probabilities"))
    _add_list(group, "--cost", "TRUE:ANSWER=COST", N_("the cost of one kind of mistake"))
    group.add_argument("--cut-off", metavar="CLASS=P", help=N_("answer CLASS whenever it is more probable than P"))
    group.add_argument(
        "--unsure-below", type=float, default=0.0, metavar="P", help=N_("mark answers that are less confident than P")
    )
    group = command.add_argument_group(N_("text"))
    group.add_argument("--words", choices=_values(Words), default=Words.AUTO, help=N_("how words are counted"))
    group.add_argument("--ngrams", type=int, metavar="N", help=N_("2 adds word pairs"))
    group.add_argument(
        "--tokenizer", choices=_values(Tokenizer), default=Tokenizer.AUTO, help=N_("how a text is split into words")
    )
    group.add_argument("--punctuation", action="store_true", help=N_("count punctuation and emoji as words"))
    group.add_argument("--clean-text", action="store_true", help=N_("read texts as auto does, without private details"))
    group.add_argument(
        "--min-count", type=int, default=1, metavar="N", help=N_("leave out words that occur less often")
    )
    group.add_argument("--stop-words", metavar="FILE", help=N_("one a line, or the word bundled"))
    group.add_argument("--user-words", metavar="FILE", help=N_("in jieba's dictionary format"))


def _add_validation(command: ArgumentParser) -> None:
    group = command.add_argument_group(N_("validation"))
    method = group.add_mutually_exclusive_group()
    method.add_argument("--in-time-order", action="store_true", help=N_("test on later rows (the default with a time)"))
    method.add_argument("--folds", type=int, metavar="K", help=N_("cross-validate in K parts (without a time: 10)"))
    method.add_argument("--test", metavar="FILE", help=N_("test on this file"))
    method.add_argument("--leave-one-out", action="store_true", help=N_("test each row by a model of all the others"))
    method.add_argument("--hold-out", type=float, metavar="SHARE", help=N_("test on a random share, such as 0.3"))
    method.add_argument("--first-rows", type=int, metavar="N", help=N_("train on the first N rows in file order"))
    method.add_argument("--latest", type=float, metavar="SHARE", help=N_("test on the latest share of the rows"))
    method.add_argument("--on-training", action="store_true", help=N_("test on the training rows (optimistic)"))
    group.add_argument("--by", metavar="COLUMN", help=N_("the date or number that says which rows are the latest"))
    _add_weights_are_repeats(group)
    _add_list(group, "--test-join", "FILE", N_("bring this file's columns into the test file"))
    group.add_argument("--test-class-file", metavar="FILE", help=N_("the class of each row of the test file"))
    group.add_argument(
        "--right-at-least", type=float, metavar="P", help=N_("find the level from which this share of answers is right")
    )
    group.add_argument("--seed", type=int, default=0, help=N_("the same seed gives the same split"))
    _add_list(group, "--map-label", "TEST=CLASS", N_("what a test file's class is called in the training data"))


def _add_report(command: ArgumentParser) -> None:
    about = N_("a .docx, .pdf or .html file")
    command.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=about)
    command.add_argument(
        "--appendix",
        action="append",
        default=[],
        choices=[*_values(APPENDIX), "all"],
        metavar="SECTION",
        help=N_("add a section, such as test, model or by-class, or all"),
    )
    _add_summarise(command)
    command.add_argument("--no-examples", action="store_true", help=N_("show none of the data's own rows"))
    subject = command.add_mutually_exclusive_group()
    subject.add_argument("--classify", metavar="FILE", help=N_("also report on the model's answers for this file"))
    subject.add_argument("--no-model", action="store_true", help=N_("report on the data, and train no model"))


def _add_summarise(command: ArgumentParser) -> None:
    about = N_("a column for the summary by class; repeatable")
    command.add_argument("--summarise", action="append", metavar="COLUMN", help=about)


def _add_weights_are_repeats(command: ArgumentParser | _ArgumentGroup) -> None:
    about = N_("the table holds counts of identical cases")
    command.add_argument("--weights-are-repeats", action="store_true", help=about)


def _add_list(group: _ArgumentGroup, flag: str, metavar: str, about: str) -> None:
    group.add_argument(flag, action="append", default=[], metavar=metavar, help=about)


def _values(choices: Iterable[str]) -> list[str]:
    return [str(choice) for choice in choices]
