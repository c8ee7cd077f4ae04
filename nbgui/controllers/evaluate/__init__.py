"""The controllers of the Evaluate page."""
