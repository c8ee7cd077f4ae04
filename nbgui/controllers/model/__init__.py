"""The controllers of the Model page."""
