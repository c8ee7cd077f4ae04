"""The controller of the dialog that joins a file to the open table, or to a file to classify."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.parts import Part
from nbgui.controllers.services import Services
from nbgui.core.contract.choices import Join, ReadOptions, Source, TableSource
from nbgui.core.contract.messages import Notice
from nbgui.core.io.combining.preview import JoinPreview, preview_join
from nbgui.core.io.layout.raw import RawTable, TablePart
from nbgui.core.runtime.progress import Progress
from nbgui.presentation.data.source_tables import match_summary, unmatched_grids
from nbgui.presentation.grid import NO_GRID
from nbgui.presentation.language import _
from nbgui.presentation.wording import sentence
from nbgui.views.join_dialog import JoinDialog

ReadTable = Callable[[Progress], RawTable]


class JoinController(QObject):
    def __init__(self, dialog: JoinDialog, services: Services) -> None:
        super().__init__(dialog)
        self._dialog, self._services = dialog, services
        self._preview: Part[JoinPreview] = Part(services.runner, self._show, self._refused)
        self._opened, self._entry = Source(), TableSource(Source())
        self._read_table: ReadTable | None = None
        self._apply: Callable[[TableSource], object] = lambda _entry: None
        dialog.sheet.chosen.connect(lambda sheet: self._read_as(ReadOptions(sheet=sheet)))
        dialog.ours.chosen.connect(self._change_join)
        dialog.theirs.chosen.connect(self._change_join)
        dialog.brings.chosen.connect(self._change_join)
        dialog.reading.clicked.connect(self._ask_reading)
        dialog.finished.connect(self._finish)

    def ask(
        self, read_table: ReadTable, opened: Source, entry: TableSource, apply: Callable[[TableSource], object]
    ) -> None:
        """Show how `entry` would join the table. If the user agrees, `apply` gets it with its sheet and IDs."""
        self._read_table, self._opened, self._apply = read_table, opened, apply
        self._preview.clear()
        self._dialog.file.setText(entry.name(opened))
        self._try(replace(entry, join=entry.join or Join()))
        self._dialog.open()

    def _try(self, entry: TableSource, read: TablePart | None = None) -> None:
        read_table, opened, earlier = self._read_table, self._opened, self._preview.result
        assert read_table is not None
        self._entry = entry

        def work(progress: Progress) -> JoinPreview:
            ours = earlier.ours if earlier else read_table(progress.part(0, 0.3))
            return preview_join(ours, opened, entry, progress.part(0.3, 1), read)

        self._preview.ask(object(), work, label=_("Matching the rows…"))
        self._dialog.outcome.say(_("Matching the rows…"))
        self._dialog.join.allow(_("Matching the rows…"))

    def _read_as(self, reading: ReadOptions) -> None:
        self._try(replace(self._entry, reading=reading, join=Join(gives_class=self._dialog.brings.value)))

    def _change_join(self) -> None:
        dialog, preview = self._dialog, self._preview.result
        ours, theirs = dialog.ours.value, dialog.theirs.value
        if (ours is None) == (theirs is None):
            entry = replace(self._entry, join=Join(ours, theirs, dialog.brings.value))
            self._try(entry, preview.part if preview else None)

    def _ask_reading(self) -> None:
        part = self._preview.result.part if self._preview.result else None
        found, sheets = (part.raw.layout, part.raw.sheets) if part else (ReadOptions(), ())
        if (reading := self._services.dialogs.reading(self._entry.reading, found, sheets)) is not None:
            self._read_as(reading)

    def _show(self, preview: JoinPreview | None) -> None:
        dialog = self._dialog
        part, match = (preview.part, preview.match) if preview else (None, None)
        if part is not None:
            self._entry = replace(part.entry, join=match.join if match else self._entry.join)
            dialog.file.setText(part.name)
        join = self._entry.join or Join()
        sheets, their_names = (part.raw.sheets, part.raw.names) if part else ((), ())
        for choice, names, value in (
            (dialog.sheet, sheets, self._entry.reading.sheet),
            (dialog.ours, preview.ours.names if preview else (), join.ours),
            (dialog.theirs, their_names, join.theirs),
        ):
            choice.offer_names(names)
            choice.show_value(value)
        dialog.form.setRowVisible(dialog.sheet, len(sheets) > 1)
        for choice in (dialog.ours, dialog.theirs):
            dialog.form.setRowVisible(choice, len(their_names) > 1)
        dialog.brings.show_value(join.gives_class)
        problem = sentence(preview.problem) if preview and preview.problem else ""
        dialog.outcome.say(match_summary(match, part.name) if match and part else "")
        dialog.problem.say(problem)
        dialog.join.allow(problem)
        grids = unmatched_grids(match) if match and match.join.ours else (NO_GRID, NO_GRID)
        for view, grid in zip((dialog.our_unmatched, dialog.their_unmatched), grids, strict=True):
            view.show_grid(grid)

    def _refused(self, notice: Notice) -> None:
        self._dialog.reject()
        self._services.workspace.report(notice)

    def _finish(self, is_accepted: int) -> None:
        preview, entry = self._preview.result, self._entry
        self._preview.clear()
        self._read_table = None
        if is_accepted and preview is not None and preview.match is not None:
            self._apply(entry)
