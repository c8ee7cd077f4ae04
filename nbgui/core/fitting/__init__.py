"""Fits a classifier with given settings: plans its terms, counts them and learns their weights."""
