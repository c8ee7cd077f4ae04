"""The controllers of the Explore page."""
