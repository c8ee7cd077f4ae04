from nbgui.core.contract.settings import Prior, Settings, Variance, Variant
from nbgui.models.state import Page


def test_one_choice_sets_a_books_conventions_and_shows_when_they_are_left(driver):
    driver.open_sample("tennis.csv")
    driver.go(Page.MODEL)
    panel = driver.pages.model.settings
    driver.click(panel.more)
    assert panel.textbook.currentText() == "No textbook"
    driver.choose(panel.textbook, "zhou-zhihua")
    driver.command("train")
    assert driver.state.classifier.settings == Settings(Variant.STANDARD, variance=Variance.SAMPLE)
    assert "n − 1" in panel.conventions.text()
    driver.choose(panel.textbook, "scikit-learn")
    assert (panel.textbook.value, panel.prior.value) == ("scikit-learn", Prior.FREQUENCY)
    driver.choose(panel.prior, Prior.UNIFORM)
    assert panel.textbook.currentIndex() == -1
    driver.choose(panel.textbook, None)
    assert driver.state.settings == Settings()
