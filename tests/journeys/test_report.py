import re

import lxml.html
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from nbgui.core.contract.report_sections import Section
from nbgui.core.contract.settings import CutOff, Decision, Method, Validation, Variant
from nbgui.models.state import Lane, Page
from nbgui.presentation.formats import percent
from nbgui.presentation.grid import Grid, texts
from nbgui.presentation.report.layout import PAGE_WIDTH, Report, table_blocks
from nbgui.presentation.report.web_page import as_html
from nbgui.views.pdf import _laid_out
from tests.building import csv_file, mixed_table
from tests.journeys.test_results import classified
from tests.presentation.test_answers_file import customers


def accuracy_of(driver):
    return f"ight {percent(driver.state.classifier.record.accuracy)} of the time"


@pytest.fixture
def report(driver, tmp_path):
    def saved():
        driver.command("report", frozenset(Section), path := tmp_path / "report.html")
        assert not driver.problem
        return path.read_text("utf-8")

    return saved


def test_it_holds_every_part_and_refers_to_nothing_else(driver, report, tmp_path):
    driver.open_sample("penguins.csv")
    driver.command("train")
    html = report()
    assert html.startswith("<!DOCTYPE html") and accuracy_of(driver) in html
    for part in ("344 rows", "Smoothing λ", "normal density", "Priors", "Likelihoods of", "Confusion", "ROC", "(PCA)"):
        assert part in html
    sources = re.findall(r'(?:src|href)="([^"]*)', html)
    assert len(sources) > 4 and all(source.startswith("data:image/png;base64,iVBOR") for source in sources)
    assert "url(" not in html and "<script" not in html
    driver.click(driver.studio.window.report, pdf := tmp_path / "report.PDF")
    assert pdf.read_bytes().startswith(b"%PDF") and pdf.read_bytes().count(b"/Subtype /Image") >= len(sources) - 1


def test_users_text_stays_text(driver, report, write):
    rows = ["<img src=x>,<i>好</i>", "{{ 7 * 7 }},a&b"] * 4
    driver.command("open", write("<script>x</script>,<b>类别 / " + " / ".join(rows)))
    driver.command("train")
    html = report()
    assert not re.search("<script|<i>|<b>|<img src=x", html)
    assert all(text in html for text in ("&lt;i&gt;好", "&lt;b&gt;类别", "a&amp;b", "{{ 7 * 7 }}"))


def test_a_missing_validation_is_run_and_an_outdated_one_never_shown(driver, report):
    driver.open_sample("tennis.csv")
    driver.command("train")
    driver.studio.workspace.change_validation(Validation(Method.TRAINING))
    driver.studio.runner.cancel(Lane.VALIDATION)
    assert not driver.state.evaluation_is_current
    assert "Right 92.9% of the time on its own training rows" in report() and driver.state.evaluation_is_current
    driver.studio.services.data.revise(replace(driver.state.dataset.choices, excluded_rows=frozenset({0})))
    driver.settle()
    html = report()
    assert "Out of date" in html and "Confusion" not in html and "Rows excluded" not in html


def test_a_model_without_its_data_reports_its_record(driver, report, tmp_path):
    driver.open_sample("penguins.csv")
    driver.command("train")
    driver.command("export_model", model := tmp_path / "birds.nbmodel")
    driver.command("open", model)
    html = report()
    assert accuracy_of(driver) in html and "are not open" in html and "Likelihoods of" in html
    driver.enter(driver.pages.model.settings.smoothing, "3")
    assert "Not tested" in report()


@pytest.mark.parametrize("variant", list(Variant))
def test_every_variant(driver, report, tmp_path, variant):
    driver.command("open", csv_file(tmp_path / "mixed.csv", mixed_table(90)))
    if variant is not Variant.BEST:
        driver.studio.workspace.change_settings(replace(driver.state.settings, variant=variant))
    driver.command("find_best" if variant is Variant.BEST else "train")
    html = report()
    assert accuracy_of(driver) in html and "Likelihoods of" in html
    assert "search never used" not in html
    assert ("Models tried" in html) == (variant is Variant.BEST)


