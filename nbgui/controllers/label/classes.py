"""Edits the classes of the Label page and their keywords."""

import re

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.label.session import LabelSession
from nbgui.controllers.services import Services
from nbgui.core.contract.messages import Refusal
from nbgui.core.labelling.class_edits import class_name, with_keywords, with_word_rejected
from nbgui.presentation.label.tables import classes_grid, topics_grid
from nbgui.presentation.language import _
from nbgui.presentation.wording import listed
from nbgui.views.pages.label.page import LabelPage

_KEYWORD = re.compile(r'["“]([^"“”]+)["”]|([^\s,，、;；"“”]+)')
_WORDS_SHOWN = 6
_KEYWORDS_FROM_A_GROUP = 3


class ClassesController(QObject):
    def __init__(self, page: LabelPage, session: LabelSession, services: Services) -> None:
        super().__init__(page)
        self._page, self._work, self._view = page, page.work, page.work.classes
        self._session, self._services = session, services
        self._selected: str | None = None
        self._is_showing = False
        view = self._view
        view.new.returnPressed.connect(self._add)
        view.list.cell_chosen.connect(self._select)
        view.name.editingFinished.connect(self._rename)
        view.merge.chosen.connect(self._replace)
        view.delete.clicked.connect(self._delete)
        view.keywords.editingFinished.connect(self._enter_keywords)
        view.word_accepted.connect(self._accept_word)
        view.word_rejected.connect(self._reject_word)
        for field in (view.name, view.keywords):
            field.returnPressed.connect(page.take_keys_soon)
        self._work.make_class.clicked.connect(self._add_from_topic)
        self._work.topics.selection_changed.connect(self._offer_topic)
        self._work.lists.currentChanged.connect(self._offer_topic)
        session.edited.connect(self._show)
        session.learned.connect(self._show_selected)
        session.restarted.connect(self._show_topics)
        session.grouped.connect(self._show_topics)

    def _show(self) -> None:
        session, classes = self._session, self._session.classes
        if self._selected not in classes and self._selected not in session.notes.classes:
            self._selected = next(iter(classes), None)
        self._is_showing = True
        self._view.list.show_grid(classes_grid(session.counts, session.notes.keywords))
        if self._selected in classes:
            self._view.list.select(classes.index(self._selected))
        self._is_showing = False
        self._show_selected()

    def _show_selected(self) -> None:
        session, name, notes = self._session, self._selected, self._session.notes
        keywords = notes.keywords.get(name or "", ())
        self._view.show_class(name, keywords, [other for other in session.classes if other != name])
        prepared = session.prepared
        self._view.keywords.setVisible(prepared is None or prepared.lesson.pool.space is not None)
        decided = {*keywords, *notes.rejected_words.get(name or "", ())}
        words = prepared.words.get(name or "", ()) if prepared else ()
        self._view.show_words([word for word in words if word not in decided][:_WORDS_SHOWN])

    def _select(self, row: int) -> None:
        if not self._is_showing:
            name = self._session.classes[row]
            self._enter_keywords()
            self._selected = name
            self._show_selected()

    def _typed_class(self, typed: str) -> str | None:
        """None, with the reason shown, if no class can have that name."""
        if self._session.dataset is None or not typed.strip():
            return None
        try:
            return class_name(typed, self._session.ordered_notes().classes, self._session.dataset)
        except Refusal as refusal:
            self._services.workspace.report(refusal.notice)
            return None

    def _add(self) -> None:
        """Enter in the empty field hands the keys back to the row."""
        if not self._view.new.text().strip():
            self._page.take_keys_soon()
        elif name := self._typed_class(self._view.new.text()):
            self._view.new.clear()
            self._add_class(name, ())
            self._view.new.pass_on_keys_of(self._session.ordered_notes().classes)

    def _add_class(self, name: str, keywords: tuple[str, ...]) -> None:
        notes = self._session.ordered_notes()
        notes = replace(notes, classes=tuple(dict.fromkeys((*notes.classes, name))))
        self._selected = name
        self._session.store(with_keywords(notes, name, (*notes.keywords.get(name, ()), *keywords)))
        self._show_selected()

    def _rename(self) -> None:
        field = self._view.name
        if not field.isModified():
            return
        field.setModified(False)
        name = self._typed_class(field.text())
        if name is not None and name == self._selected:  # only its case may differ
            name = " ".join(field.text().split())
        if name is None or name == self._selected:
            self._show_selected()
        else:
            self._replace(name)

    def _delete(self) -> None:
        self._replace(None)

    def _replace(self, new: str | None) -> None:
        """Rename the selected class, merge it into `new` if that exists, or delete it."""
        session, old = self._session, self._selected
        if session.dataset is None or old is None:
            return
        if new is None:
            done = _("Deleted “{old}”. Undo brings it back.")
        else:
            done = _("Merged “{old}” into “{new}”.") if new in session.classes else _("Renamed “{old}” to “{new}”.")
        if self._services.data.rename_class(session.ordered_notes(), old, new):
            self._selected = new
            self._services.workspace.announce(done.format(old=old, new=new))

    def _enter_keywords(self) -> None:
        field = self._view.keywords
        if not field.isModified():
            return
        field.setModified(False)
        typed = (" ".join((phrase or word).split()) for phrase, word in _KEYWORD.findall(field.text()))
        words = [word for word in typed if word]
        self._set_keywords(words)
        space = self._session.pool.space if self._session.pool else None
        if space is not None and (unfound := [word for word in words if not space.holders(word).any()]):
            self._services.workspace.announce(_("No text holds {words}.").format(words=listed(unfound)))

    def _accept_word(self, word: str) -> None:
        self._enter_keywords()
        self._set_keywords([*self._session.notes.keywords.get(self._selected or "", ()), word])

    def _set_keywords(self, words: list[str]) -> None:
        if self._selected is not None:
            self._session.store(with_keywords(self._session.ordered_notes(), self._selected, words))
            self._show_selected()

    def _reject_word(self, word: str) -> None:
        if self._selected is not None:
            self._session.store(with_word_rejected(self._session.ordered_notes(), self._selected, word))
            self._show_selected()

    def _show_topics(self) -> None:
        work, session = self._work, self._session
        work.topics.show_grid(topics_grid(session.topics))
        work.lists.offer(work.topics, bool(session.topics))
        if session.topics and not session.notes.asked:
            work.lists.setCurrentWidget(work.topics)
        self._offer_topic()

    def _offer_topic(self) -> None:
        work = self._work
        work.make_class.setVisible(work.lists.currentWidget() is work.topics)
        work.make_class.allow("" if work.topics.has_selection else _("Select a group first."))

    def _add_from_topic(self) -> None:
        """The group's first word names the class, ready to be typed over, and its first few are the keywords."""
        row = self._work.topics.current_row
        words = () if row is None else self._session.topics[row].words
        if words and (name := self._typed_class(words[0])):
            self._add_class(name, words[:_KEYWORDS_FROM_A_GROUP])
            self._view.name.setFocus()
            self._view.name.selectAll()
