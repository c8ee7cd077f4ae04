"""The commands and their options. Imports nothing heavy, as every start goes through here."""

from argparse import ArgumentParser, BooleanOptionalAction, _ArgumentGroup
from collections.abc import Iterable
from pathlib import Path

from nbgui import __version__
from nbgui.core.choices import UnevenRows
from nbgui.core.settings import Denominator, Tokenizer, Variance, Variant, Words

COMMANDS = ("inspect", "train", "update", "show", "predict", "export", "evaluate", "describe", "suggest", "self-test")


def parser() -> ArgumentParser:
    main = ArgumentParser("nbgui", description="Naive Bayes Studio. With no command, or just a file, opens the window.")
    main.add_argument("--version", action="version", version=f"nbgui {__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    inspect = commands.add_parser("inspect", help="show how a data file is read")
    _add_data(inspect)
    _add_columns(inspect)
    inspect.add_argument("--json", action="store_true")

    train = commands.add_parser("train", help="train a model and save it")
    _add_data(train)
    _add_settings(train)
    train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")

    update = commands.add_parser("update", help="add rows to a model")
    update.add_argument("model", type=Path, metavar="MODEL")
    _add_data(update)
    update.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    update.add_argument("--again", action="store_true", help="add rows that the model has already counted")

    show = commands.add_parser("show", help="print a model's priors and likelihood tables")
    show.add_argument("model", type=Path, metavar="MODEL")
    show.add_argument("--rows", type=int, default=50, metavar="N", help="rows of each table (50; 0 for all)")
    show.add_argument("-o", "--output", type=Path, metavar="OUT", help="write every table to an .xlsx workbook instead")
    show.add_argument("--json", action="store_true")

    predict = commands.add_parser("predict", help="classify a file")
    predict.add_argument("model", type=Path, metavar="MODEL")
    _add_data(predict)
    predict.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a .csv or .xlsx file")
    predict.add_argument("--rank", metavar="CLASS", help="order the rows by this class's probability")
    predict.add_argument("--top", type=int, metavar="N", help="keep the first N rows")
    predict.add_argument("--reasons", type=int, default=0, metavar="K", help="give each row its K main reasons")
    predict.add_argument("--summary-by", metavar="COLUMN", help="split the workbook's summary by this column")

    export = commands.add_parser("export", help="write a workbook that scores rows by formulas")
    export.add_argument("model", type=Path, metavar="MODEL")
    export.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="an .xlsx file")

    evaluate = commands.add_parser("evaluate", help="measure how often a model is right")
    _add_data(evaluate)
    _add_settings(evaluate)
    _add_validation(evaluate)

    describe = commands.add_parser("describe", help="summarise a data file: columns, relationships and segments")
    _add_data(describe)
    _add_columns(describe)
    describe.add_argument("--json", action="store_true")

    suggest = commands.add_parser("suggest", help="choose the unlabelled rows to label next")
    _add_data(suggest)
    _add_settings(suggest)
    suggest.add_argument("--rows", type=int, default=20, metavar="N", help="how many (20)")
    suggest.add_argument("--json", action="store_true")

    self_test = commands.add_parser("self-test", help="drive the real window through every sample and page")
    self_test.add_argument("--screenshots", type=Path, metavar="FOLDER")
    return main


def _add_data(command: ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help="a table file, or a folder with a subfolder for each class")
    group = command.add_argument_group("reading (guessed unless given)")
    group.add_argument("--encoding")
    group.add_argument("--separator", help="one character, or tab, space or line")
    group.add_argument("--header-row", type=int, metavar="N", help="0 for none")
    group.add_argument("--sheet")
    group.add_argument("--class-file", metavar="FILE", help="a second file with the class of each row")
    group.add_argument("--no-quotes", dest="quotes", action="store_const", const=False, help="quotes are ordinary text")
    group.add_argument("--uneven-rows", choices=_values(UnevenRows), help="for lines with too few or too many cells")
    group.add_argument("--keep-all-rows", action="store_true", help="read units and totals rows as data")
    group.add_argument("--last-row", type=int, metavar="N", help="read only the first N data rows")
    group.add_argument("--replace-bad-bytes", action="store_true")
    _add_list(group, "--decimal-mark", "[NAME=]MARK", "a point or a comma")
    _add_list(group, "--date-order", "[NAME=]ORDER", "day-first or month-first")