@pytest.mark.parametrize(("classes", "has_matrix"), [(26, True), (40, False)])
def test_many_classes_with_long_names(driver, report, write, classes, has_matrix):
    lines = (f"v{row % 11},a rather long class name {row % classes}" for row in range(400))
    driver.command("open", write("x,label / " + " / ".join(lines)))
    driver.command("train")
    html = report()
    assert (">26</div></th>" in html) == has_matrix and "The commonest mistakes" in html


def test_cancel_and_a_wrong_ending_leave_the_old_file(driver, tmp_path):
    driver.open_sample("tennis.csv")
    driver.command("train")
    for name in ("old.pdf", "old.txt"):
        (tmp_path / name).write_text("old")
    driver.answers = [tmp_path / "old.pdf"]
    driver.studio.window.commands.report.trigger()
    driver.studio.runner.close()
    driver.command("report", tmp_path / "old.txt")
    assert ".pdf" in driver.problem
    assert [path.read_text() for path in tmp_path.glob("old.*")] == ["old", "old"]


def test_data_without_a_model_has_a_report_of_its_own(driver, report):
    driver.open_sample("penguins.csv")
    html = report()
    for part in (
        "Findings in “penguins”",
        "“species” goes most closely with",
        "5,076",
        "Segments",
        "The strongest pairs",
        "blank together",
    ):
        assert part in html
    assert "Likelihoods" not in html and html.count("data:image/png") == 6


def test_the_first_page_has_the_findings_and_the_user_picks_the_rest(driver, tmp_path):
    driver.command("open", csv_file(tmp_path / "known.csv", customers(900, 0)))
    driver.command("train")
    classified(driver, tmp_path / "april.csv", customers(300, 1))
    driver.go(Page.EVALUATE)
    settings = driver.state.settings
    driver.studio.workspace.change_settings(replace(settings, decision=Decision(cut_off=CutOff("leaves", 0.25))))
    driver.command("report", frozenset({Section.MODEL}), path := tmp_path / "report.html")
    first, rest = path.read_text("utf-8").split('<section class="new-page">')
    for part in ("The question", "over 25% probable", "What drives it", "What to do"):
        assert part in first
    assert "real rows" not in first
    assert re.findall("<h2>(.*)</h2>", rest) == ["Appendix A. What the model learned"]
    assert re.findall(r"ight [\d.]+% of the time(?= on)", first + rest) == [accuracy_of(driver)]


def test_a_table_copies_for_word_with_three_rules(driver, write):
    driver.command("open", write("note,size,class / <b>=1+1</b> & 好,2,a / plain,3,b / other,4,a"))
    view = driver.pages.data.rows
    driver.trigger(view.word_copy_action)
    copied = QGuiApplication.clipboard().mimeData()
    rows = lxml.html.fromstring(copied.html()).findall(".//tr")
    assert "<b>=1+1</b> & 好" in [cell.text for cell in rows[1]] and "plain\t3\tb" in copied.text()
    rules = [re.findall("border-(top|bottom)", row[0].get("style")) for row in rows]
    assert rules == [["top", "bottom"], [], [], ["bottom"]]
    driver.trigger(view.copy_action)
    assert not QGuiApplication.clipboard().mimeData().hasHtml()


def test_no_word_is_broken_in_a_narrow_cell(application):
    word = "Donaudampfschifffahrtsgesellschaft"
    grid = Grid("wide", [texts(f"{word}{number}", [f"{word} {word}"]) for number in range(6)])
    document = _laid_out(as_html(Report("", list(table_blocks(grid))), bytes, in_browser=False), application.font())
    assert document.size().width() > PAGE_WIDTH
    block, lines = document.begin(), []
    while block.isValid():
        parts = map(block.layout().lineAt, range(block.layout().lineCount()))
        lines += [block.text()[part.textStart() :][: part.textLength()].strip() for part in parts]
        block = block.next()
    assert sum(line.count(word) for line in lines) == 18
