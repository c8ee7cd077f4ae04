"""The Chinese catalogue is complete, and no English is left in the window, the report or the command line."""

import json
import re
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from nbgui.cli.arguments import COMMANDS
from nbgui.core.contract.choices import ENCODINGS
from nbgui.core.contract.report_sections import Section
from nbgui.core.contract.settings import Variant
from nbgui.launch import main
from nbgui.presentation.figures import Labels
from nbgui.presentation.formats import display_width
from nbgui.presentation.language import use_language
from nbgui.views.charts.chart_view import ChartView
from nbgui.views.widgets.grid_view import GridView
from tests.views.test_manner import shown, sights
from tools import translations

# What a Chinese textbook also writes in Latin letters: abbreviations in capitals, keys, functions and names.
KEPT = re.compile(
    r"[A-Z]+|[a-z]|Ctrl|Shift|Alt|Esc|Enter|Space|Backspace|Delete|exp|ln|log|Kappa|Excel|Word|jieba|scikit|learn|the|csv|html|nbmodel"
)
REVIEWS = ["味道很好，送得也快", "分量足，还会再来", "太慢了，饭都凉了", "又咸又贵，很失望"]
ORDERS = "评论,城市,金额,距离,日期,评价 / " + " / ".join(
    f"{REVIEWS[row % 4]}。第{row}次点这家店,{['北京', '上海', '广州'][row % 3]},{20 + row * 7 % 31 + row % 4 * 5.5},"
    f"{row * 13 % 47 / 10 if row % 9 else ''},2024-{row % 12 + 1:02}-{row % 27 + 1:02},"
    f"{'好评' if (row % 4 < 2) != (row % 11 == 0) else '差评'}"
    for row in range(60)
)


@pytest.fixture(scope="module", params=translations.CATALOGUES, ids=lambda path: path.stem)
def catalogue(request):
    return translations.read(request.param)


@pytest.fixture
def chinese(driver):
    driver.prefer("languages", "zh_CN")
    return driver


def pairs(catalogue):
    """Each translation with its English, in the plural if there is one."""
    messages = (message for message in catalogue if message.id)
    return [(translations.forms(one.id)[-1], text) for one in messages for text in translations.forms(one.string)]


def placeholders(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


def english_in(texts):
    plain = (QTextDocumentFragment.fromHtml(text).toPlainText() if text.startswith("<qt>") else text for text in texts)
    worded = (text for text in plain if text not in ENCODINGS.values() and not Path(text).is_absolute())
    return {text for text in worded if not all(map(KEPT.fullmatch, re.findall("[A-Za-z]+", text)))}


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    if isinstance(widget, QLineEdit | QComboBox | QPlainTextEdit):
        yield widget.placeholderText()
    if isinstance(widget, QPlainTextEdit | QTextEdit):
        yield from widget.toPlainText().splitlines()
    if isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, QTabBar):
        yield from (text(place) for place in range(widget.count()) for text in (widget.tabText, widget.tabToolTip))
    if isinstance(widget, GridView):
        for field in widget.grid.fields:
            yield from (field.heading, field.caption, field.about, *map(field.text, range(min(len(widget.grid), 9))))
    if isinstance(widget, ChartView) and (figure := widget.figure):
        yield from (figure.title, figure.x.title, figure.y.title, *(name for name, _colour in figure.legend))
        yield from (label for axis in (figure.x, figure.y) for _at, label in axis.ticks or ())
        yield from (text for mark in figure.marks if isinstance(mark, Labels) for text in mark.texts)


def english_on_screen(driver):
    return english_in(text for widget in shown(driver.studio.window, QWidget) for text in texts_of(widget))


def english_on_any_page(driver):
    return {text for _sight in sights(driver) for text in english_on_screen(driver)}


def test_the_catalogue_holds_just_the_messages_of_the_source_all_translated(catalogue):
    current = translations.updated(catalogue)
    assert [message.id for message in translations.untranslated(current)] == [], "run tools/update-translations"
    obsolete = [message.id for message in catalogue if message.id and message.id not in current]
    assert [*obsolete, *catalogue.obsolete] == [], "run tools/update-translations"


def test_translations_keep_the_placeholders_and_their_formats(catalogue):
    assert [text for english, text in pairs(catalogue) if placeholders(text) != placeholders(english)] == []


def test_translations_keep_the_menu_keys(catalogue):
    for english, text in pairs(catalogue):
        assert re.findall(r"\(&(\w)\)", text) == re.findall(r"&(\w)", english.upper()), english


def test_punctuation_after_chinese_is_full_width(catalogue):
    prose = [text for _english, text in pairs(catalogue) if "P(" not in text]
    assert [text for text in prose if re.search(r'[一-鿿][,.:;?!"]', text)] == []


