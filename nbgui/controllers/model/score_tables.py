"""The controller of the Model page's list of tables, and of the table that is chosen."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.settings import Variant
from nbgui.core.data.dataset import Dataset
from nbgui.core.explain.confirmed import confirmed_first
from nbgui.core.explain.scorecard import Scorecard, ScorePart, scorecard
from nbgui.core.model.classifier import Classifier
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.figures import Figure
from nbgui.presentation.grid import NO_GRID, Grid
from nbgui.presentation.language import _
from nbgui.presentation.model.effect_figures import table_figure
from nbgui.presentation.model.effect_sentences import effect_sentence
from nbgui.presentation.model.examples import examples_grid
from nbgui.presentation.model.model_tables import brief_priors_grid
from nbgui.presentation.model.score_tables import TableAspect, aspect_grids, importance_grid, part_and_row, table_name
from nbgui.presentation.model.typical_words import TypicalWords, typical_words
from nbgui.views.pages.model.page import ModelPage


@dataclass(frozen=True, eq=False)
class _Shown:
    """The list and one of its tables. They are made together, so they always belong to the same model."""

    card: Scorecard
    listing: Grid
    row: int
    name: str
    parts: list[ScorePart]
    grids: dict[TableAspect, Grid]
    """The first is the one to open on."""
    typical: TypicalWords | None
    figure: Figure | None
    sentence: str

    @property
    def is_text(self) -> bool:
        return self.card.tables[self.row].is_text


class ScoreTablesController(QObject):
    def __init__(self, page: ModelPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._services = page, services
        self._classifier: Classifier | None = None
        self._shown: _Shown | None = None
        self._is_filling = False
        self._chosen: dict[bool, TableAspect] = {}
        """What the user last chose to see of a text (True), and of another column."""
        page.table.aspect.chosen.connect(self._choose_aspect)
        page.likelihoods.search.textChanged.connect(self._search_all_words)
        page.table_list.cell_chosen.connect(self._choose_table)
        page.likelihoods.cell_chosen.connect(self._choose_word)

    def show_model(self, classifier: Classifier | None) -> None:
        """Show a model, keeping the column that was being read if the model has it."""
        page, self._classifier = self._page, classifier
        if classifier is not None:
            page.show_priors(brief_priors_grid(classifier))
            self._load(self._shown.name if self._shown else "")
            return
        self._services.runner.cancel("likelihoods")
        self._shown = None
        for view in (page.priors, page.table_list):
            view.show_grid(NO_GRID)
        page.likelihoods.search.clear()
        page.table.show_table(NO_GRID, None, "", same_rows=False)

    def _training_data(self) -> Dataset | None:
        state = self._services.workspace.state
        return state.modelled_dataset if state.holds_training_rows else None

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
            page.show_table_list(shown.listing)
            page.table_list.select(shown.row)
        if not is_same_table:
            page.likelihoods.search.clear()
        same_rows = is_same_table and before is not None and before.parts[0].terms[0] is shown.parts[0].terms[0]
        self._is_filling = False
        self._show_table(shown, same_rows=same_rows)

    def _aspect(self, shown: _Shown) -> TableAspect:
        chosen = self._chosen.get(shown.is_text)
        return chosen if chosen in shown.grids else next(iter(shown.grids))

    def _show_table(self, shown: _Shown, *, same_rows: bool) -> None:
        pane, aspect, sentence = self._page.table, self._aspect(shown), shown.sentence
        if shown.typical is not None:  # it would only repeat the typical words
            sentence = "" if self._training_data() is None else _("Select a word to see rows that hold it.")
        self._is_filling = True
        pane.aspect.show_value(aspect, shown.grids)
        pane.show_table(shown.grids[aspect], shown.figure, sentence, same_rows=same_rows)
        self._is_filling = False

    def _choose_aspect(self, aspect: TableAspect) -> None:
        if (shown := self._shown) is not None:
            if aspect is TableAspect.TYPICAL_WORDS:
                self._page.likelihoods.search.clear()
            self._chosen[shown.is_text] = aspect
            self._show_table(shown, same_rows=False)

    def _search_all_words(self, search: str) -> None:
        if search and self._shown is not None and self._aspect(self._shown) is TableAspect.TYPICAL_WORDS:
            self._choose_aspect(TableAspect.LIKELIHOODS)

    def _choose_word(self, row: int, field: int) -> None:
        shown, dataset = self._shown, self._training_data()
        if self._is_filling or shown is None or dataset is None or row < 0 or not shown.is_text:
            return
        typical = shown.typical if self._aspect(shown) is TableAspect.TYPICAL_WORDS else None
        word = row if typical is None else typical.word_at(row, field)
        if word is None:
            return

        def done(grid: Grid) -> None:
            if self._shown is shown:
                self._page.table.show_examples(grid)

        work = partial(examples_grid, *part_and_row(shown.parts, word), dataset)
        self._services.runner.start("examples", work, done)


def _one_line_each(listing: Grid) -> Grid:
    """Let long names be cut, since the list is narrow. The table beside it has the whole name."""
    names, *others = listing.fields
    return replace(listing, fields=[replace(names, is_prose=True), *others])


def _prepare(
    classifier: Classifier, name: str, dataset: Dataset | None, before: _Shown | None, _progress: Progress
) -> _Shown:
    if before is not None and before.card.classifier is classifier:
        card, listing = before.card, before.listing
    else:
        card = confirmed_first(scorecard(classifier))
        listing = _one_line_each(importance_grid(card))
    row = max(listing.fields[0].arrow().index(name).as_py(), 0)
    table = card.tables[row]
    name, parts = table_name(card, table), card.parts(table)
    grids = aspect_grids(card, table, parts)
    if classifier.settings.variant is Variant.ADDITIVE and TableAspect.POINTS in grids:  # its points are fitted
        grids = {TableAspect.POINTS: grids[TableAspect.POINTS]} | grids
    typical = typical_words(card, parts[0], name) if table.is_text else None
    if typical is not None:
        grids = {TableAspect.TYPICAL_WORDS: typical.grid} | grids
    figure, sentence = table_figure(card, table, dataset, parts), effect_sentence(card, table, parts)
    return _Shown(card, listing, row, name, parts, grids, typical, figure, sentence)
