"""The controllers of the Classify page."""