def test_updating_keeps_translations_and_drops_the_obsolete_and_the_fuzzy(tmp_path):
    path = tmp_path / "zh_CN.po"
    path.write_text(
        'msgid ""\nmsgstr "Language: zh_CN\\n"\n\nmsgid "Train"\nmsgstr "训练"\n\n'
        '#, fuzzy\nmsgid "Cancel"\nmsgstr "大概"\n\nmsgid "No longer used"\nmsgstr "过时"\n',
        encoding="utf-8",
    )
    translations.write(translations.updated(translations.read(path)), path)
    assert [pair for pair in pairs(translations.read(path)) if pair[1]] == [("Train", "训练")]
    assert not re.search(r"过时|大概|fuzzy|Date:|\.py:\d", path.read_text(encoding="utf-8"))


def test_no_english_is_left_on_any_page(chinese, write):
    assert english_on_any_page(chinese) == set()
    chinese.command("open", data := write(ORDERS, "外卖.csv"))
    assert english_on_any_page(chinese) == set()
    chinese.command("train")
    settings, classify = chinese.pages.model.settings, chinese.pages.classify
    settings.more.setChecked(True)
    for section in (settings.text_options, settings.number_options, settings.more_options):
        section.unfold(True)
    assert english_on_any_page(chinese) == set()
    chinese.click(classify.case.fill)
    assert english_on_screen(chinese) == set()
    chinese.show_tab(classify.tabs, classify.batch)
    chinese.click(classify.batch.open, data)
    chinese.command("find_best")
    assert english_on_any_page(chinese) == set()


def test_a_refusal_names_the_variant_as_the_window_does(chinese, write):
    chinese.command("open", write("颜色,类别 / 红,甲 / 红,甲 / 蓝,乙 / 蓝,乙", "颜色.csv"))
    chinese.command("train")
    chinese.choose(chinese.pages.model.settings.variant, Variant.GAUSSIAN)
    chinese.command("train")
    assert "高斯" in chinese.problem and english_in([chinese.problem]) == set()


def test_menus_help_and_report_are_chinese(chinese, write, tmp_path):
    window = chinese.studio.window
    chinese.command("open", write(ORDERS, "外卖.csv"))
    chinese.command("train")
    chinese.command("report", frozenset(Section), report := tmp_path / "报告.html")
    lines = QTextDocumentFragment.fromHtml(report.read_text(encoding="utf-8")).toPlainText().splitlines()
    assert any(line.endswith("模型学到了什么") for line in lines) and english_in(lines) == set()
    chinese.command("help")
    assert english_on_screen(chinese) == set()
    entries = [action.text() for menu in window.findChildren(QMenu) for action in menu.actions()]
    # The way back has to be readable in either language.
    assert english_in(entry for entry in entries if str(tmp_path) not in entry) == {"&Language / 语言", "English"}


def test_the_buttons_of_qts_own_dialogs_are_chinese(chinese):
    kinds = QDialogButtonBox.StandardButton
    box = QDialogButtonBox(kinds.Ok | kinds.Cancel | kinds.Save | kinds.Discard)
    assert box.button(kinds.Cancel).text().startswith("取消")
    assert english_in(button.text() for button in box.buttons()) == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_lines_help_is_chinese_and_fits_a_terminal(command, monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    monkeypatch.setenv("COLUMNS", "110")
    try:
        with pytest.raises(SystemExit):
            main([command, "--help"])
    finally:
        use_language("en")
    usage, described = capsys.readouterr().out.split("\n\n", 1)
    assert usage.startswith("用法") and "显示此帮助并退出" in described
    assert not re.search(r"\b(the|of|for|arguments|options|repeatable)\b", described)
    assert max(map(display_width, described.splitlines())) <= 110


def test_the_command_line_speaks_chinese_but_its_json_and_column_names_stay(write, tmp_path, monkeypatch, capsys):
    def outputs(language):
        def run(command, status=0):
            assert main(command.split()) == status
            return capsys.readouterr()

        monkeypatch.setenv("LANGUAGE", language)
        messages = [run("train 外卖.csv -o 模型.nbmodel").err, run("inspect 没有.csv", status=2).err]
        run("predict 模型.nbmodel 外卖.csv -o 结果.csv")
        commands = ("inspect 外卖.csv", "evaluate 外卖.csv")
        printed = [json.loads(run(f"{command} --json").out) for command in commands]
        return messages, printed, (tmp_path / "结果.csv").read_text(encoding="utf-8-sig").splitlines()[0]

    monkeypatch.chdir(tmp_path)
    write(ORDERS + " / 合计,,2000,,,", "外卖.csv")
    try:
        (english, *expected), (messages, *found) = outputs("en"), outputs("zh_CN")
    finally:
        use_language("en")
    assert found == expected
    assert all(messages) and english_in(messages) == set() and english_in(english) == set(english)
