"""Fits the model of Find best model: a table of points for each column, and a few interactions."""
