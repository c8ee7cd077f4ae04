"""The controllers of the Data page."""
