"""Keeps Python's cycle collector on the GUI thread, as it would otherwise destroy widgets on a worker."""

import gc

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS_BETWEEN = 500


class GuiThreadCollector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timeout.connect(self._collect)
        self.start(_MILLISECONDS_BETWEEN)

    def _collect(self) -> None:
        due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            oldest = max(generation for generation, is_due in enumerate(due) if is_due)
            gc.collect(oldest)
