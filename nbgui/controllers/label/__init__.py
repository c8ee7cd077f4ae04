"""The controllers of the Label page, and of reviewing doubtful answers."""
