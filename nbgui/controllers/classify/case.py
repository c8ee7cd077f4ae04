"""The controller of the Classify page and of its one typed case."""

import numpy as np
from PySide6.QtCore import QObject

from nbgui.controllers.operations.explaining import explain_into
from nbgui.controllers.services import Services
from nbgui.core.data.table import ColumnReading, Table
from nbgui.core.data.tag_lists import NO_TAG
from nbgui.core.io.open_for_model import table_of_cells
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.model import Model
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.typed_case import LEFT_BLANK, columns_with_telling_blanks, typed_case
from nbgui.models.state import Page, State
from nbgui.presentation.formats import shortened
from nbgui.presentation.language import _
from nbgui.presentation.wording import listed
from nbgui.views.pages.classify.page import ClassifyPage

_MOST_COLUMNS_IN_ORDER = 40


class CaseController(QObject):
    def __init__(self, page: ClassifyPage, services: Services) -> None:
        super().__init__(page)
        self._page, self._tab, self._services = page, page.case, services
        tab, watch = page.case, services.workspace.watch
        tab.form.edited.connect(self._edit)
        tab.fill.clicked.connect(self._fill)
        tab.row.entered.connect(self._fill)
        tab.clear.clicked.connect(lambda: self._set_case({}))
        tab.teach.clicked.connect(self._teach)
        tab.unteach.clicked.connect(services.workspace.undo_addition)
        tab.label.chosen.connect(lambda: self._enable(services.workspace.state))
        tab.row.show_value(1)
        tab.truth.say("")
        watch(
            lambda state: (state.model, state.data, state.pending_choices, state.settings, state.busy),
            self._show_frame,
            Page.CLASSIFY,
        )
        watch(lambda state: (state.classifier, state.case), self._answer, Page.CLASSIFY)
        watch(lambda state: (state.dataset, state.model, state.case, state.busy), self._enable, Page.CLASSIFY)

    def _show_frame(self, state: State) -> None:
        page = self._page
        if state.model is not None:
            page.show_content()
            page.show_outdated(not state.model_is_current, by_answers=state.has_answers_to_learn)
        else:
            page.ask_for_model(has_data=state.dataset is not None, can_train=state.can_train)

    def _answer(self, state: State) -> None:
        tab, classifier, cells = self._tab, state.classifier, state.case
        if classifier is None or state.model is None:
            tab.truth.say("")
            explain_into(tab.verdict, self._services.runner, None)
            return
        telling = columns_with_telling_blanks(classifier)
        # An earlier model may have asked about blanks that this one does not read.
        cells = {name: cell for name, cell in cells.items() if cell != LEFT_BLANK or name in telling}
        tab.form.show_columns(_form_columns(classifier), telling)
        tab.form.show_cells(cells)
        chosen = tab.label.value
        tab.label.offer_names(_teachable(state.model.whole))
        tab.label.show_value(chosen)

        def find(_progress: Progress) -> tuple[Classifier, Table]:
            return classifier, typed_case(classifier, {name: cells.get(name, "") for name in _inputs_of(classifier)})

        def unreadable(_progress: Progress) -> list[str]:
            typed = {name: [cells[name]] for name in tab_columns if cells[name] not in ("", LEFT_BLANK)}
            return [
                name
                for name, column in table_of_cells(classifier.schema, typed).columns.items()
                if column.unreadable[0]
            ]

        tab_columns = [name for name in tab.form.editors if name in cells]
        explain_into(tab.verdict, self._services.runner, find, classifier.record)
        self._services.runner.start("typed cells", unreadable, self._show_unreadable)

    def _show_unreadable(self, names: list[str]) -> None:
        warning = _("Not understood, so taken as unknown: {columns}").format(columns=listed(names))
        self._tab.unreadable.say(warning if names else "")

    def _enable(self, state: State) -> None:
        tab, no_data = self._tab, "" if state.dataset else _("A saved model holds no rows.")
        if state.dataset is not None and not len(state.dataset.table):
            no_data = _("The table has no rows.")
        tab.fill.allow(no_data)
        tab.unteach.setVisible(state.model is not None and state.model.before is not None)
        tab.row.setEnabled(not no_data)
        if not any(cell.strip() for cell in state.case.values()):
            tab.teach.allow(_("Fill in a case first."))
        elif tab.label.value is None:
            tab.teach.allow(_("Choose the right class first."))
        else:
            tab.teach.allow(_("Wait for the running job.") if state.is_changing else "")

    def _edit(self, name: str, cell: str) -> None:
        self._set_case(self._services.workspace.state.case | {name: cell})

    def _set_case(self, cells: dict[str, str], truth: str = "") -> None:
        self._tab.truth.say(truth)
        self._services.workspace.set_case(cells)

    def _fill(self) -> None:
        state = self._services.workspace.state
        if state.dataset is None or state.classifier is None:
            return
        table, classifier = state.dataset.table, state.classifier
        row = min(int(np.searchsorted(table.positions, self._tab.row.value - 1)), len(table) - 1)
        self._tab.row.show_value(int(table.positions[row]) + 1)

        def work(progress: Progress) -> tuple[dict[str, str], str]:
            one, target = table.take(slice(row, row + 1)), classifier.schema.target or ""
            cells = {
                name: _as_typed(one, name) for name in progress.each(_inputs_of(classifier)) if name in one.columns
            }
            cells |= {name: LEFT_BLANK for name in columns_with_telling_blanks(classifier) if cells.get(name) == ""}
            return cells, one[target].cleaned[0].as_py() if target in one.columns else ""

        def done(found: tuple[dict[str, str], str]) -> None:
            cells, label = found
            self._set_case(
                cells, _("In the data, this row's class is “{name}”.").format(name=shortened(label)) if label else ""
            )

        self._services.runner.start("filling", work, done)

    def _teach(self) -> None:
        if self._tab.label.value is not None:
            self._services.teaching.teach(self._services.workspace.state.case, self._tab.label.value)
            self._tab.label.show_value(None)
            self._enable(self._services.workspace.state)


def _teachable(model: Model) -> tuple[str, ...]:
    return (*model.tags, NO_TAG) if model.tags else model.classes


def _inputs_of(classifier: Classifier) -> tuple[str, ...]:
    return classifier.schema.inputs_of(classifier.columns)


def _form_columns(classifier: Classifier) -> list[ColumnReading]:
    """In the data's order or, of more than the form shows at once, the most useful first."""
    readings, names = {column.name: column for column in classifier.schema.columns}, _inputs_of(classifier)
    if len(names) > _MOST_COLUMNS_IN_ORDER:
        useful = (
            name for table_ref in classifier.table_refs for feature in table_ref.features for name in feature.columns
        )
        given = set(names)
        names = tuple(name for name in dict.fromkeys((*useful, *names)) if name in given)
    return [readings[name] for name in names]


def _as_typed(row: Table, name: str) -> str:
    """A cell as it was understood, which reads back as the same value whatever the file's number format."""
    column = row[name]
    if column.reading.range_edges and not column.blank[0]:
        return f"{column.numbers[0]:.15g}"
    return str(column.cleaned[0].as_py())
