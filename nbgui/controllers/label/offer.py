"""Offers labelling on the Data page when the rows lack a class."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import NEW_TABLE
from nbgui.core.contract.messages import Notice
from nbgui.core.data.dataset import Dataset
from nbgui.models.state import Page, State
from nbgui.presentation.language import _
from nbgui.views.pages.data.label_offer import LabelOffer


class OfferController(QObject):
    def __init__(self, offer: LabelOffer, services: Services, start_labelling: Callable[[], None]) -> None:
        super().__init__(offer)
        self._offer, self._services, self._start_labelling = offer, services, start_labelling
        offer.accepted.connect(self._accept)
        services.workspace.watch(lambda state: (state.dataset, state.data_notices), self._show, Page.DATA)

    def _show(self, state: State) -> None:
        dataset = state.dataset
        if dataset is None or dataset.source == NEW_TABLE:
            text = ""
        elif dataset.schema.target is None:
            text = _("No column looks like a class. You can make up classes and label some rows yourself.")
        elif _is_mostly_unlabelled(dataset):
            text = _("Most rows have no class yet. Label some, and the model fills in the rest.")
        elif _may_lack_class(dataset, state.data_notices):
            text = _("If the texts have no class yet, you can label them yourself.")
        else:
            text = ""
        self._offer.show_offer(text)

    def _accept(self) -> None:
        dataset = self._services.workspace.state.dataset
        if dataset is not None and _is_mostly_unlabelled(dataset):
            self._services.workspace.show_page(Page.LABEL)
        else:
            self._start_labelling()


def _is_mostly_unlabelled(dataset: Dataset) -> bool:
    target = dataset.schema.target
    return target is not None and 2 * dataset.table[target].missing > len(dataset.table)


def _may_lack_class(dataset: Dataset, notices: tuple[Notice, ...]) -> bool:
    """Whether there are texts, and the class is only a doubtful guess among their other columns."""
    has_text = any(column.type.has_words for column in dataset.schema.predictors)
    return has_text and any(notice.code == "class_in_doubt" for notice in notices)
