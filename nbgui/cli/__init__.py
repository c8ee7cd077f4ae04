"""The window's workflows without a window. No Qt."""