def _add_columns(command: ArgumentParser) -> None:
    group = command.add_argument_group("columns")
    group.add_argument("--target", metavar="COLUMN", help="the class column")
    group.add_argument("--weight", metavar="COLUMN", help="row weights")
    group.add_argument("--group", metavar="COLUMN", help="rows that share its value stay in one fold")
    group.add_argument("--tags", action=BooleanOptionalAction, help="the class cells list tags (guessed unless given)")
    _add_list(group, "--column", "NAME=KIND", "category, number, text, date or ignore")
    _add_list(group, "--ranges", "NAME=N", "cut a number into N ranges")
    _add_list(group, "--blank", "NAME=CODE", "a value that stands for a blank in one column")
    _add_list(group, "--missing", "MARKER", "a cell that stands for a blank")


def _add_settings(command: ArgumentParser) -> None:
    _add_columns(command)
    group = command.add_argument_group("model")
    group.add_argument(
        "--variant", choices=[str(one) for one in Variant if one is not Variant.ADDITIVE], default=Variant.AUTO
    )
    _add_list(group, "--family", "NAME=FAMILY", "overrides the variant for one column")
    group.add_argument("--smoothing", type=float, default=1.0, metavar="λ")
    group.add_argument("--prior", default="smoothed", help="smoothed, frequency, uniform, or CLASS=P,CLASS=P")
    group.add_argument("--threshold", type=float, default=0.0, help="for Bernoulli, a number above this is present")
    group.add_argument("--bins", type=int, metavar="N", help="N equally full bins instead of supervised cuts")
    group.add_argument("--variance", choices=_values(Variance), default=Variance.POPULATION, help="sample: by n − 1")
    group.add_argument("--denominator", choices=_values(Denominator), default=Denominator.VOCABULARY, help="two: + 2λ")
    group.add_argument("--learn-weights", action="store_true", help="learn a weight for each column")
    group.add_argument("--calibrate", action="store_true", help="calibrate the probabilities")
    _add_list(group, "--cost", "TRUE:ANSWER=COST", "the cost of one kind of mistake")
    group.add_argument("--cut-off", metavar="CLASS=P", help="answer CLASS whenever it is more probable than P")
    group.add_argument("--unsure-below", type=float, default=0.0, metavar="P")
    group = command.add_argument_group("text")
    group.add_argument("--words", choices=_values(Words), default=Words.AUTO)
    group.add_argument("--ngrams", type=int, metavar="N", help="2 adds word pairs")
    group.add_argument("--tokenizer", choices=_values(Tokenizer), default=Tokenizer.AUTO)
    group.add_argument("--punctuation", action="store_true", help="count punctuation and emoji as words")
    group.add_argument("--clean-text", action="store_true", help="read texts as auto does, without private details")
    group.add_argument("--min-count", type=int, default=1, metavar="N")
    group.add_argument("--stop-words", metavar="FILE", help="one a line, or the word bundled")
    group.add_argument("--user-words", metavar="FILE", help="in jieba's dictionary format")


def _add_validation(command: ArgumentParser) -> None:
    group = command.add_argument_group("validation")
    method = group.add_mutually_exclusive_group()
    method.add_argument("--folds", type=int, default=10, metavar="K")
    method.add_argument("--test", metavar="FILE")
    method.add_argument("--leave-one-out", action="store_true")
    method.add_argument("--hold-out", type=float, metavar="SHARE", help="test on a random share, such as 0.3")
    method.add_argument("--first-rows", type=int, metavar="N", help="train on the first N rows in file order")
    method.add_argument("--latest", type=float, metavar="SHARE", help="test on the latest share of the rows")
    method.add_argument("--on-training", action="store_true", help="test on the training rows (optimistic)")
    group.add_argument("--by", metavar="COLUMN", help="the date or number that says which rows are the latest")
    group.add_argument("--weights-are-repeats", action="store_true", help="the table holds counts of identical cases")
    group.add_argument("--test-class-file", metavar="FILE", help="the class of each row of the test file")
    group.add_argument("--seed", type=int, default=0)
    _add_list(group, "--map-label", "TEST=CLASS", "what a test file's class is called in the training data")
    group.add_argument("--json", action="store_true")


def _add_list(group: _ArgumentGroup, flag: str, metavar: str, about: str) -> None:
    group.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{about}; repeatable")


def _values(choices: Iterable[str]) -> list[str]:
    return [str(choice) for choice in choices]
