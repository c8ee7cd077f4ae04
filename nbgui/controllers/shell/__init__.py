"""The controllers of what surrounds the pages: the frame, files, errors and the report."""
