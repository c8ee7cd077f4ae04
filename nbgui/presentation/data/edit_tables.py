"""The edits that are set aside, as a table."""

from collections.abc import Sequence

from nbgui.core.contract.edits import UnplacedEdit
from nbgui.presentation import formats
from nbgui.presentation.grid import Grid, figures, texts
from nbgui.presentation.language import _


def unplaced_grid(edits: Sequence[UnplacedEdit]) -> Grid:
    def change(edit: UnplacedEdit) -> str:
        cells = [f"{name} = {cell}" for name, cell in edit.cells.items()]
        return _(", ").join([*cells, *([_("Excluded")] if edit.is_excluded else [])])

    def beginning(edit: UnplacedEdit) -> str:
        return "" if edit.key is None else _(", ").join(filter(None, (edit.key.id, edit.key.hint)))

    def reason(edit: UnplacedEdit) -> str:
        if edit.source_cells:
            cells = _(", ").join(f"{name} = {cell}" for name, cell in edit.source_cells.items())
            return _("The file now has {cells}").format(cells=cells)
        if edit.sheet is not None:
            return _("It is on the sheet “{sheet}”").format(sheet=edit.sheet)
        return _("It does not fit the cell") if edit.has_row or not edit.key else _("The row was not found")

    return Grid(
        _("Set aside"),
        [
            figures(_("Row"), [edit.position + 1 for edit in edits], formats.count),
            texts(_("Change"), list(map(change, edits))),
            texts(_("Why"), list(map(reason, edits))),
            texts(_("The row began"), list(map(beginning, edits))),
        ],
    )
