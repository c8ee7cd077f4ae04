"""Charts: the only place that uses pyqtgraph."""
