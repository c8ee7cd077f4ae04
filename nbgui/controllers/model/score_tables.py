"""The controller of the Model page's list of tables, and of the table that is chosen."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.confirmed import confirmed_first
from nbgui.core.explain.scorecard import Scorecard, TablePart, scorecard
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _, sentences
from nbgui.presentation.model.effect_figures import table_figure
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.examples import examples_grid
from nbgui.presentation.model.model_tables import priors_grid
from nbgui.presentation.model.score_tables import importance_grid, part_and_row, table_grid, table_name
from nbgui.views.pages.model.page import ModelPage


@dataclass(frozen=True, eq=False)
class _Shown:
    """The list and one of its tables. They are made together, so they always belong to the same model."""

    card: Scorecard
    listing: Grid
    row: int
    name: str
    parts: list[TablePart]
    grid: Grid
    figure: Figure | None
    sentence: str


class ScoreTablesController(QObject):
    def __init__(self, page: ModelPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._services = page, services
        self._classifier: Classifier | None = None
        self._shown: _Shown | None = None
        self._is_filling = False
        page.table_list.cell_chosen.connect(self._choose_table)
        page.likelihoods.cell_chosen.connect(self._choose_word)

    def show_model(self, classifier: Classifier | None) -> None:
        """Show a model, keeping the column that was being read if the model has it."""
        page, self._classifier = self._page, classifier
        if classifier is not None:
            page.show_priors(priors_grid(classifier))
            self._load(self._shown.name if self._shown else "")
            return
        self._services.runner.cancel("likelihoods")
        self._shown = None
        for view in (page.priors, page.table_list):
            view.show_grid(NO_GRID)
        page.likelihoods.search.clear()
        page.show_likelihoods(NO_GRID, None, "", same_rows=False)

    def _training_data(self) -> Dataset | None:
        state = self._services.workspace.state
        return (
            state.modelled_dataset
            if state.model and state.model.data == state.data and not state.model.is_extended
            else None
        )

    def _choose_table(self, row: int) -> None:
        if not self._is_filling and self._shown is not None and row >= 0:
            self._load(self._shown.listing.fields[0].text(row))

    def _load(self, name: str) -> None:
        if self._classifier is not None:
            work = partial(_prepare, self._classifier, name, self._training_data(), self._shown)
            self._services.runner.start("likelihoods", work, self._show)

    def _show(self, shown: _Shown) -> None:
        page, before, self._shown = self._page, self._shown, shown
        is_same_table = before is not None and before.name == shown.name
        self._is_filling = True
        if before is None or before.listing is not shown.listing:
            page.table_list.show_grid(shown.listing, same_rows=True)
            page.table_list.select(shown.row)
        if not is_same_table:
            page.likelihoods.search.clear()
        same_rows = is_same_table and before is not None and before.parts[0].terms[0] is shown.parts[0].terms[0]
        page.show_likelihoods(shown.grid, shown.figure, shown.sentence, same_rows=same_rows)
        self._is_filling = False

    def _choose_word(self, row: int) -> None:
        shown, dataset = self._shown, self._training_data()
        if self._is_filling or shown is None or dataset is None or row < 0 or not shown.card.tables[shown.row].is_text:
            return

        def done(grid: Grid) -> None:
            if self._shown is shown:
                self._page.show_examples(grid)

        self._services.runner.start("examples", partial(examples_grid, *part_and_row(shown.parts, row), dataset), done)


def _prepare(
    classifier: Classifier, name: str, dataset: Dataset | None, before: _Shown | None, _progress: Progress
) -> _Shown:
    if before is not None and before.card.classifier is classifier:
        card, listing = before.card, before.listing
    else:
        card = confirmed_first(scorecard(classifier))
        listing = importance_grid(card)
    row = max(listing.fields[0].arrow().index(name).as_py(), 0)
    table = card.tables[row]
    parts = card.parts(table)
    hint = _("Select a word to see rows that hold it.") if table.is_text and dataset is not None else ""
    sentence = sentences(effect_sentence(card, table, parts), hint)
    grid, figure = table_grid(card, table, parts), table_figure(card, table, dataset, parts)
    return _Shown(card, listing, row, table_name(card, table), parts, grid, figure, sentence)
