"""From a file, a folder or pasted text to a `Dataset`."""

from nbgui.core.reading.fixes import with_reading
from nbgui.core.reading.model_data import open_for_model, table_of_cells
from nbgui.core.reading.training_data import open_dataset

__all__ = ["open_dataset", "open_for_model", "table_of_cells", "with_reading"]
