"""The report: its content and its layout."""
