"""Widgets. They draw and emit requests; they do no mathematics and do not know each other."""
