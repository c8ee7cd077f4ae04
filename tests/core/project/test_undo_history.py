from nbgui.core.contract.choices import DataChoices
from nbgui.core.project.editing.undo import UndoStep
from nbgui.core.project.storing.undo_history import HistoryPacker, UndoHistory


def test_a_stored_step_leads_back_from_edits_that_were_joined_to_it():
    step = UndoStep.without_references(DataChoices(edited_cells={"class": {0: "a"}}))
    packer = HistoryPacker()
    for cells in ({0: "a", 1: "b"}, {0: "a", 1: "b", 2: "c"}):
        present = DataChoices(edited_cells={"class": cells})
        (stored,) = packer.pack(UndoHistory((step,)), present).undo
        assert stored.seen_from(present).choices == step.choices
